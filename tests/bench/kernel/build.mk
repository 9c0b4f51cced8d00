# SPDX-License-Identifier: GPL-2.0-only
# Builds the kernel that the program in this directory drives: $(O)/bench/bin/uml.

UML_OBJECTS := $(patsubst %.c,$(O)/bench/uml/%.o,$(addprefix tests/bench/uml/,recorder.c sampler.c serve.c) \
	$(addprefix tests/bench/silicon/,graph.c trampoline.c) \
	calibrate/kernel/targets.c calibrate/kernel/twins.c)
UML_SHIMMED := $(filter %/recorder.o %/targets.o %/twins.o,$(UML_OBJECTS)) \
	$(O)/lint/tests/bench/uml/recorder.c.tidy

$(UML_SHIMMED): private LPROF_CFLAGS += -include tests/bench/silicon/shim.h -Ikmod \
	-I$(O)/bench/shim -Wno-unused-parameter
$(UML_SHIMMED): | silicon-headers
$(filter %/targets.o,$(UML_OBJECTS)): private LPROF_CFLAGS += -pg -mfentry -mnop-mcount \
	-fno-optimize-sibling-calls

$(O)/bench/uml/%.o: %.c
	$(call say,CC,$@)
	$(Q)mkdir -p $(@D)
	$(Q)$(CC) $(LPROF_CFLAGS) -O2 -fno-pie -fcf-protection=none $(DEPENDS) -c -o $@ $<

$(O)/bench/bin/uml: $(UML_OBJECTS) $(addprefix tests/bench/uml/,build cc config workloads.c workloads.h)
	$(call say,LD,$@)
	$(Q)mkdir -p $(@D)
	$(Q)tests/bench/uml/build $@ $(UML_OBJECTS)

-include $(UML_OBJECTS:.o=.d)
