/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Knows all of the kernel's symbols, and writes to a trace just those that its records use.
 *
 * Give it every side message and every piece of a ring instead of giving them to the writer, the
 * side ring's first. It passes them on, each after the symbols it needs.
 */
#ifndef LPROF_SYMBOLS_EMITTER_H
#define LPROF_SYMBOLS_EMITTER_H

#include <stddef.h>
#include <stdint.h>

#include "symbols/table.h"
#include "trace/writer.h"

struct emitter;

/* From the messages that LPROF_IOC_SYMBOLS gave, which need not be kept. */
struct emitter *emitter_new(const void *dump, size_t bytes, struct error *err);
void emitter_free(struct emitter *emitter);

/*
 * The symbols of the dump, for choosing what to hook: walk it with symtab_count() and
 * symtab_at(), and look at LPROF_SYMBOL_HOOKABLE, the name, the aliases and the module.
 */
const struct symtab *emitter_symbols(const struct emitter *emitter);

/* Call this once before the two below. */
void emitter_attach(struct emitter *emitter, struct trace_writer *writer,
		    const struct trace_info *info);

/* As trace_writer_side(), but symbols are held back until they are used. */
int emitter_side(struct emitter *emitter, const struct lprof_side *message, struct error *err);
/* As trace_writer_records(). */
int emitter_records(struct emitter *emitter, uint32_t index, const void *records, size_t bytes,
		    struct error *err);

#endif
