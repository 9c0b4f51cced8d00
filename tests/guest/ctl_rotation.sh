# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# vm: --icount
# ci: 6.12-arm64
# --every: the files stand alone and add up, also through losses and a full disk.
# shellcheck source=tests/guest/support/ctl.sh
. "$TESTS/guest/support/ctl.sh"

load_module
set -- -f '*sys_getppid,do_nanosleep' -b 4M

# each DIRECTORY FILTER [OPTION...]: applies a jq filter to the list of its files' reports.
each() {
	local directory="$1" filter="$2" file

	shift 2
	for file in "$directory"/*; do
		lprof-post --format json "$@" "$file" 2>>warnings
	done | jq -rs "def sum(name; member): [.[].functions[] | select(.name | test(name))[member]] | add;
		$filter"
}

has_files() {
	[ "$(find "$1" -type f | wc -l)" -ge "$2" ]
}

mkdir whole
lprofctl record "$@" -o whole/t --every 50ms -- \
	sh -c 'ctl-load calls 30000 & ctl-load calls 30000 & reader-load naps 50; wait' 2>log
count=$(find whole -type f | wc -l)
at_least 'a recording is cut into files' "$count" 4
matches 'which the summary counts' "$(cat log)" \
	"wrote $count files, up to $PWD/whole/t\.0*$count-[0-9]{8}T[0-9]{6}Z: .* 0 lost$"
equal 'each calibrates and names its functions alone' \
	"$(each whole 'map([.calibrated, .lost_records, (.functions | any(.name | test("^0x")))]) |
		unique | tojson' --calibrate)" '[[true,0,false]]'
silent 'without a warning' cat warnings
equal 'the calls add up, those that were open at a cut included' \
	"$(each whole '"\(sum("sys_getppid"; "calls") - 1) \(sum("do_nanosleep"; "calls"))"')" '60000 50'
lacks 'each file names its tasks' "$(each whole '.[].tasks[].comm' --view tasks)" unknown
for file in whole/*; do
	cp "$file" "rotated.${file#whole/t.}"
done
keep rotated.*

mkdir sized
lprofctl record "$@" -o sized/t --every 1h --max-size 16k -- ctl-load calls 200000
at_least '--max-size starts the next file early' "$(find sized -type f | wc -l)" 2
equal 'and loses nothing' "$(each sized 'sum("sys_getppid"; "calls")')" 200000

# A reader that was away loses records, and no two files may both count them.
mkdir lossy
lprofctl start "$@" -b 64k -o lossy/t --every 100ms
kill -STOP "$(reader)"
ctl-load calls 20000
kill -CONT "$(reader)"
eventually has_files lossy 3
lprofctl stop 2>log
equal 'losses add up too' "$(each lossy 'map(.lost_records) | add')" \
	"$(sed -n 's/.* \([0-9,]*\) lost (raise -b.*/\1/p' log | tr -d ,)"

mkdir small
mount -t tmpfs -o size=256k none small
# shellcheck disable=SC2016 # the script expands it
printf '#!/bin/sh\necho "$1" >>given\n' >note
chmod +x note
lprofctl start "$@" -o small/t --every 200ms --then ./note
while in_state recording; do
	ctl-load calls 5000
done
eventually in_state idle
refuses 'a full disk ends the rotation' 1 'No space.*records are lost; the files before it are whole' \
	lprofctl stop
silent 'and those, which --then has had, are' xargs -n1 lprof-post -c -o /dev/null <given
silent 'no temporary file is left' find small -name '.lprof*'
umount small
clean 'at the end'
