// SPDX-License-Identifier: GPL-2.0-only
/*
 * Writes the symbols that records use. It pays no heed to the records' times: an address brings
 * out every symbol that has ever covered it, and the reader picks. So all that a module load
 * changes is that addresses have to be looked at again.
 */
#include "symbols/emitter.h"

#include <string.h>

#include "trace/columns.h"
#include "trace/message.h"

#define SEEN_BITS 16

/* The symbols of the dump, or of one load of a module. */
struct load {
	struct symtab *table;
	bool *written;
};

struct emitter {
	struct trace_writer *writer;
	uint64_t text_base;
	uint32_t slot_bytes;

	struct arena names;
	VEC(struct load) loads;
	/* Those of the last load, which may come in pieces, and how many of them its table has. */
	VEC(struct trace_symbol) arriving;
	size_t tabled;

	/* A cache of the low halves of addresses whose symbols are written. */
	uint32_t seen[1U << SEEN_BITS];
};

struct emission {
	struct trace_writer *writer;
	const struct load *load;
	struct error *err;
};

static void load_free(struct load *load)
{
	symtab_free(load->table);
	free(load->written);
}

static uint32_t *emitter_seen(struct emitter *emitter, uint32_t what)
{
	return &emitter->seen[what * 0x9e3779b1U >> (32 - SEEN_BITS)];
}

static void emitter_forget_seen(struct emitter *emitter)
{
	memset(emitter->seen, 0, sizeof(emitter->seen));
	*emitter_seen(emitter, 0) = 1;
}

/* Brings the last load's table up to date with the symbols that have arrived. */
static int emitter_table_arrivals(struct emitter *emitter, struct error *err)
{
	struct load load = {
		.table = symtab_new(emitter->arriving.data, emitter->arriving.len, err),
		.written = calloc(emitter->arriving.len + 1, sizeof(bool)),
	};

	if (!load.table || !load.written || (!emitter->tabled && !vec_push(&emitter->loads))) {
		load_free(&load);
		return error_no_memory(err);
	}
	load_free(vec_last(&emitter->loads));
	*vec_last(&emitter->loads) = load;
	emitter->tabled = emitter->arriving.len;
	emitter_forget_seen(emitter);
	return 0;
}

static int emitter_catch_up(struct emitter *emitter, struct error *err)
{
	return emitter->tabled < emitter->arriving.len ? emitter_table_arrivals(emitter, err) : 0;
}

static int emitter_end_load(struct emitter *emitter, struct error *err)
{
	if (emitter_catch_up(emitter, err))
		return -1;
	vec_free(&emitter->arriving);
	emitter->tabled = 0;
	return 0;
}

static bool emitter_is_loading(const struct emitter *emitter, const char *module)
{
	return emitter->arriving.len && !strcmp(vec_last(&emitter->arriving)->module, module);
}

static int emitter_hold(struct emitter *emitter, struct trace_symbol symbol, struct error *err)
{
	/* Aliases, sizes and namesakes are found among symbols of one time, so a load gets one. */
	if (emitter_is_loading(emitter, symbol.module)) {
		symbol.module = vec_last(&emitter->arriving)->module;
		symbol.time = vec_last(&emitter->arriving)->time;
	} else {
		symbol.module = arena_strdup(&emitter->names, symbol.module);
	}
	symbol.name = arena_strdup(&emitter->names, symbol.name);
	if (!symbol.name || !symbol.module || !vec_add(&emitter->arriving, symbol))
		return error_no_memory(err);
	return 0;
}

static int emitter_load_dump(struct emitter *emitter, struct cursor dump, struct error *err)
{
	struct lprof_side header;
	struct cursor body;
	int found;

	while ((found = message_next(&dump, &header, &body, err)) > 0) {
		struct trace_symbol symbol;

		if (header.type == LPROF_SIDE_SYMBOL &&
		    (message_symbol(&header, body, &symbol, err) ||
		     emitter_hold(emitter, symbol, err)))
			return -1;
	}
	if (found || emitter_table_arrivals(emitter, err))
		return -1;
	return emitter_end_load(emitter, err);
}

struct emitter *emitter_new(const void *dump, size_t bytes, struct error *err)
{
	struct emitter *emitter = calloc(1, sizeof(*emitter));

	if (!emitter) {
		error_no_memory(err);
		return NULL;
	}
	if (emitter_load_dump(emitter, cursor_over(dump, bytes), err)) {
		error_prefix(err, "cannot read the kernel's symbols");
		emitter_free(emitter);
		return NULL;
	}
	return emitter;
}

void emitter_free(struct emitter *emitter)
{
	if (!emitter)
		return;
	vec_for_each(load, &emitter->loads)
		load_free(load);
	vec_free(&emitter->loads);
	vec_free(&emitter->arriving);
	arena_free(&emitter->names);
	free(emitter);
}

