// SPDX-License-Identifier: GPL-2.0-only
/* callers, linked statically and at a fixed address. */
#define CALLERS_STATIC
#include "callers.c" // NOLINT(bugprone-suspicious-include)
