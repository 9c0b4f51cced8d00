// SPDX-License-Identifier: GPL-2.0-only
/* Sets up a stage's trace, replays it and finds things in the profile. */
#include "tests/unit/support/stage.h"

#include <stdio.h>
#include <unistd.h>

#define STAGE_ROUNDS 4
#define STAGE_USER_FRAMES 3

static const uint32_t cpu_numbers[STAGE_CPUS] = { 0, 3, 4 };

static const char *const counter_names[] = { "counts", "c1", "c2", "c3", "c4", "c5" };

static struct stage *stage_open(uint64_t hz, const char *const *counters, uint32_t nr_counters,
				uint32_t flags)
{
	struct stage *stage = calloc(1, sizeof(*stage));
	struct error err;

	assert_non_null(stage);
	stage->fd = scratch_file(NULL, 0);
	stage->info = (struct trace_info){
		.clock_hz = hz,
		.text_base = SCRATCH_TEXT_BASE,
		.flags = TRACE_CALLS | flags,
		.cycles_column = TRACE_CYCLES_CLOCK,
		.nr_counters = nr_counters,
		.nr_cpus = STAGE_CPUS,
		.cpus = cpu_numbers,
	};
	for (uint32_t i = 0; i < nr_counters; i++)
		stage->info.counters[i] = counters[i];
	stage->writer = trace_writer_new(stage->fd, &stage->info, &err);
	assert_non_null(stage->writer);
	for (size_t i = 0; i < STAGE_CPUS; i++) {
		stage->cpus[i].out.nr_counters = nr_counters;
		stage->cpus[i].out.retvals = flags & TRACE_RETVALS;
		stage->cpus[i].now = STAGE_START;
		stage->cpus[i].counts[0] = LPROF_COUNT_MASK - 500;
	}
	stage->cpu = stage->cpus;
	return stage;
}

struct stage *stage_new_counting(uint64_t hz, const char *const *counters, uint32_t nr_counters)
{
	return stage_open(hz, counters, nr_counters, 0);
}

struct stage *stage_new_waking(uint64_t hz)
{
	return stage_open(hz, NULL, 0, TRACE_WAKEUPS | TRACE_HANDOFFS | TRACE_ALL_CPUS);
}

struct stage *stage_new(uint64_t hz, uint32_t nr_counters)
{
	return stage_open(hz, counter_names, nr_counters, 0);
}

struct stage *stage_new_detailed(uint64_t hz, uint32_t nr_counters)
{
	struct stage *stage =
		stage_open(hz, counter_names, nr_counters, TRACE_USER_STACKS | TRACE_RETVALS);

	for (uint32_t id = 1; id <= STAGE_USER_FRAMES; id++) {
		const struct lprof_side_user_frame frame = { .id = id, .caller = id - 1 };
		char body[sizeof(frame) + sizeof("u1 app")];

		memcpy(body, &frame, sizeof(frame));
		snprintf(body + sizeof(frame), sizeof(body) - sizeof(frame), "u%c%capp", '0' + id,
			 0);
		assert_works(trace_writer_message(
			stage->writer, (struct lprof_side){ .type = LPROF_SIDE_USER_FRAME }, body,
			sizeof(body), &err));
	}
	return stage;
}

void stage_free(struct stage *stage)
{
	profile_free(stage->profile);
	if (stage->trace)
		trace_close(stage->trace);
	else
		close(stage->fd);
	trace_writer_free(stage->writer);
	for (size_t i = 0; i < STAGE_CPUS; i++)
		trace_builder_free(&stage->cpus[i].out);
	strmap_free(&stage->addresses);
	map_free(&stage->stints);
	map_free(&stage->depths);
	free(stage);
}

int stage_setup(void **state)
{
	*state = stage_new(NS_PER_SECOND, 1);
	return 0;
}

int stage_teardown(void **state)
{
	stage_free(*state);
	return 0;
}

