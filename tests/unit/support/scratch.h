/* SPDX-License-Identifier: GPL-2.0-only */
/* Files that a test makes and reads back. They have no names, and failures fail the test. */
#ifndef LPROF_SUPPORT_SCRATCH_H
#define LPROF_SUPPORT_SCRATCH_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

#include "base/vec.h"
#include "trace/builder.h"
#include "trace/reader.h"

#define SCRATCH_TEXT_BASE 0xffffffff81000000ULL

#define TEST(name) static void name(void **state __attribute__((unused)))

#define assert_contains(text, part)                              \
	do {                                                     \
		if (!strstr(text, part))                         \
			fail_msg("'%s' lacks '%s'", text, part); \
	} while (0)

/* Runs a call that takes &err last, and shows its message if it fails. */
#define assert_works(call)                        \
	do {                                      \
		struct error err;                 \
		if ((call) < 0)                   \
			fail_msg("%s", err.text); \
	} while (0)

struct scratch {
	int fd;
	struct trace_info info;
	struct trace_writer *writer;
};

/* Describes a trace of CPUs 0 and 3. */
struct trace_info scratch_info(uint32_t nr_counters);
/* Starts such a trace. */
void scratch_begin(struct scratch *scratch, uint32_t nr_counters);
/* Finishes it, and returns its bytes. */
byte_vec scratch_end(struct scratch *scratch);
/* A descriptor for a file of these bytes. */
int scratch_file(const void *data, size_t bytes);
/* Finishes it, and opens it. */
struct trace *scratch_open(struct scratch *scratch);

#endif
