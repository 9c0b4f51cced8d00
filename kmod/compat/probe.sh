#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# Prints "#define LPROF_HAVE_X" for each section PROBE_X of probe.c that compiles, and
# "#define LPROF_EXPORTED_f" for each function f in its list of exports that the kernel has.
#
# Usage: probe.sh PROBE.C MODULE.SYMVERS COMPILER [FLAG...]
set -eu

source=$1 exports=$2
shift 2
set -- "$@" -fsyntax-only -DKBUILD_MODNAME='"probe"' -DKBUILD_BASENAME='"probe"' \
	-Werror=implicit-function-declaration -Werror=incompatible-pointer-types "$source"

# If the bare file fails, every feature would seem to be missing.
"$@" >&2

sed -n 's/^#ifdef PROBE_//p' "$source" | while read -r feature; do
	if "$@" "-DPROBE_$feature" 2>/dev/null; then
		echo "#define LPROF_HAVE_$feature"
	fi
done

sed -n 's/^ \* EXPORTED? //p' "$source" | while read -r function; do
	if grep -sqw "$function" "$exports"; then
		echo "#define LPROF_EXPORTED_$function"
	fi
done
