# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# What the tests of views share: story.bin, and a short way to question a report.

set -o pipefail
unset COLUMNS
mktrace <"$TESTS/host/support/story.scenario" >story.bin

# ask FILTER OPTION...: the calibrated JSON report, through jq.
ask() {
	lprof-post --calibrate --format json "${@:2}" 2>stderr | jq -c "$1"
}

# of NAME FILTER OPTION...: the same for the row of one function.
of() {
	ask ".functions[] | select(.name == \"$1\") | $2" "${@:3}"
}

# text OPTION...: the calibrated text report.
text() {
	lprof-post --calibrate "$@" 2>stderr
}
