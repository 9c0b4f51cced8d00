// SPDX-License-Identifier: GPL-2.0-only
/* Turns places in objects into functions, so that stacks which differ only in their lines are one. */
#include "unwind/frames.h"

#include <inttypes.h>
#include <libiberty/demangle.h>
#include <stdio.h>
#include <string.h>
#include <xxhash.h>

#include <lprof/file.h>

#include "base/text.h"
#include "trace/reader.h"

#define MOST_CACHED (1U << 20)
#define JIT_MODULE "jit"

struct label {
	char text[2 * (TRACE_MOST_NAME_BYTES + 1)];
};

static const char *const ends[] = {
	[LPROF_STACK_NO_RULE] = "[incomplete: no unwind rule]",
	[LPROF_STACK_UNREADABLE] = "[incomplete: unreadable stack]",
	[LPROF_STACK_LOOPS] = "[incomplete: looping stack]",
	[LPROF_STACK_TOO_DEEP] = "[incomplete: too deep]",
	[LPROF_STACK_NO_TABLE] = "[incomplete: table not ready]",
	[LPROF_STACK_COMPAT] = "[incomplete: 32-bit task]",
};

/* Safe text has no newline. */
static struct label label_of(const char *function, const char *module)
{
	struct label label;
	char *second;

	text_sanitize(label.text, TRACE_MOST_NAME_BYTES + 1, function);
	second = strchr(label.text, '\0');
	*second++ = '\n';
	text_sanitize(second, TRACE_MOST_NAME_BYTES + 1, module);
	return label;
}

/* Code without a name goes by where its function starts, so that its costs stay together. */
static struct label label_in_object(const struct object *object, uint64_t offset)
{
	uint64_t address = layout_address(&object->layout, offset);
	const char *name = function_names_find(&object->functions, address);
	size_t starts = layout_starts_up_to(&object->layout, address);
	char unnamed[TRACE_MOST_NAME_BYTES], *demangled;
	enum lprof_cfa kind = unwind_table_find(&object->table, offset).cfa;
	struct label label;

	if (kind == LPROF_CFA_SIGNAL)
		return label_of("[signal]", object->name);
	if (!name) {
		if (starts && kind != LPROF_CFA_UNKNOWN)
			address = object->layout.starts.data[starts - 1];
		snprintf(unnamed, sizeof(unnamed), "%s+%#" PRIx64, object->name, address);
		return label_of(unnamed, object->name);
	}
	demangled = cplus_demangle(name, DMGL_AUTO);
	label = label_of(demangled ?: name, object->name);
	free(demangled);
	return label;
}

static bool index_of(struct frames *frames, struct label label, uint32_t *index)
{
	bool is_new;
	union map_value *value = strmap_insert(&frames->labels, label.text, &is_new);

	if (!value)
		return false;
	if (is_new)
		value->number = frames->by_index.len;
	*index = value->number;
	return !is_new || vec_add(&frames->by_index, strmap_intern(&frames->labels, label.text));
}

/* A cache is only an aid, so it may forget, and may fail to take a key. */
static void remember(struct map *cache, uint64_t key, uint32_t number)
{
	union map_value *value;

	if (cache->len == MOST_CACHED)
		map_free(cache);
	value = map_insert(cache, key, NULL);
	if (value)
		value->number = number;
}

static bool index_of_frame(struct frames *frames, uint32_t tgid, uint64_t frame, uint32_t *index)
{
	const struct object *object = objects_find(frames->objects, LPROF_FRAME_OBJECT(frame));
	const union map_value *known = object ? map_find(&frames->by_place, frame) : NULL;
	const char *name;

	if (known) {
		*index = known->number;
		return true;
	}
	if (!object) {
		name = LPROF_FRAME_OBJECT(frame) ? NULL : jit_maps_find(&frames->jit, tgid, frame);
		return index_of(frames, label_of(name ?: "[unknown code]", name ? JIT_MODULE : ""),
				index);
	}
	if (!index_of(frames, label_in_object(object, LPROF_FRAME_OFFSET(frame)), index))
		return false;
	remember(&frames->by_place, frame, *index);
	return true;
}

