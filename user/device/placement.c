// SPDX-License-Identifier: GPL-2.0-only
/*
 * Plans the reader's threads. Each gets a set of CPUs to run on rather than one, because the
 * scheduler then wakes it on an idle one, and knows better than we could which that is.
 */
#include "device/placement.h"

#include <errno.h>

#include "base/machine.h"
#include "base/parse.h"

#define ANY_NODE UINT32_MAX

static uint32_t mask_count(const struct cpu_mask *mask)
{
	return CPU_COUNT_S(sizeof(*mask), mask->sets);
}

static struct cpu_group group_on_node(const struct topology *topology, const u32_vec *recorded,
				      uint32_t node)
{
	struct cpu_group group = { 0 };

	for (uint32_t cpu = 0; cpu < LPROF_MAX_CPUS; cpu++) {
		if (!cpu_mask_has(&topology->allowed, cpu) ||
		    (node != ANY_NODE && topology->nodes[cpu] != node))
			continue;
		cpu_mask_add(&group.nearby, cpu);
		if (!machine_cpus_have(recorded, cpu))
			cpu_mask_add(&group.preferred, cpu);
	}
	if (!mask_count(&group.preferred))
		group.preferred = group.nearby;
	return group;
}

/*
 * Draining a record takes up to half as long as making it, and a busy CPU may leave a paced thread
 * only two thirds of its time. So each ring gets a thread, unless they outnumber the CPUs that they
 * may use: threads that had to share one would hold it in turns, for longer than a slice.
 */
static bool add_groups(struct placement *placement, const struct cpu_group *model,
		       const u32_vec *indexes, bool threads)
{
	size_t count = MIN(threads ? indexes->len : 1, mask_count(&model->nearby));

	for (size_t i = 0; i < count; i++) {
		size_t first = indexes->len * i / count, end = indexes->len * (i + 1) / count;

		if (!vec_add(&placement->groups, *model) ||
		    !vec_append(&vec_last(&placement->groups)->indexes, indexes->data + first,
				end - first))
			return false;
	}
	return true;
}

/* The nodes on which the reader may run, each once. */
static bool list_usable_nodes(const struct topology *topology, u32_vec *nodes)
{
	struct cpu_mask listed = { 0 };

	for (uint32_t cpu = 0; cpu < LPROF_MAX_CPUS; cpu++) {
		if (cpu_mask_has(&topology->allowed, cpu))
			cpu_mask_add(&listed, topology->nodes[cpu]);
	}
	for (uint32_t node = 0; node < LPROF_MAX_CPUS; node++) {
		if (cpu_mask_has(&listed, node) && !vec_add(nodes, node))
			return false;
	}
	return true;
}

int placement_plan(struct placement *placement, const struct topology *topology,
		   const u32_vec *recorded, bool threads, struct error *err)
{
	u32_vec nodes = { 0 }, indexes = { 0 };
	bool fits = threads ? list_usable_nodes(topology, &nodes) : vec_add(&nodes, ANY_NODE);

	*placement = (struct placement){ 0 };
	for (size_t i = 0; fits && i < nodes.len; i++) {
		struct cpu_group model = group_on_node(topology, recorded, nodes.data[i]);

		indexes.len = 0;
		for (uint32_t index = 0; fits && index < recorded->len; index++) {
			uint32_t node = topology->nodes[recorded->data[index]];

			/* The first node also stands in for those that are closed to the reader. */
			if (node == nodes.data[i] || (!i && !machine_cpus_have(&nodes, node)))
				fits = vec_add(&indexes, index);
		}
		fits = fits && add_groups(placement, &model, &indexes, threads);
	}
	vec_free(&indexes);
	vec_free(&nodes);
	return fits ? 0 : error_no_memory(err);
}

/* Frees @text. A list that is missing or empty, as without NUMA, adds nothing. */
static void take_list(char *text, u32_vec *list)
{
	struct error ignored;

	list->len = 0;
	if (text && parse_cpus(text, list, &ignored))
		list->len = 0;
	free(text);
}

int placement_survey(struct placement *placement, const u32_vec *recorded, bool threads,
		     struct error *err)
{
	struct topology topology = { 0 };
	u32_vec nodes = { 0 }, cpus = { 0 };

	*placement = (struct placement){ 0 };
	if (sched_getaffinity(0, sizeof(topology.allowed), topology.allowed.sets))
		return error_errno(err, errno, "cannot tell on which CPUs the reader may run");
	take_list(machine_read("/sys/devices/system/node/has_cpu"), &nodes);
	vec_for_each(node, &nodes) {
		take_list(machine_read("/sys/devices/system/node/node%u/cpulist", *node), &cpus);
		vec_for_each(cpu, &cpus)
			topology.nodes[*cpu] = *node;
	}
	vec_free(&cpus);
	vec_free(&nodes);
	return placement_plan(placement, &topology, recorded, threads, err);
}

void placement_free(struct placement *placement)
{
	vec_for_each(group, &placement->groups)
		vec_free(&group->indexes);
	vec_free(&placement->groups);
}
