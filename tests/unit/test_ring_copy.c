// SPDX-License-Identifier: GPL-2.0-only
/* Copies a ring that is overwritten at a chosen point. A page fault stands in for the module. */
#include <signal.h>
#include <sys/mman.h>

#include "device/ring_copy.h"
#include "support/scratch.h"

#define BLOCK ((uint64_t)LPROF_BLOCK_BYTES)
#define RING (4 * BLOCK)
/* The ring is full, and its newest block has only just been begun. */
#define FIRST (RING + BLOCK)
#define HEAD (2 * RING + 64)

static struct lprof_control control[2];
static unsigned char *data;

static void come_round(int signal)
{
	(void)signal;
	control[1].first = HEAD + RING;
	mprotect(data, RING, PROT_READ);
}

/* The ring is overwritten when the copy reads from @position, unless that is 0. */
static void expect_copy(uint64_t position, uint64_t bytes, int missed)
{
	uint32_t cpu = 0;
	struct ring rings[2] = { [1] = { .bytes = RING } };
	const struct rings live = { .nr_cpus = 1, .ring = rings, .control = control };
	struct placement placement;
	struct drainers *drainers;
	struct error error;
	struct rings copy;

	rings[1].data = data = mmap(NULL, RING, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	assert_ptr_not_equal(data, MAP_FAILED);
	control[1] = (struct lprof_control){ .first = FIRST, .head = HEAD };
	if (position)
		assert_int_equal(mprotect(data + position % RING, BLOCK, PROT_NONE), 0);
	sigaction(SIGSEGV, &(struct sigaction){ .sa_handler = come_round }, NULL);
	assert_works(placement_survey(&placement, &(u32_vec){ &cpu, 1, 1 }, false, &err));
	drainers = drainers_new(&placement, NULL, &error);
	assert_non_null(drainers);

	assert_int_equal(ring_copy_make(&copy, &live, UINT64_MAX, drainers, &error), missed);
	signal(SIGSEGV, SIG_DFL);
	assert_int_equal(copy.ring[1].head - copy.ring[1].tail, bytes);
	ring_copy_free(&copy);
	drainers_free(drainers);
	placement_free(&placement);
	munmap(data, RING);
}

TEST(an_undisturbed_copy_is_whole)
{
	expect_copy(0, HEAD - FIRST, 0);
}

TEST(a_copy_that_is_overtaken_keeps_the_newer_blocks)
{
	expect_copy(2 * RING - 2 * BLOCK, BLOCK + 64, 0);
}

TEST(a_copy_that_is_overtaken_at_once_has_missed_its_cpu)
{
	expect_copy(2 * RING, 0, 1);
	expect_copy(2 * RING - BLOCK, 64, 1);
}

int main(void)
{
	static const struct CMUnitTest tests[] = {
		cmocka_unit_test(an_undisturbed_copy_is_whole),
		cmocka_unit_test(a_copy_that_is_overtaken_keeps_the_newer_blocks),
		cmocka_unit_test(a_copy_that_is_overtaken_at_once_has_missed_its_cpu),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
