# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# What QEMU and Bochs share: the guest's disks and ports, its time limit, and the judgement of what
# its kernel printed. An emulator runs in a scratch directory, where those files have fixed names.

declare -A kernel guest

# shellcheck disable=SC2034 # for qemu.sh and bochs.sh
BOOT_ARGUMENTS=(
	loglevel=5 panic=-1 oops=panic panic_on_warn=1 cryptomgr.notests
	# A busy host stalls a guest for longer than the kernel's defaults allow.
	watchdog_thresh=60 rcupdate.rcu_cpu_stall_timeout=120
)

# The disks are sparse and always of one size, so that a snapshot fits any job.
DISK_SECTORS=$((1 << 27))

make_disks() {
	truncate -s $((DISK_SECTORS * 512)) job.img result.img
	touch console stdout stderr status
}

# insert_job: turns ./job.img into the disk that tests/vm/init expects.
insert_job() {
	local length

	length=$(stat -c %s job.img)
	make_disks
	echo $(((length >> 20) + 1)) |
		dd of=job.img seek=$((DISK_SECTORS - 1)) conv=notrunc status=none
}

# emulator_run STATUS COMMAND...: boots the guest and copies its output to ours as it appears.
# The emulator exits with STATUS when the guest turns itself off.
emulator_run() {
	local status=0

	timeout -k 5 "${guest[timeout]}" "${@:2}" </dev/null >emulator.log 2>&1 &
	emulator_pid=$!
	tail -c +1 -f -s 0.05 --pid=$emulator_pid stdout &
	tail -c +1 -f -s 0.05 --pid=$emulator_pid stderr >&2 &
	wait $emulator_pid || status=$?
	emulator_pid=
	wait

	case $status in
	"$1") ;;
	124 | 137) guest_fail "was still running after ${guest[timeout]} s; if it is only slow, raise --timeout" ;;
	*) guest_fail "could not run: $(<emulator.log)" ;;
	esac
	check_console
	[[ -s status ]] || guest_fail "stopped before its commands ended; the emulator said: $(<emulator.log)"
}

check_console() {
	local text

	text=$(tr -d '\0' <console)
	# Bochs's CPUID counts eight cores in a package of one thread, and Linux warns as it boots.
	if [[ ${guest[machine]} == ibt ]]; then
		text=$(sed '/WARNING: .* parse_legacy+0x/,/end trace/d' <<<"$text")
	fi
	if grep -qE 'WARNING:|BUG:|Oops|Kernel panic|Call [Tt]race:|INFO: task|rcu: INFO' <<<"$text"; then
		guest_fail 'had a kernel warning or crash'
	fi
}

guest_fail() {
	echo '--- kernel console ---' >&2
	tr -d '\r' <console | awk 'NR <= 300' >&2
	die "the ${kernel[name]} guest $1"
}

# emulator_stop: for a run that is interrupted.
emulator_stop() {
	[[ -z ${emulator_pid:-} ]] || kill "$emulator_pid" 2>/dev/null || true
}
