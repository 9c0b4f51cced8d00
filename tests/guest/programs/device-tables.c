// SPDX-License-Identifier: GPL-2.0-only
/*
 * Gives the module unwind tables that are malformed, and then ones whose rules are random, and has
 * it walk this program's stack with those. Prints a TAP line for each check.
 *
 * Usage: device-tables ADDRESS_OF_SYS_GETPPID
 */
#include <sched.h>
#include <sys/wait.h>

#include <lprof/unwind.h>

#include "client.h"

#define ROUNDS 12
#define CALLS 200
#define ROWS 65536
#define ROW_BYTES 32
#define RULES 64

static struct lprof_row rows[ROWS];
static struct lprof_rule rules[RULES];

#define TABLE(id, ...) \
	(&(struct lprof_table){ .size = sizeof(struct lprof_table), .object = (id), __VA_ARGS__ })
#define WHOLE .nr_rows = ROWS, .nr_rules = RULES, .rows = POINTER(rows), .rules = POINTER(rules)

static uint32_t draw(void)
{
	static uint32_t state = 1;

	state = state * 1664525 + 1013904223;
	return state >> 8;
}

/* Mostly a few words, so that a walk goes on for a while. */
static int32_t draw_offset(void)
{
	return draw() % 8 ? (int32_t)(draw() % 8) * 8 - 24 : (int32_t)(draw() << 8);
}

static void draw_table(void)
{
	for (unsigned int i = 0; i < RULES; i++)
		rules[i] = (struct lprof_rule){ draw_offset(),
						draw_offset(),
						draw_offset(),
						(int16_t)draw_offset(),
						draw() % 2 ? 0 : draw() % 12,
						draw(),
						draw() % 40,
						draw() % 40 };
	for (unsigned int i = 0; i < ROWS; i++)
		rows[i] = (struct lprof_row){ i * ROW_BYTES, draw() % RULES };
}

/* Returns its id, or 0 if there is none. */
static uint32_t take_object(int fd)
{
	struct lprof_object object = { .size = sizeof(object) };

	if (attempt(fd, LPROF_IOC_OBJECT, &object))
		return 0;
	if (object.fd >= 0)
		close(object.fd);
	return object.id;
}

static void refuse_tables(int fd, uint32_t id)
{
	verdict("a table for an object that was not asked for is refused",
		attempt(fd, LPROF_IOC_TABLE, TABLE(LPROF_MAX_OBJECTS - 1, WHOLE)), EINVAL);
	verdict("or that cannot be", attempt(fd, LPROF_IOC_TABLE, TABLE(~0U, WHOLE)), EINVAL);
	verdict("so is one that is said to be another's, which has none",
		attempt(fd, LPROF_IOC_TABLE, TABLE(id, .same_as = LPROF_MAX_OBJECTS - 1)), EINVAL);
	verdict("one that is not in memory",
		attempt(fd, LPROF_IOC_TABLE, TABLE(id, .nr_rows = 1, .nr_rules = 1)), EFAULT);
	verdict("one beyond the limit",
		attempt(fd, LPROF_IOC_TABLE, TABLE(id, .nr_rows = ~0U, .nr_rules = ~0U)), ENOSPC);
	rows[ROWS - 1].rule = RULES;
	verdict("one that lacks a rule", attempt(fd, LPROF_IOC_TABLE, TABLE(id, WHOLE)), EINVAL);
	rows[ROWS - 1] = rows[0];
	verdict("and one that is out of order", attempt(fd, LPROF_IOC_TABLE, TABLE(id, WHOLE)),
		EINVAL);
	draw_table();
	verdict("the object still takes a table", attempt(fd, LPROF_IOC_TABLE, TABLE(id, WHOLE)),
		0);
	verdict("but no second one", attempt(fd, LPROF_IOC_TABLE, TABLE(id, WHOLE)), EINVAL);
}

/* The reader's own calls are not recorded. */
static void call_from_child(void)
{
	if (!fork()) {
		for (int call = 0; call < CALLS; call++)
			getppid();
		_exit(0);
	}
	wait(NULL);
}

/* Returns how many stacks were walked to an end within the limit of frames. */
static unsigned int count_walks(const struct client *client)
{
	const char *ring = client->rings[1];
	unsigned int walks = 0;

	for (uint64_t at = 0; at < client->control[1].head;) {
		const struct lprof_slot *slot = (const void *)(ring + at);
		const struct lprof_user_stack *stack =
			(const void *)(ring + at + LPROF_SLOT_BYTES(0) + sizeof(struct lprof_note));
		uint32_t left = LPROF_BLOCK_BYTES - at % LPROF_BLOCK_BYTES;

		if (left < LPROF_SLOT_BYTES(0) || LPROF_INFO_KIND(slot->info) == LPROF_KIND_STAMP) {
			at += left;
			continue;
		}
		walks += LPROF_INFO_KIND(slot->info) == LPROF_KIND_NOTE &&
			 LPROF_NOTE_TYPE(slot->what) == LPROF_NOTE_USER_STACK &&
			 stack->end <= LPROF_STACK_TOO_DEEP &&
			 LPROF_NOTE_DATA_BYTES(slot->what) <=
				 sizeof(*stack) + 8 * LPROF_MAX_USER_FRAMES;
		at += census_add(&(struct census){ 0 }, ring + at, LPROF_SLOT_BYTES(0));
	}
	return walks;
}

static unsigned int walk_with_random_rules(uint64_t function, bool first)
{
	const uint32_t cpu = 0, self = getpid();
	struct lprof_setup setup = SETUP(.nr_cpus = 1, .cpus = POINTER(&cpu));
	struct client client;
	unsigned int walks;
	uint32_t id;

	setup.buffer_bytes = 4 << 20;
	client = client_open(setup);
	if (first)
		verdict("without user stacks there are no objects",
			attempt(client.fd, LPROF_IOC_TABLE, TABLE(LPROF_OBJECT_VDSO, WHOLE)),
			ESRCH);
	client_start(&client,
		     START(.flags = LPROF_START_USER_STACKS, .functions = POINTER(&function),
			   .nr_functions = 1, .pids = POINTER(&self), .nr_pids = 1));
	draw_table();
	if (first)
		refuse_tables(client.fd, take_object(client.fd));
	while ((id = take_object(client.fd))) {
		draw_table();
		if (attempt(client.fd, LPROF_IOC_TABLE, TABLE(id, WHOLE)))
			err(1, "TABLE");
	}
	call_from_child();
	client_stop(&client);
	walks = count_walks(&client);
	client_close(&client);
	return walks;
}

int main(int argc, char **argv)
{
	unsigned int walks = 0;
	cpu_set_t first;

	if (argc != 2)
		errx(2, "give the address of sys_getppid");
	CPU_ZERO(&first);
	CPU_SET(0, &first);
	sched_setaffinity(0, sizeof(first), &first);
	for (int round = 0; round < ROUNDS; round++)
		walks += walk_with_random_rules(strtoull(argv[1], NULL, 16), !round);
	verdict("with random rules, every walk ends within the limit", walks, ROUNDS * CALLS);
	return 0;
}
