// SPDX-License-Identifier: GPL-2.0-only
/* A plug-in for callers. */
#include "callers-plugin.h"

PLUGIN(in_small, 200)
