# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# The main job, for kernels and machines that check indirect calls. It makes the kernel call each
# kind of callback that the module gives it, and checks by the results that each was called.

# shellcheck source=tests/guest/support/ctl.sh
. "$TESTS/guest/support/ctl.sh"
# shellcheck source=tests/guest/support/truth.sh
. "$TESTS/guest/support/truth.sh"

TURNS=200

# view NAME FILTER
view() {
	lprof-post --view "$1" --format json trace.bin | jq -c "$2"
}

record_whole_kernel() {
	lprofctl start -b 16M -e page-faults -t kmem:kmalloc --sample 1000
	syscalls getppid $TURNS >/dev/null
	known allocate 7 >/dev/null
	known sleep 20 >/dev/null
	insmod /early.ko
	rmmod early
	lprofctl mark 'nearly done'
	lprofctl stop

	accounts_hold
	profile_workload getppid
	equal 'every system call is counted, under the name that its task took' \
		"$(jq '[.functions[] | select(.name | test("sys_getppid$")).calls] | add' profile.json)" $TURNS
	profile
	at_least 'a task switch ends a sleep' "$(of known_sleep .sleeping_ns)" 10000000
	at_least 'a software counter counts' "$(jq '.total["page-faults"]' profile.json)" 1
	if [ "${HOOK-}" = trampoline ]; then
		matches 'a module that came and went is said to be left out' "$(warnings)" 'such as early'
	else
		equal 'a module that came and went has its names' "$(of early_work .calls)" 3
	fi
	equal 'a task has its name from after its exec' \
		"$(view tasks '[.tasks[] | select(.comm == "syscalls")] | length')" 1
	equal 'a tracepoint hits inside its caller' \
		"$(view events '[.events[] | select(.path | tostring | test("known_allocate")).count] | add')" 7
	equal 'a mark is kept' "$(view events '[.marks[].text]')" '["nearly done"]'
	at_least 'the timer takes samples' "$(view samples '[.functions[].samples] | add')" 10
}

# The remaining recordings hook few functions, which is much quicker.
record_one_graph() {
	lprofctl record -f 'known_*' -g known_nested -- sh -c \
		'cd /sys/module/known/parameters; echo nested 5 >run; echo inner 5 >run'
	profile
	equal '-g records a function and its callees, and no other call of those' \
		"$(of known_nested .calls) $(of known_inner .calls)" '5 10'
}

record_until_trigger() {
	lprofctl record -f 'known_*' --trigger known_request:40ms -- sh -c \
		'echo requests 3 >/sys/module/known/parameters/run'
	profile
	equal 'a trigger keeps the slow call' "$(of known_delay .calls)" 1
}

record_within_budget() {
	lprofctl record --budget 200 -- syscalls stat 150000 >/dev/null
	profile
	at_least 'a budget moves the hooks' "$(jq .sampling.periods profile.json)" 1
	at_least "and the kernel's unwinder gives stacks" \
		"$(lprof-post --view tree --format json trace.bin | jq '[.nodes[].depth] | max')" 5
}

# Only arm64 guests have a PMU.
record_hardware_counter() {
	lprofctl record -f 'known_*' -e cycles --sample 1000:cycles -- sh -c \
		'echo spin 2000 >/sys/module/known/parameters/run'
	profile
	at_least 'a hardware counter counts' "$(of known_spin .raw_total.cycles)" 1
	at_least 'and its overflows take samples' "$(jq .quality.samples profile.json)" 1
}

record_hotplug() {
	lprofctl start -f 'known_*'
	echo 0 >/sys/devices/system/cpu/cpu1/online
	echo 1 >/sys/devices/system/cpu/cpu1/online
	sleep 0.5
	taskset 2 sh -c 'echo leaf 5 >/sys/module/known/parameters/run'
	lprofctl stop
	profile
	equal 'a CPU that left and came back is recorded' "$(of known_leaf .calls)" 5
}

main_job() {
	allow_samples
	insmod /known.ko
	insmod /lprof.ko
	record_whole_kernel
	record_one_graph
	record_until_trigger
	record_within_budget
	[ "$(uname -m)" != aarch64 ] || record_hardware_counter
	[ "$(nproc)" = 1 ] || record_hotplug
	check 'the module unloads' rmmod lprof
}

# call_indirectly FUNCTION: has indirect.ko call that function of its own through a pointer.
call_indirectly() {
	sh -c "echo 0x$(awk -v name="$1" '$3 == name { print $1 }' /proc/kallsyms) \
		>/sys/module/indirect/parameters/call"
}

# traps FUNCTION PATTERN: an indirect call to FUNCTION is an oops, whose text matches PATTERN.
# This shows that the checks were on during the main job. It comes last, since it silences the
# console and leaves a damaged kernel.
traps() {
	insmod /indirect.ko
	call_indirectly indirect_proper
	matches 'a proper indirect call arrives' "$(dmesg | tail)" 'arrived in indirect_proper'
	echo 0 >/proc/sys/kernel/panic_on_oops
	# arm64 reports kCFI from a debug exception, and warns when a task dies in one.
	echo 0 >/proc/sys/kernel/panic_on_warn
	echo 0 >/proc/sys/kernel/printk
	call_indirectly "$1" || true
	matches "an indirect call to $1 traps" "$(dmesg | tail -n 100)" "$2"
	lacks 'before it arrives' "$(dmesg | tail -n 100)" "arrived in $1"
}
