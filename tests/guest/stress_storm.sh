# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# ci: 6.12-arm64
# vm: --icount --cpus 2 --append maxcpus=1
# An interrupt load that the machine survives untraced, but not hooked, stops the recording.
# shellcheck source=tests/guest/support/stress.sh
. "$TESTS/guest/support/stress.sh"

# Under icount, QEMU does not get 6.1-amd64 through its boot with several CPUs.
for cpu in /sys/devices/system/cpu/cpu[1-9]; do
	echo 1 >"$cpu/online"
done

load_module
quietly lprofctl start -b 256k --mode ring -f vfs_read
insmod /stress.ko storm=10
sleep 3
check 'a storm in functions that are not hooked is no reason to stop' in_state recording
quietly lprofctl stop

quietly lprofctl start -b 256k --mode ring -f stress_work
eventually in_state idle
clean 'once hooks starve the CPU'
refuses 'stop says why it ended' 0 'already stopped: wrote.*starv' lprofctl stop
matches 'so does the kernel' "$(dmesg)" 'lprof: stopped.*starving'
at_least 'the trace shows the culprit' "$(calls stress_work)" 1000

# stops_unrecorded WHY OPTION...: the storm enters the hooks, though none of it is recorded.
stops_unrecorded() {
	local why="$1"

	shift
	quietly lprofctl start -b 256k --mode ring -f stress_work,vfs_read "$@"
	eventually in_state idle || true
	refuses "so does a storm $why" 0 'already stopped: wrote.*starv' lprofctl stop
	equal 'which left no record' "$(calls stress_work)" 0
}

stops_unrecorded 'on tasks outside -p' -p 1
# Nothing calls this root, so no interrupt can land inside it.
stops_unrecorded 'outside -g' -g stress_done
stops_unrecorded 'on a CPU outside -C' -C 0

# After timers that overrun, the kernel holds the next back for up to 100 ms. This read lasts longer.
quietly lprofctl record -b 256k --mode fill -f stress_work -g vfs_read -- \
	taskset -c $(($(nproc) - 1)) dd if=/dev/zero of=/dev/null bs=1M count=512
at_least 'an interrupt that lands inside -g is recorded' "$(calls stress_work)" 1000
rmmod stress
finish
