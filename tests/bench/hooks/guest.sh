# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# In a guest under icount: for each set-up in the arguments, writes the instructions that it adds
# to one call into a file of its name. lprof also leaves SET-UP.bin.
set -e

CALLS=4000
JOB=/sys/module/known/parameters/run
TRACEFS=/sys/kernel/tracing

# The first run takes the faults and the task's first note.
time_calls() {
	echo "inner 100" >$JOB
	echo "inner $CALLS" >$JOB
	read -r took <$JOB
}

with_lprof() {
	lprofctl start -o /tmp/trace.bin "$@" 2>/tmp/said || { cat /tmp/said >&2 && false; }
	time_calls
	lprofctl stop 2>/dev/null
	mv /tmp/trace.bin "$setup.bin"
}

# Hooking a whole x86 kernel is slow to emulate. So the variants hook one function, and the
# difference that this makes to the default, which must have been measured, is added back.
with_variant() {
	if [ "$(uname -m)" != x86_64 ]; then
		with_lprof "$@"
		return
	fi
	with_lprof -f known_inner
	narrow=$took
	with_lprof -f known_inner "$@"
	took=$((took + whole - narrow))
}

with_floor() {
	insmod /floor.ko
	time_calls
	rmmod floor
}

with_function_graph() {
	echo function_graph >$TRACEFS/current_tracer
	time_calls
	echo nop >$TRACEFS/current_tracer
}

# It takes BTF from vmlinux alone, so it hooks the function that getppid calls.
bpftrace_cost() {
	workload="$(command -v syscalls) getppid $CALLS"
	without=$($workload)
	with=$(bpftrace -q -c "$workload" -e '
		kfunc:__task_pid_nr_ns { @start[tid] = nsecs; }
		kretfunc:__task_pid_nr_ns { @ns = sum(nsecs - @start[tid]); delete(@start[tid]); }' |
		grep -x '[0-9.][0-9.]*')
	awk "BEGIN { print $with - $without }"
}

insmod /lprof.ko
insmod /known.ko
time_calls
untraced=$took
for setup; do
	case $setup in
	default)
		with_lprof
		whole=$took
		;;
	trampoline)
		insmod /lprof_trampoline.ko
		with_lprof --hook trampoline
		;;
	retval) with_lprof --retval -f known_inner ;;
	one) with_variant -e page-faults ;;
	two) with_variant -e page-faults,context-switches ;;
	four) with_variant -e cycles,instructions,r8,r11 ;;
	other-task) with_variant -p "$(sleep 9999 >/dev/null 2>&1 & echo $!)" ;;
	other-function) with_lprof -f known_leaf ;;
	floor) with_floor ;;
	function_graph) with_function_graph ;;
	bpftrace)
		bpftrace_cost >bpftrace
		continue
		;;
	esac
	awk "BEGIN { print ($took - $untraced) / $CALLS }" >"$setup"
done
