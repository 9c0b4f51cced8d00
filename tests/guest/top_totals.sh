# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# vm: --icount
# ci: 6.12-arm64
# top's intervals add up to what a file of the same load has, and hold nothing of top itself.
# shellcheck source=tests/guest/support/top.sh
. "$TESTS/guest/support/top.sh"

load_module
set -- -b 32M -f '*sys_getppid,*sys_read,*sys_write,vfs_*,__task_pid_nr_ns,do_nanosleep'
load='ctl-load calls 60000; dd if=/dev/zero of=/dev/null count=15000; usleep 100000'

lprofctl record "$@" -- sh -c "$load"
lprof-post --calibrate --format json trace.bin >file.json
lprofctl top "$@" --interval 10ms --format json -- sh -c "$load" >top.json

at_least 'the load spans several intervals' \
	"$(reports 'map(select(any(.functions[]; .calls > 100))) | length')" 4
equal 'which are numbered' "$(reports 'map(.interval.number) == [range(1; length + 1)]')" true
equal 'calibrated, and whole' "$(reports 'map([.calibrated, .lost_records]) | unique | tojson')" \
	'[[true,0]]'
equal "and have every member of the flat view's document" \
	"$(reports '(.[0] | keys) - ["interval"] | tojson')" "$(reports '.[0] | keys | tojson' file.json)"
# The shell asks for its parent once.
equal 'the calls add up to the load' "$(reports 'sum("sys_getppid"; .calls)')" 60001
# How many interrupts come is not up to the load.
counts='[.[].functions[] | select(.name | test("^irq_") | not)] |
	group_by(.name) | map([.[0].name, (map(.calls) | add)]) | tojson'
equal "and for every function to the file's" "$(reports "$counts")" "$(reports "$counts" file.json)"

# agrees PART NAME: in cycles, since a loop can fall in step with arm64's 16 ns clock.
agrees() {
	within "so does the calibrated $1 of $2" "$(reports "sum(\"$2\"; .$1.cycles)")" \
		"$(reports "sum(\"$2\"; .$1.cycles)" file.json)" 2%
}

agrees total sys_getppid
for name in '^vfs_read$' '^vfs_write$'; do
	agrees self "$name"
	agrees total "$name"
done
within 'a sleep through many intervals counts once, whole' \
	"$(reports 'sum("do_nanosleep"; .sleeping_ns)')" 100000000 2%
at_least "the tracer's time covers what was subtracted" "$(reports 'map(.interval.tracer_ns) | add')" \
	"$(reports 'map(.raw_total.ns - .total.ns) | add')"

# Short intervals triple the interrupts, whose entry code shows in the smallest selves.
lprofctl top "$@" --interval 10s --format json -- sh -c "$load" >top.json
agrees self sys_getppid
agrees self __task_pid_nr_ns

# Nothing else in this guest writes or polls.
lprofctl top -f '*sys_write,*sys_ppoll,*sys_poll,*sys_ioctl,*sys_getppid' --interval 20ms \
	--format json -a -- ctl-load calls 50000 >top.json
equal 'with every task recorded, top is not' \
	"$(reports '[.[].functions[].name | select(test("sys_")) | sub(".*sys_"; "")] | unique | tojson')" \
	'["getppid"]'

lprofctl top "$@" --interval 100ms --duration 500ms --format json >top.json
equal '--duration leaves no sliver of an interval' "$(reports length)" 5
lprofctl top "$@" --interval 2s --count 3 --format json >top.json
equal '--count counts' "$(reports 'map(.interval.elapsed_ns / 1e8 | round) | tojson')" '[20,20,20]'
clean 'at the end'
