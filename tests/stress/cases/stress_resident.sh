# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# kernels: *-amd64 6.12-arm64 7.*-arm64 debug-arm64
# Loads lprof, starts and stops the trampoline and unloads again, with tasks asleep in hooked calls.
# shellcheck source=tests/guest/support/stress.sh
. "$TESTS/guest/support/stress.sh"

insmod /lprof_trampoline.ko
load_start
cycles=$(scaled 100 3)
mkfifo pipe
exec 3<>pipe
sleepers=

# Each cycle leaves one more task asleep under the trampoline, in a read of the pipe.
for cycle in $(seq "$cycles"); do
	options=$([ $((cycle % 2)) = 0 ] || echo --retval --args vfs_read)
	insmod /lprof.ko
	# shellcheck disable=SC2086 # a list of words
	quietly lprofctl start --hook trampoline -b 256k -f "$FILTER" $options
	dd bs=1 count=1 status=none <&3 >>woken &
	sleepers="$sleepers $!"
	eventually grep -q pipe_read "/proc/$!/stack"
	quietly lprofctl stop
	rmmod lprof
	[ $((cycle % 5)) != 0 ] || echo "# $cycle cycles, at $(cut -d ' ' -f 1 /proc/uptime) s"
done
equal "after $cycles cycles, as many tasks sleep in a trampoline" \
	"$(for pid in $sleepers; do grep -l lprof_trampoline "/proc/$pid/stack"; done | wc -l)" "$cycles"

load_module
quietly lprofctl start --retval -b 256k -f "$FILTER"
printf "%${cycles}s" '' >&3
for pid in $sleepers; do
	wait "$pid"
done
quietly lprofctl stop
equal 'they all return, into a later recording' "$(wc -c <woken)" "$cycles"
check 'which reports' quietly lprof-post --calibrate trace.bin
load_stop
finish
