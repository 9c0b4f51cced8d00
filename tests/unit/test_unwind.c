// SPDX-License-Identifier: GPL-2.0-only
/* Unwind tables and names of user programs, against binutils and on damaged files. */
#include "tests/unit/support/scratch.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include <lprof/file.h>

#include "base/io.h"
#include "unwind/frames.h"

#define DAMAGED_FILES 400

static struct object *read_path(struct objects *objects, const char *path)
{
	int fd = open(path, O_RDONLY);
	struct error err;
	struct object *object = objects_read(objects, fd, 0, &err);

	assert_true(fd >= 0);
	assert_non_null(object);
	close(fd);
	return object;
}

static PRINTF_LIKE(1, 2) FILE *run(const char *format, ...)
{
	char command[1024];
	va_list arguments;
	FILE *output;

	va_start(arguments, format);
	vsnprintf(command, sizeof(command), format, arguments);
	va_end(arguments);
	output = popen(command, "r"); // NOLINT(cert-env33-c)
	assert_non_null(output);
	return output;
}

static const char *libc_path(void)
{
	Dl_info info;

	assert_true(dladdr(dlsym(RTLD_DEFAULT, "gnu_get_libc_version"), &info));
	return info.dli_fname;
}

/* awk leaves the address, the CFA and the place of %rbp of each row that has a plain rule. */
TEST(the_c_library_has_the_rules_that_readelf_shows)
{
	struct objects objects = { 0 };
	const struct object *libc = read_path(&objects, libc_path());
	FILE *rows = run(
		"readelf --debug-dump=frames-interp --debug-dump=no-follow-links %s | awk '"
		"/ CIE / { fde = 0 } / FDE / { fde = 1; end = substr($NF, length($NF) - 15) }"
		"$1 == \"LOC\" { bp = 0; columns = NF; for (i = 3; i <= NF; i++) if ($i == \"rbp\") bp = i }"
		"fde && NF == columns && $1 \"\" < end && $2 ~ /^r[sb]p\\+/ && $NF == \"c-8\" {"
		"  print $1, substr($2, 1, 3), substr($2, 5), bp && $bp ~ /^c-/ ? substr($bp, 2) : 0 }'",
		libc_path());
	size_t count = 0;
	char line[128], *rest;

	/* Its code lies at the same offsets in the file as in memory. */
	assert_int_equal(libc->layout.segments.data->address, libc->layout.segments.data->offset);
	for (; fgets(line, sizeof(line), rows); count++) {
		struct lprof_rule rule = unwind_table_find(&libc->table, strtoull(line, &rest, 16));

		if (rule.cfa != (rest[2] == 's' ? LPROF_CFA_SP : LPROF_CFA_FP) ||
		    rule.ra_offset != -8 || rule.cfa_offset != strtol(rest + 4, &rest, 10) ||
		    rule.fp_offset != strtol(rest, NULL, 10))
			fail_msg("kind %d, CFA %d and rbp %d for %s", rule.cfa, rule.cfa_offset,
				 rule.fp_offset, line);
	}
	assert_int_equal(pclose(rows), 0);
	assert_true(count > 10000);
	assert_true(libc->table.rules.len < libc->table.rows.len / 20);
	objects_release(&objects);
}

TEST(of_several_aliases_the_plainest_is_the_name)
{
	struct objects objects = { 0 };
	const struct object *libc = read_path(&objects, libc_path());
	uint64_t address = function_names_address(&libc->functions, "__open64");

	assert_string_equal(function_names_find(&libc->functions, address + 1), "open");
	assert_ptr_equal(read_path(&objects, libc_path()), libc);
	objects_release(&objects);
}

/* Builds a program in @directory, and returns the address of its static function. */
static uint64_t build_stripped(const char *directory, int result)
{
	FILE *output =
		run("cd %s && echo 'static int hidden(void) { return %d; }"
		    "int main(void) { return hidden(); }' | cc -xc -Wl,--build-id -o whole - &&"
		    "objcopy --only-keep-debug whole program.debug &&"
		    "objcopy --strip-all --add-gnu-debuglink=program.debug whole program%d &&"
		    "nm whole | grep hidden",
		    directory, result, result);
	char line[128];

	assert_non_null(fgets(line, sizeof(line), output));
	assert_int_equal(pclose(output), 0);
	return strtoull(line, NULL, 16);
}

