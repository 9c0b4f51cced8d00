/* SPDX-License-Identifier: GPL-2.0-only */
/* The programs and libraries of a recording. Each build is read once, and no file stays open. */
#ifndef LPROF_UNWIND_OBJECTS_H
#define LPROF_UNWIND_OBJECTS_H

#include "base/error.h"
#include "base/map.h"
#include "unwind/names.h"
#include "unwind/table.h"

/* One that is no ELF file of this machine has nothing but its name. */
struct object {
	char *name; /* of its file, without the directory */
	struct layout layout;
	struct unwind_table table;
	struct function_names functions;
	uint32_t first_id; /* that the module has its table under, or 0 */
};

/* All zero is empty. */
struct objects {
	struct strmap by_build;
	struct object **by_id; /* the module's; it never moves, so threads look without a lock */
};

/* Finds or reads the file that is open as @fd. Process @pid, if not 0, has it mapped. */
struct object *objects_read(struct objects *objects, int fd, uint32_t pid, struct error *err);
/* The same for the vDSO, which is the same in every 64-bit process. */
struct object *objects_read_vdso(struct objects *objects, struct error *err);
int objects_number(struct objects *objects, struct object *object, uint32_t id, struct error *err);
void objects_release(struct objects *objects);

/* Any thread may call this while one adds objects. Returns NULL if @id names none. */
const struct object *objects_find(const struct objects *objects, uint32_t id);

#endif
