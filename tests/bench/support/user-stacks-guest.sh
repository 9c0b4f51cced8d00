# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# The guest's half of user_stacks.sh. It writes the files "costs" and "frame".

set -e
results=$PWD
cd /tmp
insmod /lprof.ko

EVENT=syscalls:sys_enter_getppid
# With the frames around the recursion, there are 20.
DEPTH=13
FEW=1000
MANY=6000

busy_ns() {
	awk '$1 == "cpu0" { print $8 }' /proc/schedstat
}

# run TURNS TRACER...: prints the instructions of a call, those of the whole run, and the file's size.
run() {
	local turns="$1" before call

	shift
	: >out
	before=$(busy_ns)
	call=$("$@" callers repeat $DEPTH "$turns")
	echo "$call $(($(busy_ns) - before)) $(stat -c %s out)"
	rm -f out out.old
}

# each TRACER...: the same for one more call, which leaves out what a recording costs only once.
each() {
	echo "$(run $FEW "$@") $(run $MANY "$@")" |
		awk -v calls=$((MANY - FEW)) '{ print $4, ($5 - $2) / calls, ($6 - $3) / calls }'
}

# measure NAME TRACER...
measure() {
	local name="$1"

	shift
	echo "$untraced $(each "$@")" |
		awk -v name="$name" '{ printf "%s\t%.0f\t%.0f\t%.1f\n", name, $4 - $1, $5 - $2, $6 }'
} >>"$results/costs"

untraced=$(each env)
measure 'lprof, event and stack' lprofctl record -o out --user-stacks --no-calls -t $EVENT --
measure 'lprof, call and stack' lprofctl record -o out --user-stacks -f '*sys_getppid' --
measure 'lprof, call alone' lprofctl record -o out -f '*sys_getppid' --
measure 'perf record --call-graph dwarf' perf record -q -o out -m 64M --call-graph dwarf -e $EVENT --

for depth in 10 110; do
	lprofctl record -o out --user-stacks -f '*sys_getppid' -- callers repeat $depth $FEW
done | xargs | awk '{ print ($2 - $1) / 100 }' >"$results/frame"
