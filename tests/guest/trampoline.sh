# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# kernels: [67].*-amd64 6.12-arm64 7.*-arm64
# ci: 6.12-arm64
# The trampoline passes every value on unchanged, counts what it cannot record, and outlives lprof.ko.

# shellcheck source=tests/guest/support/ctl.sh
. "$TESTS/guest/support/ctl.sh"

load_module
refused 'the trampoline needs its module' 1 lprof_trampoline --hook trampoline -f vfs_read

# shellcheck source=tests/guest/support/trampoline.sh
. "$TESTS/guest/support/trampoline.sh"

# fgraph would stop at its depth limit, and the stack has no room for a trampoline at each level.
deep_calls_add_up() {
	local levels recorded deep

	lprofctl start -f descend
	levels=$(($(cat $ARGUMENTS/task_levels) + $(cat $ARGUMENTS/irq_levels)))
	lprofctl stop
	recorded=$(calls '^descend$')
	deep=$(warnings | sed 's/.*in all, \([0-9]*\) calls are missing, as the stack was.*/\1/')
	at_least 'a recursion is recorded far down' "$recorded" 250
	at_least "on an interrupt's stack too" \
		"$(report '[.nodes[] | select(.name == "descend" and .depth == 100)] | length' --view tree)" 2
	at_least 'near the end of the stack it is turned away' "$deep" 20
	equal 'and each call is either recorded or counted' $((recorded + deep)) "$levels"
	matches 'the report names the function' "$(warnings)" 'calls of descend[^,]* are missing'
}

# With the function tracer on one of two functions, only the other can be recorded.
shared_calls_add_up() {
	lprofctl start -f 'planted_*'
	echo 5 >$ARGUMENTS/fail
	echo planted_check >$TRACEFS/set_ftrace_filter
	echo function >$TRACEFS/current_tracer
	echo 7 >$ARGUMENTS/fail
	equal 'another tracer works on a hooked function' "$(grep -c planted_check $TRACEFS/trace)" 7
	echo nop >$TRACEFS/current_tracer
	echo >$TRACEFS/set_ftrace_filter
	echo 11 >$ARGUMENTS/fail
	lprofctl stop
	equal 'its calls are recorded before and after' "$(calls planted_check)" 16
	equal 'and those of its callee throughout' "$(calls planted_refuse)" 23
	matches 'the rest are counted' "$(warnings)" 'in all, 7 calls are missing, as another tracer'
}

# A new module usually gets the addresses of the last one to have gone.
later_module_is_left_out() {
	lprofctl start -f ':mod:arguments'
	rmmod arguments
	insmod /arguments.ko
	lacks 'a module that comes later has no hook' "$(cat $TRACEFS/enabled_functions)" arguments
	results_hold 'in that module'
	lprofctl stop
	matches 'and the report says so' "$(warnings)" 'loaded after the start, such as arguments'
}

insmod /arguments.ko
results_hold unhooked
mkfifo pipe
exec 3<>pipe
head -n 1 <&3 >woken &
sleeper=$!
eventually grep -q pipe_read /proc/$sleeper/stack
unhooked=$(frames $sleeper)
echo up >&3
wait $sleeper

lprofctl start --retval --args 'takes_*' -f ':mod:arguments' -f '*sys_read,vfs_read,*pipe_read'
results_hold hooked
head -n 1 <&3 >woken &
sleeper=$!
eventually grep -q pipe_read /proc/$sleeper/stack
at_least 'a task sleeps in hooked calls' "$(grep -c lprof_trampoline /proc/$sleeper/stack)" 3
equal 'and its stack has every real frame' "$(frames $sleeper)" "$unhooked"
lprofctl stop
equal 'each of them is recorded, but for a variadic one and one with 19 arguments' \
	"$(report '[.functions[] | select(.name | test("^(takes|returns|tail)_|^variadic")) |
		select(.calls > 0).name] | [length, index("takes_19", "variadic")] | tojson')" '[25,null,null]'
equal 'a tail call is a call' "$(calls '^takes_(3|12)$')" 4

check 'lprof.ko unloads while that task sleeps' rmmod lprof
echo again >&3
wait $sleeper
equal 'which then returns' "$(cat woken)" again

load_module
deep_calls_add_up
shared_calls_add_up
later_module_is_left_out
clean 'at the end'
