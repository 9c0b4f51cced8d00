# SPDX-License-Identifier: GPL-2.0-only
# The builder takes a batch's header by value, and gcc recalls that version 4.3 passed it otherwise.
LPROF_CFLAGS += -Wno-psabi
