# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# Makes every recording of a test use the trampoline, with the options in HOOK_OPTIONS.

HOOK=trampoline
ARGUMENTS=/sys/module/arguments/parameters

insmod /lprof_trampoline.ko

lprofctl() {
	local command="$1"

	shift
	# shellcheck disable=SC2086 # a list of words
	case $command in
	start | record) command lprofctl "$command" --hook $HOOK ${HOOK_OPTIONS-} "$@" ;;
	*) command lprofctl "$command" "$@" ;;
	esac
}

# results_hold WHEN: each function of arguments.ko returns the sum of n * (1000 + n) over its words.
results_hold() {
	equal "all 27 ways of passing values give the right result $1" "$(awk '{
		sum = 1000 * $2 * ($2 + 1) / 2 + $2 * ($2 + 1) * (2 * $2 + 1) / 6
		if ($3 == sum) right++; else print
	} END { print right }' $ARGUMENTS/results)" 27
}

# warnings: those of trace.bin.
warnings() {
	lprof-post trace.bin 2>&1 | tr '\n' ' ' | tr -s ' '
}

# frames PID: the functions on a task's kernel stack, but for the trampoline's.
frames() {
	sed '/lprof_trampoline/d; s/^[^ ]* //; s/+.*//' "/proc/$1/stack" | xargs
}
