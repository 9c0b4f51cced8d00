// SPDX-License-Identifier: GPL-2.0-only
/*
 * Emits the symbols that records use. It pays no heed to the records' times: an address brings
 * out every symbol that has ever covered it, and the reader picks. So all that a module load
 * changes is that addresses have to be looked at again.
 */
#include "symbols/emitter.h"

#include <pthread.h>
#include <string.h>

#include "base/map.h"
#include "base/pace.h"
#include "trace/columns.h"
#include "trace/message.h"

#define SEEN_BITS 16

/* The symbols of the dump, or of one load of a module. */
struct load {
	struct symtab *table;
	bool *written;
};

struct emitter {
	struct consumer consumer;
	struct consumer *next;
	uint64_t text_base;
	uint32_t slot_bytes;
	bool retvals;
	emitter_describe_fn *describe;
	void *describe_context;
	struct map left_out; /* by address, to a symbol of the dump */

	/* Protects the rest. Only "owes_left_out" and "seen" are read without it. */
	pthread_mutex_t lock;
	byte_vec message;
	struct arena names;
	VEC(struct load) loads;
	/* Those of the last load, which may come in pieces, and how many of them its table has. */
	VEC(struct trace_symbol) arriving;
	size_t tabled;
	bool owes_left_out;

	/* A cache of the low halves of addresses whose symbols are written. */
	uint32_t seen[1U << SEEN_BITS];
};

struct emission {
	struct emitter *emitter;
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
	const uint32_t *zeros_place = emitter_seen(emitter, 0);

	for (uint32_t *seen = emitter->seen; seen < emitter->seen + ARRAY_SIZE(emitter->seen);
	     seen++)
		__atomic_store_n(seen, seen == zeros_place, __ATOMIC_RELAXED);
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
	/* The first miss after this brings the table up to date. */
	if (emitter->tabled == emitter->arriving.len)
		emitter_forget_seen(emitter);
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
	pthread_mutex_init(&emitter->lock, NULL);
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
	vec_free(&emitter->message);
	map_free(&emitter->left_out);
	arena_free(&emitter->names);
	pthread_mutex_destroy(&emitter->lock);
	free(emitter);
}

const struct symtab *emitter_symbols(const struct emitter *emitter)
{
	return emitter->loads.data[0].table;
}

int emitter_leave_out(struct emitter *emitter, const struct symbol *symbol, struct error *err)
{
	union map_value *entry = map_insert(&emitter->left_out, symbol->address, NULL);

	if (!entry)
		return error_no_memory(err);
	entry->pointer = (void *)symbol;
	return 0;
}

static bool emitter_is_left_out(const struct emitter *emitter, const struct symbol *symbol)
{
	const union map_value *entry = map_find(&emitter->left_out, symbol->address);

	return entry && entry->pointer == symbol;
}

void emitter_describe_with(struct emitter *emitter, emitter_describe_fn *describe, void *context)
{
	emitter->describe = describe;
	emitter->describe_context = context;
}

static int emitter_take_symbol(struct emitter *emitter, const struct lprof_side *message,
			       struct error *err)
{
	struct cursor body = cursor_over(message, message->bytes);
	struct trace_symbol symbol;

	cursor_take(&body, sizeof(*message));
	if (message_symbol(message, body, &symbol, err) ||
	    (!emitter_is_loading(emitter, symbol.module) && emitter_end_load(emitter, err)))
		return -1;
	return emitter_hold(emitter, symbol, err);
}

static int emitter_side(struct consumer *self, const struct lprof_side *message, struct error *err)
{
	struct emitter *emitter = container_of(self, struct emitter, consumer);
	int failed = 0;

	pthread_mutex_lock(&emitter->lock);
	if (message->type == LPROF_SIDE_SYMBOL)
		failed = emitter_take_symbol(emitter, message, err);
	else if (message->type == LPROF_SIDE_MODULE)
		failed = emitter_end_load(emitter, err);
	pthread_mutex_unlock(&emitter->lock);
	if (failed || message->type == LPROF_SIDE_SYMBOL)
		return failed;
	return emitter->next->side(emitter->next, message, err);
}

static int emit_name(struct emitter *emitter, const struct symbol *symbol, const char *name,
		     struct error *err)
{
	size_t bytes = ROUND_UP(sizeof(struct lprof_side) + sizeof(struct lprof_side_symbol) +
					strlen(name) + strlen(symbol->module) + 2,
				sizeof(uint64_t));
	struct lprof_side_symbol *body;
	struct lprof_side *message;

	emitter->message.len = 0;
	message = (struct lprof_side *)vec_extend(&emitter->message, bytes);
	if (!message)
		return error_no_memory(err);
	message->bytes = bytes;
	message->type = LPROF_SIDE_SYMBOL;
	message->time = symbol->time;
	body = (struct lprof_side_symbol *)(message + 1);
	body->address = symbol->address;
	body->size = symbol->size;
	body->flags = symbol->flags |
		      (emitter_is_left_out(emitter, symbol) ? LPROF_SYMBOL_LEFT_OUT : 0);
	stpcpy(stpcpy((char *)(body + 1), name) + 1, symbol->module);
	return emitter->next->side(emitter->next, message, err);
}

