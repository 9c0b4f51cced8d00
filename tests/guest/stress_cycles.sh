# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# ci: 6.12-arm64
# Starts and stops under load, with tasks asleep in hooked calls.
# shellcheck disable=SC2086 # lists of addresses
# shellcheck source=tests/guest/support/stress.sh
. "$TESTS/guest/support/stress.sh"

load_module
functions=$(addresses $FUNCTIONS)
load_start

cycles=$(scaled 1000 14)
check "$cycles filtered cycles" stress-cycles 0 "$cycles" "$(event_id)" $functions
clean 'after them'
cycles=$(scaled 20 1)
check "$cycles cycles on the whole kernel" stress-cycles 0 "$cycles" "$(event_id)" \
	"$(addresses hrtimer_nanosleep)"

load_stop
finish
