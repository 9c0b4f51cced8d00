# SPDX-License-Identifier: GPL-2.0-only
# Has "make lint" check JavaScript against the types in its comments.

TSC ?= tsc
# A directory with scripts has a tsconfig.json that says how to check them.
LINT_SCRIPT_DIRS = $(sort $(dir $(filter %.js %/tsconfig.json,$(LINT_FILES))))

.PHONY: lint-scripts
lint: lint-scripts
lint-scripts:
	$(Q)scripts/deps lint
	$(Q)for dir in $(LINT_SCRIPT_DIRS); do $(TSC) --project $$dir || exit; done
