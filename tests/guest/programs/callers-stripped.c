// SPDX-License-Identifier: GPL-2.0-only
/* callers, linked without its symbols. */
#include "callers.c" // NOLINT(bugprone-suspicious-include)
