# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# ci: 6.12-arm64
# Strings, probes on functions, filters and spans, and events printed as tracefs prints them.
# shellcheck source=tests/guest/support/ctl.sh
. "$TESTS/guest/support/ctl.sh"

load_module
program=$(which probed)

# keys OPTION...: "KEY=COUNT" for each row of the events view.
keys() {
	report '[.events[] | "\(.key)=\(.count)"] | sort | join(" ")' --view events "$@"
}

# Every function that a trap or the return from it can start with, but not the whole kernel.
case $(uname -m) in
x86_64) TRAPS='*int3*,*_to_user*,fpregs_*' ;;
*) TRAPS='do_el0_*,*brk*,*fpsimd_restore*' ;;
esac
lprofctl record -b 8M -f "syscall:getppid,*uprobe*,*uretprobe*,*notif*,*debug*,*step*,$TRAPS" \
	-t "usdt:$program:shop:begin(arg1=string)" -t "usdt:$program:shop:*" \
	-t "uprobe:$program:serve_req*(arg1=string,arg2=s32)" -t "uretprobe:$program:serve_request" \
	-- probed 30
clean 'after probes on functions'
equal 'a string argument of a static probe' "$(keys --by begin.arg1/shape)" 'quit=1 read ?=20 write ?=10'
equal "a function's arguments, and its return value" \
	"$(keys --by uprobe:serve_request.arg2), $(keys --by retval)" '1=20 2=10, -4=20 -5=10'
equal 'the log has them in order' \
	"$(report '[.log[8:12][] | "\(.event) \(.text)"] | join("; ")' --view log)" \
	"uprobe:serve_request arg1=\"write '3'\" arg2=2; shop:begin arg1=\"write '3'\" arg2=2; shop:end ; uretprobe:serve_request retval=-5"
equal 'spans by key, with the calls inside, and one without an end' \
	"$(report '[.spans[] | "\(.key) \(.count) \(.incomplete) \(.calls)"] | sort | join(", ")' \
		--view spans --span shop:begin,shop:end --by arg1/shape -f syscall:getppid)" \
	'quit 0 1 0, read ? 20 0 20, write ? 10 0 20'
set -- --span "uprobe:$program:serve_request,uretprobe:$program:serve_request"
equal 'one key of a span selects' "$(calls sys_getppid "$@" --key 'arg1=write*')" 20
# An interrupt, or the return from one or from a system call, may lie in a span too.
equal "the traps of 120 hits are the tracer's" \
	"$(report '[.nodes[] | select(.depth == 1 and .calls >= 30).name |
		select(test("getppid|el0_svc|^\\[|exit_to_user|do_notify_resume|fpregs") | not)] | "[\(join(" "))]"' \
		--view tree "$@")" '[]'
at_most 'and so are the returns from them' "$(calls '^(exit_to_user_mode_prepare|fpregs_assert|do_notify_resume)' "$@")" 100

set -- --no-calls -b 4M
lprofctl record "$@" -t "usdt:$program:shop:begin(arg1=string) if arg1 ~ \"read 1*\" || arg2 == 2" \
	-t 'raw_syscalls:sys_enter if id < 0' -- probed 30
equal 'a filter in the kernel' "$(keys --by arg2) $(report '.totals | length' --view events)" '1=8 2=10 1'

# From Linux 7 on, tracefs prints a system call's arguments in decimal, whatever its format says.
[ "${KERNEL%%.*}" -lt 7 ] && syscall=openat || syscall=socket
EVENTS="kmem/kmalloc skb/kfree_skb sched/sched_switch filemap/mm_filemap_add_to_page_cache
	syscalls/sys_enter_$syscall timer/hrtimer_start writeback/writeback_mark_inode_dirty"
for event in $EVENTS; do
	set -- "$@" -t "${event%/*}:${event#*/}"
	echo 1 >"$TRACEFS/events/$event/enable"
done
[ "${KERNEL%%.*}" = 5 ] || echo 0 >$TRACEFS/options/hash-ptr
ip link set lo up
# On one CPU, so that no task is reaped between tracefs's reading of its state and lprof's.
lprofctl record "$@" -- taskset -c 0 sh -c 'echo x >file; nc 127.0.0.1 9; nc 127.0.0.1 9; sleep 0.01' 2>/dev/null
echo 0 >$TRACEFS/events/enable

# The kernel pads pointers, and knows the sizes of symbols and their modules.
normalise() {
	sed -E 's#/0x[0-9a-f]+##g; s/ \[[a-z_0-9]+\]//g
		s/\(nil\)/0/g; s/0x//g; s/\b0+([0-9a-f])/\1/g' | sort -u
}
sed -nE 's/^.*[0-9]+[.][0-9]{6}: //; T; s/^sys_([a-z]+)\((.*)\)$/sys_enter_\1: \2/; p' $TRACEFS/trace | normalise >theirs
report '.log[] | "\(.event | sub(".*:"; "")): \(.text)"' --view log | normalise >ours
for event in kmalloc kfree_skb sched_switch hrtimer_start sys_enter_$syscall; do
	matches "$event was hit" "$(cat ours)" "^$event: "
done
if [ "${KERNEL%%.*}" = 5 ]; then
	skip 'the text of events, and drop reasons' 'tracefs hashes all pointers here, and drops have no reason'
else
	# Linux 6.1 prints nothing for an event's first flags or symbolic value.
	grep -q 'gfp_flags= ' theirs ||
		equal 'every event reads as it does in tracefs' "[$(grep -vxFf theirs ours | head -5)]" '[]'
	matches 'drop reasons are keys' "$(keys --by reason)" 'NO_SOCKET=2'
fi
matches 'flags are keys' "$(keys --by gfp_flags)" 'GFP_KERNEL[|=]'
matches 'and symbols' "$(keys --by call_site)" '[a-z_]+\+0x[0-9a-f]+='

set -- --no-calls -b 1M
refused 'an unknown function' 2 "no function 'serve_reqest'; did you mean serve_request" \
	"$@" -t "uprobe:$program:serve_reqest"
refused 'an unknown type' 2 "'text' is no type for arg1" "$@" -t "usdt:$program:shop:begin(arg1=text)"
refused 'an argument that is not there' 2 'shop:end has no arg1' "$@" -t "usdt:$program:shop:end(arg1=string)"
refused 'types that come too late' 2 'shop:begin: an earlier -t' \
	"$@" -t "usdt:$program:shop:*" -t "usdt:$program:shop:begin(arg1=string)"
refused "a filter's unknown field" 2 "no field 'byte_req' to filter by; did you mean bytes_req" \
	"$@" -t 'kmem:kmalloc if byte_req > 1'
refused 'a filter that the kernel cannot parse' 1 "kmem:kmalloc: the kernel refuses the filter 'bytes_req >'" \
	"$@" -t "uprobe:$program:main" -t 'kmem:kmalloc if bytes_req >'
clean 'at the end'
