# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Turns a kernel's name into its image, headers and stock modules, fetching it on first use.

: "${cache:?source common.sh, apt.sh and source.sh first}" "${top:?}" "${out:?}"

KERNELS=(6.12-amd64 6.12-arm64 6.1-amd64 6.1-arm64 7.3-amd64 7.3-arm64 6.12-rt-amd64 5.10-amd64)

# use_foreign_libraries DIR: makes the programs of a newer Debian, unpacked in DIR, run here.
# Each is replaced by a script that starts it through DIR's own loader; a chroot would need root.
use_foreign_libraries() {
	local libraries loader program

	libraries=$1/usr/lib/$(triplet "$(dpkg --print-architecture)")
	loader=$(echo "$libraries"/ld-linux-*.so.?)
	find "$1"/usr/{bin,libexec} "$1"/usr/lib/linux-kbuild-* -type f -executable ! -name '*.so*' |
		while read -r program; do
			[[ $(readelf -l "$program" 2>/dev/null) == *INTERP* ]] || continue
			mv "$program" "$program.real"
			cat >"$program" <<-END
				#!/bin/sh
				exec '$loader' --library-path '$libraries' --argv0 '$program' '$program.real' "\$@"
			END
			chmod +x "$program"
		done
}

# fetch_compiler SUITE ARCH COMPILER KBUILD DIR: what a newer suite's kernel needs to build modules.
fetch_compiler() {
	local host packages

	host=$(dpkg --print-architecture)
	packages=$(apt_closure "$1" "$host" "$3-$(triplet "$2" | tr _ -)" "$4")
	# shellcheck disable=SC2046 # a list of names
	apt_unpack "$1" "$host" "$5" $(grep -E '^(lib|zlib|gcc|cpp|binutils)' <<<"$packages")
	use_foreign_libraries "$5"
	# gcc looks for a plain "as" beside its own helpers before it tries PATH.
	ln -s "$5/usr/bin/$(triplet "$2")-as" "$(dirname "$5"/usr/libexec/gcc*/*/*/cc1)/as"
}

# kernel_suite NAME: the release of Debian that has this stock kernel.
kernel_suite() {
	case $1 in
	5.*) echo bullseye ;;
	6.*) echo bookworm ;;
	*) echo trixie ;;
	esac
}

# fetch_kernel NAME DIR
fetch_kernel() {
	local series=${1%%-*} flavour=${1#*-} arch=${1##*-} suite release needs kbuild image

	suite=$(kernel_suite "$1")
	release=$(apt_run "$suite" "$arch" apt-cache pkgnames "linux-headers-$series." |
		sed -nE "s/^linux-headers-([0-9.]+[-+][a-z]*[0-9]+-$flavour)$/\1/p" | sort -V | tail -n 1)
	[[ $release ]] || die "Debian $suite no longer has kernel $1; update ${BASH_SOURCE[0]}"
	note "fetching Linux $release into $2"

	needs=$(apt_depends "$suite" "$arch" "linux-headers-$release")
	kbuild=$(grep '^linux-kbuild-' <<<"$needs")
	image=("linux-image-$release-unsigned")
	[[ $suite != trixie ]] || image=(linux-{base,binary-unsigned,modules}-"$release")
	apt_unpack "$suite" "$arch" "$2" "${image[@]}" "linux-headers-$release" \
		"$(grep -e -common <<<"$needs")"
	apt_unpack "$suite" "$(dpkg --print-architecture)" "$2" "$kbuild"
	case $suite in
	# An older suite's programs run with this machine's libraries.
	bullseye) apt_unpack "$suite" "$arch" "$2" gcc-10 cpp-10 libgcc-10-dev ;;
	trixie) fetch_compiler "$suite" "$arch" "$(grep -o '^gcc-[0-9]*' <<<"$needs")" "$kbuild" "$2" ;;
	esac

	sed -i "s|\([ =]\)/usr/src/|\1$2/usr/src/|" "$2/usr/src/linux-headers-$release/Makefile"
	echo "$release" >"$2/release"
}

