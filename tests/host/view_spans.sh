# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Spans: their own view, as a selection, and on the timeline.
# shellcheck source=tests/host/support/view.sh
. "$TESTS/host/support/view.sh"

# A call's hooks take 100 ns. Each "get" has 400 ns in the kernel and 50 outside, so 650 by the clock.
mktrace >spans.bin <<'END'
overhead 30 70
wakeups
task 7 db
probe db:done
call outside 9000
repeat 3
probe db:start arg1='get
run 50
enter sys_read 100
call copy 300
leave sys_read
probe db:done
run 1000
end
probe db:start arg1='put
enter sys_write 200
task 8 other
call elsewhere 4900
wake 7
run 1000
task 7 db
context irq
call handler 700
context task
leave sys_write
probe db:done
probe db:start arg1='failed
call sys_read 10
probe db:start arg1='get
call sys_read 20
probe db:done
call outside 9000
END
set -- --span db:start,db:done

row() {
	ask ".spans[] | select(.key == \"$1\") | $2" --view spans --span db:start,db:done --by arg1 "${@:3}" spans.bin
}

equal 'count, wall time and percentiles' "$(row get '[.count, .incomplete, .wall_ns, .max, .mean]')" \
	'[4,0,2070,650,518]'
within 'the median' "$(row get .p50)" 650 1%
equal 'the cost inside' "$(row get '[.total.ns, .outside_ns, .calls]')" '[1220,150,7]'
equal 'waits count, and interrupts and other tasks do not' \
	"$(row put '[.wall_ns, .blocked_ns, .runnable_ns, .total.ns, .calls]')" '[7100,5000,1000,200,1]'
equal 'a span without an end lasts until the next' "$(row failed '[.count, .incomplete, .total.ns, .p99]')" \
	'[0,1,10,null]'
equal 'the header counts what is unpaired' \
	"$(ask '.quality | [.spans, .incomplete_spans, .unbegun_spans]' "$@" spans.bin)" '[6,1,1]'
equal '--function narrows calls and costs' "$(row get '[.calls, .self.ns, .total.ns]' -f sys_read)" '[4,320,1220]'
equal 'without --by there is one row' "$(ask '[.spans[] | [.key, .count, .total.ns]]' -v spans "$@" spans.bin)" \
	'[[null,5,1430]]'
equal 'a range cuts a span' "$(row get '[.count, .incomplete]' --from 9200ns --until 12us)" '[1,1]'
refuses 'a task without spans' 1 "no task named 'other' ran in the selection" \
	lprof-post -v spans "$@" --comm other spans.bin

equal 'as a selection' "$(ask '[.functions[] | [.name, .calls, .self.ns]] | sort' "$@" spans.bin)" \
	'[["copy",3,900],["handler",1,700],["sys_read",5,330],["sys_write",1,200]]'
equal '--key picks some' "$(ask '[.functions[] | [.name, .calls]] | sort' "$@" --key 'arg1=g*' spans.bin)" \
	'[["copy",3],["sys_read",4]]'
equal 'for the waits view too' "$(ask '[.waits[] | [.comm, .blocked_ns]]' -v waits "$@" spans.bin)" '[["db",5000]]'
equal 'and for exports' "$(lprof-post -c -F folded "$@" --key arg1=failed spans.bin)" 'sys_read 10'
equal 'both events are inside' "$(ask '[.totals[].count]' -v events "$@" --key arg1=put spans.bin)" '[1,1]'
equal 'events may be spelt as for lprofctl' \
	"$(ask '.spans[0].count' -v spans --span 'usdt:/a:b:db:start(arg1=string,arg2=s32),usdt:/x:db:done' spans.bin)" 5
equal 'slices on the timeline' \
	"$(lprof-post -F chrome "$@" --by arg1 spans.bin | jq -c '[.traceEvents[] | select(.cat == "span") | [.name, .dur, .tid == 7]][2:5]')" \
	'[["get",0.65,true],["put",7.1,true],["failed",0.11,false]]'

mktrace >nested.bin <<'END'
overhead 30 70
task 7 walk
probe uprobe:visit arg1=1
call a 100
probe uprobe:visit arg1=2
call b 20
probe uretprobe:visit retval=0
call a 100
probe uretprobe:visit retval=0
context softirq
event irq:softirq_entry vec=3
call net_rx 500
event irq:softirq_exit vec=3
context task
probe uprobe:visit arg1=3
call a 1
lose 5
call a 1
probe uretprobe:visit retval=0
END
equal 'spans nest, and a gap cuts them' \
	"$(ask '[.spans[] | [.key, .count, .total.ns]]' -v spans --span uprobe:visit,uretprobe:visit --by arg1 -s key nested.bin)" \
	'[["1",1,220],["2",1,20],["3",0,1]]'
equal "a span in an interrupt has that interrupt's cost" \
	"$(ask '.spans[] | [.total.ns, .calls]' -v spans --span softirq_entry,softirq_exit nested.bin)" '[500,1]'
equal 'one event as both gives the time between its hits' \
	"$(ask '.spans[] | [.count, .incomplete]' -v spans --span db:start,db:start spans.bin)" '[5,1]'

mktrace >sampled.bin <<'END'
overhead 30 70
budget 5
task 7 db
repeat 200
probe db:start arg1='get
stack 3000 sys_read copy
stack 1000 [user]
probe db:done
stack 5000 outside
end
END
equal 'under a budget, samples give the cost' \
	"$(ask '.spans[] | [.count, .total.ns, .calls, .estimated[1]]' -v spans "$@" sampled.bin)" '[200,600000,null,"total"]'

mktrace >trap.bin <<'END'
overhead 30 70
task 7 db
call atomic_notifier_call_chain 400
enter exit_to_user_mode_prepare 50
enter uprobe_notify_resume 900
probe db:start
leave uprobe_notify_resume
leave exit_to_user_mode_prepare
enter sys_read 10
call atomic_notifier_call_chain 5
leave sys_read
call exit_to_user_mode_prepare 7
END
equal "a uprobe's trap is the tracer's, but not the same functions elsewhere" \
	"$(ask '[.functions[] | [.name, .self.ns]] | sort' trap.bin)" \
	'[["atomic_notifier_call_chain",5],["exit_to_user_mode_prepare",7],["sys_read",10]]'

refuses 'the view needs --span' 2 'needs --span BEGIN,END' lprof-post --view spans spans.bin
refuses 'one event is no span' 2 'is not BEGIN,END' lprof-post --span db:start spans.bin
refuses 'an unknown event' 1 "'db:strat' was not recorded; did you mean db:start" \
	lprof-post --span db:strat,db:done spans.bin
refuses 'an ambiguous one' 2 "'visit' could be uprobe:visit or uretprobe:visit" \
	lprof-post --span visit,visit nested.bin
refuses 'an unknown field' 2 "db:start has no field 'arg2'; did you mean arg1" \
	lprof-post -v spans "$@" --by arg2 spans.bin
refuses 'a key that no span has' 1 "no span's arg1 matches 'got'" lprof-post "$@" --key arg1=got spans.bin
