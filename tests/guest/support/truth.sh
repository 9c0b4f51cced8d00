# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# What the tests of accuracy share. Their expected values come from untraced runs under icount.

# shellcheck disable=SC2034 # for those who source this
WORKLOADS='getppid stat open read pingpong faults fork unix udp'

# Where a process's memory lies decides how many page tables a fault or a fork must fill.
echo 0 >/proc/sys/kernel/randomize_va_space

calc() {
	awk "BEGIN { printf \"%.2f\", $1 }"
}

# known JOB COUNT: runs a job of known.ko, and prints what it measured.
known() {
	echo "$1 $2" >/sys/module/known/parameters/run
	cat /sys/module/known/parameters/run
}

# known_cost JOB: the instructions of one call, without the loop around it.
known_cost() {
	calc "($(known "$1" 10000) - $(known nothing 10000)) / 10000"
}

# Enough that the renaming at either end of a run is lost in it.
turns_of() {
	case $1 in
	getppid) echo 2000 ;;
	pingpong | read) echo 800 ;;
	fork) echo 20 ;;
	faults) echo 150 ;;
	*) echo 300 ;;
	esac
}

# run_workload NAME [default]: prints the time of a turn. The policy is SCHED_FIFO unless told,
# but never for udp: on 6.1, once ksoftirqd has woken, a FIFO sender keeps it from going back to
# sleep, and then waits for it on every turn.
run_workload() {
	if [ "${2-}" = default ] || [ "$1" = udp ]; then
		syscalls "$1" "$(turns_of "$1")"
	else
		syscalls -f "$1" "$(turns_of "$1")"
	fi
}

# true_cost NAME [default]: the mean of five runs, as those that allocate pages differ by up to 1%
# among themselves. An earlier run sets off whatever the kernel does only once.
true_cost() {
	run_workload "$@" >/dev/null
	usleep 100000
	for _ in 1 2 3 4 5; do
		run_workload "$@"
	done | awk '{ sum += $1 } END { printf "%.2f\n", sum / NR }'
}

# quiet_cost NAME: the second least of seven short runs. Stray work adds, and on 7.3 it lands on one
# run in five. arm64 refills its random stack offsets every 48 system calls, so a run is a whole number
# of those; but one run in a hundred is too low, as a tick has spoilt the turn with a refill.
quiet_cost() {
	for _ in 1 2 3 4 5 6 7; do
		syscalls -f "$1" 480
	done | sort -n | sed -n 2p
}

# workload_report NAME: keeps what trace.bin says of it, for workload_cost. Loopback delivers in a
# softirq, which the sender waits for but a task's total leaves out. The tick's are not wanted.
workload_report() {
	lprof-post -c --view tasks --comm "w:$1" --format json trace.bin | jq '.tasks[]'
	if [ "$1" = udp ]; then
		lprof-post -c --comm "w:$1" --format json trace.bin | jq '
			(.roots[] | select(.name == "[softirq]")),
			(.functions[] | select(.name | test("^(rcu_core_si|run_timer_softirq)$")) |
				(.total, .raw_total) |= map_values(-.))'
	fi
} >"$1.json"

# workload_cost NAME MEMBER: of one turn. MEMBER is like total.ns.
workload_cost() {
	jq -s "map(.$2) | add / $(turns_of "$1")" "$1.json"
}

# profile: keeps the calibrated flat view of trace.bin for "of" and "per_call".
profile() {
	lprof-post --calibrate --format json trace.bin >profile.json
}

# profile_workload NAME: the same, for that workload's measured turns.
profile_workload() {
	lprof-post --calibrate --format json --comm "w:$1" trace.bin >profile.json
}

# of FUNCTION EXPRESSION
of() {
	jq -r ".functions[] | select(.name == \"$1\") | $2" profile.json
}

# per_call FUNCTION MEMBER
per_call() {
	of "$1" ".$2 / .calls"
}

# accounts_hold: checks what must be true of any trace.bin without losses.
accounts_hold() {
	equal "the owners add up to each CPU's elapsed time and counts" \
		"$(lprof-post -c --view cpus --format json trace.bin | jq -c '[.cpus[] | .elapsed -
			(.kernel + .softirq + .hardirq + .nmi + .outside + .idle + .tracer + .gap)] |
			unique')" '[0]'
	equal 'no record is lost, and every frame has a name' \
		"$(lprof-post --format json trace.bin |
			jq -c '[.lost_records, (.functions[].name | select(test("^0x")))]')" '[0]'
}
