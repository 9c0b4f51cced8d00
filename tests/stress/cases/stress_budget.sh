# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# The planner moves the hooks under load, while CPUs and a module come and go.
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

# record OPTION...: the load comes after the start, which perf may refuse if a CPU leaves just then.
# An emulated sample is dear, so few of them leave the budget to the hooks.
record() {
	quietly lprofctl start --budget 1000 --sample 500 "$@"
	repeat shuffle_cpus
	repeat work_in_module
	repeat syscalls stat 2000
	load_start
	sleep "$seconds"
	load_stop
	check "it is still recording after $seconds s with $*" in_state recording
	lprofctl stop
	at_least 'the hooks have moved' "$(report .sampling.periods --calibrate --top 1 2>/dev/null)" 2
	clean 'after it'
}

seconds=$(scaled 300 20)
load_module
allow_samples
record --hook fgraph
if insmod /lprof_trampoline.ko; then
	record --hook trampoline
fi
finish
