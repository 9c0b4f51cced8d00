# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# User stacks in every view and export: they say who asked, and change no figure of the kernel.
# shellcheck source=tests/host/support/view.sh
. "$TESTS/host/support/view.sh"

cat >scenario <<'END'
wakeups
overhead 30 70
task 7 shop
repeat 3
	user main@shop save@shop write@libc.so.6
	enter __x64_sys_write 100
		call vfs_write 400
		event kmem:kmalloc bytes_alloc=64
	leave __x64_sys_write
end
user main@shop vfs_write@shop write@libc.so.6
enter __x64_sys_write 100
	call vfs_write 50
	context irq
	call tick 9
	context task
leave __x64_sys_write
user main@shop load\x1b;\x0aINJECTED@shop
enter __x64_sys_read 20
	task 8 other
	user serve@other
	enter __x64_sys_write 1
		wake 7
	leave __x64_sys_write
	run 5000
	task 7 shop
leave __x64_sys_read
repeat 2
	user main@shop think@shop
	sample [user]
end
END
mktrace <scenario >plain.bin
{ echo user-stacks; cat scenario; } | mktrace >user.bin

# same WHAT FILTER OPTION...
same() {
	equal "$1 is as without them" "$(ask "$2" "${@:3}" user.bin)" "$(ask "$2" "${@:3}" plain.bin)"
}
COSTS='[.name // .module, .calls, .self.ns, .total.ns]'
same 'the total' .total
same 'a kernel function' "[.functions[] | select(.user | not) | $COSTS]"
same 'a system call' "[.syscalls[] | $COSTS]" --view syscalls
same 'the kernel as a module' "[.modules[] | select(.user | not) | $COSTS]" --view modules
same 'a task' '[.tasks[] | [.pid, .calls, .total.ns]]' --view tasks
same 'the advice' '[.functions[] | [.name, .calls]]' --view advice
same 'a histogram' '[.bins[].calls]' --view histogram -f __x64_sys_write
same 'the list of calls' '[.calls[] | [.name, .depth, .total.ns]]' --view calls

equal 'user functions come last, with the kernel cost beneath them' \
	"$(ask '[.functions[4:][] | [.user, .self.ns]] | unique' user.bin) $(of save '[.module, .total.ns]' user.bin)" \
	'[[true,0]] ["shop",1500]'
equal 'a namesake in the kernel is another function' \
	"$(ask '[.functions[] | select(.name == "vfs_write") | [.user, .ordinal, .total.ns]]' user.bin)" \
	'[[false,0,1250],[true,0,150]]'
equal 'the tree begins in user space, but not for an interrupt' \
	"$(ask '[.nodes[] | select(.depth == 1 and .total.ns > 0).name] | sort' --view tree user.bin)" '["[hardirq]","main","serve"]'
equal 'callers go on into the program' \
	"$(ask '[.relations[] | select(.relation == "caller") | [.name, .total.ns]]' --view callers -f write user.bin)" \
	'[["save",1500],["vfs_write",150]]'
equal 'a user function selects the work that it asked for' \
	"$(ask .total.ns -f save --focus user.bin) $(ask '[.calls[].name] | unique' --view calls -f save user.bin)" \
	'1500 ["__x64_sys_write"]'
equal 'a focus keeps the user stacks above it, and no others' \
	"$(text --format folded -f syscall:write --pid 8 user.bin), $(text --format folded -f __x64_sys_read user.bin | cut -c-9)" \
	'serve;__x64_sys_write 1, main;load'
same 'the total of a focus' .total --view tree -f syscall:write
equal 'a chain of them is not indented, nor counted by --depth' \
	"$(text --view tree -f syscall:write --pid 7 --depth 1 --min-percent 20 user.bin | sed -En 's/.*[0-9]  ( *[-_a-z].*)/\1/p' | tr '\n' '|')" \
	'  main [shop]|  -> save [shop]|  -> write [libc.so.6]|    __x64_sys_write|'
equal 'a call has its user stack' "$(ask '.calls[1].user_stack' --view calls user.bin)" '["main","save","write"]'
matches 'so has the slowest' "$(text --view slowest --sort total --top 1 user.bin)" 'write.*save.*main'
equal "an event's path" "$(ask '.events[0].path' --view events user.bin)" '["main","save","write","__x64_sys_write"]'
matches 'and its line of the log' "$(ask '.log[0]' --view log user.bin)" '"save"'
equal 'a wait has the function of either side' \
	"$(ask '.waits[] | select(.comm == "shop") | [.function, .path[0], .waker_path[0]]' --view waits user.bin)" \
	'["__x64_sys_read","main","serve"]'
equal 'samples of user space have names' \
	"$(ask '[.functions[] | [.name, .user, .samples]]' --view samples user.bin)" '[["think",true,2]]'

matches 'folded' "$(text --format folded user.bin)" '^main;save;write;__x64_sys_write;vfs_write 1200$'
matches 'callgrind' "$(text --format callgrind user.bin)" '^cfn=\([0-9]+\) save \[shop\]'
matches 'pprof' "$(lprof-post -c --format pprof user.bin | gunzip | tr -c '[:print:]' '\n')" '^save'
matches 'the timeline' "$(text --format chrome user.bin)" 'user_stack.*save'
matches 'the page' "$(text --format html user.bin)" 'libc\.so\.6'
for format in folded callgrind chrome text csv; do
	lacks "names stay text in $format" "$(text --format $format user.bin)" '[[:cntrl:]]|^INJECTED'
done

sed 's/call vfs_write 400/call vfs_write 40000/; 1i user-stacks' scenario | mktrace >slower.bin
equal 'a diff is of kernel functions' "$(ask '[.functions[] | select(.user)] | length' --view diff user.bin slower.bin)" 0
equal 'unless it is asked for another' \
	"$(ask '[.functions[] | [.name, .change]]' --view diff --statistic total -f save user.bin slower.bin)" '[["save",118800]]'
equal 'the tree of a diff has them' \
	"$(ask '[.nodes[] | select(.change > 1000).name][-5:]' --view tree-diff user.bin slower.bin)" \
	'["main","save","write","__x64_sys_write","vfs_write"]'
check 'recording them alone trips no gate' lprof-post -c --view diff --fail-above 1 plain.bin user.bin
matches 'but is remarked on' "$(text --view diff plain.bin user.bin)" 'user.stacks'

mktrace >budget.bin <<'END'
budget 5
user-stacks
overhead 30 70
task 7 shop
repeat 50
	user main@shop save@shop
	stack 100000 __x64_sys_write vfs_write
	user main@shop think@shop
	stack 100000 [user]
end
END
equal 'under a budget, the stacks of samples continue into the program' \
	"$(text --format folded budget.bin | cut -d' ' -f1)" 'main;save;__x64_sys_write;vfs_write'
equal 'also under a focus' "$(text --format folded -f vfs_write budget.bin)" \
	"main;save;vfs_write $(of vfs_write .total.ns budget.bin)"
equal 'and user time has names' \
	"$(ask '[.functions[] | [.name, .samples]] | sort' --view samples budget.bin)" '[["think",50],["vfs_write",50]]'
equal 'system calls are found beneath' "$(ask '[.syscalls[].name]' --view syscalls budget.bin)" '["write"]'
