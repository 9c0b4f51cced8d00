# SPDX-License-Identifier: GPL-2.0-only
# Runs the benchmarks: all of tests/bench/*.sh, or PARTS. tests/bench/run says how to add one.

# Each directory with a main.c is a program. Its optional build.mk may add flags and objects.
BENCH_PROGRAMS := $(patsubst tests/bench/%/main.c,%,$(wildcard tests/bench/*/main.c))

define bench_program_rule
$(O)/bench/bin/$(1): $(call directory_objects,$(O),tests/bench/$(1)) $(call archives,$(O),$(LIBRARIES))
	$$(call link,$$($(1).ldflags))
endef

-include $(wildcard tests/bench/*/build.mk)
$(foreach program,$(BENCH_PROGRAMS),$(eval $(call bench_program_rule,$(program))))

.PHONY: bench
bench:
	$(Q)scripts/deps build vm test bench
	$(Q)O=$(O) tests/bench/run $(PARTS)
