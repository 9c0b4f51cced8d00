# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# vm: --cpus 4
# ci: none
# The reader's threads: how many there are, where they run, and that they hand over whole files.
# shellcheck source=tests/guest/support/ctl.sh
. "$TESTS/guest/support/ctl.sh"

load_module
set -- -f '*sys_getppid' -b 4M

lprofctl start "$@" -o t --every 500ms
equal 'there is one for every CPU, and one for signals' \
	"$(find "/proc/$(reader)/task" -mindepth 1 -maxdepth 1 | wc -l)" 5
call_at_once 15000
until [ "$(echo t.000002-*)" != 't.000002-*' ]; do
	sleep 0.1
done
lprofctl stop
equal "the files have all CPUs' calls" \
	"$(for file in t.*; do lprof-post --format json "$file"; done |
		jq -s '[.[].functions[] | select(.name | test("sys_getppid")).calls] | add')" 60000

is_allowed() {
	grep -q "^Cpus_allowed_list:.$1\$" "/proc/$(reader)/status"
}

lprofctl start "$@" -C 0,2
check 'the reader keeps to the CPUs that are not recorded' eventually is_allowed 1,3
lprofctl stop
clean 'at the end'
