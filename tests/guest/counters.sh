# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# vm: --icount --cpus 2
# kernels: *-arm64
# Counter deltas stay right across an overflow, a migration and a counter that perf moves.

# shellcheck source=tests/guest/support/truth.sh
. "$TESTS/guest/support/truth.sh"

insmod /known.ko
insmod /lprof.ko

# perf rewinds a 32-bit counter every 2^31 events, and the register itself wraps there too.
# The stubs of the timer interrupts stay in the function, and add 0.02%.
MILLIONS=2300
million=$(known million 1)
frame=$(calc "$(known_cost nested) - 2 * $(known_cost inner) - 30")
lprofctl start -e instructions
# The guest's counters take in what the other CPU runs meanwhile, so it is away for this.
echo 0 >/sys/devices/system/cpu/cpu1/online
known spin $MILLIONS >/dev/null
echo 1 >/sys/devices/system/cpu/cpu1/online
sleep 1
known migrate 21 >/dev/null
lprofctl stop
accounts_hold
profile
within 'instructions add up across an overflow' "$(of known_spin .total.instructions)" \
	$((MILLIONS * million)) 0.1%
within 'and so do cycles' "$(of known_spin .total.cycles)" $((MILLIONS * million)) 0.1%

# 1,200 no-ops in the same frame as known_nested's 30. Both CPUs are needed here, so judge by the
# median call.
within 'a call that migrates keeps its own instructions' \
	"$(lprof-post -c --view calls --function known_migrating --format json trace.bin |
		jq '[.calls[].self.instructions] | sort | .[length / 2 | floor]')" "$(calc "1200 + $frame")" 1

# Two counters come first and then go, so that perf has reason to move ours.
hold-counters 2 300 &
sleep 0.1
lprofctl start -e instructions -f 'known_*'
known spin 20 >/dev/null
wait
hold-counters 1 50 &
known spin 80 >/dev/null
wait
lprofctl stop
profile
within 'instructions add up while other users of the PMU come and go' \
	"$(of known_spin .total.instructions)" $((100 * million)) 1%
