# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# Runs in a guest: the main job, with the installed files that are in the working directory.

silent 'the guest has no lprof of its own' find / /usr/bin /usr/local/bin -maxdepth 1 -name 'lprof*'
cp bin/* /usr/bin
mkdir /tmp/lib
cp lib/* /tmp/lib
export LD_LIBRARY_PATH=/tmp/lib

check 'the module loads' insmod lprof.ko
check 'a command is recorded' lprofctl record -f '*sync*' -- sh -c 'sync; sync; sync'
lprof-post --calibrate --format json trace.bin >report.json
equal 'three syncs are three calls' \
	"$(jq '.functions[] | select(.name == "ksys_sync").calls' report.json)" 3
equal 'the report is calibrated' "$(jq .calibrated report.json)" true
matches 'the page is built in' "$(lprof-post --format html trace.bin)" 'class Flame'
check 'the trampolines load' insmod lprof_trampoline.ko
check 'and record' lprofctl record --retval -f ksys_sync -- sync
check 'the module unloads' rmmod lprof
