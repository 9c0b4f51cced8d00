# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# What the stress cases share. make stress sets STRESS_PERCENT; make test does not.
# shellcheck source=tests/guest/support/ctl.sh
. "$TESTS/guest/support/ctl.sh"

# Calls that sleep, switch, fault and fork. The first is where nanosleep() sleeps.
FUNCTIONS='hrtimer_nanosleep schedule vfs_read handle_mm_fault kernel_clone do_exit'
FILTER=$(echo "$FUNCTIONS" | tr ' ' ,)
load=

# scaled FULL QUICK: a count for this run.
scaled() {
	local count=$(($1 * ${STRESS_PERCENT:-0} / 100))

	echo $((count > $2 ? count : $2))
}

is_quick() {
	[ -z "${STRESS_PERCENT:-}" ]
}

# addresses NAME...: in the same order.
addresses() {
	local name

	grep -E " [tT] ($(echo "$@" | tr ' ' '|'))([^_.a-z0-9]|$)" /proc/kallsyms >/tmp/symbols
	for name in "$@"; do
		awk -v name="$name" '$3 == name { print $1; exit }' /tmp/symbols | grep .
	done
}

event_id() {
	cat "$TRACEFS/events/sched/sched_wakeup/id"
}

# repeat COMMAND...: in the background, until load_stop.
repeat() {
	while [ ! -e /tmp/enough ]; do
		"$@"
	done >/dev/null &
	load="$load $!"
}

churn() {
	cat /proc/self/maps
	usleep "$1"
}

# Tasks that fork, fault, read and sleep. The pauses leave a small host some time.
load_start() {
	repeat churn 20000
	repeat churn 170000
}

# Fails if one of the repeated commands did.
load_stop() {
	local pid

	touch /tmp/enough
	for pid in $load; do
		wait "$pid"
	done
	rm /tmp/enough
	load=
}

# set_online STATE CPU...
set_online() {
	local state="$1" cpu

	shift
	for cpu in "$@"; do
		echo "$state" >"/sys/devices/system/cpu/cpu$cpu/online"
	done
}

# One leaves just as another's return is being dealt with.
shuffle_cpus() {
	set_online 0 2
	set_online 1 2
	set_online 0 3
	set_online 1 3
}

# quietly COMMAND...: shows its output only if it fails.
quietly() {
	local output

	output=$("$@" 2>&1) && return
	echo "$*: $output" >&2
	return 1
}

# The scanner reports an object only once it has seen it unchanged in two scans.
check_leaks() {
	local kmemleak=/sys/kernel/debug/kmemleak

	[ -e $kmemleak ] || return 0
	sleep 5
	echo scan >$kmemleak
	echo scan >$kmemleak
	silent 'no memory has leaked' cat $kmemleak
}

# How every case ends.
finish() {
	clean 'at the end'
	check 'the module unloads' rmmod lprof
	check_leaks
}

# Records through the NMIs of stress.ko.
check_nmis() {
	local seconds before after recorded

	seconds=$(scaled 60 2)
	load_module
	insmod /stress.ko nmi=1
	load_start

	quietly lprofctl start -b 16M -f "$FILTER,stress_in_nmi" -t sched:sched_wakeup
	before=$(cat /sys/module/stress/parameters/nmis)
	sleep "$seconds"
	after=$(cat /sys/module/stress/parameters/nmis)
	lprofctl stop
	recorded=$(calls stress_in_nmi)
	at_least "$((after - before)) NMIs came in $seconds s" $((after - before)) 20
	at_least "$recorded are in the trace" "$recorded" $(((after - before) / 2))
	check 'which calibrates' lprof-post --calibrate trace.bin

	if ! is_quick; then
		quietly lprofctl start -b 16M --mode ring --depth 20
		sleep "$seconds"
		lprofctl stop
		at_least 'so they are with the whole kernel hooked' "$(calls stress_in_nmi)" 1
	fi
	# shellcheck disable=SC2046,SC2086 # lists of words
	check "$(scaled 50 2) starts and stops among NMIs" stress-cycles 0 "$(scaled 50 2)" \
		"$(event_id)" $(addresses $FUNCTIONS stress_in_nmi)
	load_stop
	rmmod stress
	finish
}
