# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# vm: --with bpftrace
# kernels: 6.*-amd64 7.*-amd64
# ci: none
# BPF's fexit, a kretprobe and a live patch work beside the trampoline, on functions that it hooks.

# shellcheck source=tests/guest/support/ctl.sh
. "$TESTS/guest/support/ctl.sh"
# shellcheck source=tests/guest/support/trampoline.sh
. "$TESTS/guest/support/trampoline.sh"

# getppid() calls it once.
SHARED=__task_pid_nr_ns

count_with_bpf() {
	bpftrace -q -c "$(which ctl-load) calls 1000" \
		-e "kretfunc:$SHARED /comm == \"ctl-load\"/ { @out = count() }" | sed -n 's/^@out: //p'
}

patch_is_applied() {
	[ "$(cat /sys/kernel/livepatch/live_patch/transition)" = 0 ]
}

load_module
insmod /arguments.ko
alone=$(count_with_bpf)
within 'BPF counts the returns by itself' "$alone" 1005 5

lprofctl start -f ":mod:arguments" -f "$SHARED,*sys_read,vfs_read,*pipe_read,schedule"
equal 'and the same under the trampoline' "$(count_with_bpf)" "$alone"

echo "r:returned arguments:takes_16 value=\$retval:s64" >$TRACEFS/kprobe_events
echo 1 >$TRACEFS/events/kprobes/returned/enable
results_hold 'under a kretprobe'
matches 'which sees the return value' "$(cat $TRACEFS/trace)" 'takes_16.* value=137496$'
echo 0 >$TRACEFS/events/kprobes/returned/enable
echo >$TRACEFS/kprobe_events

mkfifo pipe
exec 3<>pipe
head -n 1 <&3 >/dev/null &
sleeper=$!
eventually grep -q pipe_read /proc/$sleeper/stack
switches=$(grep ctxt_switches /proc/$sleeper/status)
insmod /live_patch.ko
check 'a live patch completes' eventually patch_is_applied
# If the kernel could not trust the task's stack, it would have had to wake it.
equal 'while a task sleeps on in hooked calls' "$(grep ctxt_switches /proc/$sleeper/status)" "$switches"
matches 'and it takes effect' "$(cat $ARGUMENTS/results)" '^takes_1 1 -1001$'
echo >&3
wait $sleeper
lprofctl stop

equal 'a function that nobody shared has all its calls' "$(calls '^takes_15$')" 2
equal 'one has those from after the kretprobe' "$(calls '^takes_16$')" 1
for name in $SHARED takes_16 takes_1; do
	matches "the report names $name as shared" "$(warnings)" "calls of $name( [^ ]*)? are missing"
done
at_least 'and counts the calls' \
	"$(warnings | sed 's/.*in all, \([0-9]*\) calls are missing, as another.*/\1/')" $((alone + 2))
