# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# ci: none
# A flight recorder that goes on: snapshots, and a trigger that is armed again.
# shellcheck source=tests/guest/support/ctl.sh
. "$TESTS/guest/support/ctl.sh"

load_module
set -- -f '*sys_getppid,ksys_sync,do_nanosleep' -b 8M

# calls_in FILE PATTERN [OPTION...]
calls_in() {
	local file="$1" pattern="$2"

	shift 2
	lprof-post --calibrate --format json "$@" "$file" |
		jq "[.functions[] | select(.name | test(\"$pattern\")).calls] | add // 0"
}

refuses 'a snapshot without a recording' 1 'no flight recorder.*--mode ring' lprofctl snapshot
for mode in stream fill; do
	lprofctl start "$@" --mode $mode
	refuses "or of one in $mode mode" 1 "in $mode mode, so there is no flight" lprofctl snapshot
	lprofctl stop
done
equal 'leaves no file' "$(echo snapshot.bin* .lprof*)" 'snapshot.bin* .lprof*'

lprofctl start "$@" --mode ring
ctl-load calls 100
refuses 'a snapshot says what it wrote' 0 "wrote $PWD/snapshot.bin: [0-9,]+ calls" lprofctl snapshot
equal 'it has the calls up to then, with names and calibration' \
	"$(calls_in snapshot.bin sys_getppid --comm ctl-load)" 100
silent 'and is whole' lprof-post -o /dev/null snapshot.bin
ctl-load calls 20
SUDO_UID=65534 SUDO_GID=65534 lprofctl snapshot
equal 'the recorder goes on, and the last snapshot is kept' \
	"$(calls_in snapshot.bin sys_getppid --comm ctl-load) $(calls_in snapshot.bin.old sys_getppid --comm ctl-load)" \
	'120 100'
equal 'it is private to the invoking user' "$(stat -c '%a %u' snapshot.bin)" '600 65534'

mkdir private
unshare -mnpf sh -c 'mount -t tmpfs none private; lprofctl snapshot -o private/s; cp private/s other.bin'
equal 'it works from other mount, network and PID namespaces' \
	"$(calls_in other.bin sys_getppid --comm ctl-load)" 120
lprofctl snapshot -o /dev/stdout | cat >piped.bin
equal 'and into a pipe' "$(calls_in piped.bin sys_getppid --comm ctl-load)" 120

refuses 'an ordinary user gets none' 1 'as root' su nobody -c "$(which lprofctl) snapshot -o /tmp/s"
refuses "nor does it replace the recording's own file" 1 'own file' lprofctl snapshot -o trace.bin
refuses 'a full disk fails the snapshot' 1 'no snapshot.*No space' lprofctl snapshot -o /dev/full
kill -STOP "$(reader)"
refuses 'a suspended reader is not waited for' 1 'suspended' lprofctl snapshot
kill -CONT "$(reader)"
lprofctl stop
equal 'none of that harms the recording' "$(calls sys_getppid --comm ctl-load)" 120

has_run() {
	[ "$(cut -d ' ' -f 15 "/proc/$1/stat")" -gt 5 ]
}

# The ring is lapped in about the time that a snapshot takes. If the load moved, it would fill every
# CPU's ring with calls that are shorter than their hooks, and the report would rightly warn of that.
lprofctl start "$@" --mode ring -b 64k
taskset -c 0 ctl-load calls 1000000000 &
load=$!
eventually has_run $load
racers=
for i in 1 2 3 4 5 6; do
	lprofctl snapshot -o racing$i.bin &
	racers="$racers $!"
done
for racer in $racers; do
	wait "$racer"
done
kill $load
lprofctl stop
silent 'snapshots that race each other and the overwriting make sense' \
	sh -c 'ls racing?.bin | xargs -n1 lprof-post -c -o /dev/null'
at_least 'and have calls' "$(calls_in racing6.bin sys_getppid)" 1
clean 'after the snapshots'

has_files() {
	[ "$(find "$1" -name 't.*' | wc -l)" = "$2" ]
}

# The wait must not sleep as the trigger's function does.
spin_until() {
	until "$@"; do
		reader-load pauses 20 >/dev/null
	done
}

is_armed() {
	has_files "$1" "$2" && grep -q poll "/proc/$(reader)/stack"
}

mkdir fired
lprofctl start -f ksys_sync -b 256k -o fired/t --trigger do_nanosleep:200ms --repeat 3
for round in 1 2 3; do
	lprofctl mark "round $round"
	for _ in $(seq "$round"); do
		sync
	done
	sleep 0.3
	[ "$round" = 3 ] || spin_until is_armed fired "$round"
done
eventually in_state idle
refuses 'the last firing ends the recording' 0 'wrote 3 files.*the trigger fired 3 times' lprofctl stop
equal 'each file has its slow call, and what led up to it' \
	"$(for file in fired/*; do
		echo "$(calls_in "$file" do_nanosleep):$(calls_in "$file" ksys_sync)"
	done | xargs)" '1:1 1:2 1:3'
refuses 'but not the marks of the one before' 1 "no marker 'round 1'" \
	lprof-post --from-mark 'round 1' fired/t.000002-*

mkdir early
lprofctl start -f ksys_sync -b 256k -o early/t --trigger do_nanosleep:200ms --repeat 5
sleep 0.3
spin_until is_armed early 1
sync
lprofctl snapshot
equal 'a snapshot has what came after the last firing' \
	"$(calls_in snapshot.bin do_nanosleep):$(calls_in snapshot.bin ksys_sync)" 0:1
refuses 'stop counts the firings' 0 'wrote .*t.000001-.*fired 1 of 5 times' lprofctl stop
refuses 'which may be none' 0 'wrote no file.*did not fire' \
	lprofctl record -f ksys_sync -b 256k -o early/t --trigger do_nanosleep:1s --repeat 2 -- true
equal 'and each has just one file' "$(find early -type f | wc -l)" 1
clean 'at the end'
