# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# The guest's half of user_stacks.sh. "compare FUNCTION" prints a figure for each tracer.

set -e
insmod /lprof.ko

EVENT=syscalls:sys_enter_getppid
# With the frames around the recursion, there are 20.
DEPTH=13
FEW=1000

# instructions TRACER...: what it adds to a call.
instructions() {
	echo "$("$@" callers repeat $DEPTH $FEW) $(callers repeat $DEPTH $FEW)" | awk '{ printf "%.0f\n", $1 - $2 }'
}

# bytes TRACER...: what one more call adds to its file.
bytes() {
	local more=5000

	# The size of lprof's calibration varies by tens of kilobytes.
	[ "$1" = perf ] || more=200000
	for turns in $FEW $((FEW + more)); do
		"$@" callers repeat $DEPTH "$turns" >/dev/null
		stat -c %s /tmp/out
		rm /tmp/out
	done | xargs | awk -v calls=$more '{ printf "%.1f\n", ($2 - $1) / calls }'
}

compare() {
	"$1" lprofctl record -o /tmp/out -f '*sys_getppid' --
	"$1" lprofctl record -o /tmp/out -f '*sys_getppid' --user-stacks --
	"$1" lprofctl record -o /tmp/out --no-calls -t $EVENT --user-stacks --
	"$1" perf record -q -o /tmp/out -m 64M --call-graph dwarf -e $EVENT --
}

frame() {
	for depth in 10 110; do
		lprofctl record -o /tmp/out -f '*sys_getppid' --user-stacks -- callers repeat $depth $FEW
	done | xargs | awk '{ printf "%.1f\n", ($2 - $1) / 100 }'
}
