# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Paths, errors and locking shared by the scripts that prepare and boot guests.

set -euo pipefail
shopt -s inherit_errexit nullglob

top=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
out=$(realpath -m "${O:-$top/build}")
cache=$(realpath -m "${LPROF_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/lprof}")
export top out cache

# Debian keeps depmod out of a user's PATH.
PATH=$PATH:/usr/sbin:/sbin

note() {
	echo "${0##*/}: $*" >&2
}

die() {
	note "$@"
	exit 1
}

# locked PATH COMMAND...: runs COMMAND while no other process works on PATH.
locked() {
	mkdir -p "$(dirname "$1")"
	(
		flock 9
		"${@:2}" 9>&-
	) 9>"$1.lock"
}

# cached DIR COMMAND...: has COMMAND fill DIR, its last argument, unless that was done before.
cached() {
	[[ -e $1/.complete ]] || locked "$1" fill_once "$@"
}

fill_once() {
	[[ -e $1/.complete ]] && return
	rm -rf "$1"
	mkdir -p "$1"
	"${@:2}" "$1" >&2
	touch "$1/.complete"
}

# triplet ARCH: the GNU name of a Debian architecture.
triplet() {
	case $1 in
	amd64) echo x86_64-linux-gnu ;;
	arm64) echo aarch64-linux-gnu ;;
	*) die "no guest has the architecture '$1'; use amd64 or arm64" ;;
	esac
}

# digest: a short name for standard input.
digest() {
	md5sum | cut -c 1-12
}
