// SPDX-License-Identifier: GPL-2.0-only
/* Copies records on their way, and cuts the data out of the notes of user stacks. */
#include "unwind/resolver.h"

#include <pthread.h>
#include <string.h>

#include "trace/columns.h"
#include "unwind/frames.h"

struct resolver_cpu {
	byte_vec records; /* for the next consumer */
	byte_vec copy; /* the pieces so far */
};

struct resolver {
	struct consumer consumer;
	uint32_t slot_bytes, exit_bytes, nr_cpus;
	pthread_mutex_t lock; /* protects the frames */
	struct frames frames;
	struct resolver_cpu cpus[];
};

static int take_piece(struct resolver_cpu *cpu, const struct lprof_note *note, uint32_t bytes,
		      struct error *err)
{
	if (!note->arg || note->lost)
		cpu->copy.len = 0;
	if (note->arg != cpu->copy.len)
		return 0;
	return vec_append(&cpu->copy, (const unsigned char *)(note + 1), bytes) ?
		       0 :
		       error_no_memory(err);
}

static int take_stack(struct resolver *resolver, struct resolver_cpu *cpu,
		      const struct lprof_note *note, uint32_t bytes, uint32_t *id,
		      struct error *err)
{
	struct cursor data = cursor_over(note + 1, bytes);
	struct user_stack stack;
	int failed;

	stack.tgid = cursor_u32(&data);
	stack.end = cursor_u32(&data);
	stack.depth = MIN(data.left / sizeof(*stack.frames), LPROF_MAX_USER_FRAMES);
	cursor_copy(&data, stack.frames, stack.depth * sizeof(*stack.frames));
	if (stack.end == LPROF_STACK_COPIED) {
		copy_walk(resolver->frames.objects, cpu->copy.data, note->lost ? 0 : cpu->copy.len,
			  &stack);
		cpu->copy.len = 0;
	}
	pthread_mutex_lock(&resolver->lock);
	failed = frames_number(&resolver->frames, &stack, id, err);
	pthread_mutex_unlock(&resolver->lock);
	return failed;
}

/* Adds the note at @head to the CPU's records, without its data. */
static int shorten(struct resolver *resolver, struct resolver_cpu *cpu,
		   const struct lprof_slot *head, struct error *err)
{
	uint32_t slot_bytes = resolver->slot_bytes, bytes = LPROF_NOTE_DATA_BYTES(head->what),
		 id = 0;
	const struct lprof_note *note = record_note(head, slot_bytes);
	uint32_t length = lprof_note_bytes(slot_bytes, 0);
	unsigned char *out;

	if (LPROF_NOTE_TYPE(head->what) == LPROF_NOTE_USER_COPY ?
		    take_piece(cpu, note, bytes, err) :
		    take_stack(resolver, cpu, note, bytes, &id, err))
		return -1;
	out = vec_extend(&cpu->records, length);
	if (!out)
		return error_no_memory(err);
	memcpy(out, head, slot_bytes + sizeof(*note));
	((struct lprof_slot *)out)->what =
		LPROF_NOTE_WHAT(LPROF_NOTE_TYPE(head->what), LPROF_NOTE_ROLE(head->what), 0);
	((struct lprof_note *)(out + slot_bytes))->arg = id;
	memcpy(out + length - slot_bytes, record_note_tail(head, slot_bytes), slot_bytes);
	return 0;
}

static bool is_user_note(const struct lprof_slot *slot)
{
	return LPROF_INFO_KIND(slot->info) == LPROF_KIND_NOTE &&
	       (LPROF_NOTE_TYPE(slot->what) == LPROF_NOTE_USER_STACK ||
		LPROF_NOTE_TYPE(slot->what) == LPROF_NOTE_USER_COPY);
}

static int resolver_records(struct consumer *self, uint32_t index, const void *records,
			    size_t bytes, struct error *err)
{
	struct resolver *resolver = container_of(self, struct resolver, consumer);
	struct resolver_cpu *cpu = &resolver->cpus[index];
	struct consumer *next = resolver->frames.next;
	const unsigned char *from = records;
	size_t passed = 0, at = 0;

	cpu->records.len = 0;
	while (at + resolver->slot_bytes <= bytes) {
		const struct lprof_slot *slot = record_slot(records, at);
		uint32_t kind = LPROF_INFO_KIND(slot->info);

		/* The next consumer tells a block's end from a broken note. */
		if (kind == LPROF_KIND_STAMP ||
		    (kind == LPROF_KIND_NOTE &&
		     !note_checked_bytes(slot, bytes - at, resolver->slot_bytes)))
			break;
		if (is_user_note(slot)) {
			if (!vec_append(&cpu->records, from + passed, at - passed))
				return error_no_memory(err);
			if (shorten(resolver, cpu, slot, err))
				return -1;
			passed = at + record_bytes(slot, resolver->slot_bytes);
		}
		at += record_length(slot, resolver->slot_bytes, resolver->exit_bytes);
	}
	if (!passed)
		return next->records(next, index, records, bytes, err);
	if (!vec_append(&cpu->records, from + passed, bytes - passed))
		return error_no_memory(err);
	return next->records(next, index, cpu->records.data, cpu->records.len, err);
}

static int resolver_side(struct consumer *self, const struct lprof_side *message, struct error *err)
{
	struct consumer *next = container_of(self, struct resolver, consumer)->frames.next;

	return next->side(next, message, err);
}

static int resolver_flush(struct consumer *self, uint64_t time, struct error *err)
{
	struct consumer *next = container_of(self, struct resolver, consumer)->frames.next;

	return next->flush(next, time, err);
}

struct resolver *resolver_new(const struct objects *objects, const struct trace_info *info,
			      struct error *err)
{
	struct resolver *resolver =
		calloc(1, sizeof(*resolver) + info->nr_cpus * sizeof(*resolver->cpus));

	if (!resolver) {
		error_no_memory(err);
		return NULL;
	}
	resolver->consumer = (struct consumer){ resolver_side, resolver_records, resolver_flush };
	resolver->slot_bytes = LPROF_SLOT_BYTES(info->nr_counters);
	resolver->exit_bytes = trace_exit_bytes(info);
	resolver->nr_cpus = info->nr_cpus;
	resolver->frames.objects = objects;
	pthread_mutex_init(&resolver->lock, NULL);
	return resolver;
}

void resolver_free(struct resolver *resolver)
{
	if (!resolver)
		return;
	for (uint32_t index = 0; index < resolver->nr_cpus; index++) {
		vec_free(&resolver->cpus[index].records);
		vec_free(&resolver->cpus[index].copy);
	}
	frames_release(&resolver->frames);
	pthread_mutex_destroy(&resolver->lock);
	free(resolver);
}

struct consumer *resolver_attach(struct resolver *resolver, struct consumer *next)
{
	frames_forget(&resolver->frames);
	resolver->frames.next = next;
	return &resolver->consumer;
}

void resolver_refresh(struct resolver *resolver)
{
	pthread_mutex_lock(&resolver->lock);
	jit_maps_expire(&resolver->frames.jit);
	pthread_mutex_unlock(&resolver->lock);
}
