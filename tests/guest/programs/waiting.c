// SPDX-License-Identifier: GPL-2.0-only
/*
 * Tasks that wait for each other, and say what they measured, as JSON.
 *
 *	waiting chain		"first" reads from "second", which reads from "third"
 *	waiting starved NICE CPU...
 *				"starved" works and sleeps beside a spinner on each CPU, and moves
 *				among them; a pipe from the first CPU ends its sleeps
 */
#include <err.h>
#include <sched.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define MS 1000000LL
#define MOST_CPUS 8
#define STARVED_ROUNDS 10

static int64_t now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return time.tv_sec * 1000 * MS + time.tv_nsec;
}

static void spin(int64_t ns)
{
	for (int64_t until = now() + ns; now() < until;)
		for (volatile int i = 0; i < 10000; i++)
			;
}

static void send_time(const int *pipe)
{
	int64_t time = now();

	if (write(pipe[1], &time, sizeof(time)) != sizeof(time))
		err(EXIT_FAILURE, "write");
}

/* Returns how long it was from the read to the other end's write. */
static int64_t await_time(const int *pipe)
{
	int64_t began = now(), sent;

	if (read(pipe[0], &sent, sizeof(sent)) != sizeof(sent))
		err(EXIT_FAILURE, "read");
	return sent - began;
}

static void pin(int cpu)
{
	cpu_set_t set;

	CPU_ZERO(&set);
	CPU_SET(cpu, &set);
	if (sched_setaffinity(0, sizeof(set), &set))
		err(EXIT_FAILURE, "CPU %d", cpu);
}

/* Returns 0 in the child. */
static pid_t start(const char *name)
{
	pid_t pid = fork();

	if (pid < 0)
		err(EXIT_FAILURE, "fork");
	if (!pid)
		prctl(PR_SET_NAME, name);
	return pid;
}

static void open_pipe(int *ends)
{
	if (pipe(ends))
		err(EXIT_FAILURE, "pipe");
}

static void report(const char *name, int64_t ns)
{
	printf("{\"%s\": %lld}\n", name, (long long)ns);
	fflush(stdout);
}

/* The two writers linger, so that their exits do not keep the task that they woke from its CPU. */
static void chain(void)
{
	int to_first[2], to_second[2];
	int64_t blocked;

	open_pipe(to_first);
	open_pipe(to_second);
	if (!start("third")) {
		usleep(60000);
		send_time(to_second);
		usleep(60000);
		exit(0);
	}
	if (!start("second")) {
		blocked = await_time(to_second);
		spin(20 * MS);
		send_time(to_first);
		usleep(20000);
		report("second", blocked);
		exit(0);
	}
	prctl(PR_SET_NAME, "first");
	usleep(10000);
	report("first", await_time(to_first));
	while (wait(NULL) > 0)
		;
}

/* Of a task that has exited and has not been reaped, so it is for the whole of its life. */
static int64_t run_delay(pid_t pid)
{
	char path[64], text[128], *rest;
	FILE *file;

	snprintf(path, sizeof(path), "/proc/%d/schedstat", pid);
	file = fopen(path, "r");
	if (!file || !fgets(text, sizeof(text), file))
		err(EXIT_FAILURE, "%s", path);
	fclose(file);
	strtoll(text, &rest, 10);
	return strtoll(rest, NULL, 10);
}

/*
 * When a wake-up preempts, the kernel does not read its clock again, so schedstat misses the time from
 * there to the switch. That can be milliseconds in an emulator, and SCHED_BATCH never preempts.
 */
static _Noreturn void starve(int niceness, const int *cpus, int count, const int *go,
			     const int *done)
{
	if (nice(niceness) < 0 || sched_setscheduler(0, SCHED_BATCH, &(struct sched_param){ 0 }))
		err(EXIT_FAILURE, "cannot lower the priority");
	for (int round = 0; round < STARVED_ROUNDS; round++) {
		pin(cpus[round % count]);
		await_time(go);
		spin(10 * MS);
		send_time(done);
	}
	exit(0);
}

static void starved(int niceness, const int *cpus, int count)
{
	pid_t spinners[MOST_CPUS], victim;
	int go[2], done[2];
	siginfo_t exited;

	open_pipe(go);
	open_pipe(done);
	pin(cpus[0]);
	for (int i = 0; i < count; i++) {
		spinners[i] = start("spinner");
		if (spinners[i])
			continue;
		pin(cpus[i]);
		for (;;)
			spin(MS);
	}
	victim = start("starved");
	if (!victim)
		starve(niceness, cpus, count, go, done);
	for (int round = 0; round < STARVED_ROUNDS; round++) {
		usleep(10000);
		send_time(go);
		await_time(done);
	}
	waitid(P_PID, victim, &exited, WEXITED | WNOWAIT);
	/* A zombie may have been preempted on its way to its last switch, so let it get there. */
	for (int i = 0; i < count; i++)
		kill(spinners[i], SIGKILL);
	usleep(200000);
	report("run_delay", run_delay(victim));
}

int main(int argc, char **argv)
{
	int cpus[MOST_CPUS];

	if (argc == 2 && !strcmp(argv[1], "chain")) {
		chain();
	} else if (argc > 3 && argc - 3 <= MOST_CPUS && !strcmp(argv[1], "starved")) {
		for (int i = 3; i < argc; i++)
			cpus[i - 3] = (int)strtol(argv[i], NULL, 10);
		starved((int)strtol(argv[2], NULL, 10), cpus, argc - 3);
	} else {
		errx(2, "usage: waiting chain | starved NICE CPU...");
	}
	return 0;
}