TEST(a_debug_link_is_followed_only_to_the_same_build)
{
	char directory[] = "/tmp/lprof-unwind.XXXXXX", path[64];
	struct objects objects = { 0 };
	uint64_t first, second;

	assert_non_null(mkdtemp(directory));
	first = build_stripped(directory, 1);
	second = build_stripped(directory, 2);
	snprintf(path, sizeof(path), "%s/program1", directory);
	assert_null(function_names_find(&read_path(&objects, path)->functions, first));
	snprintf(path, sizeof(path), "%s/program2", directory);
	assert_string_equal(function_names_find(&read_path(&objects, path)->functions, second),
			    "hidden");
	assert_int_equal(pclose(run("rm -r %s", directory)), 0);
	objects_release(&objects);
}

/* These are the two things that the module insists on. */
static void assert_table_is_sound(const struct unwind_table *table)
{
	for (size_t i = 0; i < table->rows.len; i++) {
		assert_true(table->rows.data[i].rule < table->rules.len);
		assert_true(!i || table->rows.data[i].offset > table->rows.data[i - 1].offset);
	}
}

TEST(code_beyond_the_end_of_the_file_is_not_searched)
{
	static unsigned char bytes[1 << 20];
	int fd = open("/bin/true", O_RDONLY);
	ssize_t length = io_read_at(fd, bytes, sizeof(bytes), 0);
	const Elf64_Ehdr *file = (const void *)bytes;
	Elf64_Phdr *headers = (void *)(bytes + file->e_phoff);
	struct objects objects = { 0 };
	const struct object *object;
	struct error err;

	close(fd);
	assert_int_equal(read_path(&objects, "/bin/true")->layout.segments.len, 1);
	objects_release(&objects);
	for (int i = 0; i < file->e_phnum; i++) {
		if (headers[i].p_type == PT_LOAD && headers[i].p_flags & PF_X)
			headers[i].p_filesz = 3U << 30;
	}
	fd = scratch_file(bytes, length);
	objects = (struct objects){ 0 };
	object = objects_read(&objects, fd, 0, &err);
	assert_non_null(object);
	assert_int_equal(object->layout.segments.len, 0);
	objects_release(&objects);
	close(fd);
}

TEST(a_damaged_file_gives_a_table_that_the_module_takes)
{
	int original = open("/bin/true", O_RDONLY);
	struct stat status;
	unsigned char *bytes;
	uint32_t draw = 1;

	assert_int_equal(fstat(original, &status), 0);
	bytes = malloc(status.st_size);
	for (int turn = 0; turn < DAMAGED_FILES; turn++) {
		struct objects objects = { 0 };
		size_t length = turn % 10 ? status.st_size : status.st_size * turn / DAMAGED_FILES;
		const struct object *object;
		struct error err;
		int fd;

		assert_int_equal(io_read_at(original, bytes, status.st_size, 0), status.st_size);
		/* Every other file is damaged in its headers. */
		for (int hit = 0; hit < (turn % 2 ? 8 : 200); hit++) {
			draw = draw * 1664525 + 1013904223;
			bytes[(draw >> 8) % (turn % 2 ? 1024 : status.st_size)] = draw >> 24;
		}
		fd = scratch_file(bytes, length);
		object = objects_read(&objects, fd, 0, &err);
		assert_non_null(object);
		assert_table_is_sound(&object->table);
		objects_release(&objects);
		close(fd);
	}
	free(bytes);
	close(original);
}

static void append_to_map(const char *path, const char *text)
{
	FILE *map = fopen(path, "a");

	assert_non_null(map);
	fputs(text, map);
	assert_int_equal(fclose(map), 0);
}

