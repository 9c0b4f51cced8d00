# SPDX-License-Identifier: GPL-2.0-only
# Builds lprof.ko.

obj-m := lprof.o

unhooked := $(addprefix kmod/, main.o device.o handover.o memory.o recording.o cpu.o clock.o \
	tick.o watchdog.o health.o record.o filter.o patterns.o sites.o choose.o trigger.o note.o \
	ring.o side.o probes.o tasks.o wakeups.o events.o sample.o period.o symbols.o modules.o \
	cgroup.o user/objects.o user/mappings.o user/follow.o user/unwind.o \
	hook/fgraph.o hook/unexported.o pmu/counters.o compat/filter.o compat/site_hash.o) \
	calibrate/kernel/pass.o calibrate/kernel/sample_cost.o calibrate/kernel/twins.o
lprof-y := $(unhooked) calibrate/kernel/targets.o calibrate/kernel/hooked_tracepoint.o

ccflags-y := -I$(src) -I$(src)/include -I$(src)/kmod -I$(obj)

# A traceable call from an exit hook would recurse without bound.
$(foreach o,$(unhooked),$(eval CFLAGS_REMOVE_$(o) += $(CC_FLAGS_FTRACE)))

# A hook's detour ends by jumping back to it, so that the way out is always the same.
CFLAGS_kmod/record.o += -foptimize-sibling-calls
# The hooks' one array lives in registers. Guarding and clearing it would add a third to them.
CFLAGS_kmod/record.o += -fno-stack-protector $(call cc-option,-ftrivial-auto-var-init=uninitialized)

# Stable kernels backport features, so ask the compiler and not the version.
quiet_cmd_features = PROBE   $@
      cmd_features = $(CONFIG_SHELL) $(src)/kmod/compat/probe.sh $< $(CC) $(NOSTDINC_FLAGS) \
	$(LINUXINCLUDE) $(KBUILD_CPPFLAGS) $(KBUILD_CFLAGS) -DMODULE \
	-include $(srctree)/include/linux/compiler_types.h >$@

$(obj)/lprof-features.h: $(src)/kmod/compat/probe.c FORCE
	$(call if_changed,features)

$(addprefix $(obj)/,$(lprof-y)): $(obj)/lprof-features.h
targets += lprof-features.h
clean-files += lprof-features.h
