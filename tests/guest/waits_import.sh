# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# vm: --icount --with trace-cmd
# ci: none
# The kernel's own recording with sched_waking gives the wakers and waits that the tasks measured.
# shellcheck source=tests/guest/support/ftrace.sh
. "$TESTS/guest/support/ftrace.sh"

prepare_graph '(anon_)?pipe_(read|write)|schedule'
for option in funcgraph-abstime funcgraph-proc latency-format; do
	echo 1 >$tracing/options/$option
done
for event in sched_switch sched_waking; do
	echo 1 >$tracing/events/sched/$event/enable
done
echo 1 >$tracing/tracing_on
waiting chain >chain.json
echo 0 >$tracing/tracing_on

cat $tracing/trace >graph.txt
extract_graph graph.dat
trace-cmd report -l -i graph.dat >report.txt

# Under PREEMPT_RT an ordinary task's timer expires in a softirq.
[ -e /sys/kernel/realtime ] && timer='[softirq]' || timer='[hardirq]'
for file in graph.txt graph.dat report.txt; do
	lprof-post --view waits --format json $file >waits.json
	for pair in first:second second:third; do
		within "in $file, ${pair%:*}'s read is ended by ${pair#*:}" \
			"$(jq ".waits[] | select(.comm == \"${pair%:*}\" and .waker == \"${pair#*:}\" and
				(.path | any(test(\"pipe_read\")))).blocked_ns" waits.json)" \
			"$(jq -s "add.${pair%:*}" chain.json)" 1%
	done
	equal "and third's sleep by an interrupt" \
		"$(jq -r '[.waits[] | select(.comm == "third")] | max_by(.blocked_ns).waker' waits.json)" "$timer"
done
