# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# vm: --icount
# ci: 6.12-arm64
# Wakers and the lengths of waits are those that the waiting tasks have measured for themselves.

insmod /lprof.ko
insmod /waiter.ko
lprofctl start --mode fill -b 128M
for job in mutex completion work; do
	echo $job >/sys/module/waiter/parameters/run
	cat /sys/module/waiter/parameters/run >$job.ns
done
lprofctl mark chain
waiting chain >chain.lines
lprofctl stop
jq -s add chain.lines >chain.json

lprof-post -c --view waits --format json --until-mark chain >module.json
lprof-post -c --view waits --format json --from-mark chain >pipes.json
equal 'no waker is unknown' "$(jq .quality.unknown_wakers module.json)" 0
# Most rows never waited, and jq is slow here.
equal 'blocked and runnable add up to off-CPU in functions, paths and tasks' "$({
	lprof-post -c --format json --sort off-cpu --top 300
	lprof-post -c --format json --view tree --metric blocked --min-percent 0.001
	lprof-post -c --format json --view tasks
} | jq -cs '[.[] | (.functions, .nodes, .tasks) // [] | .[] | select(.off_cpu_ns > 0) |
	[.off_cpu_ns - .blocked_ns - .runnable_ns, .blocked_ns >= 0, .runnable_ns >= 0]] | unique')" '[[0,true,true]]'

# ended_by FILE CONDITION WAKER: prints how long those waits were blocked if WAKER ended them all.
ended_by() {
	jq "[.waits[] | select(.blocked_ns > 0 and $2)] | select(all(\"\\(.waker) \\(.waker_path | join(\" \"))\" | test(\"$3\"))) |
		map(.blocked_ns) | add" "$1"
}

within 'a mutex is ended by its holder' \
	"$(ended_by module.json '.function == "waiter_take"' '^holder .*waiter_release')" "$(cat mutex.ns)" 1%
within 'a completion by whoever completes it' \
	"$(ended_by module.json '.function == "waiter_await" and .waker == "finisher"' 'waiter_finish')" "$(cat completion.ns)" 1%
within 'also from a work item' \
	"$(ended_by module.json '.function == "waiter_await" and .waker != "finisher"' '^kworker/.*waiter_work waiter_finish')" \
	"$(cat work.ns)" 1%
for pair in first:second second:third; do
	within "${pair%:*}'s read is ended by ${pair#*:}'s write" \
		"$(ended_by pipes.json ".comm == \"${pair%:*}\" and (.function // \"\" | test(\"pipe_read\"))" "^${pair#*:} .*pipe_write")" \
		"$(jq ".${pair%:*}" chain.json)" 1%
done
equal 'no idle wait comes before those' \
	"$(jq '[.waits[].idle] | index(true) > 2' module.json)" true

# path OPTION...: keeps the critical paths. piece CONDITION: the time of such pieces.
path() {
	lprof-post -c --view slowest --format json "$@" >path.json
	equal "the pieces add up to the wall time, with $*" \
		"$(jq '[.critical_path[].ns] | add' path.json)" "$(jq '[.steps[] | select(.depth == 0).wall_ns] | add' path.json)"
}
piece() {
	jq "[.critical_path[] | select($1).ns] | add" path.json
}

path --function waiter_take
within "the mutex's path is its holder's sleep" \
	"$(piece '.comm == "holder" and .kind == "blocked" and .function == "waiter_hold"')" "$(cat mutex.ns)" 2%
path --function waiter_await
within "the completion's has 30 ms of computing" \
	"$(piece '.comm == "finisher" and .kind == "running" and (.path | index("waiter_compute"))')" 30000000 5%
within "the work item's has as much" "$(piece '.work == "waiter_work" and .kind == "running"')" 30000000 5%
within 'after the item that was ahead of it' "$(piece '.function == "waiter_earlier_work" and .kind == "blocked"')" \
	"$(($(cat work.ns) - 30000000))" 10%
path --function '*pipe_read' --comm first --top 1
within "the chain's has the second's 20 ms" "$(piece '.comm == "second" and .kind == "running"')" 20000000 5%
within "and the rest is the third's sleep" "$(piece '.comm == "third" and .kind == "blocked" and .depth == 2')" \
	"$(($(jq .first chain.json) - 20000000))" 5%

# Outside -p, a waker has a name and no path.
mkfifo pipe
(
	usleep 100000
	printf writer >/proc/self/comm
	echo word
	usleep 100000
) >pipe &
lprofctl record -f '*pipe_read' -f schedule -- cat pipe >/dev/null
equal 'a waker that is not traced is known all the same' "$(lprof-post --view waits --format json |
	jq -c '[.waits[] | select(.blocked_ns > 1e6 and .comm == "cat" and (.path | any(test("pipe_read"))))][0] | [.waker_path]')" '[[]]'
matches 'by its name' "$(lprof-post --view waits --function '*pipe_read' --format json | jq -r '.waits[].waker')" '^writer$'

lprofctl record -f schedule -- waiting starved 10 0 >starved.json
within 'runnable time beside a spinner is what schedstat says' \
	"$(lprof-post --view tasks --format json | jq '.tasks[] | select(.comm == "starved").runnable_ns')" \
	"$(jq .run_delay starved.json)" 2%
