# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Builds small kernels from Debian's source, for the options that no stock kernel has.
# The kernel NAME is allnoconfig plus base.config, ARCH.config and NAME.config of ./config.

: "${cache:?source common.sh and apt.sh first}" "${top:?}"

# The debug kernel is arm64 because only those guests run their CPUs in parallel, so that races
# are real.
# shellcheck disable=SC2034 # for those who source this
SOURCE_KERNELS=(clang-amd64 clang-arm64 debug-arm64)
SOURCE=linux-source-6.12
LLVM_VERSION=19

fetch_source() {
	note "fetching $SOURCE into $1"
	apt_unpack bookworm "$(dpkg --print-architecture)" "$1/package" $SOURCE
	tar -x -f "$1/package/usr/src/$SOURCE.tar.xz" -C "$1" --strip-components=1 \
		--exclude={Documentation/devicetree,drivers/gpu/drm/amd/include,tools/testing}
	rm -r "$1/package"
	# Only TCP uses this file, and in some stable releases it does not link without TCP.
	# shellcheck disable=SC2016 # make's variable
	sed -i 's/ request_sock\.o//; $a obj-$(CONFIG_INET) += request_sock.o' "$1/net/core/Makefile"
}

# toolchain_arguments NAME: what tells kbuild the architecture and compiler of that kernel, for
# the kernel itself and for its modules.
toolchain_arguments() {
	local arch=${1##*-}

	echo "ARCH=${arch/amd64/x86}" "CROSS_COMPILE=$(triplet "$arch")-"
	[[ $1 != clang-* ]] || echo "LLVM=-$LLVM_VERSION"
}

# source_kbuild NAME ARGUMENT...
source_kbuild() {
	# shellcheck disable=SC2046 # a list of words
	MAKEFLAGS='' make -s -C "$cache/$SOURCE" O="$cache/kernel/$1" $(toolchain_arguments "$1") "${@:2}"
}

# source_build NAME: builds that kernel in $cache/kernel/NAME, unless its options are unchanged.
source_build() {
	local tree=$cache/kernel/$1 image=Image wanted stamp dropped extra=()

	wanted=$(cd "$top/tests/vm/config" && grep -h '^CONFIG' {base,"${1##*-}","$1"}.config)
	stamp=$wanted
	if [[ $1 == debug-* ]]; then
		stamp+=$'\n'$(<"$top/tests/vm/config/unfair_lock.h")
		extra=("CFLAGS_qspinlock.o=-include $top/tests/vm/config/unfair_lock.h")
	fi
	[[ -f $tree/built.config && $stamp == "$(<"$tree/built.config")" ]] && return
	cached "$cache/$SOURCE" fetch_source
	note "building the kernel $1 in $tree, which takes about ten minutes of CPU time"
	mkdir -p "$tree"
	rm -f "$tree/built.config"
	echo "$wanted" >"$tree/wanted.config"
	source_kbuild "$1" KCONFIG_ALLCONFIG="$tree/wanted.config" allnoconfig
	# Kconfig says nothing about an option that it cannot grant.
	if dropped=$(grep -vxFf "$tree/.config" <<<"$wanted"); then
		die "$SOURCE refuses ${dropped//$'\n'/ }; add what that depends on in tests/vm/config"
	fi
	[[ $1 != *-amd64 ]] || image=bzImage
	source_kbuild "$1" -j"$(nproc)" "${extra[@]}" $image modules
	echo "$stamp" >"$tree/built.config"
}
