# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# vm: --icount
# ci: 6.12-amd64
# Planted things are found: page faults, a slow call, a contended lock and a loop with no hook.

# shellcheck source=tests/guest/support/truth.sh
. "$TESTS/guest/support/truth.sh"

# view NAME FILTER [OPTION...]
view() {
	local name="$1" filter="$2"

	shift 2
	lprof-post -c --view "$name" --format json "$@" trace.bin | jq -rc "$filter"
}

insmod /known.ko
insmod /lprof.ko

lprofctl record -e page-faults,context-switches -f handle_mm_fault -f '*sys_munmap' -f vfs_read -- \
	sh -c 'syscalls faults 100; syscalls -f pingpong 100' >/dev/null
accounts_hold
profile_workload faults
within 'each page that is touched is one fault' "$(of handle_mm_fault '.self["page-faults"]')" 800 2
equal 'and no other function has any' \
	"$(jq '[.functions[] | select(.name | test("munmap")).total["page-faults"]] | add' profile.json)" 0
profile_workload pingpong
within 'each read that blocks is one switch' "$(of vfs_read '.total["context-switches"]')" 200 3

lprofctl start --mode ring -b 1M -f 'known_*' --trigger known_request:20ms
known requests 100000 >/dev/null
lprofctl stop
profile
equal 'the flight recorder stops at the slow call' "$(of known_delay .calls)" 1
# A request and its leaf are four slots of 12 bytes or more.
at_most 'having kept no more fast ones than fit' "$(of known_request .calls)" $((1048576 / 48))
matches 'the slow call comes with its whole tree' \
	"$(lprof-post -c --view slowest --function known_request --top 1 trace.bin |
		sed -n 's/.*\(known_[a-z]*\) \[known\](.*/\1/p' | xargs)" \
	'^known_request known_leaf known_delay known_inner$'
matches 'calibration and names survive the overwriting' \
	"$(view tasks '.tasks[0].comm')" '^sh$'

if [ "${KERNEL%%.*}" != 5 ]; then
	lprofctl start -f 'known_*' -t lock:contention_begin -t lock:contention_end
	waited=$(known contend 3)
	lprofctl stop
	# Without CONFIG_KALLSYMS_ALL, the kernel keeps no names of data.
	lock=known_lock kind=mutex
	[ "${KERNEL#*-rt-}" = "$KERNEL" ] || kind=rtmutex
	grep -q known_lock /proc/kallsyms || lock='0xffff[0-9a-f]{12}'
	matches 'a contended lock is named, with its kind and its waits' \
		"$(view locks '.locks[0] | "\(.lock) \(.kind) \(.count)"')" "^$lock $kind 3$"
	within 'for as long as the waiter timed itself' "$(view locks '.locks[0].wait_ns')" "$waited" 0.1%
	matches 'on its call path' "$(view locks '.waits[0]')" known_contend
else
	skip 'contended locks' 'their events came in Linux 5.19'
fi

lprofctl start -f 'known_*' --sample 1000
known spin 200 >/dev/null
lprofctl stop
equal 'samples find a loop with no hook inside its caller' \
	"$(view samples '.unhooked[0] | [.name, .inside]')" '["known_hot_loop","known_spin [known]"]'
within 'one for each millisecond of it' "$(view samples '.unhooked[0].samples')" 200 5

lprofctl start --no-calls --sample 1000
known spin 200 >/dev/null
silent 'sampling alone hooks nothing' cat /sys/kernel/tracing/enabled_functions
lprofctl stop
within 'and finds the loop too' \
	"$(view samples '.functions[] | select(.name == "known_hot_loop").samples')" 200 5

# So many samples meet each instruction of the hooks, where the ORC unwinder can go astray.
if [ "$(uname -m)" = x86_64 ]; then
	# On 5.10, getppid() has far fewer hooked calls.
	turns=36000
	[ "${KERNEL%%.*}" != 5 ] || turns=140000
	lprofctl record --mode fill -b 128M --sample 19997 -- syscalls getppid $turns >/dev/null
	at_least 'samples land in the hooks' "$(lprof-post --format json trace.bin | jq .quality.tracer_samples)" 5000
	lacks 'and the kernel has no complaint' "$(dmesg)" 'wrong direction'
fi
