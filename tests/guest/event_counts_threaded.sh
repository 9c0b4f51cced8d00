# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# vm: --icount --append threadirqs
# kernels: 6.12-amd64
# ci: none
# The checks of event_counts.sh, on a kernel that was told to run its softirqs in threads.

# shellcheck disable=SC2034 # event_counts.sh reads it
THREADED_SOFTIRQS=1
# shellcheck source=tests/guest/event_counts.sh
. "$TESTS/guest/event_counts.sh"
