# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# ci: none
# top off a terminal: what it records and prints, and each way in which it can end.
# shellcheck source=tests/guest/support/top.sh
. "$TESTS/guest/support/top.sh"

refuses 'without the module' 1 'insmod|modprobe' lprofctl top --count 1
load_module
set -- -f '*sys_getppid' -b 4M --interval 200ms

# begin OPTION...: starts top in the background as $top, and waits for its first report.
begin() {
	rm -f top.json
	lprofctl top --format json "$@" >top.json 2>log &
	top=$!
	eventually test -s top.json
}

# ended TITLE STATUS PATTERN
ended() {
	local status=0

	wait "$top" || status=$?
	matches "$1" "$status $(xargs -0 <log | tr '\n' ' ')" "^$2 .*$3"
	is_pristine || clean "after $1"
}

mkdir empty
text=$(cd empty && lprofctl top "$@" -- ctl-load calls 1000 2>../log)
matches 'a pipe gets the flat view' "$text" 'sys_getppid$'
matches 'with what was lost' "$text" '^# Lost +nothing'
matches 'and what it cost' "$text" '^# Cost +tracing [0-9.]+% of 2 CPUs.* top [0-9.]+% of a CPU'
matches 'the last line says why it ended' "$(cat log)" "0 lost; stopped because 'ctl-load' ended"
silent 'no file is written' ls -A empty

refuses "a command's status is top's, and its output no part of the reports" 7 '^noise$' \
	lprofctl top "$@" -- sh -c 'echo noise; exit 7'
refuses 'a command that does not exist' 1 "cannot run 'nothing'" lprofctl top "$@" -- nothing
refuses 'a process that does not' 1 'no process 999999' lprofctl top "$@" -p 999999
refuses 'a command does not outlive --count' 0 "terminating 'sleep'" \
	lprofctl top "$@" --count 1 -- sleep 600
refuses 'a module that never comes fails it' 1 absent lprofctl top -f :mod:absent -- true
refuses 'so does a full disk' 1 'standard output: No space' \
	sh -c 'lprofctl top --no-calls --interval 100ms >/dev/full'
clean 'after those'

lprofctl top --no-calls --sample 199 -t syscalls:sys_enter_getppid --interval 100ms --format json \
	-- ctl-load calls 30000 >top.json
equal 'events add up' "$(reports '[.[].events.totals[].count] | add')" 30000
at_least 'samples are reported' "$(reports 'map(.samples.samples) | add')" 1

mkfifo go
sh -c 'read -r _ <go; ctl-load calls 700' &
begin "$@" -p $!
refuses 'a second top is refused' 1 "$top" lprofctl top "$@"
ctl-load calls 50
echo >go
ended '-p ends with its process' 0 'processes have exited'
equal 'and has the calls of its children alone' "$(reports 'sum("getppid"; .calls)')" 700

for signal in INT TERM HUP; do
	begin "$@"
	ctl-load calls 300
	kill -$signal "$top"
	ended "SIG$signal" 0 'top was interrupted'
	at_least 'the last interval is reported too' "$(reports 'sum("getppid"; .calls)')" 300
done

begin "$@"
refuses 'lprofctl stop ends it' 0 'top showed' sh -c 'lprofctl stop >&2'
ended 'and top says so' 0 "'lprofctl stop' was run"

begin "$@"
kill -KILL "$top"
check 'SIGKILL leaves nothing hooked' eventually is_pristine

lprofctl top "$@" 2>log | head -n 1 >/dev/null
matches 'a closed pipe' "$(cat log)" 'stopped because the output was closed'
clean 'after it'

begin "$@" -b 64k
kill -STOP "$top"
ctl-load calls 20000
kill -CONT "$top"
eventually grep -q 'cannot keep up' top.json
kill "$top"
ended 'records that top was too slow for are lost' 0 ' [1-9][0-9,]* lost'
equal 'and the intervals count them' "$(reports 'map(.lost_records) | add')" \
	"$(sed -n 's/.* \([0-9,]*\) lost.*/\1/p' log | tr -d ,)"

# jam OPTION...: starts top on a pipe that is full, and is held open as descriptor 3.
jam() {
	exec 3<>go
	head -c 65536 /dev/zero | tr '\0' ' ' >&3
	lprofctl top --format json "$@" >go 2>log 3<&- &
	top=$!
	eventually in_state recording
	sleep 1
}

jam "$@" --count 3 -b 1M
# Together they overfill the buffer. One alone fits, as a guest's CPUs may run by turns.
for _ in 1 2 3 4 5; do
	ctl-load calls 20000
	sleep 0.4
done
exec 4<go 3<&-
cat <&4 >top.json &
exec 4<&-
ended 'a slow reader costs no record' 0 ' 0 lost'
wait
at_least 'nor a call' "$(reports 'sum("getppid"; .calls)')" 100000
matches 'but makes an interval longer' "$(reports '.[1].interval.warning')" 'read too slowly'

jam "$@"
kill "$top"
ended 'a reader that is stuck does not keep top from ending' 1 'last report is cut short'
exec 3<&-
