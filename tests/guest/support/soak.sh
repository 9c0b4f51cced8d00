# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# Traces the whole kernel while stress-ng works it.
# shellcheck source=tests/guest/support/stress.sh
. "$TESTS/guest/support/stress.sh"

seconds=$(scaled 600 10)
load_module

# Minutes of records would not fit in the guest, so the last stretch alone goes to a file.
quietly lprofctl start -b "${SOAK_BUFFER:-8M}" -o /dev/null
# This stressor has no time limit. If one ends it while it starts threads, it returns without
# joining the last, which then crashes on the freed stack frame (stress-ng 0.15).
stress-ng --pthread 1 --pthread-max 16 &
threads=$!
stress-ng --timeout "$seconds" --switch 1 --fork 1 --pipe 1 --mmap 1 --mmap-bytes 4M \
	--timer 1 --timer-freq 100 --signal 1 --futex 1 --dentry 1
# shellcheck disable=SC2046 # a list of PIDs
kill -KILL $threads $(grep -ls "^PPid:.$threads\$" /proc/[0-9]*/status | cut -d / -f 3)
status=0
wait $threads || status=$?
equal 'threads came and went until they were killed' $status 137
check "it is still recording after $seconds s" in_state recording
lprofctl stop 2>summary
counts=$(tr -d , <summary | sed -n 's/.* \([0-9]*\) records \([0-9]*\) lost.*/\1 \2/p')
records=${counts% *} lost=${counts#* }
at_most "the reader keeps up: $lost of $records records are lost" "$lost" $((records / 1000))

quietly lprofctl start -b 4M --mode ring
stress-ng --timeout 5 --switch 1 --fork 1 --mmap 1 --mmap-bytes 4M --signal 1
lprofctl stop
at_least 'a trace of that load reports' "$(calls .)" 1000
finish
