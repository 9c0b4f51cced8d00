// SPDX-License-Identifier: GPL-2.0-only
/*
 * Records real kernel work on this machine's processor, and prints the reports beside the truth.
 *
 * Usage: kernel UML list
 *        kernel UML record PERCENT SECONDS WORKLOAD...
 *
 * "record" is one boot. It makes a full recording of each workload with either hook, and a
 * budgeted one. It prints a "run" line for each, and then a "row" for each function,
 * with the columns that kernel.sh names.
 */
#include <stdio.h>
#include <string.h>

#include "check.h"
#include "run.h"
#include "truth.h"

struct error failure;

static uint32_t find_workload(const struct exchange *exchange, const char *name)
{
	for (uint32_t i = 0; i < exchange->workload_count; i++) {
		if (!strcmp(exchange->workloads[i].name, name))
			return i;
	}
	errx(2, "there is no workload '%s'", name);
}

static void print_row(const char *name, const struct profile_function *function,
		      const struct true_function *truth, const struct run *run)
{
	static const struct profile_cost nothing;
	const struct profile_cost *cost = function ? function->stats.cost : &nothing;
	bool counted = function && !(function->stats.basis & PROFILE_UNCOUNTED);

	printf("row\t%s\t%.0f\t%.0f\t%.0f", name, truth->self * run->true_ns,
	       truth->total * run->true_ns, truth->calls * run->operations);
	printf("\t%lld\t%lld\t%lld\t%lld\t%lld\t%lld\n", (long long)cost->self,
	       (long long)cost->self_uncertainty, (long long)cost->total,
	       (long long)cost->total_uncertainty, counted ? (long long)function->stats.calls : 0,
	       counted ? (long long)function->calls_uncertainty : 0);
}

/* Rows come in the report's order, and then those that it lacks. */
static void print_run(const char *mode, const char *workload, const struct run *run,
		      const struct profile *profile, struct truth *truth)
{
	const struct profile_sampling *sampling = &profile->sampling;
	struct strmap printed = { 0 };

	printf("run\t%s\t%s\t%.0f\t%.0f\t%.0f\t%lld\t%.3f\t%llu\t%llu\t%.0f\n", mode, workload,
	       run->operations, run->true_ns, run->recorded_ns,
	       (long long)profile->root->stats.cost->total, profile_slowdown(profile),
	       (unsigned long long)sampling->samples, (unsigned long long)sampling->periods,
	       run->calls);
	for (size_t i = 0; i < profile->function_count; i++) {
		const struct profile_function *function = profile->functions[i];

		if (!function->nodes || function->kind == PROFILE_FUNCTION_ROOT)
			continue;
		print_row(function->name, function, truth_of(truth, function->name), run);
		need(strmap_intern(&printed, function->name), "out of memory");
	}
	map_for_each(entry, &truth->functions.map) {
		if (!strmap_find(&printed, entry->string))
			print_row(entry->string, NULL, entry->value.pointer, run);
	}
	strmap_free(&printed);
}

static struct profile *report(struct run *run)
{
	static const struct profile_options options = { .calibrate = true };
	struct profile *profile;

	check(profile_build(&profile, &run->trace, 1, &options, &failure));
	return profile;
}

static void record(struct guest *guest, const struct image *image, const char *name, double percent,
		   double seconds)
{
	static const char *const modes[] = { "full", "trampoline", "budgeted" };
	uint32_t workload = find_workload(guest->exchange, name);
	struct watcher watcher;
	struct truth truth;
	struct run runs[3];

	runs[0] = run_full(guest, image, workload, false);
	runs[1] = run_full(guest, image, workload, true);
	watcher_start(&watcher, guest->pid);
	runs[2] = run_budgeted(guest, image, workload, percent, seconds, &watcher);
	truth_read(&truth, watcher_read(&watcher), image);
	watcher_end(&watcher);
	for (size_t i = 0; i < ARRAY_SIZE(runs); i++) {
		struct profile *profile = report(&runs[i]);

		if (!i)
			truth_count_calls(&truth, profile, runs[i].operations);
		print_run(modes[i], name, &runs[i], profile, &truth);
		profile_free(profile);
		trace_close(runs[i].trace);
	}
	truth_free(&truth);
}

int main(int argc, char **argv)
{
	const char *command = argc > 2 ? argv[2] : "";
	bool lists = argc == 3 && !strcmp(command, "list");
	struct guest guest;
	struct image image;

	if (!lists && (argc < 6 || strcmp(command, "record") != 0))
		errx(2, "usage: kernel UML list | record PERCENT SECONDS WORKLOAD...");
	image_read(&image, argv[1]);
	guest_boot(&guest, argv[1]);
	for (uint32_t i = 0; lists && i < guest.exchange->workload_count; i++)
		puts(guest.exchange->workloads[i].name);
	for (int i = 5; i < argc; i++)
		record(&guest, &image, argv[i], strtod(argv[3], NULL), strtod(argv[4], NULL));
	guest_end(&guest);
	return 0;
}
