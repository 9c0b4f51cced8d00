# SPDX-License-Identifier: GPL-2.0-only
# What the tests of probes need beyond mk/tools.mk.

# Debian installs <sys/sdt.h> for the host's architecture only.
$(call objects,tests/guest/programs/probed.c): \
	LPROF_CFLAGS += -idirafter /usr/include/x86_64-linux-gnu
