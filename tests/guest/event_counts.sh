# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# ci: none
# vm: --icount
# The hits of whole event systems against tracefs's own, and calls across a threaded exec.
# shellcheck source=tests/guest/support/ctl.sh
. "$TESTS/guest/support/ctl.sh"

load_module
echo 16384 >$TRACEFS/buffer_size_kb

# count GLOB...: writes the hits of those events, in one run, to "ours" and "theirs".
count() {
	printf '%s\n' "$@" raw_syscalls:sys_enter >$TRACEFS/set_event
	echo 1 >$TRACEFS/tracing_on
	for events; do
		shift
		set -- "$@" -t "$events"
	done
	lprofctl start --no-calls --mode fill -b 32M "$@"
	echo >$TRACEFS/trace
	lprofctl mark begin
	for _ in 1 2 3 4 5; do
		find /bin/ | sort >/dev/null
		sleep 0.01
	done
	timeout 0.1 sh -c 'while :; do :; done' 2>/dev/null || true
	lprofctl mark end
	echo 0 >$TRACEFS/tracing_on
	lprofctl stop
	echo >$TRACEFS/set_event

	# To tracefs, a mark is an ioctl (16 on x86-64, 29 on arm64) of LPROF_IOC_MARK.
	awk 'marks == 1 { event = $0; sub(/.* [0-9]+[.][0-9]+: /, "", event); sub(/:.*/, "", event); hits[event]++ }
		/sys_enter: NR (16|29) [(][0-9a-f]+, b944,/ { marks++ }
		END { for (event in hits) print event, hits[event] }' $TRACEFS/trace | sort >theirs
	report '.events | group_by(.event)[] | "\(.[0].event | sub(".*:"; "")) \(map(.count) | add)"' \
		--view events --from-mark begin --until-mark end | sort >ours
}

count 'sched:*' 'kmem:*' 'raw_syscalls:*' 'signal:*' 'task:*' 'timer:*'
matches 'the load hits a tracepoint that has a weight' "$(cat theirs)" '^sched_stat_runtime [0-9]{2}'
doubted=$(report '.caveats[].text' | sed -n 's/.* \([a-z_:]*\) can have too few hits.*/\1/p')
for event in $doubted; do
	sed -i "/^${event#*:} /d" theirs ours
done
silent 'every event without a warning has as many hits as in tracefs' diff -U0 theirs ours
case $KERNEL${THREADED_SOFTIRQS:+-threaded} in
*-rt-* | *-threaded) expected='sched:sched_stat_runtime sched:sched_wakeup sched:sched_waking' ;;
7.*) expected=timer:hrtimer_rearm ;;
*) expected='' ;;
esac
equal 'few have one' "[$(echo "$doubted" | sort | xargs)]" "[$expected]"
for event in $doubted; do
	count "$event"
	equal "alone, $event is exact" "$(cat ours)" "$(grep -v ^sys_enter theirs)"
	matches 'top warns of it too' "$(lprofctl top --no-calls -t "$event" --count 1 --format json |
		jq '.caveats[].text')" "$event can have too few hits"
done

lprofctl record -b 1M -f '*sys_execve' -- thread-exec /bin/true
equal 'an exec from a thread is one whole call' \
	"$(report '.functions[] | select(.name | test("sys_execve")) | "\(.calls) \(.incomplete)"')" '1 0'
clean 'at the end'
