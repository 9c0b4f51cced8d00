# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# Several reader threads cut numbered files, and snapshots race, while every CPU makes calls.
# shellcheck source=tests/guest/support/stress.sh
. "$TESTS/guest/support/stress.sh"

CALLS=5000
set -- -f "$FILTER,*sys_getppid"

# snapshot FILE: one may be refused while another is being taken.
snapshot() {
	lprofctl snapshot -o "$1" 2>"$1.said" || {
		grep -q 'snapshot' "$1.said"
		return
	}
	lprof-post --calibrate --top 1 "$1" 2>/dev/null
	echo >>taken
}

load_module
load_start

rounds=$(scaled 200 5)
quietly lprofctl start "$@" -b 8M -o part --every 1s --then /usr/bin/true
for _ in $(seq "$rounds"); do
	call_at_once $CALLS
	sleep 1
done
at_least 'the reader has several threads' "$(reader_threads)" 3
lprofctl stop
at_least 'it has cut many files' "$(find . -name 'part.*' | wc -l)" "$rounds"
equal 'which have every call between them' \
	"$(lprof-post --format json --comm ctl-load --function '*sys_getppid' part.* | jq '.functions[].calls')" \
	$((rounds * $(nproc) * CALLS))
rm part.*

seconds=$(scaled 200 10)
quietly lprofctl start "$@" -b 256k --mode ring
repeat call_at_once $CALLS
repeat snapshot one.bin
repeat snapshot other.bin
sleep "$seconds"
load_stop
at_least "in $seconds s, snapshots were taken, and each could be read" "$(wc -l <taken)" 2
lprofctl stop
at_least 'the recording is none the worse' "$(calls sys_getppid)" 1000
finish
