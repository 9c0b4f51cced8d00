// SPDX-License-Identifier: GPL-2.0-only
/* Drives the recorder slice by slice, and passes its output through lprof's own consumers. */
#include "run.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

#include "check.h"
#include "plan/governor.h"
#include "symbols/emitter.h"
#include "trace/builder.h"

#define SLICE_NS 3000000
#define FULL_OPERATIONS 12288
#define FIRST_SAMPLE_HZ 2000
#define MOST_SAMPLE_HZ 10000
#define SAMPLES_A_MEASUREMENT 256
#define NS_A_SPIN 30000000
/*
 * Here a site is patched by a store. ftrace takes 10 to 33 million instructions for a change of the
 * set, so each change is charged this much, to the budget and to the slowdown.
 */
#define PATCH_NS 4000000

struct recording {
	struct guest *guest;
	struct trace_info info;
	struct trace_summary summary;
	int fd;
	struct trace_writer *writer;
	struct emitter *emitter;
	struct governor *governor;
	struct consumer *input;
	struct governor_clocks clocks;
	uint64_t next_measurement;
	double watched_ns; /* the true time at the last spin */
	struct run run;
};

static uint64_t cpu_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
	return now.tv_sec * NS_PER_SECOND + now.tv_nsec;
}

static void charge_reader(struct recording *recording, uint64_t ns)
{
	recording->clocks.now += ns;
	recording->clocks.reader += ns;
	recording->run.recorded_ns += (double)ns;
}

static void ask_and_drain(struct recording *recording, enum command command)
{
	const struct exchange *exchange = recording->guest->exchange;
	struct consumer *input = recording->input;
	const struct lprof_side *message;
	uint64_t begun;

	guest_ask(recording->guest, command);
	begun = cpu_ns();
	for (size_t at = 0; at < exchange->reply.side_bytes; at += message->bytes) {
		message = (const struct lprof_side *)(exchange->side + at);
		check(input->side(input, message, &failure));
	}
	check(input->records(input, 0, exchange->ring + exchange->reply.ring_start,
			     exchange->reply.ring_bytes, &failure));
	if (command == COMMAND_SLICE)
		charge_reader(recording, cpu_ns() - begun);
}

static void begin(struct recording *recording, struct guest *guest, const struct image *image,
		  uint32_t workload, double percent, bool trampoline)
{
	static const uint32_t cpu;
	struct consumer *next;
	char path[64];

	snprintf(path, sizeof(path), "%s-%s.bin", guest->exchange->workloads[workload].name,
		 percent    ? "budgeted" :
		 trampoline ? "trampoline" :
			      "full");
	*recording = (struct recording){
		.guest = guest, .fd = open(path, O_RDWR | O_CREAT | O_TRUNC | O_CLOEXEC, 0644)
	};
	need(recording->fd >= 0, "cannot create a trace");
	recording->info = (struct trace_info){
		.clock_hz = (uint64_t)(guest->ticks_per_ns * NS_PER_SECOND),
		.text_base = image->text_base,
		.flags = TRACE_CALLS | TRACE_SOME_TASKS | (percent ? TRACE_STACKS : 0),
		.budget = percent,
		.sample_hz = percent ? FIRST_SAMPLE_HZ : 0,
		.sample_event = TRACE_TIMER,
		.cycles_column = TRACE_CYCLES_CLOCK,
		.nr_cpus = 1,
		.cpus = &cpu,
	};
	recording->writer = trace_writer_new(recording->fd, &recording->info, &failure);
	recording->emitter = emitter_new(image->symbols.data, image->symbols.len, &failure);
	check(!recording->writer || !recording->emitter);
	next = trace_writer_consumer(recording->writer);
	if (percent) {
		recording->governor = governor_new(
			&(struct governor_config){ &recording->info, MOST_SAMPLE_HZ, NULL, NULL },
			&failure);
		check(!recording->governor);
		next = governor_attach(recording->governor, next);
	}
	recording->input = emitter_attach(recording->emitter, next, &recording->info);

	memset(&guest->exchange->request, 0, offsetof(struct request, sites));
	guest->exchange->request.workload = workload;
	guest->exchange->request.trampoline = trampoline;
	guest->exchange->request.sample_ns = percent ? NS_PER_SECOND / FIRST_SAMPLE_HZ : 0;
	ask_and_drain(recording, COMMAND_START);
	recording->summary.started = guest->exchange->reply.clock;
}

static struct run finish(struct recording *recording)
{
	ask_and_drain(recording, COMMAND_STOP);
	recording->summary.stop = LPROF_STOP_ASKED;
	recording->summary.stopped = recording->guest->exchange->reply.clock;
	check(trace_writer_finish(recording->writer, &recording->summary, &failure));
	trace_writer_free(recording->writer);
	emitter_free(recording->emitter);
	governor_free(recording->governor);
	recording->run.trace = trace_open_fd(recording->fd, "the recording", &failure);
	check(!recording->run.trace);
	return recording->run;
}

