// SPDX-License-Identifier: GPL-2.0-only
/* Follows each process's map as it grows. A later line for an address replaces an earlier one. */
#include "unwind/jit.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/machine.h"
#include "base/pace.h"
#include "unwind/beside.h"

#define LINE_BYTES 4096
#define MOST_FILE_BYTES (256L << 20)

struct jit_map {
	struct function_names functions;
	uint64_t round; /* in which it was last read, plus 1 */
	ino_t inode;
	long taken; /* the bytes of its whole lines */
};

/* In a container, the file is named by the PID there, which is the last in the list. */
static int open_map(uint32_t tgid)
{
	char *status = machine_read("/proc/%u/status", tgid), path[64];
	char *list = status ? strstr(status, "\nNStgid:") : NULL;
	unsigned long inner = tgid;
	bool lives = status;

	if (list) {
		*strchrnul(list + 1, '\n') = '\0';
		inner = strtoul(strrchr(list, '\t') ?: "", NULL, 10);
	}
	free(status);
	snprintf(path, sizeof(path), "/tmp/perf-%lu.map", inner);
	return beside_open(lives ? tgid : 0, path);
}

static bool take_line(struct function_names *functions, char *line)
{
	struct function_name function = { .rank = functions->list.len };
	char *size, *name;

	line[strcspn(line, "\r\n")] = '\0';
	function.address = strtoull(line, &size, 16);
	function.bytes = strtoull(size, &name, 16);
	function.name = name + strspn(name, " \t");
	return name == size || !*function.name || function_names_add(functions, function);
}

/* A line that has no end yet is taken now, and again when it has one. Overlong ones are cut. */
static void read_lines(struct jit_map *map, FILE *file)
{
	size_t known = map->functions.list.len;
	bool at_start = true;
	char line[LINE_BYTES];

	if (fseek(file, map->taken, SEEK_SET))
		return;
	while (ftell(file) < MOST_FILE_BYTES && fgets(line, sizeof(line), file)) {
		bool ends = strchr(line, '\n');

		if (at_start && !take_line(&map->functions, line))
			break;
		if (ends)
			map->taken = ftell(file);
		at_start = ends;
		pace_check();
	}
	if (map->functions.list.len > known)
		function_names_sort(&map->functions);
}

static void map_update(struct jit_map *map, uint32_t tgid)
{
	int fd = open_map(tgid);
	FILE *file = fd < 0 ? NULL : fdopen(fd, "r");
	struct stat status;

	if (!file) {
		if (fd >= 0)
			close(fd);
		return;
	}
	if (!fstat(fd, &status) && (status.st_ino != map->inode || status.st_size < map->taken)) {
		function_names_release(&map->functions);
		*map = (struct jit_map){ .inode = status.st_ino };
	}
	read_lines(map, file);
	fclose(file);
}

const char *jit_maps_find(struct jit_maps *maps, uint32_t tgid, uint64_t address)
{
	union map_value *value = map_find(&maps->by_tgid, tgid);
	struct jit_map *map;

	if (!value && maps->by_tgid.len == JIT_MOST_PROCESSES)
		jit_maps_release(maps);
	value = value ?: map_insert(&maps->by_tgid, tgid, NULL);
	if (value && !value->pointer)
		value->pointer = calloc(1, sizeof(*map));
	map = value ? value->pointer : NULL;
	if (!map)
		return NULL;
	if (map->round != maps->round + 1)
		map_update(map, tgid);
	map->round = maps->round + 1;
	return function_names_find(&map->functions, address);
}

void jit_maps_release(struct jit_maps *maps)
{
	map_for_each(entry, &maps->by_tgid) {
		struct jit_map *map = entry->value.pointer;

		if (map)
			function_names_release(&map->functions);
		free(map);
	}
	map_free(&maps->by_tgid);
}
