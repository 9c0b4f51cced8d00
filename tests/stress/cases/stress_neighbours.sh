# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# vm: --with linux-perf
# function_graph, the function tracer, kprobes and perf come and go beside a recording.
# shellcheck disable=SC2086 # a list of addresses
# shellcheck source=tests/guest/support/stress.sh
. "$TESTS/guest/support/stress.sh"

# Of its aliases, ftrace knows only one.
getppid=$(grep -m 1 -E '^__(do|x64|arm64)_sys_getppid$' $TRACEFS/available_filter_functions)

tracer() {
	echo "$1" >$TRACEFS/current_tracer
	usleep 300000
	echo nop >$TRACEFS/current_tracer
	usleep 300000
}

kprobes() {
	echo 1 >$TRACEFS/events/stress/enable
	usleep 300000
	echo 0 >$TRACEFS/events/stress/enable
	usleep 300000
}

perf_once() {
	perf record -q -B -N --synth=no -a -g -c 1 -e cpu-clock/period=10000000/ -e sched:sched_switch \
		-o /tmp/perf.data -- sleep 1
}

calls_for() {
	local until=$(($(date +%s) + $1))

	made=0
	while [ "$(date +%s)" -lt $until ]; do
		ctl-load calls 100
		made=$((made + 100))
		usleep 100000
	done
}

load_module
echo "$getppid" vfs_read hrtimer_nanosleep >$TRACEFS/set_ftrace_filter
printf '%s\n' "p:stress/in $getppid" "r:stress/out $getppid" 'r:stress/slept hrtimer_nanosleep' \
	>$TRACEFS/kprobe_events
functions=$(addresses $FUNCTIONS "$getppid")
seconds=$(scaled 60 5)

quietly lprofctl start -b 4M -f "$FILTER,$getppid" -t sched:sched_switch
repeat kprobes
repeat perf_once
if shares_graph; then
	repeat tracer function_graph
else
	refuses 'function_graph is refused' 1 busy sh -c "echo function_graph >$TRACEFS/current_tracer"
	repeat tracer function
fi
calls_for "$seconds"
lprofctl stop
# A new shell calls getppid() too.
equal "no call is missed in $seconds s beside them" "$(calls sys_getppid --comm ctl-load)" $made
check "$(scaled 100 7) cycles beside them" stress-cycles 0 "$(scaled 100 7)" "$(event_id)" $functions
load_stop
at_least 'the kprobes fired' "$(awk '$1 == "out" { print $2 }' $TRACEFS/kprobe_profile)" 1

echo function_graph >$TRACEFS/current_tracer
if shares_graph; then
	quietly lprofctl record -b 256k -f "$getppid" -- ctl-load calls 100
	equal 'lprof starts under function_graph' "$(calls sys_getppid)" 100
else
	refuses 'lprof is refused under function_graph' 1 function_graph lprofctl start -f "$getppid"
fi
echo >$TRACEFS/trace
ctl-load calls 10
matches 'which carries on afterwards' "$(cat $TRACEFS/trace)" "$getppid"

echo nop >$TRACEFS/current_tracer
echo >$TRACEFS/set_ftrace_filter
echo >$TRACEFS/kprobe_events
finish