TEST(a_jit_map_is_followed_as_it_grows)
{
	struct jit_maps maps = { 0 };
	char path[64];

	snprintf(path, sizeof(path), "/tmp/perf-%d.map", getpid());
	unlink(path);
	assert_null(jit_maps_find(&maps, getpid(), 0x1000));

	append_to_map(path, "1000 10 first one\r\n\nnonsense\n0x2000\t0x10\tsec");
	jit_maps_expire(&maps);
	assert_string_equal(jit_maps_find(&maps, getpid(), 0x100f), "first one");
	assert_null(jit_maps_find(&maps, getpid(), 0x1010));

	append_to_map(path, "ond\n1000 8 recompiled\n");
	jit_maps_expire(&maps);
	assert_string_equal(jit_maps_find(&maps, getpid(), 0x2000), "second");
	assert_string_equal(jit_maps_find(&maps, getpid(), 0x1000), "recompiled");

	/* To open this for reading would block. */
	assert_int_equal(unlink(path) || mkfifo(path, 0600), 0);
	jit_maps_release(&maps);
	assert_null(jit_maps_find(&maps, getpid(), 0x1000));
	unlink(path);
	jit_maps_release(&maps);
}

struct listener {
	struct consumer consumer;
	uint32_t count;
	char last[64];
};

static int take_frame(struct consumer *self, const struct lprof_side *message, struct error *err)
{
	struct listener *listener = container_of(self, struct listener, consumer);
	const struct lprof_side_user_frame *frame = (const void *)(message + 1);

	(void)err;
	assert_int_equal(frame->id, ++listener->count);
	assert_true(frame->caller < frame->id);
	text_copy(listener->last, sizeof(listener->last), frame->names);
	return 0;
}

TEST(frames_stay_within_the_limit_of_a_trace)
{
	struct object bare = { .name = "bare" };
	struct listener listener = { .consumer.side = take_frame };
	struct objects objects = { 0 };
	struct frames frames = { .objects = &objects, .next = &listener.consumer };
	struct user_stack stack = { .depth = LPROF_MAX_USER_FRAMES };
	uint32_t id, first = 0;

	assert_works(objects_number(&objects, &bare, 2, &err));
	for (uint32_t depth = 0; depth < stack.depth; depth++)
		stack.frames[depth] = LPROF_FRAME(2, depth);
	for (uint32_t outermost = 0; outermost < LPROF_FILE_MAX_USER_FRAMES / 200; outermost++) {
		stack.frames[stack.depth - 1] = LPROF_FRAME(2, outermost);
		assert_works(frames_number(&frames, &stack, &id, &err));
		first = first ?: id;
	}
	assert_in_range(listener.count, LPROF_FILE_MAX_USER_FRAMES - 2 * LPROF_MAX_USER_FRAMES,
			LPROF_FILE_MAX_USER_FRAMES);
	assert_string_equal(listener.last, "[incomplete: too many stacks]");
	assert_int_equal(id, listener.count);

	stack.frames[stack.depth - 1] = LPROF_FRAME(2, 0);
	assert_works(frames_number(&frames, &stack, &id, &err));
	assert_int_equal(id, first);
	frames_release(&frames);
	objects_release(&objects);
}

TEST(a_copy_that_lacks_a_piece_is_not_walked)
{
	const struct lprof_user_copy copy = { .stack_bytes = 8192 };
	const struct objects objects = { 0 };
	struct user_stack stack = { 0 };

	copy_walk(&objects, &copy, sizeof(copy), &stack);
	assert_int_equal(stack.end, LPROF_STACK_NO_TABLE);
	assert_int_equal(stack.depth, 0);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(the_c_library_has_the_rules_that_readelf_shows),
		cmocka_unit_test(of_several_aliases_the_plainest_is_the_name),
		cmocka_unit_test(a_debug_link_is_followed_only_to_the_same_build),
		cmocka_unit_test(code_beyond_the_end_of_the_file_is_not_searched),
		cmocka_unit_test(a_damaged_file_gives_a_table_that_the_module_takes),
		cmocka_unit_test(a_jit_map_is_followed_as_it_grows),
		cmocka_unit_test(frames_stay_within_the_limit_of_a_trace),
		cmocka_unit_test(a_copy_that_lacks_a_piece_is_not_walked),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
