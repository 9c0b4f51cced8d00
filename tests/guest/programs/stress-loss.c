// SPDX-License-Identifier: GPL-2.0-only
/*
 * Reads too slowly while stress.ko makes a known number of records on CPU 1, and prints
 * TAP lines on whether each was either written or counted lost.
 *
 *	stress-loss CALLS WORK DONE	with the addresses of stress_work() and stress_done()
 *
 * DONE is the trigger, so the recording ends before interrupts can add records.
 */
#include <sched.h>
#include <sys/wait.h>

#include "client.h"

static const uint32_t cpu = 1;

static void move_to(unsigned int where)
{
	cpu_set_t set;

	CPU_ZERO(&set);
	CPU_SET(where, &set);
	if (sched_setaffinity(0, sizeof(set), &set))
		err(1, "cannot move to CPU %u", where);
}

static int burst(long calls)
{
	int fd = open("/sys/module/stress/parameters/burst", O_WRONLY);

	move_to(cpu);
	return dprintf(fd, "%ld", calls) < 0;
}

int main(int argc, char **argv)
{
	struct lprof_setup setup = SETUP(.nr_cpus = 1, .cpus = POINTER(&cpu));
	uint64_t functions[CLIENT_MAX_FUNCTIONS] = { 0 };
	struct census census = { 0 };
	struct lprof_status status;
	struct client client;
	long calls, ending;
	int result;

	if (argc != 4)
		return 2;
	calls = strtol(argv[1], NULL, 10);
	parse_functions(functions, argv + 2);
	census.function = functions[0];
	census.trigger = functions[1];

	move_to(0);
	setup.buffer_bytes *= 2;
	client = client_open(setup);
	client_start(&client, START(.nr_functions = 1, .functions = POINTER(functions),
				    .nr_triggers = 1, .triggers = { functions[1] }));
	if (!fork())
		_exit(burst(calls));
	while (!client_stops_within(&client, 1000))
		client_drain(&client, 1, &census);
	client_drain(&client, 1, &census);
	wait(&result);
	status = device_status();

	/* The last three records are the trigger's entry, exit and note. */
	ending = (long)census.triggers + (long)census.trigger_slots;
	printf("# %lu slots of the burst were written, and %llu records lost\n",
	       census.function_slots, status.lost);
	verdict("the burst ended the recording", !result && status.stop == LPROF_STOP_TRIGGER,
		true);
	verdict("some records were written, and some lost", census.function_slots && status.lost,
		true);
	verdict("written plus lost is made",
		(long long)(census.function_slots + status.lost) + ending, 2 * calls + 3);
	verdict("the notes in the ring state the same loss", (long long)census.lost,
		(long long)status.lost);
	verdict("and the ring held the records counted written",
		(long long)census.slots + (long long)census.notes, (long long)status.records);
	client_close(&client);
	return 0;
}
