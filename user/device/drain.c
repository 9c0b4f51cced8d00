// SPDX-License-Identifier: GPL-2.0-only
/* Drains a recording's rings, all at once or as a stream, and flushes the consumer. */
#include "device/recording.h"

#include <errno.h>
#include <sys/ioctl.h>

#include "base/pace.h"
#include "trace/packer.h"

/* After this long, a backlog leaves the group's other rings, or a halt, their turn. */
#define STEP_NS (20 * NS_PER_SECOND / 1000)

int recording_peek_warnings(struct recording *recording, struct error *err)
{
	return rings_peek_side(&recording->rings, warnings_take, &recording->warnings, err);
}

int recording_drain_side(struct recording *recording, struct consumer *consumer, struct error *err)
{
	struct tap tap;
	bool failed;

	if (!recording->unwinding.resolver && !rings_side_is_pending(&recording->rings))
		return 0;
	consumer = tap_init(&tap, warnings_take, &recording->warnings, consumer);
	pthread_mutex_lock(&recording->side_lock);
	failed = unwinding_serve(&recording->unwinding, recording->fd, consumer, err) ||
		 rings_drain_side(&recording->rings, consumer, err);
	pthread_mutex_unlock(&recording->side_lock);
	return failed ? -1 : 0;
}

static int end_flush(struct recording *recording, struct consumer *consumer, struct error *err)
{
	uint64_t time = recording->flush_time;

	if (!time || !rings_reached_goals(&recording->rings))
		return 0;
	recording->flush_time = 0;
	return consumer->flush(consumer, time, err);
}

int recording_drain(struct recording *recording, struct consumer *consumer, struct error *err)
{
	if (drainers_halt(recording->drainers, err))
		return -1;
	rings_load_heads(&recording->rings);
	if (recording_drain_side(recording, consumer, err) ||
	    drainers_drain(recording->drainers, &recording->rings, consumer, err))
		return -1;
	return end_flush(recording, consumer, err);
}

static int stream_step(struct rings *rings, const u32_vec *indexes, void *context,
		       struct error *err)
{
	struct recording *recording = context;
	uint64_t end_ns = pace_now_ns() + STEP_NS;
	int more = 0;

	vec_for_each(index, indexes)
		more |= rings_load_head(rings, *index);
	if (!more)
		return 0;
	if (recording_drain_side(recording, recording->stream, err))
		return -1;
	do {
		packer_rush(rings_urgency(rings, indexes) == RINGS_OUTRUNNING);
		more = rings_drain_cpus(rings, indexes, recording->stream, err);
	} while (more > 0 && pace_now_ns() < end_ns);
	packer_rush(false);
	return more ?: rings_urgency(rings, indexes) >= RINGS_HEAVY;
}

int recording_stream(struct recording *recording, struct consumer *consumer, struct error *err)
{
	/* Threads may be reading it, but then it is the same. */
	if (recording->stream != consumer)
		recording->stream = consumer;
	if (drainers_stream(recording->drainers, &recording->rings, stream_step, recording, err) ||
	    recording_drain_side(recording, consumer, err))
		return -1;
	return end_flush(recording, consumer, err);
}

int recording_publish(struct recording *recording, struct error *err)
{
	if (device_status(recording->fd, &recording->status, err))
		return -1;
	if (ioctl(recording->fd, LPROF_IOC_FLUSH, 0))
		return error_errno(err, errno, "cannot have the latest records published");
	return 0;
}

int recording_begin_flush(struct recording *recording, struct error *err)
{
	if (recording_publish(recording, err))
		return -1;
	rings_set_goals(&recording->rings);
	recording->flush_time = recording->status.clock;
	return 0;
}

int recording_flush(struct recording *recording, struct consumer *consumer, struct error *err)
{
	return recording_begin_flush(recording, err) ?: recording_drain(recording, consumer, err);
}
