/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Knows all of the kernel's symbols, and passes on just those that the records use.
 *
 * It is a consumer that stands in front of another. Symbols stop here until a record needs them,
 * and then go ahead of it as LPROF_SIDE_SYMBOL messages. All else passes through as it is.
 */
#ifndef LPROF_SYMBOLS_EMITTER_H
#define LPROF_SYMBOLS_EMITTER_H

#include <stddef.h>
#include <stdint.h>

#include "symbols/table.h"
#include "trace/consumer.h"
#include "trace/info.h"

struct emitter;

/* From the messages that LPROF_IOC_SYMBOLS gave, which need not be kept. */
struct emitter *emitter_new(const void *dump, size_t bytes, struct error *err);
void emitter_free(struct emitter *emitter);

/*
 * The symbols of the dump, for choosing what to hook: walk it with symtab_count() and
 * symtab_at(), and look at LPROF_SYMBOL_HOOKABLE, the name, the aliases and the module.
 */
const struct symtab *emitter_symbols(const struct emitter *emitter);

/* Has one of the dump's symbols go, with LPROF_SYMBOL_LEFT_OUT, ahead of any record at all. */
int emitter_leave_out(struct emitter *emitter, const struct symbol *symbol, struct error *err);

/*
 * Has each hookable symbol of the dump followed by the message that @describe leaves in its
 * argument, unless that is empty. It is called by one thread at a time.
 */
typedef int emitter_describe_fn(void *context, const struct symbol *symbol, byte_vec *message,
				struct error *err);
void emitter_describe_with(struct emitter *emitter, emitter_describe_fn *describe, void *context);

/*
 * Returns the consumer to feed, which is the same every time and takes threads if @next does.
 * It starts afresh with each @next, and so gives it the symbols that earlier ones have had.
 */
struct consumer *emitter_attach(struct emitter *emitter, struct consumer *next,
				const struct trace_info *info);

#endif
