# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# vm: --icount
# kernels: *-arm64
# ci: none
# Pipe ping-pong on arm64. Its error lies on either side of 1% from run to run, so it cannot gate
# a commit yet; docs/figures.md has the causes.

# shellcheck source=tests/guest/support/truth.sh
. "$TESTS/guest/support/truth.sh"

insmod /lprof.ko
truth=$(true_cost pingpong)
lprofctl start -e instructions
run_workload pingpong >/dev/null
lprofctl stop

workload_report pingpong
for metric in ns instructions; do
	within "$metric of a turn of pingpong" "$(workload_cost pingpong "total.$metric")" "$truth" 1%
done
