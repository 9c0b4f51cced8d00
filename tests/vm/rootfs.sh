# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Assembles a guest's files for the selected kernel: the initramfs, and the tree that a job adds.

: "${cache:?source common.sh, apt.sh and kernel.sh first}" "${top:?}" "${out:?}"
declare -A kernel

# fetch_packages PACKAGE... DIR: those packages with all that they need.
fetch_packages() {
	local dir=${*: -1} packages link

	note "fetching ${*:1:$#-1} for ${kernel[arch]}"
	# Interpreters and Debian's own machinery are large, and no guest runs them.
	packages=$(apt_closure bookworm "${kernel[arch]}" "${@:1:$#-1}" |
		grep -vxE 'dpkg|tar|debconf|perl|perl-base|perl-modules.*|python3.*')
	packages=$(printf '%s\n' "$packages" "${@:1:$#-1}" | sort -u)
	# shellcheck disable=SC2086 # a list of names
	apt_unpack bookworm "${kernel[arch]}" "$dir" $packages
	# An absolute link would lead the linker out of the tree, to this machine's libraries.
	find "$dir" -type l -lname '/*' | while read -r link; do
		ln -sfnr "$dir$(readlink "$link")" "$link"
	done
}

# sysroot: prints the tree with busybox, jq, and the libraries that the tools are linked with.
sysroot() {
	local packages=(busybox-static jq) dir

	if [[ ${kernel[arch]} != "$(dpkg --print-architecture)" ]]; then
		mapfile -t -O 2 packages < <(grep -x '[^#]*-dev' "$top/scripts/packages/build")
	fi
	dir=$cache/sysroot/${kernel[arch]}-$(digest <<<"${packages[*]}")
	cached "$dir" fetch_packages "${packages[@]}"
	echo "$dir"
}

# make_root DIR
make_root() {
	mkdir -p "$1"/usr/{bin,sbin,lib,lib64,local/bin}
	ln -s usr/{bin,sbin,lib,lib64} "$1"
}

# initramfs DRIVER...: prints the path of an archive that can boot as far as reading a job, on a
# machine whose disks and ports need those drivers.
initramfs() {
	local dir

	dir=$cache/initramfs/${kernel[name]}-$({ echo "$@" && stat -c %Y "${kernel[image]}"; } |
		cat - "$top/tests/vm/init" | digest)
	cached "$dir" make_initramfs "$@"
	echo "$dir/cpio"
}

# make_initramfs DRIVER... DIR
make_initramfs() {
	local dir=${*: -1} root=${*: -1}/root sysroot module

	sysroot=$(sysroot)
	make_root "$root"
	mkdir "$root"/{boot,dev,proc,sys}
	cp "$sysroot/bin/busybox" "$root/usr/bin"
	install "$top/tests/vm/init" "$root"
	# A kernel from source saves build time by having no IP, and so no loopback to bring up.
	grep -qx CONFIG_INET=y "${kernel[config]}" || sed -i '/^ip link/d' "$root/init"
	for module in "${@:1:$#-1}"; do
		kernel_module "$module" "$root/boot"
	done | awk '!seen[$0]++' >"$root/boot/modules"
	(cd "$root" && find . | cpio --quiet -o -H newc -R 0:0) >"$dir/cpio"
	rm -r "$root"
}

# add_libraries ROOT FROM ELF...: copies the shared libraries that they need from the tree FROM.
add_libraries() {
	local root=$1 from=$2 dir name added=()

	dir=usr/lib/$(triplet "${kernel[arch]}")
	mkdir -p "$root/$dir"
	for name in $(readelf -d "${@:3}" | sed -n 's/.*(NEEDED).*\[\(.*\)\]/\1/p' | sort -u); do
		[[ -e $root/$dir/$name ]] && continue
		cp "$from/$dir/$name" "$root/$dir"
		added+=("$root/$dir/$name")
		# Programs name the loader by a path of its own, which differs by architecture.
		if [[ $name == ld-linux* ]]; then
			ln -sf "/$dir/$name" "$root/usr/lib"
			ln -sf "/$dir/$name" "$root/usr/lib64"
		fi
	done
	((${#added[@]} == 0)) || add_libraries "$root" "$from" "${added[@]}"
}

# add_programs ROOT TOOL...: builds those tools and the tests' programs, and adds them and jq.
add_programs() {
	local root=$1 dir=$out from=/ arguments=() targets=() sysroot triplet name

	sysroot=$(sysroot)
	triplet=$(triplet "${kernel[arch]}")
	if [[ ${kernel[arch]} != "$(dpkg --print-architecture)" ]]; then
		dir=$out/vm/${kernel[arch]} from=$sysroot
		arguments=(CC="$triplet-gcc --sysroot=$sysroot" AR="$triplet-ar"
			PKG_CONFIG="PKG_CONFIG_SYSROOT_DIR=$sysroot \
				PKG_CONFIG_LIBDIR=$sysroot/usr/lib/$triplet/pkgconfig pkg-config")
	fi
	# The same spelling as a plain "make", so that both see the same dependencies.
	dir=${dir#"$top/"}
	for name in "${@:2}"; do
		targets+=("$dir/bin/$name")
	done
	for name in "$top"/tests/guest/programs/*.c; do
		targets+=("$dir/guest/$(basename "$name" .c)")
	done
	if ((${#targets[@]})); then
		(cd "$top" && locked "$dir/programs" build_programs "$root" "$dir")
		add_libraries "$root" "$from" "$root"/usr/local/bin/*
	fi
	# The tools decode UTF-8 in this locale, whose file is the same on both architectures.
	cp --parents /usr/lib/locale/C.utf8/LC_CTYPE "$root"
	cp "$sysroot/usr/bin/jq" "$root/usr/bin"
	add_libraries "$root" "$sysroot" "$root/usr/bin/jq"
}

# Uses the arguments and targets of add_programs.
build_programs() {
	MAKEFLAGS='' make -s -j"$(nproc)" O="$2" "${arguments[@]}" "${targets[@]}" >&2
	cp "${targets[@]}" "$1/usr/local/bin"
}

# add_module ROOT DIR: builds the checkout's DIR and adds its modules.
add_module() {
	local built

	built=$(kernel_build "$2")
	cp "$built"/*.ko "$1"
}

# add_stock_module ROOT NAME: adds /NAME.ko and what it needs, and tells modprobe about them.
add_stock_module() {
	local index=$1/lib/modules/${kernel[release]}

	mkdir -p "$index"
	kernel_module "$2" "$1" | awk '!seen[$0]++ { print "/" $0 }' | tac | xargs -r |
		sed 's/\.ko/&:/' >>"$index/modules.dep"
}

# add_package ROOT PACKAGE: adds its programs and libraries, replacing none that are there.
add_package() {
	local dir=$cache/package/$2-${kernel[arch]} unused=(gconv usr/include '*.a')

	# Its JIT compiler is 200 MB, and it runs without.
	[[ $2 != postgresql-* ]] || unused+=('libLLVM*' 'libz3*' bitcode usr/share/i18n)
	cached "$dir" fetch_packages "$2"
	tar -c -C "$dir" "${unused[@]/#/--exclude=}" usr | tar -x -C "$1" --skip-old-files
}
