# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# vm: --cpus 4
# ci: none
# The reader's threads: how many there are, where they run, and that they hand over whole files.
# shellcheck source=tests/guest/support/ctl.sh
. "$TESTS/guest/support/ctl.sh"

has_threads() {
	[ "$(reader_threads)" = "$1" ]
}

has_second_file() {
	[ "$(echo t.000002-*)" != 't.000002-*' ]
}

load_module
set -- -f '*sys_getppid' -b 4M

lprofctl start "$@" -o t --every 500ms
check 'with little to drain there is one, and one for signals' eventually has_threads 2
call_at_once 60000
check 'then each busy CPU gets one' eventually has_threads 6
equal 'all of which outrank the workload' "$(cut -d ' ' -f 19 "/proc/$(reader)"/task/*/stat | sort -u)" -20
eventually has_second_file
lprofctl stop
equal "the files have all CPUs' calls" \
	"$(for file in t.*; do lprof-post --format json "$file"; done |
		jq -s '[.[].functions[] | select(.name | test("sys_getppid")).calls] | add')" 240000

is_allowed() {
	grep -q "^Cpus_allowed_list:.$1\$" "/proc/$(reader)/status"
}

lprofctl start "$@" -C 0,2
check 'the reader keeps to the CPUs that are not recorded' eventually is_allowed 1,3
lprofctl stop
clean 'at the end'
