# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# The hooks of --budget move under load, while CPUs and a module come and go.
# shellcheck source=tests/guest/support/stress.sh
. "$TESTS/guest/support/stress.sh"

# The module stays long enough to be sampled, so that the planner chooses its functions.
work_in_module() {
	insmod /stress.ko
	for _ in $(seq 100); do
		echo 20000 >/sys/module/stress/parameters/burst
	done
	rmmod stress
}

# after SECONDS COMMAND...
after() {
	sleep "$1"
	shift
	"$@"
}

# The load begins after the start, which perf may refuse if a CPU leaves just then. An emulated
# sample is dear, so few of them leave the budget to the hooks. So do few hotplugs, as the budget
# pays for calibrating a CPU that returns.
plan() {
	quietly lprofctl start --budget 1000 --sample 200 "$@"
	repeat after 15 shuffle_cpus
	repeat work_in_module
	repeat syscalls stat 20000
	sleep "$seconds"
	load_stop
	check "the planner is still recording after $seconds s with $*" in_state recording
	lprofctl stop
	at_least 'and has moved the hooks' "$(report .sampling.periods --calibrate --top 1 2>/dev/null)" 2
	clean 'after it'
}

load_module
allow_samples
insmod /stress.ko
offset=$(printf %x $((0x$(addresses stress_work | cut -c 9-) -
	0x$(cut -c 11- /sys/module/stress/sections/.text))))
rmmod stress
entry=__x64_sys_getsid
[ "$(uname -m)" = x86_64 ] || entry=__arm64_sys_getsid
# shellcheck disable=SC2086 # a list of names
functions=$(addresses $entry $FUNCTIONS)

# shellcheck disable=SC2086 # a list of addresses
taskset 1 stress-periods "$(scaled 4000 200)" "$offset" $functions &
periods=$!
eventually in_state recording
load_start
# A change of period waits for either, so without the pauses it would do little else.
repeat after 4 shuffle_cpus
repeat after 2 work_in_module
wait $periods
load_stop
clean "after $(scaled 4000 200) periods"

seconds=$(scaled 300 20)
plan --hook fgraph
if insmod /lprof_trampoline.ko; then
	plan --hook trampoline
fi
finish
