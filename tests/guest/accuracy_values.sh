# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# vm: --icount
# kernels: [67].*-amd64 6.12-arm64 7.*-arm64
# ci: none
# The checks of accuracy_filters.sh, through the trampoline and with return values and arguments.

# shellcheck disable=SC2034 # trampoline.sh reads it
HOOK_OPTIONS='--retval --args vfs_getattr,vfs_open,known_nested'
# shellcheck source=tests/guest/support/trampoline.sh
. "$TESTS/guest/support/trampoline.sh"
# shellcheck source=tests/guest/accuracy_filters.sh
. "$TESTS/guest/accuracy_filters.sh"
