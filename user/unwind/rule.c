// SPDX-License-Identifier: GPL-2.0-only
/* Recognises the few DWARF expressions that compilers, linkers and the C library write. */
#include "unwind/rule.h"

#include <dwarf.h>
#include <stdbool.h>

#ifdef __aarch64__
enum {
	REGISTER_FP = 29,
	REGISTER_RA = 30,
	REGISTER_SP = 31,
	REGISTER_BX = -1
};
#else
enum {
	REGISTER_BX = 3,
	REGISTER_FP = 6,
	REGISTER_SP = 7,
	REGISTER_RA = 16
};
#endif

/* The length of the linker's expression for an entry of the PLT. */
#define PLT_OPS 9

enum saved {
	SAVED_NOWHERE, /* its value is lost */
	SAVED_UNCHANGED,
	SAVED_ON_STACK, /* at an offset from the CFA */
	SAVED_IN_REGISTER,
	SAVED_OTHERWISE,
};

static bool fits(int64_t value, int64_t most)
{
	return value >= -most && value <= most;
}

static enum saved find_saved(Dwarf_Frame *frame, int number, int64_t *place)
{
	Dwarf_Op room[3], *ops;
	size_t count;

	*place = 0;
	if (number < 0 || dwarf_frame_register(frame, number, room, &ops, &count))
		return SAVED_NOWHERE;
	if (!count)
		return ops ? SAVED_NOWHERE : SAVED_UNCHANGED;
	if (count == 1 && ops->atom == DW_OP_regx && ops->number <= UINT16_MAX) {
		*place = (int64_t)ops->number;
		return SAVED_IN_REGISTER;
	}
	if (count != 2 || ops[0].atom != DW_OP_call_frame_cfa || ops[1].atom != DW_OP_plus_uconst ||
	    !fits((int64_t)ops[1].number, INT32_MAX))
		return SAVED_OTHERWISE;
	*place = (int64_t)ops[1].number;
	return SAVED_ON_STACK;
}

static int32_t stack_offset(Dwarf_Frame *frame, int number, int64_t most)
{
	int64_t place;

	return find_saved(frame, number, &place) == SAVED_ON_STACK && fits(place, most) ?
		       (int32_t)place :
		       0;
}

static bool set_cfa(struct lprof_rule *rule, const Dwarf_Op *ops, size_t count)
{
	if (count == 1 && ops->atom == DW_OP_bregx && ops->number <= UINT16_MAX &&
	    fits((int64_t)ops->number2, INT32_MAX)) {
		int number = (int)ops->number;

		rule->cfa = number == REGISTER_SP ? LPROF_CFA_SP :
			    number == REGISTER_FP ? LPROF_CFA_FP :
			    number == REGISTER_BX ? LPROF_CFA_BX :
						    LPROF_CFA_REGISTER;
		rule->cfa_register = rule->cfa == LPROF_CFA_REGISTER ? number : 0;
		rule->cfa_offset = (int32_t)ops->number2;
		return true;
	}
	if (count == 2 && ops[0].atom == DW_OP_breg0 + REGISTER_FP && ops[1].atom == DW_OP_deref &&
	    fits((int64_t)ops->number, INT32_MAX)) {
		rule->cfa = LPROF_CFA_AT_FP;
		rule->cfa_offset = (int32_t)ops->number;
		return true;
	}
	rule->cfa = LPROF_CFA_PLT;
	return count == PLT_OPS && ops[0].atom == DW_OP_breg0 + REGISTER_SP &&
	       ops[1].atom == DW_OP_breg0 + REGISTER_RA && ops[4].atom == DW_OP_lit11;
}

struct lprof_rule rule_from_frame(Dwarf_Frame *frame)
{
	static const struct lprof_rule unknown = { .cfa = LPROF_CFA_UNKNOWN };
	struct lprof_rule rule = { 0 };
	bool is_signal = false;
	int ra = dwarf_frame_info(frame, NULL, NULL, &is_signal);
	int64_t place;
	enum saved saved = find_saved(frame, ra, &place);
	Dwarf_Op *ops;
	size_t count;

	if (is_signal)
		return (struct lprof_rule){ .cfa = LPROF_CFA_SIGNAL };
	if (ra < 0 || ra > UINT16_MAX || saved == SAVED_OTHERWISE)
		return unknown;
	if (saved == SAVED_NOWHERE)
		return (struct lprof_rule){ .cfa = LPROF_CFA_OUTERMOST };
	if (dwarf_frame_cfa(frame, &ops, &count) || !set_cfa(&rule, ops, count))
		return unknown;
	if (saved == SAVED_ON_STACK)
		rule.ra_offset = (int32_t)place;
	else
		rule.ra_register = saved == SAVED_IN_REGISTER ? place : ra;
	rule.fp_offset = stack_offset(frame, REGISTER_FP, INT32_MAX);
	rule.bx_offset = (int16_t)stack_offset(frame, REGISTER_BX, INT16_MAX);
	return rule;
}

struct lprof_rule rule_at_entry(void)
{
#ifdef __aarch64__
	return (struct lprof_rule){ .cfa = LPROF_CFA_SP, .ra_register = REGISTER_RA };
#else
	return (struct lprof_rule){ .cfa = LPROF_CFA_SP, .cfa_offset = 8, .ra_offset = -8 };
#endif
}