/* Returns how long it took. */
static double run_slice(struct recording *recording, double ns, uint64_t records,
			uint64_t operations)
{
	struct request *request = &recording->guest->exchange->request;
	const struct reply *reply = &recording->guest->exchange->reply;
	double ticks_per_ns = recording->guest->ticks_per_ns;

	request->ticks = (uint64_t)(MIN(ns, SLICE_NS) * ticks_per_ns);
	request->most_records = records;
	request->most_operations = operations;
	ask_and_drain(recording, COMMAND_SLICE);
	request->first += reply->operations * request->stride;
	request->begins_period = request->measures_sample = false;

	ns = (double)reply->recorded_ticks / ticks_per_ns;
	recording->clocks.now += (uint64_t)ns;
	recording->run.operations += (double)reply->operations;
	recording->run.calls += (double)reply->records / 2;
	recording->run.recorded_ns += ns;
	recording->run.true_ns += (double)reply->true_ticks / ticks_per_ns;
	return ns;
}

/* It takes operations from all over the workload's cycle. */
struct run run_full(struct guest *guest, const struct image *image, uint32_t workload,
		    bool trampoline)
{
	struct request *request = &guest->exchange->request;
	struct recording recording;

	begin(&recording, guest, image, workload, 0, trampoline);
	need(image->sites.len <= EXCHANGE_MOST_SITES, "the kernel has too many hook sites");
	request->stride = MAX(guest->exchange->workloads[workload].cycle / FULL_OPERATIONS, 1);
	request->site_count = image->sites.len;
	memcpy(request->sites, image->sites.data, image->sites.len * sizeof(*request->sites));
	while (recording.run.operations < FULL_OPERATIONS)
		run_slice(&recording, SLICE_NS, UINT64_MAX,
			  FULL_OPERATIONS - (uint64_t)recording.run.operations);
	return finish(&recording);
}

static struct governor_order begin_period(struct recording *recording)
{
	struct request *request = &recording->guest->exchange->request;
	struct governor_order order;
	uint64_t begun = cpu_ns();
	const void *sites;

	governor_catch_up(recording->governor, recording->guest->exchange->reply.clock);
	check(governor_step(recording->governor, &recording->clocks, &order, &failure));
	charge_reader(recording, cpu_ns() - begun);
	sites = (const void *)(uintptr_t)order.period.functions;
	/* As kmod/period.c does. */
	if (!request->site_count && recording->clocks.now >= recording->next_measurement) {
		request->measures_sample = true;
		charge_reader(recording, order.period.sample_period);
		recording->next_measurement =
			recording->clocks.now + SAMPLES_A_MEASUREMENT * order.period.sample_period;
	}
	if (request->site_count != order.period.nr_functions ||
	    memcmp(request->sites, sites, request->site_count * sizeof(*request->sites)) != 0) {
		charge_reader(recording, PATCH_NS);
		recording->clocks.patching += PATCH_NS;
	}
	request->begins_period = true;
	request->anchors = order.period.nr_anchors;
	request->reader_ns = order.period.reader_ns;
	request->sample_ns = order.period.sample_period;
	request->site_count = order.period.nr_functions;
	memcpy(request->sites, sites, request->site_count * sizeof(*request->sites));
	return order;
}

static void spin_until(struct recording *recording, struct watcher *watcher, uint64_t operations)
{
	struct request *request = &recording->guest->exchange->request;

	request->spin_operations = operations - request->spin_first;
	watcher_enable(watcher, true);
	guest_ask(recording->guest, COMMAND_SPIN);
	watcher_enable(watcher, false);
	request->spin_first = operations;
	recording->watched_ns = recording->run.true_ns;
}

/* It ends with a whole cycle of the workload, of which the truth is known. */
struct run run_budgeted(struct guest *guest, const struct image *image, uint32_t workload,
			double percent, double seconds, struct watcher *watcher)
{
	const uint64_t cycle = guest->exchange->workloads[workload].cycle;
	struct request *request = &guest->exchange->request;
	struct recording recording;
	uint64_t last = UINT64_MAX;

	begin(&recording, guest, image, workload, percent, false);
	request->stride = 1;
	while (request->first < last) {
		struct governor_order order = begin_period(&recording);
		double ns = (double)order.length_ns;

		for (uint64_t records = 0;
		     ns > 0 && records < order.most_records && request->first < last;) {
			ns -= run_slice(&recording, ns, order.most_records - records,
					last - request->first);
			records += guest->exchange->reply.records;
			if (recording.run.true_ns - recording.watched_ns > NS_A_SPIN)
				spin_until(&recording, watcher, request->first / 2);
		}
		if (last == UINT64_MAX && recording.run.true_ns >= seconds * NS_PER_SECOND)
			last = ROUND_UP(request->first, 2 * cycle);
	}
	spin_until(&recording, watcher, last / 2);
	return finish(&recording);
}
