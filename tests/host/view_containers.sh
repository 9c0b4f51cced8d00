# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Selecting and grouping tasks by cgroup, and by their PIDs in their own namespaces.
# shellcheck source=tests/host/support/view.sh
. "$TESTS/host/support/view.sh"

mktrace >pods.bin <<'END'
overhead 30 70
containers
task 7 runc
call before 1000
move 7 /pods/web/app 1
call inside 200
task 8 nginx
move 8 /pods/web 2
call inside 30
move 8 /pods/website
call after 4
task 9 odd
move 9 /a\x1bb 1
call after 5
END

selves() {
	ask '[.functions[] | [.name, .self.ns]] | sort' "$@" pods.bin
}

equal 'a subtree, for as long as a task is in it' "$(selves --cgroup /pods/web)" '[["inside",230]]'
equal 'a path may have its mount point, or no slash' \
	"$(selves --cgroup /sys/fs/cgroup/pods/web/app/ --cgroup pods/website)" '[["after",4],["inside",200]]'
equal 'the root has all' "$(ask .total.ns --cgroup / pods.bin)" 1239
equal 'an inner PID, in every namespace or in one cgroup' \
	"$(selves --ns-pid 1) $(selves --ns-pid 1 --cgroup /pods)" '[["after",5],["inside",200]] [["inside",200]]'
equal "a task's row has the latest of both" \
	"$(ask '[.tasks[] | select(.pid > 0) | [.pid, .ns_pid, .cgroup]]' --view tasks pods.bin)" \
	'[[7,1,"/pods/web/app"],[8,2,"/pods/website"],[9,1,"/a\\x1bb"]]'
equal 'groups divide the cost of a task that moves' \
	"$(ask '[.tasks[] | select(.self.ns > 0) | [.key, .self.ns, .calls]]' --view tasks --by cgroup pods.bin)" \
	'[["/",1000,1],["/pods/web/app",200,1],["/pods/web",30,1],["/a\\x1bb",5,1],["/pods/website",4,1]]'
equal 'also with --function' \
	"$(ask '[.tasks[] | [.key, .self.ns]]' --view tasks --by cgroup -f 'inside' -f before pods.bin)" \
	'[["/",1000],["/pods/web/app",200],["/pods/web",30]]'
equal 'groups by inner PID' "$(ask '.tasks[0] | [.key, .tasks, .self.ns]' --view tasks --by ns_pid pods.bin)" '["1",2,1205]'
matches 'text shows both' "$(text --view tasks pods.bin)" '/pods/web/app +1 +7 +runc$'

refuses 'an unknown cgroup' 1 'no task was in the cgroup /pods/wbe.*did you mean /pods/web' \
	lprof-post --cgroup /pods/wbe pods.bin
refuses 'a path of cgroup v1' 1 'as a path of cgroup v2; did you mean /pods/web' \
	lprof-post --cgroup /sys/fs/cgroup/memory/pods/web pods.bin
refuses 'an unknown inner PID' 1 'no task with PID 3 in its own namespace' lprof-post --ns-pid 3 pods.bin
refuses 'an unknown field' 2 "a task has no 'cgruop'; did you mean cgroup" lprof-post -v tasks --by cgruop pods.bin
refuses 'a trace without cgroups' 1 'story.bin has no cgroups' lprof-post --cgroup /a story.bin
