/* SPDX-License-Identifier: GPL-2.0-only */
/* Says in a struct lprof_rule what one row of DWARF's call frame information says. */
#ifndef LPROF_UNWIND_RULE_H
#define LPROF_UNWIND_RULE_H

#include <elfutils/libdw.h>

#include <lprof/unwind.h>

/* Whatever a rule cannot express is LPROF_CFA_UNKNOWN. The frame is of this architecture. */
struct lprof_rule rule_from_frame(Dwarf_Frame *frame);

/* The rule at a function's first instruction. */
struct lprof_rule rule_at_entry(void);

#endif
