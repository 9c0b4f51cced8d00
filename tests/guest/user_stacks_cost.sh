# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# kernels: [67].*
# vm: --icount
# ci: none
# What user stacks cost in instructions and bytes, and that none of it stays in a profile.

# shellcheck source=tests/guest/support/truth.sh
. "$TESTS/guest/support/truth.sh"
insmod /lprof.ko

HOOKS='*sys_getppid'

# repeat DEPTH TURNS [OPTION...]: the instructions of a call.
repeat() {
	local depth="$1" turns="$2"

	shift 2
	lprofctl record --mode fill -f "$HOOKS" "$@" -- callers repeat "$depth" "$turns"
}

shallow=$(repeat 10 2000 --user-stacks)
deep=$(repeat 110 2000 --user-stacks)
echo "# a frame takes $(calc "($deep - $shallow) / 100") instructions"
at_most 'a cached frame takes at most 50 instructions' "$(calc "($deep - $shallow) / 100")" 50

# bytes OPTION...: what a call adds to the file.
bytes() {
	repeat 20 2000 "$@" >/dev/null
	few=$(stat -c %s trace.bin)
	repeat 20 22000 "$@" >/dev/null
	calc "($(stat -c %s trace.bin) - $few) / 20000"
}
at_most 'a repeated stack takes at most 16 bytes' "$(calc "$(bytes --user-stacks) - $(bytes)")" 16

# totals OPTION...: each workload's cost in the kernel, and with its user time, for a turn.
# In cycles, since arm64's clock ticks every 16 instructions and a loop can fall in step with it.
totals() {
	lprofctl start --mode fill -b 400M "$@"
	for workload in getppid stat open faults fork; do
		run_workload $workload >/dev/null
	done
	lprofctl stop
	for workload in getppid stat open faults fork; do
		workload_report $workload
		echo "$workload $(workload_cost $workload self.cycles) $(workload_cost $workload total.cycles)"
	done
}

# What a fork costs drifts with the state of the allocators, so the runs without are on either side.
totals >before
totals --user-stacks >with
accounts_hold
totals >after
paste before after | awk '{ print $1, ($2 + $5) / 2, ($3 + $6) / 2 }' >without
paste without with | while read -r workload kernel whole _ kernel_with whole_with; do
	echo "# $workload: $kernel and $kernel_with in the kernel, $whole and $whole_with in all"
	within "$workload has the same kernel total with user stacks" "$kernel_with" "$kernel" 2%
	within "and the unwinder's time is not the task's" "$whole_with" "$whole" "$(calc "$whole / 50 + 100")"
done
