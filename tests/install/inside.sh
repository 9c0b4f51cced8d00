# SPDX-License-Identifier: GPL-2.0-only
# Runs inside the throw-away root: installs lprof each way, copies the result out and removes it.
set -euo pipefail

release=$(</job/release)
headers=/usr/src/linux-headers-$release

fail() {
	echo "not ok - $*" >&2
	cat /var/lib/dkms/lprof/*/build/make.log >&2 || true
	exit 1
}

# collect WAY BINDIR: the tools, their libraries and the modules, for a guest.
collect() {
	local result=/result/$1 module

	module=$(modinfo -k "$release" -n lprof) || fail "$1: DKMS installed no module"
	mkdir -p "$result"/{bin,lib}
	cp "$module" "$result/lprof.ko"
	module=$(modinfo -k "$release" -n lprof_trampoline) || fail "$1: DKMS installed no trampoline"
	cp "$module" "$result/lprof_trampoline.ko"
	cp "$2"/{lprofctl,lprof-post} "$result/bin"
	ldd "$result"/bin/* >/job/libraries
	! grep 'not found' /job/libraries >&2 || fail "$1: a library is missing"
	grep -o '/lib[^ ]* ' /job/libraries | sort -u | xargs cp -t "$result/lib"
}

expect_no_files() {
	! find /usr /var/lib/dkms -name '*lprof*' | grep . >&2 || fail "$1 left those files"
}

sed -i "s|$(</job/old-prefix)||" "$headers/Makefile"
mkdir -p "/lib/modules/$release"
ln -sfn "$headers" "/lib/modules/$release/build"
touch "/lib/modules/$release"/modules.{dep,order,builtin,builtin.modinfo}

# Only the packages' own dependencies bring in the libraries.
apt-get -qq install /job/*.deb || fail 'the packages do not install'
collect packages /usr/bin
apt-get -qq purge lprof-dkms lprof-tools
expect_no_files 'purging the packages'

cp -r /job/staged/usr /
source=$(echo /usr/src/lprof-*)
dkms install "$source" -k "$release" || fail 'dkms install failed'
collect clone /usr/local/bin
