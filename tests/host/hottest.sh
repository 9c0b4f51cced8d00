# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# The hottest functions by lprof are those in QEMU's log of every instruction of an untraced run.

TURNS=100
WORKLOADS=(stat open)

# The guest waits on a port of its own while the log is switched on, and again while it goes off.
# shellcheck disable=SC2016 # expanded in the guest
JOB='
	port=$(grep -lx cue /sys/class/virtio-ports/*/name | cut -d/ -f5)
	exec 3<>/dev/$port
	cat /proc/kallsyms >kallsyms
	cat /sys/kernel/tracing/available_filter_functions >hooked
	run() { for name in '"${WORKLOADS[*]}"'; do syscalls -f $name '$TURNS' >/dev/null; done; }
	echo >&3; read -r _ <&3
	run
	echo >&3; read -r _ <&3
	insmod /lprof.ko && lprofctl start && run && lprofctl stop'

# cue MONITOR-COMMAND...: when the guest calls, has QEMU do these and lets the guest go on.
cue() {
	local call

	read -r -t 400 call <&4
	[[ $call != failed ]]
	printf '%s\n' stop "$@" 'info status' >&5
	grep -q -m1 'VM status: paused' <&6
	echo >&3
	echo cont >&5
}

record() {
	local qemu=(-D "$PWD/log" -monitor "pipe:$PWD/monitor" -chardev "pipe,id=cue,path=$PWD/cue"
		-device 'virtserialport,chardev=cue,name=cue')

	mkfifo {cue,monitor}.{in,out}
	exec 3<>cue.in 4<>cue.out 5<>monitor.in 6<>monitor.out
	{
		# A dentry that is added between the two runs must not lengthen a chain that they search.
		"$TESTS/vm/run" --kernel "$1" --icount --dir guest --timeout 400 --qemu "${qemu[*]}" \
			--append dhash_entries=8388608 "$JOB" || echo failed >&4
	} &
	cue 'singlestep on' 'log exec,nochain'
	cue 'log none' 'singlestep off'
	wait $!
}

compare() {
	local stretch=0 name cost function

	awk -v stretches=${#WORKLOADS[@]} -f "$TESTS/host/programs/instruction-log.awk" \
		guest/kallsyms guest/hooked log >logged
	for name in "${WORKLOADS[@]}"; do
		stretch=$((stretch + 1))
		awk -v stretch=$stretch '$1 == stretch { print $2, $3 }' logged | sort -rn | sed 5q >true
		lprof-post --calibrate --comm "w:$name" --format json guest/trace.bin |
			jq -r '[.functions[] | select(.module != "")] | sort_by(-.self.ns)[] |
				"\(.self.ns) \(.name)"' >ours
		equal "$1: the five hottest in $name" "$(sed 5q ours | cut -d' ' -f2 | sort | xargs)" \
			"$(cut -d' ' -f2 true | sort | xargs)"
		while read -r cost function; do
			within "$1: $function in $name" \
				"$(awk -v name="$function" '$2 == name { print $1 }' ours)" "$cost" 5%
			echo "# $function: logged $cost, lprof $(grep " $function\$" ours)"
		done <true
	done
}

for kernel in 6.12-amd64 6.12-arm64; do
	mkdir -p "$kernel/guest"
	cd "$kernel" || exit
	record "$kernel"
	compare "$kernel"
	cd ..
done