const struct symtab *emitter_symbols(const struct emitter *emitter)
{
	return emitter->loads.data[0].table;
}

void emitter_attach(struct emitter *emitter, struct trace_writer *writer,
		    const struct trace_info *info)
{
	emitter->writer = writer;
	emitter->text_base = info->text_base;
	emitter->slot_bytes = LPROF_SLOT_BYTES(info->nr_counters);
}

int emitter_side(struct emitter *emitter, const struct lprof_side *message, struct error *err)
{
	struct trace_symbol symbol;
	struct cursor body;

	if (message->type == LPROF_SIDE_MODULE && emitter_end_load(emitter, err))
		return -1;
	if (message->type != LPROF_SIDE_SYMBOL)
		return trace_writer_side(emitter->writer, message, err);
	body = cursor_over(message, message->bytes);
	cursor_take(&body, sizeof(*message));
	if (message_symbol(message, body, &symbol, err) ||
	    (!emitter_is_loading(emitter, symbol.module) && emitter_end_load(emitter, err)))
		return -1;
	return emitter_hold(emitter, symbol, err);
}

static int emit_names(const struct emission *emission, const struct symbol *symbol)
{
	struct lprof_side_symbol head = {
		.address = symbol->address,
		.size = symbol->size,
		.flags = symbol->flags,
	};

	for (uint32_t i = 0; i <= symbol->nr_aliases; i++) {
		if (trace_writer_symbol(emission->writer, symbol->time, &head,
					i ? symbol->aliases[i - 1] : symbol->name, symbol->module,
					emission->err))
			return -1;
	}
	return 0;
}

/* Its namesakes go too, so that its ordinal does not depend on which of them happened to run. */
static int emit_symbol(void *context, const struct symbol *symbol)
{
	const struct emission *emission = context;
	const struct load *load = emission->load;

	for (size_t i = symbol - symtab_at(load->table, 0); !load->written[i];
	     i = symtab_next_namesake(load->table, i)) {
		if (emit_names(emission, symtab_at(load->table, i)))
			return -1;
		load->written[i] = true;
	}
	return 0;
}

static int emit_address(struct emitter *emitter, uint64_t address, struct error *err)
{
	vec_for_each(load, &emitter->loads) {
		struct emission emission = { .writer = emitter->writer, .load = load, .err = err };

		if (symtab_for_each_at(load->table, address, emit_symbol, &emission))
			return -1;
	}
	return 0;
}

static inline int emit_what(struct emitter *emitter, uint32_t what, struct error *err)
{
	uint32_t *seen = emitter_seen(emitter, what);

	if (likely(*seen == what))
		return 0;
	*seen = what;
	return emit_address(emitter, lprof_address(emitter->text_base, what), err);
}

/* Small numbers are within reach of x86's text too, where per-CPU symbols would name them. */
static bool emitter_could_name(const struct emitter *emitter, uint64_t word)
{
	return !((word ^ emitter->text_base) >> 63) &&
	       lprof_address(emitter->text_base, word) == word;
}

/* Any word of a sample or an event may be an address. */
static int emit_note(struct emitter *emitter, const struct lprof_slot *head, struct error *err)
{
	const char *data = record_note_data(head, emitter->slot_bytes);
	uint64_t word;

	for (size_t at = 0; at + sizeof(word) <= LPROF_NOTE_DATA_BYTES(head->what);
	     at += sizeof(word)) {
		memcpy(&word, data + at, sizeof(word));
		if (emitter_could_name(emitter, word) && emit_what(emitter, word, err))
			return -1;
	}
	return 0;
}

int emitter_records(struct emitter *emitter, uint32_t index, const void *records, size_t bytes,
		    struct error *err)
{
	uint32_t slot_bytes = emitter->slot_bytes;

	if (emitter_catch_up(emitter, err))
		return -1;
	for (size_t at = 0; at + slot_bytes <= bytes;) {
		const struct lprof_slot *slot = (const void *)((const char *)records + at);
		uint32_t kind = LPROF_INFO_KIND(slot->info);

		if (likely(kind <= LPROF_KIND_EXIT)) {
			if (emit_what(emitter, slot->what, err))
				return -1;
			at += slot_bytes;
			continue;
		}
		/* The writer stops at the same place, and tells a block's end from a broken note. */
		if (kind == LPROF_KIND_STAMP || !note_checked_bytes(slot, bytes - at, slot_bytes))
			break;
		if (emit_note(emitter, slot, err))
			return -1;
		at += record_bytes(slot, slot_bytes);
	}
	return trace_writer_records(emitter->writer, index, records, bytes, err);
}
