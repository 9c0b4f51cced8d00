# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# kernels: *-amd64
# NMIs in mid-trace, sent through the APIC.
# shellcheck source=tests/guest/support/stress.sh
. "$TESTS/guest/support/stress.sh"

check_nmis
