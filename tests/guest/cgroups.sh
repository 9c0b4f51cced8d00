# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# ci: 6.12-arm64
# --cgroup follows tasks into and out of a subtree, and -p says what it leaves out.

# shellcheck source=tests/guest/support/ctl.sh
. "$TESTS/guest/support/ctl.sh"
load_module

ROOT=/sys/fs/cgroup
refused 'without cgroup v2, it says how to mount it' 1 'mount -t cgroup2' --cgroup /web
mount -t cgroup2 none $ROOT
mkdir -p $ROOT/web/worker $ROOT/other /tmp/v1
mount -t cgroup -o none,name=old none /tmp/v1
mkdir /tmp/v1/web

refused 'a cgroup of v1 is refused, with its namesake' 1 'v1.*did you mean /web' --cgroup /tmp/v1/web
refused 'and so is a name that is not there' 1 'not a cgroup; did you mean /web/worker' --cgroup /web/wroker
refused 'and a directory that is none' 1 '/tmp is not a cgroup' --cgroup /tmp
refused 'it does not go with -p' 2 'conflicts with -p' --cgroup /web -p 1
refused 'nor with -a' 2 'conflicts with --cgroup' --cgroup /web -a

# Each sync is a process of its own, and starts in its parent's cgroup.
cat >job <<END
syncs() { for _ in \$(seq \$1); do sync; done; }
syncs 1
echo \$\$ >$ROOT/web/cgroup.procs
syncs 2
echo \$\$ >$ROOT/web/worker/cgroup.procs
syncs 4
unshare -p -f sync
echo \$\$ >$ROOT/other/cgroup.procs
syncs 8
END
lprofctl record --cgroup $ROOT/web -f ksys_sync -- sh job
equal 'only calls inside the subtree are recorded' "$(calls '^ksys_sync$')" 7
equal 'the trace knows where each was made' "$(calls '^ksys_sync$' --cgroup /web/worker)" 5
equal "and each task's PID in its own namespace" \
	"$(report '[.tasks[] | select(.comm == "sync" and .pid != .ns_pid).ns_pid] | tostring' --view tasks)" '[1]'

# This one never sleeps, and is moved by another task while it runs on the other CPU.
taskset 2 syscalls getppid 100000000 &
spinner=$!
taskset -p 1 $$ >/dev/null
lprofctl start --cgroup "0::/web" -f '*sys_getppid' --no-wakeups
lprofctl mark before
usleep 200000
lprofctl mark entering
echo $spinner >$ROOT/web/cgroup.procs
usleep 200000
echo $spinner >$ROOT/other/cgroup.procs
usleep 20000
lprofctl mark left
usleep 200000
lprofctl stop
kill $spinner
at_least 'a running task is recorded once it has been moved in' "$(calls sys_getppid)" 100
equal 'and only until it has been moved out' "$(calls sys_getppid --from-mark entering --until-mark left)" "$(calls sys_getppid)"
clean 'after --cgroup'
check 'the cgroup can then be removed' eventually rmdir $ROOT/web/worker

sh -c 'sleep 60 & sh -c "sleep 60 & wait" & touch ready; wait' &
parent=$!
eventually test -e ready
usleep 200000
said=$(lprofctl record -p $parent -f ksys_sync -- true 2>&1)
matches '-p counts the descendants that it leaves out' "$said" 'leaves out 3 that exist already'
matches 'and says who pays for the hooks' "$said" 'still pay for the hooks.*--budget'
