# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# kernels: 6.1-arm64
# ci: none
# A kernel that cannot take the trampoline says why, and records as before.

# shellcheck source=tests/guest/support/ctl.sh
. "$TESTS/guest/support/ctl.sh"

load_module
refuses 'the module of trampolines does not load' 1 'not supported' sh -c 'insmod /lprof_trampoline.ko || exit 1'
refused 'lprofctl names what is lacking, and what still works' 1 'arm64.*fgraph' --hook trampoline
refused 'so it does for return values' 1 'arm64.*fgraph' --retval
lprofctl record -f ksys_sync -- sync
equal 'fgraph records' "$(calls ksys_sync)" 1
