# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# vm: --icount
# kernels: *-rt-amd64
# ci: none
# The reader is not preempted while it moves the hooks of --budget, which would leave x86's
# breakpoints in the way of the work. ftrace's stack traces tell where it left the CPU.
# shellcheck source=tests/guest/support/ctl.sh
. "$TESTS/guest/support/ctl.sh"

TRIGGER=$TRACEFS/events/sched/sched_switch/trigger

load_module
# Each of their wake-ups makes the scheduler choose again.
for _ in $(seq 30); do
	reader-load naps 100000 &
	nappers="${nappers:-} $!"
done
lprofctl start --budget 300
echo 8192 >$TRACEFS/buffer_size_kb
# 98 is SCHED_FIFO 1, at which PREEMPT_RT runs timers. After that thread, any task may be chosen.
echo "stacktrace if prev_pid == $(reader) && next_prio >= 98" >$TRIGGER
sh -c 'renice -20 $$; syscalls stat 100000' >/dev/null
echo '!stacktrace' >$TRIGGER
# shellcheck disable=SC2086 # a list
kill $nappers
sleep 1
equal 'between moves, the reader has its own policy again' "$(awk '{ print $41 }' "/proc/$(reader)/stat")" 0
lprofctl stop
clean afterwards

at_least 'the hooks have moved often' "$(report .sampling.periods)" 5
at_least 'the reader has often made way for other tasks' "$(grep -c '<stack trace>' $TRACEFS/trace)" 100
equal 'but never while it was patching' "$(grep -Ec 'text_poke|ftrace_replace_code' $TRACEFS/trace)" 0
