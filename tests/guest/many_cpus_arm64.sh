# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# kernels: 6.12-arm64
# ci: none
# vm: --cpus 16 --timeout 600
# Sixteen CPUs make calls at once, into the smallest buffers and into ample ones.
# shellcheck source=tests/guest/support/ctl.sh
. "$TESTS/guest/support/ctl.sh"

CALLS=10000

# call_everywhere TITLE: also prints how long that took.
call_everywhere() {
	local begin end

	read -r begin _ </proc/uptime
	call_at_once $CALLS
	read -r end _ </proc/uptime
	echo "# $1: $(awk "BEGIN { print $end - $begin }") s"
}

load_module
call_everywhere untraced

lprofctl start -f '*sys_getppid' -b 64k
call_everywhere 'with 64 KiB buffers'
lprofctl stop
at_least 'each record is in the trace, or counted lost' "$(report '.lost_records +
	(.functions[] | select(.name | test("sys_getppid")) | 2 * .calls + .incomplete)' 2>/dev/null)" \
	$((2 * 16 * CALLS))

lprofctl start -f '*sys_getppid' -b 4M
call_everywhere 'with 4 MiB buffers'
lprofctl stop
equal 'with room, no call is lost' "$(calls sys_getppid)" $((16 * CALLS))

lprofctl start -b 64k -o /dev/null
call_everywhere 'with the whole kernel hooked and 64 KiB buffers'
check 'the whole kernel is still being recorded' in_state recording
lprofctl stop
clean 'at the end'
