# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Runs one test of each kind in an empty directory, and prints its results as TAP lines.

: "${top:?source tests/vm/common.sh first}" "${out:?}"

HOST_TIMEOUT=600
# shellcheck disable=SC2016 # expanded by the test's shell
LOADER='set -e; . "$TESTS/guest/lib.sh"; . "$0"; t_end'

# build TARGET...: relative to the output directory.
build() {
	local dir=${out#"$top/"}

	MAKEFLAGS='' locked "$out/asan" make -C "$top" -s -k -j"$(nproc)" O="$dir" "${@/#/$dir/}"
}

# run_unit FILE: cmocka programs run in the checkout, where their data files are.
run_unit() {
	local program

	program=unit/$(basename "$1" .c)
	build "$program" || return
	(cd "$top" && CMOCKA_MESSAGE_OUTPUT=TAP timeout $HOST_TIMEOUT "$out/$program") |
		sed -E 's/^not ok [0-9]+ # SKIP (.*)/ok - \1 # SKIP/; s/^(ok|not ok) [0-9]+ /\1 /
			s/^# (ok|not ok) - .*/# end of test/'
}

# run_host FILE: a sanitiser's status must differ from the tools' own, or "refuses" would accept it.
run_host() {
	local main limit

	limit=$(header "$1" timeout)
	for main in "$top"/user/*/main.c "$top"/tests/host/programs/*/main.c; do
		build "asan/bin/$(basename "${main%/*}")" || return
	done
	PATH=$out/asan/bin:$PATH O=$out TESTS=$top/tests ARTIFACTS=$out/test/artifacts \
		ASAN_OPTIONS=exitcode=99 UBSAN_OPTIONS=exitcode=99:print_stacktrace=1 \
		timeout "${limit:-$HOST_TIMEOUT}" bash -c "$LOADER" "$1"
}

# run_guest FILE KERNEL
run_guest() {
	local artifacts=$out/test/artifacts/${2##*/} shape status=0

	eval "shape=($(header "$1" vm) ${VM_OPTIONS:-})"
	mkdir -p artifacts "$artifacts"
	cp -r "$top/tests/guest" .
	cp "$1" test.sh
	O=$out "$top/tests/vm/run" --kernel "$2" --dir . "${shape[@]}" "mkdir /tmp/test; cd /tmp/test
		export STRESS_PERCENT=${STRESS_PERCENT:-}
		KERNEL=${2##*/} TESTS=/work ARTIFACTS=/work/artifacts sh -c '$LOADER' /work/test.sh" ||
		status=$?
	cp -r artifacts/. "$artifacts"
	return $status
}
