# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# kernels: [67].*
# User stacks equal backtrace()'s, are right at every instruction, and say so when they cannot be.

# shellcheck source=tests/guest/support/ctl.sh
. "$TESTS/guest/support/ctl.sh"
# shellcheck source=tests/guest/support/user_stacks.sh
. "$TESTS/guest/support/user_stacks.sh"
load_module

# Every call whose stack is looked at is one of these.
HOOKS='*sys_getppid,get_signal'
BUILD_ID_PATH=/usr/lib/debug/.build-id/ca/11e45000000001.debug

# The first run of each program has no tables in the kernel yet, so its stacks are copied.
cp "$(which callers)" /tmp/deleted
cp "$(which callers-stripped)" /tmp/stripped
cp "$(which callers-stripped)" /tmp/contained
cat >job <<END
for program in callers callers-static; do
	\$program known >\$program.expected
	sleep 1
	\$program known all >>\$program.expected
done
callers stepped >steps
callers bad
exec 3</tmp/deleted
rm /tmp/deleted
/proc/self/fd/3 known >deleted.expected
/tmp/stripped known >stripped.expected
unshare -m -p -f sh -c '
	mkdir -p /usr/lib/debug
	mount -t tmpfs none /usr/lib/debug
	mkdir -p ${BUILD_ID_PATH%/*}
	cp $(which callers) $BUILD_ID_PATH
	cp /tmp/contained /usr/lib/debug/inner
	mount -t tmpfs none /tmp
	exec /usr/lib/debug/inner jit'
END
lprofctl record --user-stacks -f "$HOOKS" -- sh job
clean 'after user stacks'

for program in callers callers-static; do
	equal "the stacks of $program are those of backtrace()" \
		"$(user_stacks sys_getppid --comm $program | as_callers_prints)" "$(sort $program.expected)"
done
stacks=$(user_stacks sys_getppid --comm callers)
matches 'they run from the entry point to the C library' "$stacks" \
	'^_start;__libc_start_main;libc\.so\.6\+0x[0-9a-f]+;main;in_known;in_plain;in_call;getppid 2$'
matches 'a signal is a frame' "$stacks" ';in_signalled;kill;\[signal\];in_handler;in_call;getppid 3$'
equal "a frame's module is its program or library" \
	"$(report '[.nodes[] | select(.name | test("^(main|in_large|getppid)$")).module] | unique | join(" ")' \
		--view tree --min-percent 0 --comm callers)" 'callers callers-large libc.so.6'

equal 'a deleted program has its names' "$(user_stacks sys_getppid --comm 3 | as_callers_prints)" \
	"$(sort deleted.expected)"
stacks=$(user_stacks sys_getppid --comm stripped)
equal 'a stripped one has as many frames' "$(echo "$stacks" | as_callers_prints | sed 's/[^;]//g' | sort)" \
	"$(sed 's/[^;]//g' stripped.expected | sort)"
matches 'as offsets' "$stacks" ';libc\.so\.6\+0x[0-9a-f]+(;stripped\+0x[0-9a-f]+){4};getppid 1$'
matches "a container's own debug file and JIT map name its frames, as text" \
	"$(user_stacks sys_getppid --comm inner)" '^_start;.*;main;in_jit;JS:render <b>\\x1b;in_quiet_call;getppid 1$'

# What the C library calls, the dynamic linker included, is cut down to one "?".
stacks=$(user_stacks '^get_signal' --comm stepped)
at_least 'every step has a stack' "$(echo "$stacks" | awk '{ sum += $NF } END { print sum }')" "$(cat steps)"
equal 'in prologues, epilogues, stubs and handlers, each is one that the source allows' \
	"$(echo "$stacks" | as_callers_prints | sed -E 's/(\?;)+/?;/g; s/(;\?)+$//' | sort -u)" \
	"$(sort <<END
?;main;in_stepped
?;main;in_stepped;in_steps
?;main;in_stepped;in_steps;in_alloca
?;main;in_stepped;in_steps;in_alloca;in_leaf
?;main;in_stepped;in_steps;in_clock
?;main;in_stepped;in_steps;in_realigned
?;main;in_stepped;in_steps;in_realigned;in_leaf
?;main;in_stepped;in_steps;in_signalled
?;main;in_stepped;in_steps;in_signalled;?;in_handler
?;main;in_stepped;in_steps;in_signalled;?;in_handler;in_leaf
END
)"
lacks 'and is complete' "$stacks" 'incomplete'
matches 'in the PLT' "$stacks" ';in_clock;\[plt\] '
matches 'and in the vDSO' "$stacks" ';in_clock;clock_getres;(__kernel_)?clock_getres '

equal 'an unmapped stack ends the walk' "$(user_stacks sys_getppid --comm unmapped)" \
	'[incomplete: unreadable stack];in_wild_sp 1'
equal "so does one in the kernel's memory" "$(user_stacks sys_getppid --comm kernel)" \
	'[incomplete: unreadable stack];in_wild_sp 1'
matches 'a smashed one' "$(user_stacks sys_getppid --comm smashed)" \
	'^\[incomplete: no unwind rule\];\[unknown code\];in_wild_sp 1$'
equal 'a looping one' "$(user_stacks sys_getppid --comm looping)" \
	'[incomplete: looping stack];in_wild_fp;in_wild_fp 1'
matches 'and one that is too deep' "$(user_stacks sys_getppid --comm deep)" \
	'^\[incomplete: too deep\];(in_recursion;){246}in_quiet_call;getppid 1$'
matches 'and the report says so' "$(lprof-post --comm deep trace.bin 2>&1)" \
	'user stacks that could not be finished'
keep trace.bin

device-tables "$(awk '$3 ~ /^__(x64|arm64)_sys_getppid$/ { print $1 }' /proc/kallsyms)"
clean 'after damaged tables'
