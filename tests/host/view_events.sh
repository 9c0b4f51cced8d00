# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Events in words: as the kernel prints them, by key, and as a log.
# shellcheck source=tests/host/support/view.sh
. "$TESTS/host/support/view.sh"

mktrace >events.bin <<'END'
overhead 30 70
cpus 0 1
print skb:drop "dev %d,%d at %pS reason: %s flags=%s len=%u", (unsigned int)(REC->dev >> 20), (unsigned int)(REC->dev & 0xfffff), REC->where, __print_symbolic(REC->reason, { 3, "NO_SOCKET" }, { 92, "TCP_CSUM" }), __print_flags(REC->flags, "|", { 1, "SYN" }, { 4, "FIN" }), REC->len
task 7 server
enter tcp_rcv 100
event skb:drop dev=0x800010 where=&tcp_drop reason=92 flags=5 len=100
run 1000
repeat 2
event skb:drop dev=0x800010 where=&tcp_drop reason=3 flags=1 len=1500
run 1000
end
leave tcp_rcv
mark late
cpu 1
task 8 client
at 700
probe db:query arg1='SELECT\x20a1\x20FROM\x20t\x20WHERE\x20b=-12.5\x20AND\x20c='x' arg2=0x7f0000001000
at 1500
probe db:query arg1='</script>\x1b[2J\xff\x0a=1 arg2=2
END

keys() {
	ask '[.events[] | [.key, .count]]' --view events "$@" events.bin
}

equal 'the log is in the order of time, across CPUs and with markers' \
	"$(ask '[.log[] | [.event, .cpu, .path]]' --view log events.bin)" \
	'[["skb:drop",0,["tcp_rcv"]],["db:query",1,[]],["skb:drop",0,["tcp_rcv"]],["db:query",1,[]],["skb:drop",0,["tcp_rcv"]],["[marker]",null,null]]'
equal 'device numbers, symbols, reasons and flags' "$(ask '.log[0].text' --view log events.bin)" \
	'"dev 8,16 at tcp_drop+0x0 reason: TCP_CSUM flags=SYN|FIN len=100"'
equal "a probe's strings are text, and its pointers hexadecimal" \
	"$(ask '.log[].text' --view log --comm client events.bin | jq -r .)" \
	"arg1=\"SELECT a1 FROM t WHERE b=-12.5 AND c='x'\" arg2=0x7f0000001000
arg1=\"</script>\\x1b[2J\\xff\\x0a=1\" arg2=2
late"
equal '--top ends the log' "$(ask '.log | length' --view log --top 2 events.bin)" 2
equal 'the timeline has the same words' \
	"$(lprof-post --format chrome events.bin | jq -c '[.traceEvents[] | select(.name == "skb:drop")][1].args.fields')" \
	'"dev 8,16 at tcp_drop+0x0 reason: NO_SOCKET flags=SYN len=1500"'

equal '--by a symbolic field' "$(keys --by reason)" '[["NO_SOCKET",2],["TCP_CSUM",1]]'
equal '--by one that is printed in two parts' "$(keys --by dev)" '[["8,16",3]]'
equal '--by an address' "$(keys --by skb:drop.where)" '[["tcp_drop+0x0",3]]'
equal '--by a number, and by its range' "$(keys --by len) $(keys --by len/log2)" \
	'[["1500",2],["100",1]] [["1024..2047",2],["64..127",1]]'
equal '--by the shape of a text' "$(keys --by arg1/shape --until 1us)" \
	'[["SELECT a1 FROM t WHERE b=? AND c=?",1]]'
equal '--by the task' "$(keys --by comm)" '[["server",3],["client",2]]'
equal '--by with --sum' \
	"$(ask '[.events[] | [.key, .sum[]]]' --view events --by reason --sum drop.len events.bin)" \
	'[["NO_SOCKET",3000],["TCP_CSUM",100]]'
for format in text csv json; do
	lacks "no control character gets into $format" \
		"$(lprof-post --view events --by arg1 -F $format events.bin && lprof-post -v log -F $format events.bin)" \
		'[[:cntrl:]]'
done

refuses 'an unknown field' 2 "no recorded event has a field 'reson'; did you mean reason" \
	lprof-post --view events --by reson events.bin
refuses 'the range of a text' 1 "db:query has no numeric field 'arg1'" \
	lprof-post --view events --by arg1/log2 events.bin
refuses 'an unknown form' 2 "no form 'log'" lprof-post --view events --by len/log events.bin
refuses 'a view without keys' 2 '--by does not apply to --view cpus' lprof-post -v cpus --by len events.bin

mktrace >broken.bin <<'END'
print bad:divides "%d", 1 / REC->a
print bad:reads "%d", REC->a[400000000]
print bad:cut "%s %d", __print_symbolic(REC->a, { 0,
print bad:half "a=%s b=%d", __print_symbolic(REC->a, { 0, "NONE" }), unknown_function(REC->b)
print bad:wide "%900000d", REC->a
task 7 cat
repeat 2
event bad:divides a=0
event bad:reads a=0
event bad:cut a=0
event bad:half a=0 b=5
event bad:wide a=0
event good:one a=1
end
END
equal 'a format that libtraceevent cannot run costs only its own words' \
	"$(lprof-post --view log --format json broken.bin 2>&1 | jq -c '[.log[6:][].text]')" \
	'["a=0","a=0","a=0","a=NONE b=5","a=0","a=1"]'

mktrace >unknown.bin <<'END'
print fs:dirty "state=%s queue=%s", __print_flags(REC->state, "|", {I_SYNC, "I_SYNC"}, { 4, "{I_NEW, new}" }), __print_symbolic(REC->queue, { HI_SOFTIRQ, "HI" }, { NET_RX_SOFTIRQ, "NET_RX" })
task 7 server
event fs:dirty state=0 queue=3
event fs:dirty state=5 queue=0
END
equal 'a flag whose value the format leaves out is never guessed' \
	"$(lprof-post --view log --format json unknown.bin | jq -c '[.log[].text]')" \
	'["state= queue=NET_RX","state={I_NEW, new}|0x1 queue=HI"]'
