# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# vm: --icount
# ci: none
# The reader shares the one CPU with its workload, and is never a second behind.
# shellcheck source=tests/guest/support/ctl.sh
. "$TESTS/guest/support/ctl.sh"

load_module

lprofctl start
at_most 'the OOM killer would not pick the reader before this shell' \
	"$(cat "/proc/$(reader)/oom_score")" $(($(cat /proc/$$/oom_score) - 1))
reader-load pauses 600 >paused
lprofctl stop
read -r made longest <paused
at_most "a busy loop pauses for $longest us at most" "$longest" 4999
equal "and its $made calls are all there" \
	"$(calls '^__(arm64|x64|do)_sys_getppid' --comm reader-load) $(report .lost_records)" "$made 0"

# So few records never fill a block, let alone wake the reader.
lprofctl start -f '*sys_getppid'
for _ in 1 2 3; do
	ctl-load calls 7
	sleep 0.3
done
lprofctl mark last
sleep 1
kill -KILL "$(reader)"
eventually is_pristine
refuses 'a killed reader leaves a trace that is cut short' 0 'cut short' \
	lprof-post -o /dev/null trace.bin
equal 'with all that is a second old: calls, names, marks and calibration' \
	"$(calls sys_getppid --comm ctl-load --until-mark last --calibrate)" 21
