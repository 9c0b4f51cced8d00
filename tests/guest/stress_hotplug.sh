# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# ci: 6.12-arm64
# vm: --cpus 4
# CPUs and modules come and go in mid-trace, and while recordings start and stop.
# shellcheck disable=SC2046,SC2086 # lists of addresses
# shellcheck source=tests/guest/support/stress.sh
. "$TESTS/guest/support/stress.sh"

visit_module() {
	insmod /stress.ko
	echo 10 >/sys/module/stress/parameters/burst
	rmmod stress
}

# Each CPU calls getppid() a hundred times, once the worker has brought it back.
call_everywhere() {
	local cpu

	sleep 3
	for cpu in $(seq 0 $(($(nproc) - 1))); do
		taskset -c "$cpu" ctl-load calls 100
	done
}

load_module
load_start
rounds=$(scaled 50 2)

# Only the arm64 guest has a PMU.
counter=page-faults
[ "$(uname -m)" != aarch64 ] || counter=cycles
quietly lprofctl start -b 4M -f "$FILTER,*sys_getppid" -t sched:sched_wakeup --sample 100 -e $counter
for _ in $(seq "$rounds"); do
	shuffle_cpus
done
load_stop
call_everywhere
lprofctl stop
equal "after $((2 * rounds)) hotplugs, every CPU records" "$(calls sys_getppid)" $((100 * $(nproc)))
check 'and the trace calibrates' lprof-post --calibrate trace.bin

# Only the whole kernel takes in a module that comes later.
if ! is_quick; then
	quietly lprofctl record -b 16M -- sh -c "for _ in \$(seq $rounds); do insmod /stress.ko &&
		echo 10 >/sys/module/stress/parameters/burst && rmmod stress || exit; done"
	equal "the calls of $rounds passing modules are named" "$(calls '^stress_work$')" \
		$((10 * rounds))
fi

# A start is refused if a CPU leaves just as perf is asked for its events.
cycles() {
	for cycle in $(seq "$1"); do
		stress-cycles "$cycle" 1 "$event" $functions 2>refusal ||
			grep -q 'perf cannot.* on CPU [23]' refusal || ! cat refusal || return
	done
}

event=$(event_id)
functions=$(addresses $FUNCTIONS)
repeat shuffle_cpus
repeat visit_module
check "$(scaled 100 5) cycles while CPUs and a module come and go" cycles "$(scaled 100 5)"
load_stop
finish
