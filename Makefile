# SPDX-License-Identifier: GPL-2.0-only
# The entry point of the build: shared settings here, one fragment per job in mk/.
#
#   make           the tools, and ./lprof.ko for KDIR (default: the running kernel)
#   make tools     $(O)/bin/lprofctl and $(O)/bin/lprof-post; needs no kernel headers
#   make module    ./lprof.ko alone
#   make help      lists the other targets
#
# O=DIR moves all other output. CC, CFLAGS, CPPFLAGS and LDFLAGS are the user's: they add to
# what the code needs, and never replace it.

O ?= build
override O := $(patsubst %/,%,$(O))

MAKEFLAGS += --no-builtin-rules --no-print-directory
.DELETE_ON_ERROR:

# V=1 shows commands in full, and make -s shows nothing.
Q := $(if $(V),,@)
say = $(if $(V)$(findstring s,$(firstword -$(MAKEFLAGS))),,@printf '  %-7s %s\n' $(1) $(2))

.PHONY: all clean
all: tools module

clean:
	$(RM) -r $(O) lprof*.ko

# The other fragments use what mk/tools.mk defines.
include mk/tools.mk $(filter-out mk/tools.mk,$(sort $(wildcard mk/*.mk)))
