# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# vm: --with stress-ng
# Traces the whole kernel while stress-ng works it.
# shellcheck source=tests/guest/support/soak.sh
. "$TESTS/guest/support/soak.sh"
