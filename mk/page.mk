# SPDX-License-Identifier: GPL-2.0-only
# Has "make lint" check the scripts of the HTML report against the types in their comments.

TSC ?= tsc
LINT_SCRIPTS = $(filter %.js %/tsconfig.json,$(LINT_FILES))

.PHONY: lint-scripts
lint-scripts:
	$(Q)$(if $(LINT_SCRIPTS),$(TSC) --project user/export/page)
