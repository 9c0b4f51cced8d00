# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# What the tests of lprofctl share.

TRACEFS=/sys/kernel/tracing

# Anything that a recording could leave behind in the kernel.
kernel_state() {
	cat $TRACEFS/enabled_functions $TRACEFS/dynamic_events $TRACEFS/set_ftrace_filter \
		$TRACEFS/set_ftrace_notrace /sys/module/lprof/refcnt
	lprofctl status | grep '^state:'
}

load_module() {
	insmod /lprof.ko
	pristine=$(kernel_state)
}

is_pristine() {
	[ "$(kernel_state)" = "$pristine" ]
}

# clean WHEN: nothing is hooked, and the device is free.
clean() {
	equal "nothing is left $1" "$(kernel_state)" "$pristine"
}

# Older kernels have room for one user of the graph hooks, and refuse whichever comes second.
shares_graph() {
	! uname -r | grep -qE '^(5|6\.[0-9])\.'
}

# eventually COMMAND...: tries for a minute.
eventually() {
	for _ in $(seq 600); do
		"$@" && return
		sleep 0.1
	done
	return 1
}

reader_threads() {
	find "/proc/$(reader)/task" -mindepth 1 -maxdepth 1 | wc -l
}

# Slow interrupts, on a debug kernel or a busy host, make perf lower its limit on samples.
allow_samples() {
	echo 100000 >/proc/sys/kernel/perf_event_max_sample_rate
	echo 0 >/proc/sys/kernel/perf_cpu_time_max_percent
}

in_state() {
	lprofctl status | grep -q "^state: *$1"
}

reader() {
	lprofctl status | awk '$1 == "reader:" { print $2 }'
}

# refused TITLE STATUS PATTERN OPTION...: start fails in one line, and leaves nothing.
refused() {
	local title="$1" expected="$2" pattern="$3" status=0

	shift 3
	lprofctl start "$@" 2>/tmp/refusal || status=$?
	matches "$title" "$status $(wc -l </tmp/refusal) $(cat /tmp/refusal)" \
		"^$expected 1 lprofctl: .*$pattern"
	[ "$status" != 0 ] || lprofctl stop
	is_pristine || clean "after $title"
}

# call_at_once COUNT: every CPU calls getppid() so often.
call_at_once() {
	local cpu callers=''

	for cpu in $(seq 0 $(($(nproc) - 1))); do
		taskset -c "$cpu" ctl-load calls "$1" &
		callers="$callers $!"
	done
	for cpu in $callers; do
		wait "$cpu"
	done
}

# report FILTER [OPTION...]: applies a jq filter to the report of trace.bin.
report() {
	local filter="$1"

	shift
	lprof-post --format json "$@" trace.bin | jq -r "$filter"
}

# calls PATTERN [OPTION...]: the complete calls in trace.bin of the functions that match.
calls() {
	local pattern="$1"

	shift
	report "[.functions[] | select(.name | test(\"$pattern\")).calls] | add // 0" "$@"
}
