# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# ci: none
# Waits on two CPUs, and under each way of recording them.

insmod /lprof.ko

# starved OPTION...: records the program, and compares its victim with the kernel's own account.
# The scheduler reads its clock a little before the switch, and the host can pause a virtual CPU for
# milliseconds in between. Nice 16 makes each wait long beside such a pause.
starved() {
	lprofctl record "$@" -- waiting starved 16 0 1 >starved.json
	lprof-post --view tasks --format json | jq '.tasks[] | select(.comm == "starved")' >task.json
	within "with $*, runnable time across CPUs is what schedstat says" "$(jq .runnable_ns task.json)" \
		"$(jq .run_delay starved.json)" 2%
	equal 'and every waker is known' "$(lprof-post --format json | jq .quality.unknown_wakers)" 0
}

starved -f schedule -f '*pipe_read' -f '*sys_sched_setaffinity'
at_least 'it did migrate' "$(jq .migrations task.json)" 9
equal 'the critical path blames the spinners' \
	"$(lprof-post --view slowest --comm starved --metric runnable --top 10 --format json |
		jq -r '[.critical_path[] | select(.kind == "runnable" and .comm == "starved")] |
			group_by(.holder) | max_by(map(.ns) | add)[0].holder')" spinner
starved --budget 50 --wakeups

# The reader of the pipe is on the only recorded CPU, and its writer is not.
mkfifo pipe
taskset -c 0 sh -c 'exec >pipe; usleep 200000; printf writer >/proc/self/comm; echo word' &
lprofctl record -C 1 -f '*pipe_read' -f schedule -- taskset -c 1 cat pipe >/dev/null
matches 'a waker on a CPU that is not recorded is known' \
	"$(lprof-post --view waits --function '*pipe_read' --format json | jq -r '.waits[].waker')" '^writer$'

lprofctl start -f '*pipe_read' -f schedule
cat 3<>pipe pipe &
hung=$!
until grep -q pipe_read /proc/$hung/stack; do
	usleep 10000
done
usleep 300000
lprofctl stop
kill $hung
lprof-post --view waits --pid $hung --format json | jq '.waits[0]' >hang.json
equal 'a hang is an open wait' "$(jq -c '[.open, .waker, (.function | test("pipe_read"))]' hang.json)" \
	'[true,"[still blocked]",true]'
at_least 'which counts up to the stop' "$(jq .blocked_ns hang.json)" 300000000

lprofctl record --no-wakeups -f schedule -- usleep 50000
equal '--no-wakeups splits nothing' \
	"$(lprof-post --format json | jq -c '.functions[] | select(.name == "schedule") | [.sleeping_ns > 4e7, .blocked_ns, .runnable_ns]')" '[true,null,null]'
matches 'and the report says so' "$(lprof-post)" 'cannot split'
