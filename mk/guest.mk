# SPDX-License-Identifier: GPL-2.0-only
# Builds each tests/guest/programs/NAME.c, for tests/vm/run to put on a guest's PATH.

GUEST_PROGRAMS := $(patsubst tests/guest/programs/%.c,$(O)/guest/%,$(wildcard tests/guest/programs/*.c))

$(GUEST_PROGRAMS): $(O)/guest/%: $(O)/obj/tests/guest/programs/%.o
	$(call link)
