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
}

mount -t cgroup2 none $ROOT
mkdir $ROOT/inside
load_module
callers repeat 20 2000000000 &
mover=$!
repeat run_a_copy
repeat callers bad
repeat move_about

for cycle in $(seq "$(scaled 20 1)"); do
	for options in "-f $FILTER --sample 500" "--cgroup /inside -f *sys_getppid --mode ring" '--budget 30'; do
		set -f
		# shellcheck disable=SC2086 # a list of words
		quietly lprofctl record -o "trace.bin" --user-stacks $options --duration 2s
		set +f
		at_least "cycle $cycle with $options has stacks" "$(report .quality.user_stacks --top 1 2>/dev/null)" 1
	done
done
load_stop
kill $mover
finish
