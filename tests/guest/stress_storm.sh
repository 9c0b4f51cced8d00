# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# ci: 6.12-arm64
# vm: --icount
# An interrupt load that the machine survives untraced, but not hooked, stops the recording.
# shellcheck source=tests/guest/support/stress.sh
. "$TESTS/guest/support/stress.sh"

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
rmmod stress
at_least 'the trace shows the culprit' "$(calls stress_work)" 1000
finish