static int send_frame(struct frames *frames, struct lprof_side_user_frame frame, const char *label,
		      struct error *err)
{
	size_t head = sizeof(struct lprof_side) + sizeof(frame);
	union {
		struct lprof_side header;
		char bytes[sizeof(struct lprof_side) + sizeof(frame) + sizeof(struct label) + 8];
	} message = { .bytes = "" };

	message.header.bytes = ROUND_UP(head + strlen(label) + 1, sizeof(uint64_t));
	message.header.type = LPROF_SIDE_USER_FRAME;
	memcpy(message.bytes + sizeof(message.header), &frame, sizeof(frame));
	memcpy(message.bytes + head, label, strlen(label));
	*strchr(message.bytes + head, '\n') = '\0';
	return frames->next->side(frames->next, &message.header, err);
}

/* Moves *@id from a caller to its callee. */
static int descend(struct frames *frames, uint32_t *id, uint32_t index, uint32_t flags,
		   struct error *err)
{
	struct lprof_side_user_frame frame = { .caller = *id, .flags = flags };
	bool is_new;
	union map_value *value = map_insert(&frames->ids, (uint64_t)*id << 32 | index, &is_new);

	if (!value)
		return error_no_memory(err);
	if (is_new)
		value->number = frames->ids.len;
	*id = frame.id = value->number;
	return is_new ? send_frame(frames, frame, frames->by_index.data[index], err) : 0;
}

static int begin_incomplete(struct frames *frames, const char *name, uint32_t *id,
			    struct error *err)
{
	uint32_t index;

	if (!index_of(frames, label_of(name, ""), &index))
		return error_no_memory(err);
	return descend(frames, id, index, LPROF_FRAME_INCOMPLETE, err);
}

static int number_afresh(struct frames *frames, const struct user_stack *stack, uint32_t *id,
			 struct error *err)
{
	if (frames->ids.len + LPROF_MAX_USER_FRAMES + 2 > LPROF_FILE_MAX_USER_FRAMES)
		return begin_incomplete(frames, "[incomplete: too many stacks]", id, err);
	if (stack->end < ARRAY_SIZE(ends) && ends[stack->end] &&
	    begin_incomplete(frames, ends[stack->end], id, err))
		return -1;
	for (uint32_t depth = stack->depth, index; depth--;) {
		if (!index_of_frame(frames, stack->tgid, stack->frames[depth], &index))
			return error_no_memory(err);
		if (descend(frames, id, index, 0, err))
			return -1;
	}
	return 0;
}

int frames_number(struct frames *frames, const struct user_stack *stack, uint32_t *id,
		  struct error *err)
{
	uint64_t hash = XXH3_64bits_withSeed(stack->frames, stack->depth * sizeof(*stack->frames),
					     stack->end);
	const union map_value *known = map_find(&frames->by_stack, hash);

	*id = known ? known->number : 0;
	if (known)
		return 0;
	if (number_afresh(frames, stack, id, err))
		return -1;
	/* A JIT compiler's address has a name only for one process, and only for a time. */
	for (uint32_t depth = 0; depth < stack->depth; depth++) {
		if (!LPROF_FRAME_OBJECT(stack->frames[depth]))
			return 0;
	}
	remember(&frames->by_stack, hash, *id);
	return 0;
}

void frames_forget(struct frames *frames)
{
	strmap_free(&frames->labels);
	vec_free(&frames->by_index);
	map_free(&frames->by_place);
	map_free(&frames->ids);
	map_free(&frames->by_stack);
}

void frames_release(struct frames *frames)
{
	frames_forget(frames);
	jit_maps_release(&frames->jit);
}
