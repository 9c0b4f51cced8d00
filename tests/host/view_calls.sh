# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# The views of call paths and of single calls.

# shellcheck source=tests/host/support/view.sh
. "$TESTS/host/support/view.sh"

tree() {
	ask '[.nodes[] | "\(.depth) \(.name) \(.total.ns)"] | join(", ")' --view tree "$@" story.bin
}
equal 'the tree of a function' "$(tree --function vfs_read)" \
	'"0 [all] 14100, 1 vfs_read 14100, 2 ext4_read 12800, 3 kmalloc.isra.0 500, 2 rw_verify 200"'
equal '--min-percent prunes' "$(tree --min-percent 10)" \
	'"0 [all] 16355, 1 vfs_read 14100, 2 ext4_read 12800, 1 vfs_write 2250"'
equal '--depth prunes' "$(tree --depth 1 --pid 200)" '"0 [all] 2250, 1 vfs_write 2250"'
matches 'the tree is indented' "$(text --view tree story.bin)" '[0-9] {8}kmalloc.isra.0$'

{
	echo 'task 1 init'
	seq 60 | sed 's/.*/enter f& 1/'
} | mktrace >deep.bin
matches 'too deep for the width, it numbers its levels' \
	"$(lprof-post --view tree --width 80 deep.bin)" ' 60> f60$'

relations() {
	ask '[.relations[] | "\(.relation) \(.name) \(.calls) \(.total.ns)"] | join(", ")' \
		--view callers "$@"
}
equal 'callers' "$(relations --function kmalloc story.bin)" \
	'"caller ext4_read 10 500, caller vfs_write 5 250, self kmalloc.isra.0 15 750"'
equal 'callees' "$(relations --function ext4_read story.bin)" \
	'"caller vfs_read 11 12800, self ext4_read 11 12800, callee kmalloc.isra.0 10 500"'

mktrace >walk.bin <<'END'
overhead 30 70
task 1 init
enter walk 10
	enter walk 10
		enter walk 10
			call visit 100
		leave walk
	leave walk
leave walk
END
equal 'recursion counts once' "$(relations --function walk walk.bin)" \
	'"caller [all] 1 130, caller walk 2 0, self walk 3 130, callee visit 1 100, callee walk 2 0"'

tasks() {
	ask '[.tasks[] | select(.calls > 0) | [.comm, .pid, .calls, .self.ns, .sleeping_ns]]' \
		--view tasks "$@"
}
equal 'tasks' "$(tasks story.bin)" '[["cat",100,43,14105,50000],["dd",201,10,2250,0]]'
equal 'tasks in one function' "$(tasks --function kmalloc story.bin)" \
	'[["cat",100,10,500,0],["dd",201,5,250,0]]'
equal 'tasks in a recursive function' \
	"$(ask '.tasks[] | [.self.ns, .total.ns]' --view tasks --function walk walk.bin)" '[30,130]'

equal 'the histogram has each call in its bin' \
	"$(ask '[.bins[] | select(.calls > 0) | [.calls, .low <= 470 and 470 <= .high, .low <= 9400 and 9400 <= .high]]' \
		--view histogram --function vfs_read story.bin)" '[[10,true,false],[1,false,true]]'
equal 'its bins leave no gap' \
	"$(ask '[.bins[1:][].low] == [.bins[:-1][].high + 1]' --view histogram -f vfs_read story.bin)" true
mktrace >wide.bin <<'END'
overhead 30 70
task 1 init
call f -5
call f 0
call f 6000000000
END
equal 'from below zero to seconds' \
	"$(ask '[.bins[0].low, ([.bins[].calls] | add), .bins[-1].high >= 6e9]' --view histogram -f f wide.bin)" \
	'[-5,3,true]'

equal 'one row a call' "$(ask '.calls | length' --view calls story.bin)" 53
equal 'with its counters' \
	"$(ask '[.calls[] | [.start_ns, .cpu, .comm, .total.ns, .total.instructions]]' \
		--view calls --function vfs_write --top 2 story.bin)" \
	'[[70,3,"dd",450,500],[720,3,"dd",450,500]]'

equal 'the slowest call, with all inside it' \
	"$(ask '[.steps[] | [.depth, .name, .latency_ns, .text]]' --view slowest -f vfs_read --top 1 story.bin)" \
	'[[0,"vfs_read",66400,null],[1,"ext4_read",66300,null],[2,"kmem:kmalloc",null,"bytes_alloc=4096"],[2,"switched out",null,"sleeping"],[2,"switched out",null,"preempted"]]'
equal 'as function_graph draws it' \
	"$(text --view slowest -f vfs_write --top 1 story.bin |
		awk '/^ *CPU/ { at = index($0, "calls") } at && !/^#|^1\.|^ *CPU|^$/ { print substr($0, at) }')" \
	'vfs_write() {
  kmalloc.isra.0();
  /* kmem:kmalloc: bytes_alloc=64 */
}'
printf '%s\n' 'overhead 30 70' 'task 1 init' 'enter f 100' 'context irq' 'call tick 900' \
	'context task' 'leave f' | mktrace >irq.bin
equal 'an interrupt shows inside it, but adds nothing' \
	"$(ask '[.steps[] | [.kind, .name, .total.ns]]' --view slowest -f f irq.bin)" \
	'[["call","f",100],["interrupt","[hardirq]",900],["call","tick",900]]'
equal '--depth shortens it' \
	"$(ask '[.steps[].name]' --view slowest -f vfs_read --top 1 --depth 2 story.bin)" \
	'["vfs_read","ext4_read"]'

{
	printf '%s\n' 'overhead 30 70' 'task 1 init'
	seq 1000 | awk '{ print "call f", $1 * 377 % 1000 }'
	printf '%s\n' 'enter f 1' 'sleep 5000' 'leave f'
} | mktrace >many.bin
ranked() {
	ask '[.steps[] | select(.depth == 0).total.ns]' --view slowest "$@" many.bin
}
equal 'waiting makes a call slow' "$(ranked)" '[1,999,998]'
equal 'unless it is ranked by total' "$(ranked --sort total --top 4)" '[999,998,997,996]'
