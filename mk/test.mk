# SPDX-License-Identifier: GPL-2.0-only
# The test suites and the demo. Each installs the packages that it lacks.

# Tests at a time. An emulated guest keeps at least one core busy.
JOBS ?= 2

.PHONY: test test-all demo
test:
	$(Q)scripts/deps build vm test
	$(Q)O=$(O) tests/run --jobs $(JOBS)

test-all:
	$(Q)scripts/deps build vm test test-all
	$(Q)O=$(O)/clang KERNELS='clang-amd64 clang-arm64' scripts/check-module .
	$(Q)O=$(O) tests/run --jobs $(JOBS) --kernel all tests/guest/*.sh tests/host/diff_kernels.sh \
		tests/host/stack_arguments.sh

demo:
	$(Q)scripts/deps build vm
	$(Q)O=$(O) scripts/demo $(O)/demo
