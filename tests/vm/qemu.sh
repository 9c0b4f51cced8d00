# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Describes the guest to QEMU, and boots it or resumes it from a snapshot.

: "${cache:?source common.sh, rootfs.sh and emulator.sh first}"
declare -A kernel guest

# qemu_describe: sets qemu[] to the command line for guest[...] and the selected kernel.
qemu_describe() {
	local initramfs name boot=("${BOOT_ARGUMENTS[@]}")

	case ${kernel[arch]} in
	amd64)
		# With a thread per CPU, QEMU 7.2 oopses while the kernel patches its own code.
		qemu=(qemu-system-x86_64 -machine pc -accel 'tcg,thread=single')
		# It emulates "rep movsb" byte by byte, so the CPU should not call that the fast way to copy.
		# Under icount only instructions count, and the usual CPU's choices are the ones to measure.
		if [[ ${guest[icount]} ]]; then
			qemu+=(-cpu max)
		else
			qemu+=(-cpu 'max,-erms,-fsrm')
		fi
		boot+=(console=ttyS0 no_timer_check tsc=reliable)
		[[ -z ${guest[icount]} ]] || boot+=(tsc_early_khz=1000000)
		;;
	arm64)
		qemu=(qemu-system-aarch64 -accel tcg)
		case ${guest[machine]} in
		# QEMU's own signing algorithm is many times faster than the architecture's.
		bti) qemu+=(-machine virt -cpu 'max,pauth-impdef=on,sve=off') ;;
		nvhe) qemu+=(-machine 'virt,virtualization=on' -cpu cortex-a72) ;;
		vhe) qemu+=(-machine 'virt,virtualization=on' -cpu neoverse-n1) ;;
		*) qemu+=(-machine virt -cpu neoverse-n1) ;;
		esac
		# The default interrupt controller serves eight CPUs.
		((guest[cpus] <= 8)) || qemu+=(-machine gic-version=3)
		boot+=(console=ttyAMA0)
		;;
	esac
	command -v "${qemu[0]}" >/dev/null || die "${qemu[0]} is missing; run 'scripts/deps build vm'"
	if [[ ${guest[icount]} ]]; then
		qemu+=(-icount 'shift=0,sleep=off')
		# An idle guest's clock leaps ahead, so a wait for the disk can seem to last minutes.
		boot+=(sysctl.kernel.hung_task_timeout_secs=0)
	fi

	initramfs=$(initramfs virtio_pci virtio_console virtio_blk)
	qemu+=(-nodefaults -no-user-config -display none -nic none -no-reboot
		-smp "${guest[cpus]}" -m "${guest[memory]}")
	[[ ${guest[machine]} != deep-idle ]] || qemu_add_idle_state
	qemu+=(-serial file:console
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

# qemu_add_idle_state: gives each CPU an idle state that powers it down. The emulated CPU only
# waits there, but the kernel stops and restarts the PMU around it, as it does on hardware.
qemu_add_idle_state() {
	local dir

	command -v fdtput >/dev/null || die "fdtput is missing; run 'scripts/deps vm'"
	dir=$cache/devicetree/$({ qemu_digest && declare -f write_idle_devicetree; } | digest)
	cached "$dir" write_idle_devicetree
	qemu+=(-dtb "$dir/dtb")
}

write_idle_devicetree() {
	local dtb=$1/dtb state=/cpus/idle-states/power-down phandle=1d1e name

	"${qemu[@]}" -machine "dumpdtb=$dtb" 2>"$1/log" || die "no device tree from QEMU: $(<"$1/log")"
	fdtput -p -t s "$dtb" $state compatible arm,idle-state
	fdtput -t s "$dtb" ${state%/*} entry-method psci
	# Bit 16 of a PSCI power state says that the core loses its context.
	fdtput -t x "$dtb" $state arm,psci-suspend-param 10000
	for name in entry-latency-us exit-latency-us min-residency-us; do
		fdtput "$dtb" $state $name 10
	done
	fdtput -t x "$dtb" $state phandle $phandle
	for name in $(fdtget -l "$dtb" /cpus | grep '^cpu@'); do
		fdtput -t x "$dtb" "/cpus/$name" cpu-idle-states $phandle
		# The idle driver asks for this, and QEMU leaves it out of a machine of one CPU.
		fdtput -t s "$dtb" "/cpus/$name" enable-method psci
	done
}

# qemu_digest: a short name for the machine as described so far.
qemu_digest() {
	{ echo "${qemu[*]}" && "${qemu[0]}" --version; } | digest
}

# qemu_use_snapshot: resumes a guest of this shape that has already booted, which saves most of
# a short run's time.
qemu_use_snapshot() {
	local dir

	dir=$cache/snapshot/${kernel[name]}-$(qemu_digest)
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
		guest_fail "did not boot within ${guest[timeout]} s: $(<qemu.log)"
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

# qemu_run: the further arguments of guest[qemu] may add devices or watch the boot.
qemu_run() {
	qemu_describe
	# A kernel that runs at EL2 can resume from a snapshot without its timer, and never wake again.
	[[ ${guest[cold]}${guest[qemu]} || ${guest[machine]} == vhe ]] || qemu_use_snapshot
	eval "qemu+=(${guest[qemu]})"
	emulator_run 0 "${qemu[@]}"
}
