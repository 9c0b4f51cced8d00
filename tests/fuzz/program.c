// SPDX-License-Identifier: GPL-2.0-only
/*
 * Fuzzes what lprofctl reads, as root, from the programs that it traces: their ELF files, the maps
 * of their JIT compilers, and copies of their stacks.
 */
#include <fcntl.h>
#include <sanitizer/asan_interface.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#include "base/io.h"
#include "probes/functions.h"
#include "probes/usdt.h"
#include "tests/fuzz/support/fuzz.h"
#include "unwind/copy.h"
#include "unwind/jit.h"

#define OBJECT_ID 2
#define STACK_WORDS 64

/*
 * libdw makes room for whatever register a rule names, up to 2 GiB. Here it is told that there is no
 * such memory, so that the search goes on to faults of our own.
 */
/* NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the name is ASan's */
const char *__asan_default_options(void)
{
	return "allocator_may_return_null=1:max_allocation_size_mb=64";
}

static void find_probes(int fd)
{
	char path[32];
	const struct spec spec = { .kind = SPEC_UPROBE, .path = path, .glob = "*" };
	struct error err = { 0 };
	struct probe_file file;

	snprintf(path, sizeof(path), "/proc/self/fd/%d", fd);
	if (usdt_open(&file, path, &err))
		fuzz_check_error(&err);
	else
		probe_file_close(&file);
	if (functions_open(&file, &spec, &err))
		fuzz_check_error(&err);
	else
		probe_file_close(&file);
}

/* Starts a walk at each row of the table. The stack's words are the last bytes of the input. */
static void walk_stacks(const struct objects *objects, const struct object *object,
			const uint8_t *data, size_t size)
{
	static struct user_stack stack;
	struct {
		struct lprof_user_copy head;
		struct lprof_mapping mapping;
		uint64_t words[STACK_WORDS];
	} copy = {
		.head = { .walk = { .sp = 4096, .fp = 4128, .bx = 4160 },
			  .stack_start = 4096,
			  .nr_mappings = 1,
			  .stack_bytes = sizeof(copy.words) },
		.mapping = { .end = size, .first = LPROF_FRAME(OBJECT_ID, 0) },
	};
	size_t bytes = MIN(size, sizeof(copy.words));

	memcpy(copy.words, data + size - bytes, bytes);
	vec_for_each(row, &object->table.rows) {
		/* The module refuses a table that breaks either of these. */
		fuzz_require(row->rule < object->table.rules.len);
		fuzz_require(row == object->table.rows.data || row[-1].offset < row->offset);
		copy.head.walk.ip = row->offset;
		stack.depth = 0;
		copy_walk(objects, &copy, sizeof(copy), &stack);
		fuzz_require(stack.depth <= LPROF_MAX_USER_FRAMES);
		function_names_find(&object->functions, row->offset);
	}
}

static void read_elf(const uint8_t *data, size_t size)
{
	int fd = fuzz_file(data, size);
	struct objects objects = { 0 };
	struct error err = { 0 };
	struct object *object = objects_read(&objects, fd, 0, &err);

	if (!object || objects_number(&objects, object, OBJECT_ID, &err))
		fuzz_check_error(&err);
	else
		walk_stacks(&objects, object, data, size);
	objects_release(&objects);
	find_probes(fd);
	close(fd);
}

/* The map grows by halves, as one does while its process runs. */
static void read_jit_map(const uint8_t *data, size_t size)
{
	struct jit_maps maps = { 0 };
	char path[32];
	int fd;

	snprintf(path, sizeof(path), "/tmp/perf-%d.map", getpid());
	fd = open(path, O_WRONLY | O_CREAT | O_EXCL, 0600);
	fuzz_require(fd >= 0 && !io_write(fd, data, size / 2));
	jit_maps_find(&maps, getpid(), 0x1010);
	fuzz_require(!io_write(fd, data + size / 2, size - size / 2));
	jit_maps_expire(&maps);
	jit_maps_find(&maps, getpid(), 0x1010);
	jit_maps_release(&maps);
	unlink(path);
	close(fd);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	if (size >= SELFMAG && !memcmp(data, ELFMAG, SELFMAG))
		read_elf(data, size);
	else
		read_jit_map(data, size);
	return 0;
}
