# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# vm: --icount
# kernels: [67].*-amd64 6.12-arm64 7.*-arm64
# ci: none
# The checks of accuracy.sh, through the trampoline.

# shellcheck source=tests/guest/support/trampoline.sh
. "$TESTS/guest/support/trampoline.sh"
# shellcheck source=tests/guest/accuracy.sh
. "$TESTS/guest/accuracy.sh"
