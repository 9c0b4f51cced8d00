# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# vm: --icount
# ci: none
# lprofctl check, where a nanosecond is an instruction and so its errors must be small.
# shellcheck source=tests/guest/support/ctl.sh
. "$TESTS/guest/support/ctl.sh"

refuses 'check needs the module' 1 'not loaded' lprofctl check
load_module
echo 1 >$TRACEFS/events/sched/sched_process_exit/enable
# A PID namespace hides from it the PIDs that the trace has.
sh -c 'renice 1 $$ >/dev/null; unshare -fp lprofctl check' >/tmp/result
echo 0 >$TRACEFS/events/sched/sched_process_exit/enable
cat /tmp/result
equal 'it names the kernel' "$(awk '$1 == "kernel:" { print $2 }' /tmp/result)" "$(uname -r)"
case $(uname -m) in
aarch64) matches 'it finds the PMU' "$(cat /tmp/result)" '^PMU: .* counts instructions' ;;
*) matches 'it finds no PMU' "$(cat /tmp/result)" '^PMU: +not usable' ;;
esac
for workload in getppid read stat dup+close pipe; do
	# shellcheck disable=SC2046
	set -- $(grep -F "$workload " /tmp/result)
	within "$workload: calibrated is true" "$4" "$2" 2%
	at_least "$workload: raw is not" "$3" $((2 * ${2%.*}))
	within "$workload: so is the budgeted figure" "${10}" "$8" 2%
done
matches 'it says which to use' "$(cat /tmp/result)" '^Full recordings are accurate here'
lacks 'and finds the machine steady' "$(cat /tmp/result)" 'true times had moved'
equal "before, in and after both recordings, the workloads have the user's nice value" \
	"$(grep -c 'comm=lprofctl.* prio=121' $TRACEFS/trace)" 6

# Tracing system calls slows them from here on.
lprofctl check >/tmp/result &
eventually in_state recording
echo 1 >$TRACEFS/events/raw_syscalls/enable
wait $!
echo 0 >$TRACEFS/events/raw_syscalls/enable
matches 'a change of speed is stated' "$(cat /tmp/result)" 'true times had moved by up to [0-9]{2,}[.]'
silent 'it leaves no file' ls -A
clean 'after check'
