# SPDX-License-Identifier: GPL-2.0-only
# Runs each tests/fuzz/NAME.c under libFuzzer, ASan and UBSan, one at a time.
#
# The corpus stays in $(O)/fuzz/corpus/NAME, and an input that fails in $(O)/fuzz/NAME-*.

FUZZ_CC ?= clang-14
FUZZ_SECONDS ?= 600
FUZZERS ?= $(basename $(notdir $(wildcard tests/fuzz/*.c)))

# These are for the make below, whose sanitised flavour is the instrumented one.
FUZZ_PROGRAMS := $(FUZZERS:%=$(O)/fuzzers/%)
$(eval $(call archive_rule,$(O)/asan,tests/fuzz/support))
$(FUZZ_PROGRAMS): $(O)/fuzzers/%: $(O)/asan/obj/tests/fuzz/%.o $(O)/asan/lib/tests/fuzz/support.a
	$(call link,$(SANITIZE) -fsanitize=fuzzer)

# As an archive, so that only the parser is linked, and not the main() beside it.
$(foreach tool,$(TOOLS),$(eval $(call archive_rule,$(O)/asan,user/$(tool))))
fuzz_tool = $(call archives,$(O)/asan,user/$(1) $($(1).libraries))
$(O)/fuzzers/ctl_options: $(call fuzz_tool,lprofctl)
$(O)/fuzzers/post_options: $(call fuzz_tool,lprof-post)
$(O)/fuzzers/program: $(call archives,$(O)/asan,user/probes user/btf user/unwind user/trace user/base)
$(O)/fuzzers/classifier: $(call archives,$(O)/asan,user/btf user/trace user/base)
$(O)/fuzzers/trace $(O)/fuzzers/text: $(call archives,$(O)/asan,$(lprof-post.libraries))

.PHONY: fuzz fuzz-programs
fuzz-programs: $(FUZZ_PROGRAMS)

fuzz:
	$(Q)scripts/deps build fuzz
	$(Q)$(MAKE) O=$(O)/fuzz CC=$(FUZZ_CC) CFLAGS='-g -fsanitize=fuzzer-no-link' fuzz-programs
	$(Q)for name in $(FUZZERS); do tests/fuzz/run $(O)/fuzz $$name $(FUZZ_SECONDS) || exit; done
