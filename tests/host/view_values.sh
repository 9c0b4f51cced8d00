# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Arguments and return values: shown, as keys, as selections, and errors traced to their origins.
# shellcheck source=tests/host/support/view.sh
. "$TESTS/host/support/view.sh"

mktrace >values.bin <<'END'
retvals
overhead 30 70
task 7 cat
prototype vfs_read long file=pointer count=size_t
prototype odd bool state=enum both=pair last=int
prototype __x64_sys_open long
prototype lookup int
prototype find pointer
prototype check int
prototype hash u32
prototype quiet void
left-out variadic
repeat 3
	arguments 0xffff888000001000 4096
	returns 4096
	call vfs_read 400
end
arguments 0 5000
returns -14
call vfs_read 900
arguments 0 1
returns 1
call vfs_read 10
arguments 1 2 3 0x1ffffffff
returns 0x101
call odd 1
arguments 17
returns -2
call untyped 1
returns -2
call hash 1
returns -2
call quiet 1

# The upper half of an int's register is undefined.
repeat 4
	enter __x64_sys_open 10
		enter lookup 10
			returns -10
			call check 1
			enter untyped
				returns -2
				call find 1
			returns -2
			leave untyped
		returns 0x1fffffffe
		leave lookup
	returns -2
	leave __x64_sys_open
end

# An error that its caller turns into another, and one that it gets over.
enter __x64_sys_open
	enter untyped
		returns -2
		call find 1
	returns 0xffffffec
	leave untyped
returns -20
leave __x64_sys_open
enter __x64_sys_open
	returns -10
	call check 1
returns 3
leave __x64_sys_open
END

equal 'values are read by their types' \
	"$(ask '.calls[2:9][] | [.arguments, .retval, .error]' --view calls values.bin | xargs -d '\n')" \
	"$(xargs -d '\n' <<'END'
[["file=0xffff888000001000","count=4096"],4096,null]
[["file=NULL","count=5000"],-14,"EFAULT"]
[["file=NULL","count=1"],1,null]
[["state=BUSY","both={0x2,0x3}","last=-1"],"true",null]
[["arg1=0x11","arg2=0x0","arg3=0x0","arg4=0x0","arg5=0x0","arg6=0x0"],"0xfffffffffffffffe",null]
[[],4294967294,null]
[[],null,null]
END
)"
matches 'text has them as C does' "$(text --view calls values.bin)" 'vfs_read\(file=NULL, count=5000\) = -EFAULT$'
matches 'so has the slowest call' "$(text --view slowest --top 1 values.bin)" 'count=5000\).* = -EFAULT'
equal 'and the timeline' \
	"$(text --format chrome values.bin | jq -c '[.traceEvents[].args | select(.error == "EFAULT") | .retval]')" '[-14]'
equal "noting arguments is the tracer's cost" "$(of vfs_read .total.ns values.bin)" 2110
matches 'the header names the back end' "$(text values.bin | xargs -d '\n')" 'hooked by.*trampoline'
matches 'and what it left out' "$(ask '[.traces[0].hook, .caveats[].text]' values.bin)" '^\["trampoline",.*left out.* 1 \(variadic\)'

keys() {
	ask '[.functions[] | [.key, .calls, .total.ns]]' -f vfs_read "$@" values.bin
}
equal 'cost by an argument' "$(keys --by count)" '[["4096",3,1200],["5000",1,900],["1",1,10]]'
equal 'by its size' "$(keys --by arg2/log2 | jq -c 'map(.[1:])')" '[[4,2100],[1,10]]'
equal 'by the return value' "$(keys --by retval)" '[["4096",3,1200],["-EFAULT",1,900],["1",1,10]]'
equal 'one value selects' "$(of vfs_read '[.calls, .total.ns]' -f vfs_read --key 'count=4*' values.bin)" '[3,1200]'
equal 'failed calls' "$(ask '[.calls[].retval]' --view calls -f vfs_read --failed values.bin)" '[-14]'
equal 'with all that they called' \
	"$(ask '[.functions[] | [.name, .calls]] | sort' -f __x64_sys_open --key retval=-ENOTDIR --focus values.bin)" \
	'[["__x64_sys_open",1],["find",1],["untyped",1]]'

equal 'each error is traced to its origin' \
	"$(ask '.errors[] | "\(.count) \(.error) \(.syscall) \(.origin) \(.returned_by)"' --view errors values.bin | xargs -n1 | sort | xargs -d '\n' printf '%s; ')" \
	'1 ECHILD null check check; 1 EFAULT null vfs_read vfs_read; 1 ENOENT null find find; 1 ENOTDIR open __x64_sys_open __x64_sys_open; 4 ECHILD null check check; 4 ENOENT open find __x64_sys_open; '
equal 'a function without types is no origin, but is named beside it' \
	"$(ask '[.errors[] | select(.untyped_callee) | [.error, .untyped_callee]]' --view errors values.bin)" '[["ENOTDIR","untyped"]]'
equal 'by its path' "$(ask '.errors[0].path' --view errors values.bin)" '["__x64_sys_open","lookup","untyped","find"]'
equal '--function keeps the errors that it returned' \
	"$(ask '[.errors[] | [.error, .origin]]' --view errors -f lookup values.bin)" '[["ENOENT","find"]]'
mktrace >handed.bin <<'END'
retvals
task 7 cat
prototype start pointer
prototype walk int
prototype other int
repeat 2
	enter openat
		returns -2
		call start 1
		returns -2
		call walk 1
	leave openat
end
enter openat
	returns -2
	call start 1
	call other 1
	returns -2
	call walk 1
leave openat
END
equal 'an ERR_PTR() is handed to the very next call, and to no later one' \
	"$(lprof-post --view errors --format json handed.bin | jq -c '[.errors[] | [.count, .origin, .returned_by]]')" \
	'[[2,"start","walk"],[1,"start","start"],[1,"walk","walk"]]'
equal 'errors merge over traces' "$(ask '.errors[0].count' --view errors values.bin values.bin)" 8

refuses 'an unknown argument' 2 "cuont.*did you mean count" lprof-post -f vfs_read --by cuont values.bin
refuses 'also as a key' 2 "cuont.*did you mean count" lprof-post -f vfs_read --key cuont=1 values.bin
refuses '--by without a function' 2 'function' lprof-post --by count values.bin
refuses 'errors without return values' 1 'record it with lprofctl --retval' lprof-post --view errors story.bin
refuses 'failures without them' 1 'has no return values' lprof-post -f vfs_read --failed story.bin
