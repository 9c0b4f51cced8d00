# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Describes the guest to QEMU, boots it, and judges what its kernel printed.
# QEMU runs in a scratch directory, where its disks and output files have fixed names.

: "${cache:?source common.sh and rootfs.sh first}"
declare -A kernel guest

# qemu_describe: sets qemu[] to the command line for guest[...] and the selected kernel.
qemu_describe() {
	local initramfs name boot=(
		loglevel=5 panic=-1 oops=panic panic_on_warn=1 cryptomgr.notests
		# A busy host stalls a guest for longer than the kernel's defaults allow.
		watchdog_thresh=60 rcupdate.rcu_cpu_stall_timeout=120
	)

	case ${kernel[arch]} in
	amd64)
		# With a thread per CPU, QEMU 7.2 oopses while the kernel patches its own code.
		qemu=(qemu-system-x86_64 -machine pc -cpu max -accel 'tcg,thread=single')
		boot+=(console=ttyS0 no_timer_check tsc=reliable)
		[[ -z ${guest[icount]} ]] || boot+=(tsc_early_khz=1000000)
		;;
	arm64)
		qemu=(qemu-system-aarch64 -machine virt -cpu neoverse-n1 -accel tcg)
		boot+=(console=ttyAMA0)
		;;
	esac
	command -v "${qemu[0]}" >/dev/null || die "${qemu[0]} is missing; run 'scripts/deps build vm'"
	if [[ ${guest[icount]} ]]; then
		qemu+=(-icount 'shift=0,sleep=off')
		# An idle guest's clock leaps ahead, so a wait for the disk can seem to last minutes.
		boot+=(sysctl.kernel.hung_task_timeout_secs=0)
	fi

	initramfs=$(initramfs)
	qemu+=(-nodefaults -no-user-config -display none -nic none -no-reboot
		-smp "${guest[cpus]}" -m "${guest[memory]}" -serial file:console
		-kernel "${kernel[image]}" -initrd "$initramfs" -append "${boot[*]} ${guest[append]}"
		-device virtio-serial-pci)
	for name in stdout stderr status; do
		qemu+=(-chardev "file,id=$name,path=$name" -device "virtserialport,chardev=$name,name=$name")
	done
	for name in job result; do
		qemu+=(-drive "id=$name,file=$name.img,format=raw,if=none,cache=unsafe"
			-device "virtio-blk-pci,drive=$name")
	done
}

# The disks are sparse and always of one size, so that a snapshot fits any job.
DISK_SECTORS=$((1 << 27))

make_disks() {
	truncate -s $((DISK_SECTORS * 512)) job.img result.img
	touch console stdout stderr status
}

# qemu_insert_job: turns ./job.img into the disk that tests/vm/init expects.
qemu_insert_job() {
	local length

	length=$(stat -c %s job.img)
	make_disks
	echo $(((length >> 20) + 1)) |
		dd of=job.img seek=$((DISK_SECTORS - 1)) conv=notrunc status=none
}

# qemu_use_snapshot: resumes a guest of this shape that has already booted, which saves most of
# a short run's time.
qemu_use_snapshot() {
	local dir

	dir=$cache/snapshot/${kernel[name]}-$({ echo "${qemu[*]}" && "${qemu[0]}" --version; } | digest)
	cached "$dir" take_snapshot
	touch "$dir"
	ln -s "$dir/state" state
	qemu+=(-incoming 'exec:cat state')
}

take_snapshot() {
	find "$cache/snapshot" -mindepth 1 -maxdepth 1 -type d -mtime +7 -exec rm -rf {} +
	cd "$1" || exit
	make_disks
	# Without its run state the snapshot resumes by itself, though it was taken while paused.
	request_snapshot | {
		timeout --foreground -k 5 "${guest[timeout]}" "${qemu[@]}" -monitor stdio \
			-global migration.store-global-state=off >qemu.log 2>&1 || true
		touch ended
	}
	check_console
	grep -q 'Migration status: completed' qemu.log ||
		qemu_fail "did not boot within ${guest[timeout]} s: $(<qemu.log)"
	rm job.img result.img
}

request_snapshot() {
	until grep -q 'waiting for a job' console; do
		[[ -e ended ]] && return
		sleep 0.1
	done
	printf '%s\n' stop 'migrate_set_parameter max-bandwidth 100G' 'migrate "exec:cat >state"' \
		'info migrate' quit
}

# qemu_run ARGUMENT...: boots the guest and copies its output to ours as it appears.
qemu_run() {
	local status=0

	timeout -k 5 "${guest[timeout]}" "${qemu[@]}" "$@" </dev/null >qemu.log 2>&1 &
	qemu_pid=$!
	tail -c +1 -f -s 0.05 --pid=$qemu_pid stdout &
	tail -c +1 -f -s 0.05 --pid=$qemu_pid stderr >&2 &
	wait $qemu_pid || status=$?
	qemu_pid=
	wait

	case $status in
	0) ;;
	124 | 137) qemu_fail "was still running after ${guest[timeout]} s; if it is only slow, raise --timeout" ;;
	*) qemu_fail "could not run: $(<qemu.log)" ;;
	esac
	check_console
	[[ -s status ]] || qemu_fail 'stopped before its commands ended'
}

check_console() {
	if grep -qE 'WARNING:|BUG:|Oops|Kernel panic|Call [Tt]race:|INFO: task|rcu: INFO' console; then
		qemu_fail 'had a kernel warning or crash'
	fi
}

qemu_fail() {
	echo '--- kernel console ---' >&2
	tr -d '\r' <console | awk 'NR <= 300' >&2
	die "the ${kernel[name]} guest $1"
}

# qemu_stop: for a run that is interrupted.
qemu_stop() {
	[[ -z ${qemu_pid:-} ]] || kill "$qemu_pid" 2>/dev/null || true
}
