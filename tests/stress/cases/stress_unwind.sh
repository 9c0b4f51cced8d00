# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# kernels: [67].* debug-arm64
# Takes user stacks of tasks that exec, load and unload code, exit, and move between cgroups.
# shellcheck source=tests/guest/support/stress.sh
. "$TESTS/guest/support/stress.sh"

ROOT=/sys/fs/cgroup

# A new file each time, which is gone before the reader has asked for it.
run_a_copy() {
	cp "$(which callers)" /tmp/copy
	/tmp/copy known
	rm /tmp/copy
}

move_about() {
	mkdir $ROOT/inside/brief
	for cgroup in inside/brief inside .; do
		echo "$mover" >$ROOT/$cgroup/cgroup.procs
		usleep 20000
	done
	rmdir $ROOT/inside/brief
	echo >>rounds
}

has_made_rounds() {
	[ "$(wc -l <rounds)" -ge "$1" ]
}

# A move can take seconds on a debug kernel, and the mover may spend them outside the cgroup. So
# this recording lasts until it has seen a whole round of moves.
record_cgroup() {
	local enough

	quietly lprofctl start -b 8M --user-stacks --cgroup /inside -f '*sys_getppid' --mode ring
	enough=$(($(wc -l <rounds) + 2))
	sleep 2
	eventually has_made_rounds $enough
	quietly lprofctl stop
}

record() {
	quietly lprofctl record -b 8M --user-stacks --duration 2s "$@"
}

has_stacks() {
	at_least "cycle $cycle with $1 has stacks" "$(report .quality.user_stacks --top 1 2>/dev/null)" 1
}

mount -t cgroup2 none $ROOT
mkdir $ROOT/inside
touch rounds
load_module
allow_samples
# Each start tries its sampler on itself, and QEMU can miss a patch of busy code (docs/testing.md).
hold-perf-hooks
callers repeat 20 2000000000 &
mover=$!
repeat run_a_copy
repeat callers bad
repeat move_about

for cycle in $(seq "$(scaled 20 1)"); do
	record -f "$FILTER" --sample 500
	has_stacks samples
	record_cgroup
	has_stacks 'a cgroup'
	record --budget 30
	has_stacks 'a budget'
done
load_stop
kill $mover
finish