void stage_calibrate(struct stage *stage, enum lprof_phase phase, uint32_t factor)
{
	static const uint32_t costs[OVERHEAD_KINDS] = { 190, 240, 237, 110, 55, 31, 43, 158, 149 };

	for (size_t i = 0; i < STAGE_CPUS; i++) {
		struct machine scratch = { .out.nr_counters = stage->info.nr_counters,
					   .out.retvals = stage->cpus[i].out.retvals };

		for (size_t kind = 0; kind < OVERHEAD_KINDS; kind++)
			scratch.costs[kind] = stage->cpus[i].costs[kind] =
				(costs[kind] + i) * factor;
		for (uint32_t n = 0; n < STAGE_ROUNDS * LPROF_BATCH_KINDS; n++) {
			struct lprof_side_batch batch = {
				.kind = n % LPROF_BATCH_KINDS,
				.phase = phase,
				.round = stage->rounds + n / LPROF_BATCH_KINDS,
				.iterations = MACHINE_TURNS,
			};

			if (stage->skipped_batches >> batch.kind & 1 ||
			    (batch.kind == LPROF_BATCH_BARE_PROBE && !stage->cpus[i].bare_probes))
				continue;
			machine_batch(&scratch, batch.kind);
			scratch.out.time = stage->cpus[i].now;
			assert_works(trace_builder_write_batch(&scratch.out, stage->writer,
							       cpu_numbers[i], batch, &err));
		}
		trace_builder_free(&scratch.out);
	}
	stage->rounds += STAGE_ROUNDS;
	stage->options.calibrate = true;
}

struct trace *stage_trace(struct stage *stage)
{
	struct trace_summary summary = { .stop = LPROF_STOP_ASKED };
	struct error failure;

	if (stage->trace)
		return stage->trace;
	for (size_t i = 0; i < STAGE_CPUS; i++)
		assert_works(trace_builder_write(&stage->cpus[i].out, stage->writer, i, &err));
	assert_works(trace_writer_finish(stage->writer, &summary, &err));
	stage->trace = trace_open_fd(stage->fd, "stage", &failure);
	if (!stage->trace)
		fail_msg("%s", failure.text);
	return stage->trace;
}

static void check_sums(const struct profile *profile, unsigned int m, bool whole)
{
	int64_t in_functions = 0, in_owners = 0;

	for (const struct profile_cpu *cpu = profile->cpus;
	     cpu < profile->cpus + profile->cpu_count; cpu++) {
		int64_t sum = 0;

		for (enum owner owner = 0; owner < OWNERS; owner++) {
			sum += cpu->owners[owner][m];
			in_owners += owner <= OWNER_NMI ? cpu->owners[owner][m] : 0;
		}
		assert_int_equal(sum, cpu->elapsed[m]);
	}
	for (size_t i = 0; i < profile->function_count; i++)
		in_functions += profile->functions[i]->stats.cost[m].self;
	assert_int_equal(in_functions, profile->root->stats.cost[m].total);
	if (whole && profile->metrics[m].kind != PROFILE_METRIC_SUM)
		assert_true(llabs(in_functions - in_owners) <= STAGE_CPUS);
}

const struct profile *stage_replay(struct stage *stage)
{
	struct trace *trace = stage_trace(stage);

	profile_free(stage->profile);
	assert_works(profile_build(&stage->profile, &trace, 1, &stage->options, &err));
	for (unsigned int m = 0; m < stage->profile->metric_count; m++)
		check_sums(stage->profile, m,
			   !stage->options.selection.focus && !stage->profile->metrics[m].wait);
	return stage->profile;
}

void stage_refuses(struct stage *stage, const char *words)
{
	struct trace *trace = stage_trace(stage);
	struct profile *profile;
	struct error err;

	assert_int_equal(profile_build(&profile, &trace, 1, &stage->options, &err), -1);
	assert_contains(err.text, words);
}

const struct profile_node *stage_find_path(const struct profile *profile, const char *path)
{
	const struct profile_node *node = profile->root;

	while (node && *path) {
		size_t length = strcspn(path, "/");

		for (node = node->child; node; node = node->sibling) {
			if (!strncmp(node->function->name, path, length) &&
			    !node->function->name[length])
				break;
		}
		path += length + !!path[length];
	}
	return node;
}

const struct profile_stats *stage_path(const struct stage *stage, const char *path)
{
	const struct profile_node *node = stage_find_path(stage->profile, path);

	if (node)
		return &node->stats;
	fail_msg("no path %s", path);
	abort();
}

const struct profile_function *stage_function(const struct stage *stage, const char *name)
{
	for (size_t i = 0; i < stage->profile->function_count; i++) {
		if (!strcmp(stage->profile->functions[i]->name, name))
			return stage->profile->functions[i];
	}
	fail_msg("no function %s", name);
	abort();
}

const struct profile_task *stage_task(const struct stage *stage, const char *comm)
{
	for (size_t i = 0; i < stage->profile->task_count; i++) {
		if (!strcmp(stage->profile->tasks[i].comm, comm))
			return &stage->profile->tasks[i];
	}
	fail_msg("no task %s", comm);
	abort();
}
