# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# The second reader, which knows only docs/format.md, finds what a scenario has put in a trace.

cc -fsanitize=address,undefined -fno-sanitize-recover=all -o second-reader \
	"$TESTS"/readers/native/*.c -lzstd -lxxhash

mktrace >values.bin <<'END'
retvals
containers
user-stacks
task 7 first
move 7 /web.slice 2
prototype lookup int both=pair state=enum count=u32
prototype release void
left-out printk
user main@shop read@libc.so.6
arguments 0x10 0x20 0xff00000001 0xff00000005
enter lookup 100
returns 0x1234
call clone.isra.0 20
call release 3
returns 0x77fffffffe
leave lookup
END
./second-reader --details <values.bin >details
equal 'values are read by their types' "$(grep -E ' (takes|returns)' details)" "$(
	cat <<'END'
lookup takes both=0x10 state=BUSY count=5
clone.isra.0 returns 0x1234
release returns
lookup returns -2
END
)"
matches 'the hook' "$(cat details)" '^hook trampoline$'
matches 'a function left out' "$(cat details)" '^left out printk$'
matches 'a cgroup and a PID in a namespace' "$(cat details)" '^task 7 \(2\) moves to /web.slice$'
matches 'a user stack' "$(cat details)" '^user read@libc.so.6 main@shop$'

sums='map([.name, .calls, .raw_self.ns]) | sort'
expected='[["clone.isra.0",1,20],["lookup",1,100],["release",1,3]]'
equal 'return values leave the sums as they are' "$(./second-reader <values.bin | jq -sc "$sums")" "$expected"
equal 'and lprof-post agrees' \
	"$(lprof-post --format json values.bin | jq -c ".functions | map(select(.calls > 0)) | $sums")" "$expected"
