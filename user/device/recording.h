/* SPDX-License-Identifier: GPL-2.0-only */
/* One recording, from the reader's side: prepare, start, drain, stop, release. It knows no file. */
#ifndef LPROF_DEVICE_RECORDING_H
#define LPROF_DEVICE_RECORDING_H

#include <pthread.h>

#include "counters/counters.h"
#include "device/device.h"
#include "device/drainers.h"
#include "device/hooking.h"
#include "device/rings.h"
#include "device/selection.h"
#include "device/unwinding.h"
#include "probes/events.h"
#include "trace/warnings.h"

struct recording {
	const struct request *request;
	int fd; /* poll it: POLLIN asks for a drain, and POLLHUP says that it has stopped */
	struct lprof_status status; /* as of the last step */

	u32_vec cpus;
	struct pmus pmus;
	struct counters counters;
	struct encoding sampler;
	const char *sample_event;
	uint32_t sample_hz, most_sample_hz; /* at the start, and as the kernel allows */
	struct selection selection;
	struct hooking hooking;
	struct events events;
	int cgroup_fd; /* or -1 */

	uint64_t buffer_bytes;
	struct rings rings;
	struct drainers *drainers;
	struct consumer *stream; /* what recording_stream() feeds */
	pthread_mutex_t side_lock; /* for draining the side ring, which adds objects and warnings */
	uint64_t flush_time; /* of a flush that is under way, or 0 */
	struct emitter *emitter;
	struct unwinding unwinding;
	char *build_ids;
	struct trace_info info;
	warning_vec warnings; /* the module's, as of the last drain */
};

/*
 * Checks all of @request, which must outlive the recording, and takes the device, the buffers and
 * the counters. Nothing is hooked yet. Call recording_release() after a failure too.
 */
int recording_prepare(struct recording *recording, const struct request *request,
		      struct error *err);
/* Unhooks the kernel if need be, and lets the next recording begin. */
void recording_release(struct recording *recording);

/* Fills in recording->info. It is the last step of recording_prepare(). */
void recording_describe(struct recording *recording);

/*
 * Returns the consumer to drain into, which gives @next the symbols and user frames that the records
 * need, whatever an earlier one has had. Event formats are in recording->events.
 */
struct consumer *recording_attach(struct recording *recording, struct consumer *next);

/*
 * Call this before the first drain, in the thread that will ask for them. From then on that thread
 * is paced (base/pace.h), and keeps to CPUs that are not recorded if it can. With @threads, others
 * help it on a large machine, so the consumers must take threads.
 */
int recording_become_reader(struct recording *recording, bool threads, struct error *err);
int recording_start(struct recording *recording, struct error *err);
/* Brings recording->warnings up to date without a drain. */
int recording_peek_warnings(struct recording *recording, struct error *err);

/* Passes on the messages alone, which is all that the fill and ring modes need while they run. */
int recording_drain_side(struct recording *recording, struct consumer *consumer, struct error *err);
/*
 * Passes on what is published, which makes room in the rings; after a stop, that is everything. It
 * also ends a flush that is under way, once all from before that flush has been passed on.
 */
int recording_drain(struct recording *recording, struct consumer *consumer, struct error *err);
/*
 * Like that, but it soon returns, and the threads of busy rings go on feeding @consumer. Only
 * recording_drain(), recording_flush() and recording_stop() end that.
 */
int recording_stream(struct recording *recording, struct consumer *consumer, struct error *err);
/* Has the module publish all that happened before now, which it puts in recording->status.clock. */
int recording_publish(struct recording *recording, struct error *err);
/* Publishes, and has a later drain flush the consumer, which may have far newer records by then. */
int recording_begin_flush(struct recording *recording, struct error *err);
/* Begins a flush and drains until it has ended. */
int recording_flush(struct recording *recording, struct consumer *consumer, struct error *err);

/* err->code is ESRCH if it has been stopped meanwhile. */
int recording_begin_period(struct recording *recording, const struct lprof_period *period,
			   struct error *err);
/* After the trigger has paused it. err->code is ESRCH if it has been stopped meanwhile. */
int recording_resume(struct recording *recording, struct error *err);
/* Unhooks the kernel, unless it has stopped by itself, and ends a stream. */
int recording_stop(struct recording *recording, struct error *err);

#endif
