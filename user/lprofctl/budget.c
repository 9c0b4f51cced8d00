// SPDX-License-Identifier: GPL-2.0-only
/* Keeps the governor's clocks, and ends a period early if its hooks are busier than was planned. */
#include "lprofctl/budget.h"

#include <errno.h>
#include <time.h>

#include "base/pace.h"
#include "lprofctl/priority.h"
#include "trace/packer.h"

#define MOST_HZ 10000
/* How often the reader counts the records of a period with hooks. */
#define LOOK_NS 2000000

/*
 * x86 has a breakpoint on each site while it is patched. If the reader were preempted just then,
 * the work would take a trap on every call for a whole time slice, which nothing could subtract.
 */
#ifdef __x86_64__
#define PATCHING_TRAPS true
#else
#define PATCHING_TRAPS false
#endif

static bool allows(void *context, const struct function *function)
{
	const struct recording *recording = context;

	if (recording->hooking.classifier)
		return hooking_has_callee(&recording->hooking, function->latest_address);
	return !recording->selection.filtered ||
	       selection_allows(&recording->selection, function->latest_address, function->name,
				function->module);
}

int budget_init(struct budget *budget, struct recording *recording, struct error *err)
{
	const struct governor_config config = {
		.info = &recording->info,
		.most_hz = recording->request->sample_hz ?:
				   MIN(recording->most_sample_hz / 2, MOST_HZ),
		.allows = allows,
		.context = recording,
	};

	*budget = (struct budget){ .recording = recording };
	if (!recording->request->budget)
		return 0;
	budget->governor = governor_new(&config, err);
	return budget->governor ? 0 : -1;
}

void budget_free(struct budget *budget)
{
	governor_free(budget->governor);
	budget->governor = NULL;
}

struct consumer *budget_attach(struct budget *budget, struct consumer *next)
{
	return budget->governor ? governor_attach(budget->governor, next) : next;
}

uint64_t budget_next_look(const struct budget *budget)
{
	if (!budget->governor)
		return UINT64_MAX;
	return budget->hooked ? MIN(budget->due_ns, pace_now_ns() + LOOK_NS) : budget->due_ns;
}

static uint64_t cpu_ns(clockid_t clock)
{
	struct timespec used;

	clock_gettime(clock, &used);
	return used.tv_sec * NS_PER_SECOND + used.tv_nsec;
}

static uint64_t count_records(const struct rings *rings)
{
	uint64_t records = 0;

	for (uint32_t index = 0; index < rings->nr_cpus; index++)
		records += __atomic_load_n(&rings->control[RING_OF_CPU(index)].records,
					   __ATOMIC_RELAXED);
	return records;
}

static int begin_period(struct budget *budget, const struct lprof_period *period, struct error *err)
{
	bool holds = PATCHING_TRAPS && (budget->hooked || period->nr_functions) &&
		     priority_hold_cpu();
	int failed = recording_begin_period(budget->recording, period, err);

	if (holds)
		priority_release_cpu();
	return failed;
}

static int give_order(struct budget *budget, const struct governor_order *order, struct error *err)
{
	uint64_t before = cpu_ns(CLOCK_THREAD_CPUTIME_ID);

	/* A recording that has stopped meanwhile is the caller's to notice. */
	if (begin_period(budget, &order->period, err) && err->code != ESRCH)
		return -1;
	budget->clocks.patching += cpu_ns(CLOCK_THREAD_CPUTIME_ID) - before;
	packer_spare_time(order->strained);
	budget->hooked = order->period.nr_functions;
	budget->periods += budget->hooked;
	budget->due_ns = pace_now_ns() + order->length_ns;
	budget->due_records = count_records(&budget->recording->rings) + order->most_records;
	return 0;
}

int budget_serve(struct budget *budget, struct consumer *input, struct error *err)
{
	struct recording *recording = budget->recording;
	struct governor_order order;
	bool failed;

	if (!budget->governor || (pace_now_ns() < budget->due_ns &&
				  count_records(&recording->rings) < budget->due_records))
		return 0;
	/* Hooks that are overdue cost more than a reader that keeps its CPU. */
	pace_hurry(budget->hooked);
	failed = recording_publish(recording, err) || recording_drain(recording, input, err);
	if (!failed) {
		governor_catch_up(budget->governor, recording->status.clock);
		budget->clocks.now = pace_now_ns();
		budget->clocks.reader = cpu_ns(CLOCK_PROCESS_CPUTIME_ID);
		failed = governor_step(budget->governor, &budget->clocks, &order, err) ||
			 give_order(budget, &order, err);
	}
	pace_hurry(false);
	return failed ? -1 : 0;
}
