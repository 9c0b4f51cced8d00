# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# kernels: [67].*
# ci: 6.12-arm64
# User stacks above faults, events and samples, and in each way of recording.

# shellcheck source=tests/guest/support/ctl.sh
. "$TESTS/guest/support/ctl.sh"
# shellcheck source=tests/guest/support/user_stacks.sh
. "$TESTS/guest/support/user_stacks.sh"
load_module

refused 'without calls, events or samples they have no place' 2 'needs -t or --sample' --user-stacks --no-calls

# sampled_percent PATTERN: of the samples in the program, those of functions that match.
sampled_percent() {
	report "[.functions[] | select(.name | test(\"$1\")).percent] | add // 0" --view samples --top 0 --comm callers
}

lprofctl record --user-stacks -f handle_mm_fault --sample 500:timer -- callers spin
matches 'a page fault has the stack of the instruction' "$(user_stacks handle_mm_fault)" ';main;in_spin;in_faults 100$'
at_least 'a sample in user mode names its function' "$(sampled_percent '^in_arithmetic$')" 10
equal 'and none is left as [user]' "$(sampled_percent '^\\[user\\]$')" 0

lprofctl record --user-stacks --budget 50 -- callers spin
at_least 'under a budget, the samples put the kernel beneath its caller' \
	"$(report '(.functions[] | select(.name == "pread").total.ns) * 100 /
		(.functions[] | select(.name | test("^__.*_sys_pread64$")).total.ns)' --top 0)" 99

lprofctl record --user-stacks --no-calls -t syscalls:sys_enter_getppid -- callers known >expected
equal 'an event has a stack where no call is hooked' \
	"$(report '.events[] | "\(.path | join(";")) \(.count)"' --view events --top 0 | as_callers_prints)" "$(sort expected)"

lprofctl record --user-stacks -f '*sys_getppid' --mode ring -- callers known >expected
equal 'the flight recorder names programs that have gone' "$(user_stacks sys_getppid | as_callers_prints)" "$(sort expected)"

lprofctl record --user-stacks -f '*sys_getppid' --every 1s -o part.bin -- \
	sh -c 'callers known; sleep 2; callers known' >expected
equal 'each file of a rotation has its own frames' \
	"$(for file in part.bin.*; do cp "$file" trace.bin && user_stacks sys_getppid --comm callers; done | as_callers_prints)" \
	"$(sort expected)"

callers repeat 3 100000000 >/dev/null &
matches 'top has them too' \
	"$(lprofctl top --user-stacks -f '*sys_getppid' -p $! --count 2 --interval 0.5 --format json | jq -r '.functions[].name')" \
	'^in_turns$'
kill $!

# The module must not keep a program open once nothing maps it.
mkdir /tmp/mounted
mount -t tmpfs none /tmp/mounted
cp "$(which callers)" /tmp/mounted
lprofctl start --user-stacks -f '*sys_getppid'
/tmp/mounted/callers known >/dev/null
check 'a file system can be unmounted after its programs have run' eventually umount /tmp/mounted
lprofctl stop
clean 'after all of these'
