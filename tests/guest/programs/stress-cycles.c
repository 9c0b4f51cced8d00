// SPDX-License-Identifier: GPL-2.0-only
/*
 * Starts and stops recordings of every shape, and checks their rings. It is several
 * times quicker than lprofctl, which names every symbol at each start.
 *
 *	stress-cycles FIRST COUNT EVENT SLEEP [FUNCTION...]
 *
 * FIRST numbers the first cycle, and the number picks the shape. EVENT is a trace event's
 * id. SLEEP is the address of a function that nanosleep() sleeps in, and each cycle
 * leaves a child asleep there. Without a FUNCTION, the whole kernel is hooked.
 */
#include <linux/perf_event.h>
#include <signal.h>

#include "client.h"

static uint64_t functions[CLIENT_MAX_FUNCTIONS];
static unsigned int nr_functions;
static uint32_t event;

/* The moduli have no common factor, so that every combination comes up. */
static struct lprof_setup setup_for(unsigned int cycle)
{
	static const struct lprof_counter faults = { .source = LPROF_SOURCE_PAGE_FAULTS,
						     .last_cpu = UINT32_MAX };
	static const uint32_t first_cpu;

	return SETUP(.mode = cycle % 3, .nr_counters = cycle % 2, .counters = POINTER(&faults),
		     .nr_cpus = cycle % 11 == 4, .cpus = POINTER(&first_cpu));
}

static struct lprof_start start_for(unsigned int cycle)
{
	struct lprof_start start = START(.functions = POINTER(functions),
					 .roots = POINTER(functions), .events = POINTER(&event),
					 .nr_functions = nr_functions > 1 ? nr_functions : 0);

	switch (cycle % 7) {
	case 1:
		start.depth = 3;
		break;
	case 2:
		start.nr_roots = 1;
		break;
	case 3:
		start.nr_events = 1;
		break;
	case 4:
		start.sample_hz = 500;
		start.sample_type = PERF_TYPE_SOFTWARE;
		start.sample_config = PERF_COUNT_SW_CPU_CLOCK;
		break;
	case 5:
		start.nr_triggers = 1;
		start.triggers[0] = functions[0];
		break;
	case 6:
		start.duration_ns = 15000000;
		break;
	}
	return start;
}

/* It wakes in a later cycle, between two, or after the module has gone. */
static void leave_sleeper(const struct client *client, unsigned int cycle)
{
	int closed[2];
	char none;

	if (pipe(closed))
		err(1, "pipe");
	if (!fork()) {
		close(client->fd);
		close(closed[1]);
		usleep(100000 << cycle % 6);
		_exit(0);
	}
	close(closed[1]);
	if (read(closed[0], &none, 1))
		err(1, "read");
	close(closed[0]);
	usleep(10000);
}

static void check_rings(struct client *client, unsigned int cycle)
{
	struct lprof_status status = device_status();
	struct census census = { 0 };

	for (unsigned int ring = 1; ring <= client->setup.nr_cpus; ring++)
		client_drain(client, ring, &census);
	if (status.mode == LPROF_MODE_RING ? !census.notes :
					     census.slots + census.notes != status.records)
		errx(1, "cycle %u: the rings hold %lu of %llu records", cycle,
		     census.slots + census.notes, status.records);
}

static void run_cycle(unsigned int cycle)
{
	struct client client = client_open(setup_for(cycle));

	client_start(&client, start_for(cycle));
	leave_sleeper(&client, cycle);
	/* The others end as when a reader dies. */
	if (cycle % 5 != 4) {
		client_stop(&client);
		check_rings(&client, cycle);
	}
	client_close(&client);
}

int main(int argc, char **argv)
{
	unsigned int first, count;

	if (argc < 5)
		return 2;
	first = strtoul(argv[1], NULL, 10);
	count = strtoul(argv[2], NULL, 10);
	event = strtoul(argv[3], NULL, 10);
	nr_functions = parse_functions(functions, argv + 4);
	signal(SIGCHLD, SIG_IGN);
	for (unsigned int i = 0; i < count; i++)
		run_cycle(first + i);
	return 0;
}
