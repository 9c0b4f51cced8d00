/* SPDX-License-Identifier: GPL-2.0-only */
/* Turns -f, -n, -g and --trigger into the addresses that the module takes. */
#ifndef LPROF_DEVICE_SELECTION_H
#define LPROF_DEVICE_SELECTION_H

#include "device/request.h"
#include "symbols/table.h"

typedef VEC(uint64_t) address_vec;

struct selection {
	address_vec functions; /* empty for the whole kernel */
	bool exclude; /* they are the ones to leave out */
	address_vec roots;
	address_vec triggers;
};

/* Fills a zeroed @selection. Free it after a failure too. */
int selection_make(struct selection *selection, const struct symtab *table,
		   const struct request *request, struct error *err);
void selection_free(struct selection *selection);

#endif
