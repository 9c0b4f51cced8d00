/* SPDX-License-Identifier: GPL-2.0-only */
/* Chooses between fgraph and the trampoline, and tells the trampoline which functions are safe. */
#ifndef LPROF_DEVICE_HOOKING_H
#define LPROF_DEVICE_HOOKING_H

#include "btf/classifier.h"
#include "device/functions.h"
#include "device/selection.h"
#include "symbols/emitter.h"
#include "trace/warnings.h"

#define HOOK_FGRAPH "fgraph"
#define HOOK_TRAMPOLINE "trampoline"

/* A zeroed one stands for fgraph. */
struct hooking {
	struct classifier *classifier;
	struct veto veto; /* of the functions that the trampoline leaves out */
	VEC(struct lprof_callee) callees; /* by address */
};

/* The option that asks for the trampoline, or NULL if fgraph will do. */
const char *hooking_trampoline_option(const struct request *request);

/*
 * If the request needs the trampoline, fails unless it can be had, and loads its module if need be.
 * Call it before the set-up. @status is brought up to date.
 */
int hooking_load(int fd, struct lprof_status *status, const struct request *request,
		 struct error *err);
/* If the request needs the trampoline, reads the kernel's BTF. Free @hooking after a failure too. */
int hooking_init(struct hooking *hooking, const struct symtab *table, const struct request *request,
		 struct error *err);
void hooking_free(struct hooking *hooking);

/* Whether it is one of lprof's calibration targets, which need no classifying. */
bool hooking_owns(const struct symbol *function);

/*
 * Classifies the functions of @selection, and takes those that are left out from its roots and
 * triggers. From now on @emitter names all that are left out, and adds the prototypes.
 */
int hooking_choose(struct hooking *hooking, struct selection *selection, struct emitter *emitter,
		   const struct request *request, warning_vec *warnings, struct error *err);
/* Whether that has made the function at @address a callee. */
bool hooking_has_callee(const struct hooking *hooking, uint64_t address);

#endif
