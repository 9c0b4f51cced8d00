/* SPDX-License-Identifier: GPL-2.0-only */
/* Turns -f, -n, -g, --trigger and --args into the addresses and patterns that the module takes. */
#ifndef LPROF_DEVICE_SELECTION_H
#define LPROF_DEVICE_SELECTION_H

#include "device/functions.h"
#include "device/request.h"
#include "symbols/table.h"

typedef VEC(uint64_t) address_vec;

struct selection {
	bool filtered; /* by -f or -n; otherwise the whole kernel is hooked */
	address_vec functions;
	bool exclude; /* they are the ones to leave out */
	address_vec roots;
	address_vec triggers;
	address_vec arguments;
	byte_vec patterns; /* for later modules, as struct lprof_start takes them */
};

/* Fills a zeroed @selection. @veto is NULL for fgraph. Free it after a failure too. */
int selection_make(struct selection *selection, const struct symtab *table,
		   const struct request *request, const struct veto *veto, struct error *err);
void selection_free(struct selection *selection);

/* Each list of a selection is in rising order. */
bool addresses_have(const address_vec *addresses, uint64_t address);
/* Whether -g, --trigger or --args names a function that was loaded when the selection was made. */
bool selection_insists_on(const struct selection *selection, uint64_t address);
/* Whether such a function is to be hooked, for any reason. */
bool selection_has(const struct selection *selection, uint64_t address);
/* Whether -f and -n leave a function, which may be in a module that has come since. */
bool selection_allows(const struct selection *selection, uint64_t address, const char *name,
		      const char *module);

#endif
