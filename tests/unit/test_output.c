// SPDX-License-Identifier: GPL-2.0-only
/* Tests that output appears whole or not at all, and that pipes can be read. */
#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/io.h"
#include "base/output.h"
#include "tests/unit/support/scratch.h"

static char directory[] = "/tmp/lprof-test-XXXXXX";

static int enter_directory(void **state __attribute__((unused)))
{
	return mkdtemp(directory) ? chdir(directory) : -1;
}

/* This fails if a test has left a temporary file. */
static int remove_directory(void **state __attribute__((unused)))
{
	return rmdir(directory);
}

static void begin(struct output *output, const char *path, const char *text)
{
	assert_works(output_open(output, path, &err));
	fputs(text, output->stream);
}

static void assert_holds(const char *path, const char *expected)
{
	struct error err;
	char *text = io_read_file(path, &err);

	assert_non_null(text);
	assert_string_equal(text, expected);
	free(text);
}

TEST(a_file_changes_only_when_committed)
{
	struct output output;
	struct stat status;

	begin(&output, "out", "old");
	fflush(output.stream);
	assert_int_equal(access("out", F_OK), -1);
	assert_works(output_commit(&output, &err));
	assert_int_equal(chmod("out", 0640), 0);

	begin(&output, "out", "half");
	output_discard(&output);
	assert_holds("out", "old");

	begin(&output, "out", "new");
	assert_works(output_commit(&output, &err));
	assert_holds("out", "new");
	assert_int_equal(stat("out", &status), 0);
	assert_int_equal(status.st_mode & ACCESSPERMS, 0640);
	unlink("out");
}

TEST(a_link_is_followed)
{
	struct output output;

	assert_int_equal(symlink("target", "link"), 0);
	begin(&output, "link", "text");
	assert_works(output_commit(&output, &err));
	assert_holds("target", "text");
	unlink("link");
	unlink("target");
}

TEST(a_fifo_is_written_directly_and_can_be_read_back)
{
	struct output output;
	char text[8] = { 0 }, path[32];
	struct error err;
	int ends[2], fd;

	assert_int_equal(pipe(ends), 0);
	snprintf(path, sizeof(path), "/dev/fd/%d", ends[1]);
	begin(&output, path, "piped");
	assert_int_equal(output_commit(&output, &err), 0);
	close(ends[1]);
	snprintf(path, sizeof(path), "/dev/fd/%d", ends[0]);
	fd = io_open_seekable(path, &err);
	assert_int_equal(io_read_at(fd, text, sizeof(text), 1), 4);
	assert_string_equal(text, "iped");
	close(fd);
	close(ends[0]);
}

TEST(failures_name_their_cause)
{
	struct output output;
	struct error err;

	begin(&output, "/dev/full", "text");
	assert_int_equal(output_commit(&output, &err), -1);
	assert_string_equal(err.text, "cannot write /dev/full: No space left on device");
	assert_int_equal(output_open(&output, "missing/out", &err), -1);
	assert_int_equal(err.code, ENOENT);
	assert_int_equal(output_open(&output, ".", &err), -1);
	assert_int_equal(err.code, EISDIR);
	assert_int_equal(io_open_seekable(".", &err), -1);
	assert_int_equal(err.code, EISDIR);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_file_changes_only_when_committed),
		cmocka_unit_test(a_link_is_followed),
		cmocka_unit_test(a_fifo_is_written_directly_and_can_be_read_back),
		cmocka_unit_test(failures_name_their_cause),
	};

	return cmocka_run_group_tests(tests, enter_directory, remove_directory);
}
