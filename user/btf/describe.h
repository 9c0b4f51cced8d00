/* SPDX-License-Identifier: GPL-2.0-only */
/* Turns a BTF prototype into the message that a trace has for it. */
#ifndef LPROF_BTF_DESCRIBE_H
#define LPROF_BTF_DESCRIBE_H

#include "base/error.h"
#include "base/vec.h"
#include "btf/convention.h"

/* Replaces @message with an LPROF_SIDE_PROTOTYPE that has the arguments in @layout's registers. */
int describe_prototype(const struct btf *btf, uint32_t id, const struct call_layout *layout,
		       uint64_t address, byte_vec *message, struct error *err);

#endif
