# SPDX-License-Identifier: GPL-2.0-only
# Formats the code: all of it, or FILES.

.PHONY: format
format:
	$(Q)clang-format -i $(or $(filter %.c %.h,$(FILES)),$$(git ls-files '*.[ch]'))
