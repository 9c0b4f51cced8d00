// SPDX-License-Identifier: GPL-2.0-only
/* One of two modules that are loaded in mid-recording. */
#include "visitor.h"

DEFINE_VISITOR(early, 3);
MODULE_LICENSE("GPL");
