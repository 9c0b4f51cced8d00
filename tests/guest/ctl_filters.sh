# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# ci: 6.12-arm64
# vm: --module dummy
# -f, -n, -g, --depth, -p and -C, and "list functions".
# shellcheck source=tests/guest/support/ctl.sh
. "$TESTS/guest/support/ctl.sh"

load_module
insmod /dummy.ko

# read_five OPTION...: records five one-byte reads of /dev/zero.
read_five() {
	lprofctl record -b 4M "$@" -- dd if=/dev/zero of=/dev/null bs=1 count=5 status=none
}

# The calls of three functions, each of which calls the next, and of one that is apart.
chain() {
	# shellcheck disable=SC2016 # jq's variable
	report '[("ksys_read", "vfs_read", "read_zero", "vfs_write") as $name |
		[.functions[] | select(.name == $name).calls] | add // 0] | join(" ")'
}

equal 'list functions agrees with tracefs' "$(lprofctl list functions 'vfs_*' | grep '^vfs_')" \
	"$(grep '^vfs_' $TRACEFS/available_filter_functions | sort -u)"
equal "and on a module's" "$(lprofctl list functions :mod:dummy | grep -v '_module:')" \
	"$(sed -n 's/ \[dummy\]/:mod:dummy/p' $TRACEFS/available_filter_functions |
		grep -v '^__ftrace_invalid\|_module:' | sort -u)"

echo 2 >/proc/sys/kernel/kptr_restrict
read_five -f 'vfs_rea[d],read_zero' -f vfs_write
equal '-f takes globs, lists and repeats, with kallsyms hidden' "$(chain)" '0 5 5 5'
echo 0 >/proc/sys/kernel/kptr_restrict

printf '\357\273\277# reads\r\n\r\n  ksys_read # outer\r\nvfs_*:mod:vmlinux\r\nread_zero' >list
read_five -f @list -n vfs_write
equal '-f @FILE less -n' "$(chain)" '5 5 5 0'
read_five -f @list -g vfs_read
equal '-g keeps a function and its callees' "$(chain)" '0 5 5 0'
read_five -f @list --depth 2
equal '--depth' "$(chain)" '5 5 0 5'
read_five --no-calls
equal '--no-calls' "$(chain)" '0 0 0 0'
read_five -n vfs_read
equal '-n alone hooks all the rest' "$(chain)" '5 0 5 5'
clean 'after the filters'

mkfifo go
sh -c 'read -r _ <go; ctl-load calls 30; true' &
lprofctl start -b 1M -f '*sys_getppid' -p $!
ctl-load calls 1000
echo >go
wait
lprofctl stop
within '-p has the process and its children only' "$(calls sys_getppid)" 30 1

lprofctl start -b 1M -f '*sys_getppid' -C 1
taskset -c 0 ctl-load calls 1000
taskset -c 1 ctl-load calls 40
lprofctl stop
equal '-C has that CPU only' "$(calls sys_getppid)" 40

set -- -b 64k
printf 'vfs_read\nvfs_raed\n' >typo
printf '# nothing\n' >empty
refused 'a glob that matches nothing' 2 "-f: 'zz_\*' matches no function" "$@" -f 'vfs_read,zz_*'
refused 'a typo in a file' 2 "-n: typo:2: 'vfs_raed'.*did you mean vfs_read" "$@" -n @typo
refused 'a missing file' 1 '-g: .*absent.*No such file' "$@" -g @absent
refused 'an empty file' 2 '-f: @empty names no function' "$@" -f @empty
refused 'a module that is not loaded' 2 'no loaded module' "$@" -f :mod:absent
refused 'a function without a hook' 2 "'memset' matches only code without a hook" "$@" -f memset
refused 'nothing left' 2 '-n leaves out all' "$@" -f vfs_read -n 'vfs_*'
if ! shares_graph; then
	echo vfs_read >$TRACEFS/set_ftrace_filter
	echo function_graph >$TRACEFS/current_tracer
	refuses 'a second graph tracer before 6.11' 1 function_graph lprofctl start "$@" -f vfs_write
	echo nop >$TRACEFS/current_tracer
	equal "which leaves the user's filter alone" "$(cat $TRACEFS/set_ftrace_filter)" vfs_read
	echo >$TRACEFS/set_ftrace_filter
fi
true &
wait $!
refused 'a dead PID' 1 "-p: there is no process $!" -p "1,$!"
refused 'an absent CPU' 1 '-C: CPU 7 is offline or absent; choose from 0-1' -C 0,7
echo 0 >/sys/devices/system/cpu/cpu1/online
refused 'an offline CPU' 1 '-C: CPU 1 is offline' -C 1
clean 'at the end'