# kernel_select NAME: sets kernel[...]. A NAME with a slash is a built kernel tree.
kernel_select() {
	declare -gA kernel

	if [[ $1 == */* ]]; then
		select_tree "$(realpath -m "$1")"
	elif [[ " ${KERNELS[*]} " == *" $1 "* ]]; then
		select_stock "$1"
	elif [[ " ${SOURCE_KERNELS[*]} " == *" $1 "* ]]; then
		locked "$cache/kernel/$1" source_build "$1" >&2
		select_tree "$cache/kernel/$1"
	else
		die "unknown kernel '$1'; use one of ${KERNELS[*]} ${SOURCE_KERNELS[*]}," \
			"or the path of a built kernel tree"
	fi
	[[ -f ${kernel[image]} ]] || die "kernel $1 has no image at ${kernel[image]}; build it first"
}

select_stock() {
	local dir=$cache/kernel/$1 release image

	cached "$dir" fetch_kernel "$1"
	release=$(<"$dir/release")
	image=$dir/boot/vmlinuz-$release
	[[ -f $image ]] || image=$(echo "$dir/lib/modules/$release"/vmlinuz*)
	kernel=([name]=$1 [arch]=${1##*-} [release]=$release [image]=$image
		[kdir]=$dir/usr/src/linux-headers-$release
		[config]=$dir/usr/src/linux-headers-$release/.config
		[modules]=$dir/lib/modules/$release [toolchain]=$dir/usr/bin)
}

select_tree() {
	local name=${1##*/} arch=amd64 image=arch/x86/boot/bzImage

	[[ -f $1/include/config/kernel.release ]] || die "$1 is not a built kernel tree"
	if grep -q '^CONFIG_ARM64=y' "$1/.config"; then
		arch=arm64 image=arch/arm64/boot/Image
	fi
	kernel=([name]=${name%-"$arch"}-$arch [arch]=$arch
		[release]=$(<"$1/include/config/kernel.release")
		[image]=$1/$image [kdir]=$1 [config]=$1/.config [modules]=$1 [toolchain]='')
}

# kernel_build DIR KBUILD-ARGUMENT...: builds the checkout's DIR for the selected kernel, and
# prints the directory that holds the result.
kernel_build() {
	local mirror=$out/vm/${kernel[name]}/${kernel[release]}

	locked "$mirror" build_if_changed "$mirror" "$@" >&2
	realpath "$mirror/$1"
}

# kbuild takes seconds to find that it has nothing to do, and every boot would pay for that.
build_if_changed() {
	local mirror=$1 dir=$2 state

	shift 2
	state=$(cd "$top" && find Kbuild kmod calibrate/kernel include "${dir/#./Kbuild}" \
		"${dir%/*}"/*.h "${kernel[image]}" -type f -printf '%p %T@\n' 2>/dev/null | md5sum) || true
	[[ $# == 0 && -f $mirror/$dir/.state && $state == "$(<"$mirror/$dir/.state")" ]] && return
	rm -f "$mirror/$dir/.state"
	# kbuild's way to BTF needs the kernel's own vmlinux, which no package of headers has whole.
	# shellcheck disable=SC2046 # a list of words
	PATH=${kernel[toolchain]:+${kernel[toolchain]}:}$PATH \
		"$top/scripts/kbuild" "${kernel[kdir]}" "$mirror" "$dir" -s \
		$(toolchain_arguments "${kernel[name]}") CONFIG_DEBUG_INFO_BTF_MODULES= \
		PAHOLE=false CONFIG_PAHOLE_VERSION=0 "$@"
	[[ $dir == . ]] || add_btf "$mirror/$dir"/*.ko
	[[ $# != 0 ]] || echo "$state" >"$mirror/$dir/.state"
}

# first_offset FILE BYTES: where those first come, written as for grep -P.
first_offset() {
	LC_ALL=C grep -obUaP "$2" "$1" | LC_ALL=C sed -n '1s/:.*//p'
}

# extract_btf DIR: cuts the kernel's own BTF out of its image, into DIR/vmlinux.
extract_btf() {
	local image=$1/image start header

	if grep -qx CONFIG_KERNEL_XZ=y "${kernel[config]}"; then
		start=$(first_offset "${kernel[image]}" '\xfd7zXZ\x00')
		# Both programs complain of what follows the compressed part.
		tail -c +$((start + 1)) "${kernel[image]}" | xz -dqq >"$image" || true
	elif grep -qx CONFIG_KERNEL_ZSTD=y "${kernel[config]}"; then
		start=$(first_offset "${kernel[image]}" '\x28\xb5\x2f\xfd')
		tail -c +$((start + 1)) "${kernel[image]}" | zstd -dqq >"$image" || true
	else
		cp "${kernel[image]}" "$image"
	fi
	start=$(first_offset "$image" '\x9f\xeb\x01\x00[\x18\x20]\x00{7}')
	[[ $start ]] || die "found no BTF in ${kernel[image]}"
	# The header's length, then the offset and the length of the types and of the strings.
	read -ra header < <(od -An -tu4 -w20 -j $((start + 4)) -N 20 "$image")
	dd if="$image" of="$1/vmlinux" iflag=skip_bytes,count_bytes skip="$start" bs=1M status=none \
		count=$((header[0] + header[3] + header[4]))
	rm "$image"
}

# add_btf MODULE...: the trampoline hooks no module without it.
add_btf() {
	local base module

	grep -qx CONFIG_DEBUG_INFO_BTF_MODULES=y "${kernel[config]}" || return 0
	base=$cache/btf/${kernel[name]}-$(stat -c %Y "${kernel[image]}")
	cached "$base" extract_btf
	for module; do
		[[ $(readelf -SW "$module") != *' .BTF '* ]] || continue
		pahole --btf_encode_detached="$module.btf" --btf_base="$base/vmlinux" "$module"
		"$(triplet "${kernel[arch]}")-objcopy" --add-section .BTF="$module.btf" "$module"
	done
}

# kernel_module NAME DIR: unpacks a stock module and those it needs into DIR, and prints their
# file names in load order. A module that is built in needs nothing.
kernel_module() {
	local file needed pattern=${1//[-_]/[-_]}

	grep -q "/$pattern\.ko$" "${kernel[modules]}/modules.builtin" && return
	file=$(find "${kernel[modules]}/" -name "$pattern.ko" -o -name "$pattern.ko.xz")
	[[ $file ]] || die "kernel ${kernel[name]} has no module '$1'; see ${kernel[modules]}"
	xz -dcf "$file" >"$2/$1.ko"
	for needed in $(modinfo -F depends "$2/$1.ko" | tr , ' '); do
		kernel_module "$needed" "$2"
	done
	echo "$1.ko"
}
