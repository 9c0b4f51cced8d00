// SPDX-License-Identifier: GPL-2.0-only
/* How the parts of a recording get the attention of its reader and of its worker. */
#include "state.h"
#include "user/objects.h"

DEFINE_MUTEX(lprof_lock);
DECLARE_WAIT_QUEUE_HEAD(lprof_waiters);

bool lprof_recording_wants_reader(const struct lprof_recording *recording)
{
	const struct lprof_memory *memory = &recording->memory;
	unsigned int rings = recording->mode == LPROF_MODE_STREAM ? memory->nr_rings : 1, i;

	if (lprof_objects_are_wanted())
		return true;
	for (i = 0; i < rings; i++) {
		if (lprof_memory_needs_drain(memory, i))
			return true;
	}
	return false;
}

static struct work_struct review_work;
/* Unbound: the CPU that asks for a review may be the one that the hooks are starving. */
static struct workqueue_struct *reviews;

void lprof_recording_review(void)
{
	queue_work(reviews, &review_work);
}

int __init lprof_reviews_init(work_func_t review)
{
	INIT_WORK(&review_work, review);
	reviews = alloc_workqueue("lprof", WQ_UNBOUND | WQ_HIGHPRI, 1);
	return reviews ? 0 : -ENOMEM;
}

void lprof_reviews_exit(void)
{
	destroy_workqueue(reviews);
}
