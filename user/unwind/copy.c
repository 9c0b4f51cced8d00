// SPDX-License-Identifier: GPL-2.0-only
/* Takes the same steps as the module, over a copy of the stack and of the mappings. */
#include "unwind/copy.h"

#include <string.h>

#include <lprof/walk.h>

#include "base/cursor.h"

struct memory {
	struct lprof_user_copy head;
	const struct lprof_mapping *mappings;
	const char *stack;
};

LPROF_WALK_INLINE int lprof_walk_read(const void *source, __u64 address, __u64 *word)
{
	const struct memory *memory = source;
	uint64_t offset = address - memory->head.stack_start;

	if (offset > memory->head.stack_bytes || memory->head.stack_bytes - offset < sizeof(*word))
		return -1;
	memcpy(word, memory->stack + offset, sizeof(*word));
	return 0;
}

LPROF_WALK_INLINE int lprof_walk_register(const void *source, __u16 number, __u64 *word)
{
	const struct memory *memory = source;

	if (number >= ARRAY_SIZE(memory->head.registers))
		return -1;
	*word = memory->head.registers[number];
	return 0;
}

static uint64_t frame_at(const struct memory *memory, uint64_t address)
{
	for (uint32_t i = 0; i < memory->head.nr_mappings; i++) {
		const struct lprof_mapping *mapping = &memory->mappings[i];

		if (address >= mapping->start && address < mapping->end)
			return LPROF_FRAME(LPROF_FRAME_OBJECT(mapping->first),
					   mapping->first + (address - mapping->start));
	}
	return LPROF_FRAME(LPROF_OBJECT_NONE, address);
}

static int walk_memory(const struct objects *objects, const struct memory *memory,
		       struct user_stack *stack)
{
	struct lprof_walk walk = memory->head.walk;
	int end = LPROF_WALK_GO_ON;

	while (end == LPROF_WALK_GO_ON) {
		uint64_t frame = frame_at(memory, lprof_walk_place(&walk));
		const struct object *object = objects_find(objects, LPROF_FRAME_OBJECT(frame));
		struct lprof_rule rule = { .cfa = LPROF_CFA_UNKNOWN };

		if (stack->depth == LPROF_MAX_USER_FRAMES)
			return LPROF_STACK_TOO_DEEP;
		if (object)
			rule = unwind_table_find(&object->table, LPROF_FRAME_OFFSET(frame));
		stack->frames[stack->depth++] = frame;
		end = lprof_walk_step(&walk, &rule, memory);
	}
	/* It has run off the end of the copy, and not of the stack. */
	if (end == LPROF_STACK_UNREADABLE && memory->head.stack_bytes == LPROF_COPY_MAX_STACK_BYTES)
		return LPROF_STACK_NO_TABLE;
	return end;
}

void copy_walk(const struct objects *objects, const void *copy, size_t bytes,
	       struct user_stack *stack)
{
	struct cursor rest = cursor_over(copy, bytes);
	struct memory memory;

	cursor_copy(&rest, &memory.head, sizeof(memory.head));
	memory.mappings = cursor_take(&rest, memory.head.nr_mappings * sizeof(*memory.mappings));
	memory.stack = cursor_take(&rest, memory.head.stack_bytes);
	stack->end = rest.failed || rest.left ? LPROF_STACK_NO_TABLE :
						walk_memory(objects, &memory, stack);
}
