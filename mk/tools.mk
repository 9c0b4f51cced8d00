# SPDX-License-Identifier: GPL-2.0-only
# Builds the two tools, plain and sanitised, from one static archive per source directory.
#
# Sources are found by wildcard. A directory's optional build.mk may add:
#   DIR.sources += FILE.c             a generated source
#   LIBS += -lNAME                    a library
#   $(call objects,FILE.c): OTHER     a dependency that the compiler cannot see

CFLAGS ?= -O2 -g
WERROR ?= -Werror
PKG_CONFIG ?= pkg-config

TOOLS := lprofctl lprof-post
lprofctl.libraries := user/view user/compare user/debuginfo user/device user/counters user/probes \
	user/btf user/unwind user/plan user/profile user/replay calibrate/post user/symbols user/trace \
	user/base
lprof-post.libraries := user/view user/export user/import user/compare user/debuginfo \
	user/profile user/replay calibrate/post user/symbols user/trace user/base
LIBRARIES := $(sort $(foreach tool,$(TOOLS),$($(tool).libraries)))

# As system headers, so that our warnings do not apply to them.
PACKAGE_INCLUDES := $(patsubst -I%,-isystem %,$(shell \
	$(PKG_CONFIG) --cflags-only-I libtracecmd libtracefs libtraceevent 2>/dev/null))
LPROF_CFLAGS = -std=gnu11 -Wall -Wextra $(WERROR) -pthread -D_GNU_SOURCE -Iinclude -Iuser -I. \
	$(PACKAGE_INCLUDES)
LIBS := -lzstd -lxxhash -lz -ltracecmd -ltracefs -ltraceevent -lpfm -ldw -lelf -liberty \
	-lbpf -lZydis -lncursesw -ltinfo -lm -pthread
SANITIZE := -O1 -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer

# Scripts give O in full, and people do not. An object's dependencies must hold under either name.
DEPENDS = -MMD -MP -MT $(abspath $@) -MT $(patsubst $(CURDIR)/%,%,$(abspath $@))

FLAVOURS := $(O) $(O)/asan

# $(call objects,SOURCES): their objects in every flavour.
objects = $(foreach out,$(FLAVOURS),$(1:%.c=$(out)/obj/%.o))
# $(call directory_objects,OUT,DIR)
directory_objects = $(patsubst %.c,$(1)/obj/%.o,$(sort $(wildcard $(2)/*.c $(2)/*/*.c) $($(2).sources)))
# $(call archives,OUT,DIRS)
archives = $(2:%=$(1)/lib/%.a)

# $(call link,FLAGS): a recipe that links the target from its objects and archives.
define link
$(call say,LD,$@)
$(Q)mkdir -p $(@D)
$(Q)$(CC) $(CFLAGS) $(1) $(LDFLAGS) -o $@ $(filter %.o,$^) \
	-Wl,--start-group $(filter %.a,$^) -Wl,--end-group -Wl,--as-needed $(LIBS) $(LDLIBS)
endef

-include $(wildcard $(addsuffix /build.mk,$(LIBRARIES) $(TOOLS:%=user/%)))

# The directory is a prerequisite so that a deleted source leaves the archive.
define archive_rule
$(call archives,$(1),$(2)): $(call directory_objects,$(1),$(2)) $(wildcard $(2))
	$$(call say,AR,$$@)
	$$(Q)mkdir -p $$(@D) && $$(RM) $$@ && $$(AR) qcs $$@ $$(filter %.o,$$^)
endef

define tool_rule
$(1)/bin/$(2): $(call directory_objects,$(1),user/$(2)) $(call archives,$(1),$($(2).libraries))
	$$(call link,$$($(3)))
endef

# $(eval $(call flavour,OUT,VARIABLE)): rules for OUT/obj, OUT/lib and OUT/bin, with the flags in
# VARIABLE. OUT/obj/flags changes with the command line, so that stale objects are never linked.
define flavour
$(1)/obj/%.o: %.c $(1)/obj/flags
	$$(call say,CC,$$@)
	$$(Q)mkdir -p $$(@D)
	$$(Q)$$(CC) $$(LPROF_CFLAGS) $$(CPPFLAGS) $$(CFLAGS) $$($(2)) $$(DEPENDS) -c -o $$@ $$<

$(1)/obj/flags: export COMMAND := $$(CC) $$(LPROF_CFLAGS) $$(CPPFLAGS) $$(CFLAGS) $$($(2)) $$(LDFLAGS)
$(1)/obj/flags: FORCE
	@mkdir -p $$(@D); echo "$$$$COMMAND" | cmp -s - $$@ || echo "$$$$COMMAND" >$$@

$$(foreach dir,$$(LIBRARIES),$$(eval $$(call archive_rule,$(1),$$(dir))))
$$(foreach tool,$$(TOOLS),$$(eval $$(call tool_rule,$(1),$$(tool),$(2))))
-include $$(shell find $(1)/obj -name '*.d' 2>/dev/null)
endef

$(eval $(call flavour,$(O),))
$(eval $(call flavour,$(O)/asan,SANITIZE))

.PHONY: tools asan-tools FORCE
tools: $(TOOLS:%=$(O)/bin/%)
asan-tools: $(TOOLS:%=$(O)/asan/bin/%)
