# SPDX-License-Identifier: GPL-2.0-only
# Builds ./lprof.ko and ./lprof_trampoline.ko for the kernel whose headers are in KDIR.

KDIR ?= /lib/modules/$(shell uname -r)/build
# Further arguments for kbuild, such as W=1 or LLVM=1.
KBUILD_ARGS ?=

.PHONY: module
module:
	+$(Q)scripts/kbuild $(KDIR) $(O)/module . $(KBUILD_ARGS)
	$(Q)cp $(O)/module/lprof.ko $(O)/module/lprof_trampoline.ko .
