# SPDX-License-Identifier: GPL-2.0-only
# Builds lprof.ko, and lprof_trampoline.ko for --hook trampoline.

obj-m := lprof.o lprof_trampoline.o

unhooked := $(addprefix kmod/, main.o device.o handover.o memory.o recording.o cpu.o clock.o \
	tick.o watchdog.o health.o record.o filter.o patterns.o sites.o choose.o trigger.o note.o \
	ring.o side.o probes.o tasks.o wakeups.o events.o sample.o period.o symbols.o modules.o \
	cgroup.o user/objects.o user/mappings.o user/follow.o user/unwind.o \
	state.o arguments.o missed.o hook/hook.o hook/trampoline.o hook/callees.o hook/stack.o \
	hook/fgraph.o hook/unexported.o pmu/counters.o compat/filter.o compat/filter_ips.o \
	compat/site_hash.o) \
	calibrate/kernel/pass.o calibrate/kernel/sample_cost.o calibrate/kernel/twins.o
lprof-y := $(unhooked) calibrate/kernel/targets.o calibrate/kernel/hooked_tracepoint.o \
	kmod/hook/placeholders.o

resident := $(addprefix kmod/resident/, main.o export.o)
lprof_trampoline-y := $(resident) kmod/resident/$(if $(CONFIG_ARM64),arm64,x86).o

ccflags-y := -I$(src) -I$(src)/include -I$(src)/kmod -I$(obj)
asflags-y := -I$(src)/kmod

# A traceable call from an exit hook would recurse without bound.
$(foreach o,$(unhooked) $(resident),$(eval CFLAGS_REMOVE_$(o) += $(CC_FLAGS_FTRACE)))

hot := $(addprefix kmod/, record.o hook/fgraph.o hook/trampoline.o)
# A hook's detour ends by jumping back to it, so that the way out is always the same.
hot-flags := -foptimize-sibling-calls
# The hooks' one array lives in registers. Guarding and clearing it would add a third to them.
hot-flags += -fno-stack-protector $(call cc-option,-ftrivial-auto-var-init=uninitialized)
$(foreach o,$(hot),$(eval CFLAGS_$(o) += $(hot-flags)))

# Stable kernels backport features, so ask the compiler and not the version.
quiet_cmd_features = PROBE   $@
      cmd_features = $(CONFIG_SHELL) $(src)/kmod/compat/probe.sh $< \
	$(objtree)/Module.symvers $(CC) $(NOSTDINC_FLAGS) $(LINUXINCLUDE) \
	$(KBUILD_CPPFLAGS) $(KBUILD_CFLAGS) -DMODULE \
	-include $(srctree)/include/linux/compiler_types.h >$@

$(obj)/lprof-features.h: $(src)/kmod/compat/probe.c FORCE
	$(call if_changed,features)

$(addprefix $(obj)/,$(lprof-y)): $(obj)/lprof-features.h
targets += lprof-features.h
clean-files += lprof-features.h
