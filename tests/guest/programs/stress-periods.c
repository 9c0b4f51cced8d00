// SPDX-License-Identifier: GPL-2.0-only
/*
 * Changes the hooked functions of a budgeted recording as fast as the kernel can, which no planner
 * would pay for. It checks that calls are recorded in just those periods that list their function.
 *
 *	stress-periods COUNT OFFSET GETSID FUNCTION...
 *
 * GETSID is the entry of getsid(), and OFFSET that of a function in the text of stress.ko, which
 * may come and go. Run it on a CPU that stays online.
 */
#include <linux/perf_event.h>
#include <sys/resource.h>
#include <sys/socket.h>

#include "client.h"

#define CALLS 10
#define PROGRESS_EVERY 200
#define SHORT_LEASE_NS 100000

static uint64_t functions[CLIENT_MAX_FUNCTIONS];
static unsigned int nr_functions;

/* Where the module was last seen. By the time that is used, it may be anything else. */
static uint64_t module_text(void)
{
	static uint64_t address;
	FILE *file = fopen("/sys/module/stress/sections/.text", "r");
	char text[32];

	if (file && fgets(text, sizeof(text), file))
		address = strtoull(text, NULL, 16);
	if (file)
		fclose(file);
	return address;
}

/* The bits of @number choose the functions. */
static void begin_period(const struct client *client, unsigned int number, uint64_t offset,
			 uint64_t lease_ns)
{
	uint64_t chosen[CLIENT_MAX_FUNCTIONS + 1], text = module_text();
	struct lprof_period period = { .size = sizeof(period),
				       .functions = POINTER(chosen),
				       .lease_ns = lease_ns };

	for (unsigned int i = 0; i < nr_functions; i++) {
		if (number >> i & 1)
			chosen[period.nr_functions++] = functions[i];
	}
	if (text)
		chosen[period.nr_functions++] = text + offset;
	if (attempt(client->fd, LPROF_IOC_PERIOD, &period))
		err(1, "PERIOD %u", number);
}

/* A child makes the calls, since the reader's own are not recorded. Returns a socket to it. */
static int start_caller(void)
{
	int ends[2];
	pid_t child;
	char word;

	if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends))
		err(1, "socketpair");
	child = fork();
	if (child < 0)
		err(1, "fork");
	close(ends[!child]);
	if (child)
		return ends[1];
	while (read(ends[0], &word, 1) == 1) {
		for (int i = 0; i < CALLS; i++)
			getsid(0);
		if (write(ends[0], &word, 1) != 1)
			break;
	}
	_exit(0);
}

static void make_calls(int caller)
{
	char word = 0;

	if (write(caller, &word, 1) != 1 || read(caller, &word, 1) != 1)
		errx(1, "the child has gone");
}

static void drain(struct client *client, struct census *census)
{
	client->tails[LPROF_SIDE_RING].tail = client->control[LPROF_SIDE_RING].head;
	for (unsigned int ring = 1; ring <= client->setup.nr_cpus; ring++)
		client_drain(client, ring, census);
}

int main(int argc, char **argv)
{
	struct lprof_setup setup = SETUP(.mode = LPROF_MODE_STREAM);
	struct census census = { 0 };
	unsigned int count, hooked_calls = 0;
	struct client client;
	uint64_t offset;
	int caller;

	if (argc < 4)
		return 2;
	count = strtoul(argv[1], NULL, 10);
	offset = strtoull(argv[2], NULL, 16);
	nr_functions = parse_functions(functions, argv + 3);
	census.function = functions[0];

	/* Like the real reader, it outranks the load. */
	if (setpriority(PRIO_PROCESS, 0, PRIO_MIN))
		err(1, "setpriority");
	caller = start_caller();
	/* Nothing drains during a change of period, and the module makes 48 MB of records. */
	setup.buffer_bytes = 128 << 20;
	client = client_open(setup);
	client_start(&client, START(.flags = LPROF_START_BUDGET, .sample_hz = 100,
				    .sample_type = PERF_TYPE_SOFTWARE,
				    .sample_config = PERF_COUNT_SW_CPU_CLOCK));
	for (unsigned int number = 0; number < count; number++) {
		/* This lease runs out while the next period is being asked for. */
		if (number % 3 == 2)
			begin_period(&client, ~number, offset, SHORT_LEASE_NS);
		begin_period(&client, number, offset, LPROF_MAX_LEASE_NS);
		make_calls(caller);
		hooked_calls += number & 1 ? CALLS : 0;
		drain(&client, &census);
		if (number % PROGRESS_EVERY == 0)
			warnx("period %u of %u", number, count);
	}
	client_stop(&client);
	drain(&client, &census);
	client_close(&client);

	verdict("no record is lost", (long long)census.lost, 0);
	verdict("a call is recorded just when its function is listed",
		(long long)census.function_slots, 2LL * hooked_calls);
	return 0;
}
