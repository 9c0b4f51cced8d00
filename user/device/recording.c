// SPDX-License-Identifier: GPL-2.0-only
/* Describes a recording, and takes it through its stages. */
#include "device/recording.h"

#include <errno.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/sysinfo.h>
#include <sys/utsname.h>
#include <time.h>
#include <unistd.h>

#include <lprof/version.h>

#include "base/machine.h"
#include "device/build_ids.h"
#include "trace/tap.h"

#ifdef __aarch64__
#define CLOCK_NAME "system counter"
#define CLOCK_CYCLES "system counter ticks"
#else
#define CLOCK_NAME "TSC"
#define CLOCK_CYCLES "TSC cycles"
#endif

static uint32_t trace_flags(const struct recording *recording)
{
	const struct request *request = recording->request;

	return (request->no_calls ? 0 : TRACE_CALLS) |
	       (recording->selection.filtered ? TRACE_FILTERED : 0) |
	       (request->roots.len || request->depth ? TRACE_PRUNED : 0) |
	       (recording->sample_hz ? TRACE_STACKS : 0) |
	       (request_has_wakeups(request) ? TRACE_WAKEUPS : 0) |
	       (request_has_handoffs(request) ? TRACE_HANDOFFS : 0) |
	       (request->cpus.len && request->cpus.len < (size_t)get_nprocs() ? 0 :
										TRACE_ALL_CPUS) |
	       (request->retval ? TRACE_RETVALS : 0) |
	       (request->user_stacks ? TRACE_USER_STACKS : 0) |
	       (request->pids.len || request->cgroup ? TRACE_SOME_TASKS : 0);
}

void recording_describe(struct recording *recording)
{
	static struct utsname system;
	static char model[128];
	const struct request *request = recording->request;
	int cycles = counters_find(&recording->counters, "cycles");

	uname(&system);
	if (!recording->build_ids)
		recording->build_ids = build_ids_read();
	machine_cpu_model(model, sizeof(model));
	recording->info = (struct trace_info){
		.version = LPROF_VERSION,
		.origin = "lprof",
		.kernel = system.release,
		.arch = system.machine,
		.cpu_model = model,
		.host = system.nodename,
		.options = request->command_line,
		.clock = CLOCK_NAME,
		.cycles = cycles < 0 ? CLOCK_CYCLES : "core cycles",
		.hook = request->no_calls	      ? NULL :
			recording->hooking.classifier ? HOOK_TRAMPOLINE :
							HOOK_FGRAPH,
		.sample_event = recording->sample_event,
		.build_ids = recording->build_ids,
		.date = time(NULL),
		.clock_hz = recording->status.clock_hz,
		.text_base = recording->status.text_base,
		.buffer_bytes = recording->buffer_bytes,
		.flags = trace_flags(recording),
		.mode = request->mode,
		.sample_hz = recording->sample_hz,
		.budget = request->budget,
		.cycles_column = cycles < 0 ? TRACE_CYCLES_CLOCK : cycles,
		.nr_counters = recording->counters.nr_columns,
		.nr_cpus = recording->cpus.len,
		.cpus = recording->cpus.data,
	};
	memcpy(recording->info.counters, recording->counters.names,
	       sizeof(recording->info.counters));
}

struct consumer *recording_attach(struct recording *recording, struct consumer *next)
{
	return unwinding_attach(&recording->unwinding,
				emitter_attach(recording->emitter, next, &recording->info));
}

int recording_become_reader(struct recording *recording, bool threads, struct error *err)
{
	bool streams = recording->request->mode == LPROF_MODE_STREAM;
	struct placement placement;

	if (!placement_survey(&placement, &recording->cpus, threads, err))
		recording->drainers =
			drainers_new(&placement, streams ? &recording->rings : NULL, err);
	placement_free(&placement);
	return recording->drainers ? 0 : -1;
}

int recording_begin_period(struct recording *recording, const struct lprof_period *period,
			   struct error *err)
{
	if (ioctl(recording->fd, LPROF_IOC_PERIOD, period))
		return error_errno(err, errno, "cannot move the hooks");
	return 0;
}

int recording_resume(struct recording *recording, struct error *err)
{
	if (ioctl(recording->fd, LPROF_IOC_RESUME, 0))
		return error_errno(err, errno, "cannot arm the trigger again");
	return 0;
}

static int unhook(struct recording *recording, struct error *err)
{
	if (device_stop(recording->fd, err))
		return -1;
	/* "lprofctl stop" returns when the device closes, and tracefs should be clean by then. */
	uprobes_remove(&recording->events.uprobes);
	return device_status(recording->fd, &recording->status, err);
}

/* The hooks write until they are gone, so a stream goes on for as long. */
int recording_stop(struct recording *recording, struct error *err)
{
	bool failed = unhook(recording, err);
	struct error later;

	return drainers_halt(recording->drainers, failed ? &later : err) || failed ? -1 : 0;
}

void recording_release(struct recording *recording)
{
	drainers_free(recording->drainers);
	rings_unmap(&recording->rings);
	if (recording->fd >= 0)
		close(recording->fd);
	if (recording->request && recording->cgroup_fd >= 0)
		close(recording->cgroup_fd);
	unwinding_release(&recording->unwinding);
	events_free(&recording->events);
	hooking_free(&recording->hooking);
	emitter_free(recording->emitter);
	vec_free(&recording->warnings);
	selection_free(&recording->selection);
	counters_free(&recording->counters);
	pmus_free(&recording->pmus);
	vec_free(&recording->cpus);
	free(recording->build_ids);
}
