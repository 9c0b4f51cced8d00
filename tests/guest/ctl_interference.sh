# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# ci: none
# What an administrator can do to a recording. Each is refused at the start, has no effect, or is
# stated in the summary and the report.
# shellcheck source=tests/guest/support/ctl.sh
. "$TESTS/guest/support/ctl.sh"

load_module
SYSCTL=/proc/sys/kernel
set -- -b 1M -f '*sys_getppid'

# stated TITLE PATTERN: in the summary, which is in a file of that name, and in the report.
stated() {
	matches "$1 is in the summary" "$(cat summary)" "$2"
	matches 'and in the report' "$(report '.caveats[].text')" "$2"
	lacks 'which admits the loss' "$(lprof-post trace.bin)" '^# Lost +nothing'
}

if echo 0 >$SYSCTL/ftrace_enabled; then
	refused 'a start while ftrace is off' 1 'kernel.ftrace_enabled=1' "$@"
	check 'but --no-calls needs no ftrace' lprofctl record -b 1M --no-calls -- true
	echo 1 >$SYSCTL/ftrace_enabled
	status=0
	lprofctl record "$@" -- sh -c "ctl-load calls 10; echo 0 >$SYSCTL/ftrace_enabled
		ctl-load calls 100; echo 1 >$SYSCTL/ftrace_enabled" 2>summary || status=$?
	equal 'switching it off for a moment fails the recording' $status 1
	stated 'the cause' 'ftrace_enabled was set to 0'
	within 'the calls before it are there' "$(calls sys_getppid --calibrate)" 10 1
	clean 'after that'
else
	matches 'only the newest kernels refuse to switch ftrace off' "$KERNEL" '^7\.'
fi

echo 0 >/sys/devices/system/cpu/cpu1/online
lprofctl record "$@" -- sh -c 'echo 1 >/sys/devices/system/cpu/cpu1/online' 2>summary
stated 'a CPU that comes late' 'CPU 1 came online after the start'

spin='timeout 1 sh -c "while :; do :; done"; true'
# The emulated PMU's interrupt is so slow that the kernel would lower the limit by itself.
echo 100000 >$SYSCTL/perf_event_max_sample_rate
lprofctl record -b 1M --no-calls --sample 2000:timer -- sh -c "sleep 1; $spin"
matches 'samples within the limit lose nothing' "$(lprof-post trace.bin)" '^# Lost +nothing'
lprofctl record -b 1M --no-calls --sample 2000:timer -- \
	sh -c "echo 500 >$SYSCTL/perf_event_max_sample_rate; $spin" 2>summary
stated 'a limit that falls' 'throttled them to about [0-9]+ Hz'
refused 'a rate above the limit' 1 '--sample: the kernel allows 500 Hz' --sample 2000

mkdir $TRACEFS/instances/other
echo vfs_write >$TRACEFS/instances/other/set_ftrace_filter
echo function >$TRACEFS/instances/other/current_tracer
lprofctl record -b 1M -f vfs_read,vfs_write -- dd if=/dev/zero of=/dev/null count=1 status=none
equal 'a function that another tracer hooks too is flagged, and no other' \
	"$(report '[.functions[] | select(.name | test("^vfs_")) | "\(.name) \(.shared_hook)"] | sort | join(" ")')" \
	'vfs_read false vfs_write true'
rmdir $TRACEFS/instances/other

if shares_graph; then
	echo vfs_read >$TRACEFS/set_ftrace_filter
	lprofctl start -b 32M -n '*sys_getppid'
	echo function_graph >$TRACEFS/current_tracer
	sleep 0.1
	echo nop >$TRACEFS/current_tracer
	echo >$TRACEFS/set_ftrace_filter
	ctl-load calls 100
	lprofctl mark 'waits until the module has done its part'
	lacks 'a second fgraph user leaves what -n names unhooked' \
		"$(cat $TRACEFS/enabled_functions)" 'sys_getppid'
	lprofctl stop 2>summary
	equal 'and unrecorded' "$(calls sys_getppid)" 0
	at_least 'while the rest still is' "$(calls '^__task_pid_nr_ns$')" 100
	matches 'its visit is stated' "$(report '.caveats[].text')" 'another user of the function graph'
fi
clean 'at the end'

# An emulator steals nothing, so these lines stand in for /proc/stat. CPU 1 is not recorded.
printf 'cpu  9 0 9 9 0 0 0 9 0 0\ncpu0 100 0 100 500 0 0 0 50 0 0\ncpu1 1 0 1 1 0 0 0 1 0 0\n' >stat
printf 'cpu  9 0 9 9 0 0 0 9 0 0\ncpu0 150 0 130 900 0 0 0 70 0 0\ncpu1 1 0 1 1 0 0 0 900 0 0\n' >later
mount --bind stat /proc/stat
lprofctl record "$@" -C 0 -- true 2>summary
lacks 'steal time from before a recording is no matter' "$(cat summary)" hypervisor
lprofctl record "$@" -C 0 -- sh -c 'cat later >stat' 2>summary
umount /proc/stat
matches 'that of its own CPUs is in the summary' "$(cat summary)" 'hypervisor paused the CPUs for 20% '
matches 'and in the report' "$(report '.caveats[].text')" 'hypervisor paused the CPUs for 20% '
