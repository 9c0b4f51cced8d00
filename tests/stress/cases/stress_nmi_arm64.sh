# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# kernels: *debug-arm64
# vm: --qemu '-machine gic-version=3' --append irqchip.gicv3_pseudo_nmi=1
# NMIs in mid-trace, from the PMU. Debian's kernels are built without them.
# shellcheck source=tests/guest/support/stress.sh
. "$TESTS/guest/support/stress.sh"

check_nmis
