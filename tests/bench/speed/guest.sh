# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# In a guest: records rounds of system calls on two CPUs, with the whole kernel hooked, into FILE.
#
# Usage: guest.sh lprof|trace-cmd ROUNDS FILE
set -e

# repeat WORKLOAD:TURNS...
repeat() {
	for _ in $(seq "$rounds"); do
		for job; do
			syscalls "${job%:*}" "${job#*:}" >/dev/null
		done
	done
}

workload() {
	repeat stat:300 open:300 read:300 faults:20 &
	repeat pingpong:100 unix:200 udp:100 fork:5
	wait $!
}

rounds=$2
if [ "$1" = lprof ]; then
	insmod /lprof.ko
	lprofctl start -b 256M -o "$3"
	workload
	lprofctl stop
else
	trace-cmd start -p function_graph -b 300000
	workload
	trace-cmd stop
	trace-cmd extract --compression none -o "$3"
fi
