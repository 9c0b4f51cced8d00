# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Downloads and unpacks Debian packages through a private apt state, installing nothing.
# SUITE is bullseye or bookworm (with their security updates), or trixie (with its backports).

: "${cache:?source common.sh first}"

# apt_mirror LABEL: where this machine gets the Debian archive with that label.
apt_mirror() {
	# shellcheck disable=SC2016 # apt's placeholder, not the shell's
	apt-get indextargets --format '$(REPO_URI)' "Label: $1" | sed -n 1p | grep . ||
		die "no apt source here is labelled '$1'; run 'apt-get update', or off Debian" \
			"set LPROF_MIRROR and LPROF_SECURITY_MIRROR"
}

# apt_sources SUITE
apt_sources() {
	local deb='deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg]' main security

	main=${LPROF_MIRROR:-$(apt_mirror Debian)}
	echo "$deb $main $1 main"
	if [[ $1 != trixie ]]; then
		security=${LPROF_SECURITY_MIRROR:-$(apt_mirror Debian-Security)}
		# Debian 11 gets no more updates, so nobody renews the date on its lists.
		[[ $1 != bullseye ]] || deb=${deb/[/[check-valid-until=no }
		echo "$deb $security $1-security main"
	else
		echo "$deb $main $1-backports main"
	fi
}

# apt_setup SUITE ARCH DIR
apt_setup() {
	mkdir -p "$3"/{lists/partial,archives/partial,empty}
	touch "$3/status"
	apt_sources "$1" >"$3/sources.list"
	# The system's own settings, such as a proxy, still apply. Its hooks must not: they would
	# clean the system's cache.
	cat >"$3/apt.conf" <<-END
		#clear APT::Update;
		#clear APT::Architectures;
		#clear APT::Default-Release;
		Dir::State "$3";
		Dir::State::status "$3/status";
		Dir::Cache "$3";
		Dir::Cache::pkgcache "pkgcache.bin";
		Dir::Etc::sourcelist "$3/sources.list";
		Dir::Etc::sourceparts "$3/empty";
		Dir::Etc::preferencesparts "$3/empty";
		APT::Architecture "$2";
		APT::Architectures { "$2"; };
		APT::Install-Recommends "false";
		APT::Sandbox::User "$(id -un)";
		Acquire::Languages "none";
		Acquire::Retries "3";
		Debug::NoLocking "true";
	END
	apt-get -c "$3/apt.conf" -qq --error-on=any update
}

# apt_run SUITE ARCH PROGRAM ARGUMENT...: runs apt-get or apt-cache in the private state.
apt_run() {
	local state=$cache/apt/$1-$2

	# Exact versions leave the archive, so old lists name files that are gone.
	if [[ -e $state/.complete ]]; then
		find "$state/.complete" -mtime +0 -delete
	fi
	cached "$state" apt_setup "$1" "$2"
	"$3" -c "$state/apt.conf" "${@:4}"
}

# apt_depends SUITE ARCH PACKAGE: the names of its direct dependencies.
apt_depends() {
	apt_run "$1" "$2" apt-cache depends "$3" | sed -n 's/^ *|\?Depends: <\?\([^>:]*\).*/\1/p'
}

# apt_closure SUITE ARCH PACKAGE...: their names, and the names of all that they need.
apt_closure() {
	apt_run "$1" "$2" apt-get -qq --simulate install "${@:3}" | awk '$1 == "Inst" { print $2 }'
}

# apt_unpack SUITE ARCH DIR PACKAGE...: unpacks exactly those packages into DIR.
apt_unpack() (
	downloads=$(mktemp -d)
	trap 'rm -rf "$downloads"' EXIT
	cd "$downloads" || exit
	apt_run "$1" "$2" apt-get -qq download "${@:4}" ||
		die "cannot download ${*:4} for $2 from $1; check the names and the network"

	# Packages disagree on /lib and /usr/lib, so make them one directory.
	for name in bin sbin lib lib64; do
		mkdir -p "$3/usr/$name"
		ln -sfn "usr/$name" "$3/$name"
	done
	# shellcheck disable=SC2016 # expanded by the inner shell
	printf '%s\n' ./*.deb | xargs -P "$(nproc)" -n 1 bash -o pipefail -c \
		'dpkg-deb --fsys-tarfile "$1" | tar -x -C "$0" --keep-directory-symlink \
			--exclude=./usr/share/{doc,man,locale}' "$3"
)
