// SPDX-License-Identifier: GPL-2.0-only
/* Appends messages to the side ring. */
#include <linux/sizes.h>

#include "ring.h"
#include "side.h"

#define WARNING_BYTES 320
#define ROOM_FOR_WARNINGS SZ_64K

void lprof_side_init(struct lprof_side_ring *side, const struct lprof_memory *memory)
{
	side->memory = memory;
	side->lock = (arch_spinlock_t)__ARCH_SPIN_LOCK_UNLOCKED;
}

static struct lprof_side *reserve(struct lprof_side_ring *side, u32 bytes, u32 spare)
{
	const struct lprof_area *area = &side->memory->rings[LPROF_SIDE_RING];
	size_t offset = side->head % area->bytes;
	size_t padding = offset + bytes > area->bytes ? area->bytes - offset : 0;
	struct lprof_side *message = area->data + offset;

	if (!lprof_tail_load(&side->memory->tails[LPROF_SIDE_RING], &side->consumed, side->head))
		WRITE_ONCE(side->bad_tail, true);
	if (side->head + padding + bytes + spare - side->consumed > area->bytes)
		return NULL;

	side->head += padding + bytes;
	if (!padding)
		return message;
	message->bytes = padding;
	message->type = LPROF_SIDE_PAD;
	return area->data;
}

bool lprof_side_write(struct lprof_side_ring *side, enum lprof_side_type type, const void *body,
		      u32 body_bytes, const void *data, u32 data_bytes)
{
	struct lprof_control *control = &side->memory->control[LPROF_SIDE_RING];
	u32 bytes = ALIGN(sizeof(struct lprof_side) + body_bytes + data_bytes, 8);
	struct lprof_side *message;
	unsigned long flags;

	raw_local_irq_save(flags);
	/*
	 * Do not queue. All busy CPUs come here at once after a calibration round, and in a virtual
	 * machine a queue moves only when the host happens to run the CPU at its head.
	 */
	while (!arch_spin_trylock(&side->lock))
		cpu_relax();
	message = reserve(side, bytes, type == LPROF_SIDE_WARNING ? 0 : ROOM_FOR_WARNINGS);
	if (message) {
		memset((void *)message + bytes - 8, 0, 8);
		*message =
			(struct lprof_side){ bytes, type, raw_smp_processor_id(), lprof_clock() };
		memcpy(message + 1, body, body_bytes);
		if (data_bytes)
			memcpy((void *)(message + 1) + body_bytes, data, data_bytes);
		WRITE_ONCE(control->records, control->records + 1);
		/* Pairs with the reader's acquire: the message is whole. */
		smp_store_release(&control->head, side->head);
	} else {
		WRITE_ONCE(control->lost, control->lost + 1);
	}
	arch_spin_unlock(&side->lock);
	raw_local_irq_restore(flags);
	return message;
}

void lprof_warn(struct lprof_side_ring *side, u32 flags, const char *format, ...)
{
	const struct lprof_side_warning warning = { .flags = flags };
	char text[WARNING_BYTES];
	va_list arguments;
	int length;

	va_start(arguments, format);
	length = vscnprintf(text, sizeof(text), format, arguments);
	va_end(arguments);
	lprof_side_write(side, LPROF_SIDE_WARNING, &warning, sizeof(warning), text, length + 1);
}
