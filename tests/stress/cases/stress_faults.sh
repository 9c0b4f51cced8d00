# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# kernels: *debug-arm64
# Every allocation of a start fails in turn, and leaves nothing behind.
# shellcheck disable=SC2086 # a list of addresses
# shellcheck source=tests/guest/support/stress.sh
. "$TESTS/guest/support/stress.sh"

DEBUGFS=/sys/kernel/debug

# The reports have stack traces, which would pass for warnings.
for kind in failslab fail_page_alloc fail_usercopy; do
	echo 0 >$DEBUGFS/$kind/verbose
done
load_module
functions=$(addresses $FUNCTIONS)
# What ftrace allocates only once is then out of the way.
stress-cycles 0 1 "$(event_id)" $functions

echo N >$DEBUGFS/failslab/ignore-gfp-wait
refused=$(stress-faults 1 "$(event_id)" $functions)
at_least "failing objects and copies refused $refused starts" "$refused" 30
clean 'after them'

echo Y >$DEBUGFS/failslab/ignore-gfp-wait
echo N >$DEBUGFS/fail_page_alloc/ignore-gfp-wait
echo N >$DEBUGFS/fail_page_alloc/ignore-gfp-highmem
echo 0 >$DEBUGFS/fail_page_alloc/min-order
step=$((100 / $(scaled 100 1)))
refused=$(stress-faults $((step ? step : 1)) "$(event_id)" $functions)
at_least "failing pages refused $refused starts" "$refused" 10
clean 'after those'

quietly lprofctl record -f '*sys_getppid' -b 256k -- ctl-load calls 100
equal 'the next recording is whole' "$(calls sys_getppid)" 100
finish
