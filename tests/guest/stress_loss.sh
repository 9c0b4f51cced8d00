# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# ci: 6.12-arm64
# Records written plus records counted lost equal records made.
# shellcheck disable=SC2086 # a list of addresses
# shellcheck source=tests/guest/support/stress.sh
. "$TESTS/guest/support/stress.sh"

load_module
insmod /stress.ko
functions=$(addresses stress_work stress_done)
for _ in $(seq "$(scaled 10 1)"); do
	stress-loss 200000 $functions
done
rmmod stress
finish