static int emit_prototype(struct emitter *emitter, const struct symbol *symbol, struct error *err)
{
	if (!emitter->describe || !(symbol->flags & LPROF_SYMBOL_HOOKABLE))
		return 0;
	if (emitter->describe(emitter->describe_context, symbol, &emitter->message, err))
		return -1;
	if (!emitter->message.len)
		return 0;
	return emitter->next->side(emitter->next, (struct lprof_side *)emitter->message.data, err);
}

static int emit_names(const struct emission *emission, const struct symbol *symbol)
{
	for (uint32_t i = 0; i <= symbol->nr_aliases; i++) {
		if (emit_name(emission->emitter, symbol, i ? symbol->aliases[i - 1] : symbol->name,
			      emission->err))
			return -1;
	}
	if (emission->load != emission->emitter->loads.data)
		return 0;
	return emit_prototype(emission->emitter, symbol, emission->err);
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
	if (emitter_catch_up(emitter, err))
		return -1;
	vec_for_each(load, &emitter->loads) {
		struct emission emission = { .emitter = emitter, .load = load, .err = err };

		if (symtab_for_each_at(load->table, address, emit_symbol, &emission))
			return -1;
	}
	return 0;
}

static int emit_left_out(struct emitter *emitter, struct error *err)
{
	struct emission emission = { .emitter = emitter, .err = err };
	int failed = 0;

	pthread_mutex_lock(&emitter->lock);
	emission.load = emitter->loads.data;
	map_for_each(entry, &emitter->left_out) {
		pace_check();
		failed = failed ?: emit_symbol(&emission, entry->value.pointer);
	}
	__atomic_store_n(&emitter->owes_left_out, false, __ATOMIC_RELAXED);
	pthread_mutex_unlock(&emitter->lock);
	return failed;
}

static int emit_unseen(struct emitter *emitter, uint32_t what, struct error *err)
{
	int failed;

	pace_check();
	pthread_mutex_lock(&emitter->lock);
	failed = emit_address(emitter, lprof_address(emitter->text_base, what), err);
	/* Only now may other threads pass on records with this address. */
	__atomic_store_n(emitter_seen(emitter, what), what, __ATOMIC_RELEASE);
	pthread_mutex_unlock(&emitter->lock);
	return failed;
}

/* A thread that hits takes the next consumer's lock before it writes, so it needs no barrier. */
static inline int emit_what(struct emitter *emitter, uint32_t what, struct error *err)
{
	if (likely(__atomic_load_n(emitter_seen(emitter, what), __ATOMIC_RELAXED) == what))
		return 0;
	return emit_unseen(emitter, what, err);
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

COLUMNS_INLINE int emit_records(struct emitter *emitter, const void *records, size_t bytes,
				bool retvals, struct error *err)
{
	uint32_t slot_bytes = emitter->slot_bytes;

	for (size_t at = 0; at + slot_bytes <= bytes;) {
		const struct lprof_slot *slot = (const void *)((const char *)records + at);
		uint32_t kind = LPROF_INFO_KIND(slot->info);

		if (likely(kind <= LPROF_KIND_EXIT)) {
			if (emit_what(emitter, slot->what, err))
				return -1;
			at += slot_bytes +
			      (retvals && kind == LPROF_KIND_EXIT ? LPROF_RETVAL_BYTES : 0);
			continue;
		}
		/* The writer stops at the same place, and tells a block's end from a broken note. */
		if (kind == LPROF_KIND_STAMP || !note_checked_bytes(slot, bytes - at, slot_bytes))
			break;
		if (emit_note(emitter, slot, err))
			return -1;
		at += record_bytes(slot, slot_bytes);
	}
	return 0;
}

static int emitter_records(struct consumer *self, uint32_t index, const void *records, size_t bytes,
			   struct error *err)
{
	struct emitter *emitter = container_of(self, struct emitter, consumer);

	if (__atomic_load_n(&emitter->owes_left_out, __ATOMIC_RELAXED) &&
	    emit_left_out(emitter, err))
		return -1;
	if (emitter->retvals ? emit_records(emitter, records, bytes, true, err) :
			       emit_records(emitter, records, bytes, false, err))
		return -1;
	return emitter->next->records(emitter->next, index, records, bytes, err);
}

static int emitter_flush(struct consumer *self, uint64_t time, struct error *err)
{
	struct emitter *emitter = container_of(self, struct emitter, consumer);

	return emitter->next->flush(emitter->next, time, err);
}

struct consumer *emitter_attach(struct emitter *emitter, struct consumer *next,
				const struct trace_info *info)
{
	emitter->consumer = (struct consumer){
		.side = emitter_side,
		.records = emitter_records,
		.flush = emitter_flush,
	};
	emitter->next = next;
	emitter->text_base = info->text_base;
	emitter->slot_bytes = LPROF_SLOT_BYTES(info->nr_counters);
	emitter->owes_left_out = emitter->left_out.len;
	emitter->retvals = info->flags & TRACE_RETVALS;
	vec_for_each(load, &emitter->loads)
		memset(load->written, 0, symtab_count(load->table) * sizeof(*load->written));
	emitter_forget_seen(emitter);
	return &emitter->consumer;
}
