# SPDX-License-Identifier: GPL-2.0-only
# The stress suite, which takes hours; docs/safety.md describes it.
#
#   KERNELS   default: debug-arm64, which is built once, and every stock kernel
#   CASES     default: device, and each stress_NAME.sh of tests/guest and tests/stress/cases
#   PERCENT   scales the counts and durations; default: 100
#   TIMEOUT   seconds for one case; default: 14400

.PHONY: stress
stress:
	$(Q)scripts/deps build vm stress
	$(Q)O=$(O) tests/stress/run
