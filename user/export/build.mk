# SPDX-License-Identifier: GPL-2.0-only
# What the exports need besides their C files: pprof's generated encoder, and the page's sources.

PROTOC_C ?= protoc-c
PPROF_CODE := $(O)/generated/pprof.pb-c

user/export.sources += $(PPROF_CODE).c
LPROF_CFLAGS += -isystem $(abspath $(O))/generated
LIBS += -lprotobuf-c

$(PPROF_CODE).c $(PPROF_CODE).h &: user/export/pprof.proto
	$(call say,PROTOC,$(PPROF_CODE).c)
	$(Q)mkdir -p $(@D)
	$(Q)$(PROTOC_C) --proto_path=$(<D) --c_out=$(@D) $<

$(call objects,user/export/pprof.c) $(O)/lint/user/export/pprof.c.tidy: $(PPROF_CODE).h
$(call objects,user/export/html.c): $(wildcard user/export/page/*)
