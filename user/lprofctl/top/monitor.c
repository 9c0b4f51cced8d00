// SPDX-License-Identifier: GPL-2.0-only
/* Connects the device to the live replay. */
#include "lprofctl/top/monitor.h"

#include <time.h>
#include <unistd.h>

#include "base/pace.h"
#include "lprofctl/priority.h"

static const struct profile_options calibrated = { .calibrate = true };

uint64_t monitor_cpu_ns(void)
{
	struct timespec used;

	clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &used);
	return used.tv_sec * NS_PER_SECOND + used.tv_nsec;
}

int monitor_open(struct monitor *monitor, const struct request *request, struct error *err)
{
	struct recording *recording = &monitor->recording;

	*monitor = (struct monitor){ .prepared = true };
	sched_getaffinity(0, sizeof(monitor->affinity), monitor->affinity.sets);
	if (recording_prepare(recording, request, err))
		return -1;
	monitor->cpus = calloc(recording->cpus.len, sizeof(*monitor->cpus));
	if (!monitor->cpus)
		return error_no_memory(err);
	monitor->source = (struct live_source){
		.name = "live",
		.info = &recording->info,
		.formats = recording->events.formats.data,
		.format_count = recording->events.formats.len,
	};
	monitor->live = live_new(&monitor->source, &calibrated, err);
	if (!monitor->live ||
	    warnings_send(&recording->warnings, live_consumer(monitor->live), err) ||
	    budget_init(&monitor->budget, recording, err))
		return -1;
	monitor->input = recording_attach(recording, budget_attach(&monitor->budget,
								   live_consumer(monitor->live)));
	return 0;
}

void monitor_close(struct monitor *monitor)
{
	if (!monitor->prepared)
		return;
	lookout_dismiss(&monitor->lookout);
	if (monitor->sum)
		tally_free(monitor->sum);
	if (monitor->live)
		live_free(monitor->live);
	budget_free(&monitor->budget);
	free(monitor->cpus);
	recording_release(&monitor->recording);
	sched_setaffinity(0, sizeof(monitor->affinity), monitor->affinity.sets);
	*monitor = (struct monitor){ 0 };
}

int monitor_start(struct monitor *monitor, int signals, struct error *err)
{
	struct recording *recording = &monitor->recording;

	priority_raise();
	/* The replay takes one thread at a time. */
	if (recording_become_reader(recording, false, err) || recording_start(recording, err))
		return -1;
	monitor->started = true;
	if (budget_serve(&monitor->budget, monitor->input, err) ||
	    lookout_post(&monitor->lookout, recording->fd, signals, err))
		return -1;
	monitor->flushed_ns = monitor->taken_ns = pace_now_ns();
	monitor->taken_cpu_ns = monitor_cpu_ns();
	return 0;
}

int monitor_flush(struct monitor *monitor, struct error *err)
{
	monitor->flushed_ns = pace_now_ns();
	return recording_flush(&monitor->recording, monitor->input, err);
}

int monitor_stop(struct monitor *monitor, struct error *err)
{
	struct recording *recording = &monitor->recording;
	uint64_t whole_ns;

	lookout_dismiss(&monitor->lookout);
	if (recording_stop(recording, err) || recording_drain(recording, monitor->input, err))
		return -1;
	/* The module may have stopped a while ago, and knows when. */
	whole_ns = (uint64_t)device_elapsed_ns(&recording->status);
	monitor->flushed_ns =
		monitor->taken_ns + whole_ns - MIN(whole_ns, monitor->so_far.elapsed_ns);
	return live_finish(monitor->live, err);
}

void monitor_release_device(struct monitor *monitor, int status, const char *outcome)
{
	struct recording *recording = &monitor->recording;
	struct error ignored; /* closing the device unhooks the kernel all the same */

	if (!monitor->prepared || recording->fd < 0)
		return;
	lookout_dismiss(&monitor->lookout);
	/* STOP ends anybody's recording, and a top that was refused must not end the one in its way. */
	if (monitor->started && !recording_stop(recording, &ignored))
		device_report(recording->fd, status, outcome, &ignored);
	rings_unmap(&recording->rings);
	close(recording->fd);
	recording->fd = -1;
}

static struct tally *monitor_take_tally(struct monitor *monitor, struct error *err)
{
	const struct recording *recording = &monitor->recording;
	struct trace_summary summary = {
		.stop = recording->status.stop,
		.started = recording->status.started,
		.stopped = recording->status.stopped,
		.side_lost = recording->status.side_lost,
		.cpus = monitor->cpus,
	};

	for (uint32_t index = 0; index < recording->cpus.len; index++) {
		const struct lprof_control *control = &recording->rings.control[RING_OF_CPU(index)];

		monitor->cpus[index] = (struct trace_cpu_summary){
			.records = control->records,
			.lost = control->lost,
			.skipped = control->skipped,
		};
	}
	return live_take(monitor->live, &summary, err);
}

/* Takes over @tally. Without the rows of tasks, the sum does not grow as they come and go. */
static int monitor_add(struct monitor *monitor, struct tally *tally, struct error *err)
{
	int status = 0;

	tally_forget_tasks(tally);
	if (monitor->sums && !monitor->sum) {
		monitor->sum = tally;
		return 0;
	}
	if (monitor->sums)
		status = tally_merge(monitor->sum, tally, err);
	tally_free(tally);
	return status;
}

int monitor_take(struct monitor *monitor, struct interval *interval, struct error *err)
{
	struct tally *tally = monitor_take_tally(monitor, err);
	uint64_t cpu_ns = monitor_cpu_ns();

	if (!tally)
		return -1;
	*interval = (struct interval){
		.number = ++monitor->so_far.number,
		.elapsed_ns = monitor->flushed_ns - monitor->taken_ns,
		.top_ns = cpu_ns - monitor->taken_cpu_ns,
		.lost_earlier = monitor->lost,
	};
	if (live_profile(monitor->live, tally, &interval->profile, err)) {
		tally_free(tally);
		return -1;
	}
	monitor->taken_ns = monitor->flushed_ns;
	monitor->taken_cpu_ns = cpu_ns;
	monitor->so_far.elapsed_ns += interval->elapsed_ns;
	monitor->so_far.top_ns += interval->top_ns;
	monitor->records += interval->profile->quality.records;
	monitor->lost += interval->profile->quality.lost_records;
	return monitor_add(monitor, tally, err);
}

int monitor_sum(struct monitor *monitor, struct interval *interval, struct error *err)
{
	*interval = monitor->so_far;
	return live_profile(monitor->live, monitor->sum, &interval->profile, err);
}
