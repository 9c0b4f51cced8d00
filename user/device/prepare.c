// SPDX-License-Identifier: GPL-2.0-only
/* Checks a request against this machine, and takes what its recording needs. */
#include "device/recording.h"

#include <errno.h>
#include <linux/perf_event.h>
#include <sys/ioctl.h>

#include "base/machine.h"
#include "device/sampler.h"
#include "device/tasks.h"

/* The TSC is a fair count of cycles. The arm64 system counter is far too slow to be one. */
#ifdef __aarch64__
#define WANT_CYCLE_COUNTER true
#else
#define WANT_CYCLE_COUNTER false
#endif

static int choose_counters(struct recording *recording, bool with_cycles, struct error *err)
{
	struct counters *counters = &recording->counters;

	counters_free(counters);
	if (with_cycles &&
	    counters_add(counters, "cycles", &recording->pmus, &recording->cpus, err))
		return -1;
	vec_for_each(name, &recording->request->counters) {
		if (counters_add(counters, *name, &recording->pmus, &recording->cpus, err))
			return -1;
	}
	return 0;
}

static bool blames_counters(int code)
{
	return code == ENODEV || code == ENOSPC || code == ETIME;
}

/* Returns 0 or an errno value. */
static int try_setup(struct recording *recording, struct lprof_setup *setup)
{
	*setup = (struct lprof_setup){
		.size = sizeof(*setup),
		.abi = LPROF_ABI,
		.mode = recording->request->mode,
		.nr_cpus = recording->cpus.len,
		.cpus = (uintptr_t)recording->cpus.data,
		.buffer_bytes = recording->request->buffer_bytes,
		.counters = (uintptr_t)recording->counters.ranges.data,
		.nr_counters = recording->counters.ranges.len,
	};
	return ioctl(recording->fd, LPROF_IOC_SETUP, setup) ? errno : 0;
}

static int explain_setup(struct recording *recording, int code, const struct lprof_setup *setup,
			 struct error *err)
{
	if (code == EBUSY && !device_status(recording->fd, &recording->status, err) &&
	    device_check_idle(&recording->status, err))
		return -1;
	if (blames_counters(code) && counters_hardware(&recording->counters, LPROF_MAX_COUNTERS))
		return counters_explain(&recording->counters, code, setup, err);
	if (setup->error[0])
		return error_set(err, "%s%s", setup->error,
				 code == ENOMEM ? "; choose a smaller -b, or fewer CPUs with -C" :
						  "");
	return error_errno(err, code, "cannot set up the buffers");
}

/* arm64 stops the PMU for its interrupt, and without hooks that spoils every count around it. */
static bool wants_cycles(const struct recording *recording)
{
	return WANT_CYCLE_COUNTER && !(recording->request->no_calls && recording->sample_hz &&
				       recording->sampler.type != PERF_TYPE_SOFTWARE);
}

static int set_up(struct recording *recording, struct error *err)
{
	struct lprof_setup setup;
	int code = ENODEV;

	/* Cycles that nobody asked for give way to anything that is wrong with them. */
	if (wants_cycles(recording) && !choose_counters(recording, true, err))
		code = try_setup(recording, &setup);
	if (blames_counters(code)) {
		if (choose_counters(recording, false, err))
			return -1;
		code = try_setup(recording, &setup);
	}
	if (code)
		return explain_setup(recording, code, &setup, err);
	recording->buffer_bytes = setup.buffer_bytes;
	return rings_map(&recording->rings, recording->fd, &setup, err);
}

static int choose_functions(struct recording *recording, struct error *err)
{
	const struct symtab *table = emitter_symbols(recording->emitter);
	const struct request *request = recording->request;
	struct hooking *hooking = &recording->hooking;

	if (hooking_init(hooking, table, request, err) ||
	    selection_make(&recording->selection, table, request,
			   hooking->classifier ? &hooking->veto : NULL, err))
		return -1;
	return hooking_choose(hooking, &recording->selection, recording->emitter, request,
			      &recording->warnings, err);
}

int recording_prepare(struct recording *recording, const struct request *request, struct error *err)
{
	*recording = (struct recording){
		.request = request,
		.cgroup_fd = -1,
		.side_lock = PTHREAD_MUTEX_INITIALIZER,
	};
	recording->fd = device_load_and_open(&recording->status, err);
	if (recording->fd < 0 || device_check_version(&recording->status, err) ||
	    device_check_idle(&recording->status, err))
		return -1;
	if (hooking_load(recording->fd, &recording->status, request, err) ||
	    tasks_check_pids(&request->pids, err) ||
	    machine_choose_cpus(&request->cpus, &recording->cpus, err) ||
	    pmus_scan(&recording->pmus, "", err))
		return -1;
	if (request->cgroup && (recording->cgroup_fd = tasks_open_cgroup(request->cgroup, err)) < 0)
		return error_prefix(err, "--cgroup");
	if (sampler_choose(recording, err))
		return error_prefix(err, "--sample");
	vec_for_each(pattern, &request->events) {
		if (events_add(&recording->events, *pattern, &recording->warnings, err))
			return error_prefix(err, "-t");
	}
	/* In this order no module can arrive unnoticed: after the set-up, the side ring has it. */
	if (set_up(recording, err))
		return -1;
	sampler_confirm(recording);
	recording->emitter = device_symbols(recording->fd, err);
	if (!recording->emitter || choose_functions(recording, err))
		return -1;
	recording_describe(recording);
	return unwinding_prepare(&recording->unwinding, request, &recording->info, err);
}
