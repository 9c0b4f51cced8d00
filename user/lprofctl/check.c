// SPDX-License-Identifier: GPL-2.0-only
/*
 * lprofctl check: measures how accurate full and budgeted recordings are on this machine.
 *
 * The truth is a loop of system calls, timed before anything is hooked. That includes user space
 * and the kernel's entry code, which no function's total does. So the traced figure is the task's
 * whole time on the CPU between two marks, which like the truth leaves out interrupts. The loop is
 * timed again afterwards, as a machine whose speed changes has no one truth.
 */
#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/utsname.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/machine.h"
#include "lprofctl/commands.h"
#include "lprofctl/hook_option.h"
#include "lprofctl/session.h"
#include "lprofctl/workload.h"
#include "profile/profile.h"

/* Long enough untraced that a mark's own cost does not count, and short enough for the ring. */
#define LOOP_NS 2e6
#define LEAST_TURNS 100
#define FULL_BUFFER_BYTES (128U << 20)
/* Long enough for samples and several periods. */
#define BUDGETED_LOOP_NS 100e6
#define BUDGET 30
/* In percent: a full recording that is further off than this is no good for times. */
#define MOST_ERROR 5
/* In percent: a change in the untraced time that is worth a word. */
#define LEAST_DRIFT 2
/* The trace has the worker under its global PID, which a PID namespace hides from us. */
#define WORKER_NAME "lprofctl check"
#define END_MARK "end"
#define ROW "%-8s"

struct row {
	unsigned long turns;
	double true_ns, raw_ns, calibrated_ns, uncertainty_ns;
};

/* One of the two ways to record. */
struct check {
	const char *hook;
	double budget;
	double loop_ns;
	struct workload_files files;
	int nice; /* as the user ran us */
	uint32_t cpu;
	struct row rows[WORKLOADS];
	double drift; /* the largest change of an untraced time over the recording, in percent */
};

/* Takes a counter as a recording would, but hooks nothing. */
static void show_pmu(void)
{
	const char *name = "instructions";
	struct request request = { .counters = { &name, 1, 1 },
				   .buffer_bytes = LPROF_MIN_BUFFER_BYTES };
	struct recording recording;
	struct error err;

	if (!recording_prepare(&recording, &request, &err))
		printf(ROW "%s counts instructions\n", "PMU:", recording.pmus.list.data[0].name);
	else
		printf(ROW "not usable: %s\n", "PMU:", err.text);
	recording_release(&recording);
}

static void show_hook(const struct lprof_status *status, const struct request *request)
{
	bool possible = (status->trampoline == LPROF_TRAMPOLINE_READY ||
			 status->trampoline == LPROF_TRAMPOLINE_NOT_LOADED) &&
			!access("/sys/kernel/btf/vmlinux", R_OK);

	if (hooking_trampoline_option(request))
		printf(ROW "%s\n", "hook:", HOOK_TRAMPOLINE);
	else
		printf(ROW "%s; %s\n", "hook:", HOOK_FGRAPH,
		       possible ? "--hook trampoline checks the cheaper one" :
				  "this kernel cannot take the trampoline");
}

static int show_machine(const char *hook, struct error *err)
{
	const struct request request = { .hook = hook };
	struct lprof_status status;
	struct utsname system;
	int fd = device_load_and_open(&status, err);
	char model[128];
	bool failed;

	if (fd < 0)
		return -1;
	failed = device_check_version(&status, err) || device_check_idle(&status, err) ||
		 hooking_load(fd, &status, &request, err);
	close(fd);
	if (failed)
		return -1;
	uname(&system);
	machine_cpu_model(model, sizeof(model));
	printf(ROW "%s on %s\n", "kernel:", system.release, model);
	printf(ROW "%.*s, with a clock of %.1f MHz\n", "module:", (int)sizeof(status.version),
	       status.version, (double)status.clock_hz / 1e6);
	show_pmu();
	show_hook(&status, &request);
	fflush(stdout);
	return 0;
}

static int move_to(uint32_t cpu, struct error *err)
{
	cpu_set_t set[LPROF_MAX_CPUS / CPU_SETSIZE] = { 0 };

	CPU_SET_S(cpu, sizeof(set), set);
	if (sched_setaffinity(0, sizeof(set), set))
		return error_errno(err, errno, "cannot stay on CPU %u", cpu);
	return 0;
}

/*
 * The first recording raises this process's priority for good. A workload that inherited that would
 * hold up the reader until the lease of its hooks ran out.
 */
static pid_t fork_workload(const struct check *check)
{
	pid_t pid = fork();

	if (!pid)
		setpriority(PRIO_PROCESS, 0, check->nice);
	return pid;
}

static int send_times(const struct check *check, int fd)
{
	double ns[WORKLOADS];

	workload_warm_up();
	for (int i = 0; i < WORKLOADS; i++)
		ns[i] = workload_time(i, &check->files);
	return write(fd, ns, sizeof(ns)) == sizeof(ns) ? EXIT_SUCCESS : EXIT_FAILURE;
}

/*
 * In a child, as the traced work is. The same calls can cost this process something else, if it
 * shares its files with threads or if its parent is outside its PID namespace.
 */
static int time_untraced(const struct check *check, double ns[WORKLOADS], struct error *err)
{
	const ssize_t bytes = WORKLOADS * sizeof(*ns);
	int times[2];
	pid_t pid = pipe2(times, O_CLOEXEC) ? -1 : fork_workload(check);
	bool whole;

	if (pid < 0)
		return error_errno(err, errno, "cannot start a process");
	if (!pid)
		_exit(send_times(check, times[1]));
	close(times[1]);
	whole = read(times[0], ns, bytes) == bytes;
	close(times[0]);
	waitpid(pid, NULL, 0);
	return whole ? 0 : error_set(err, "the process that times the workloads was killed");
}

static int find_truth(struct check *check, struct error *err)
{
	double ns[WORKLOADS] = { 0 };

	if (time_untraced(check, ns, err))
		return -1;
	for (int i = 0; i < WORKLOADS; i++) {
		check->rows[i].true_ns = ns[i];
		check->rows[i].turns = MAX((unsigned long)(check->loop_ns / ns[i]), LEAST_TURNS);
	}
	return 0;
}

static int find_drift(struct check *check, struct error *err)
{
	double ns[WORKLOADS] = { 0 };

	if (time_untraced(check, ns, err))
		return -1;
	for (int i = 0; i < WORKLOADS; i++)
		check->drift = fmax(check->drift, 100 * fabs(ns[i] / check->rows[i].true_ns - 1));
	return 0;
}

static int work(const struct check *check, int device, struct error *err)
{
	prctl(PR_SET_NAME, WORKER_NAME);
	workload_warm_up();
	for (int i = 0; i < WORKLOADS; i++) {
		/* A new process has pages to fault in, and the hooks have caches to fill. */
		workload_run(i, &check->files, LEAST_TURNS);
		if (device_mark(device, "warm", err) || device_mark(device, workload_name(i), err))
			return -1;
		workload_run(i, &check->files, check->rows[i].turns);
		if (device_mark(device, END_MARK, err))
			return -1;
	}
	return 0;
}

/* The reader's own calls are not recorded, so the work is another process's. */
static int run_worker(struct check *check, struct session *session, struct error *err)
{
	int alive[2], failed, status;
	pid_t pid = pipe2(alive, O_CLOEXEC) ? -1 : fork_workload(check);

	if (pid < 0)
		return error_errno(err, errno, "cannot start a process");
	if (!pid)
		_exit(work(check, session->recording.fd, err) ? EXIT_FAILURE : EXIT_SUCCESS);
	close(alive[1]);
	failed = session_run(session, alive, 1);
	close(alive[0]);
	if (waitpid(pid, &status, 0) < 0 || status || failed || session->recording.status.lost ||
	    session->recording.status.stop != LPROF_STOP_ASKED)
		return error_set(err, "the recording was disturbed, so try again: %s",
				 session->outcome);
	return 0;
}

static struct trace *record(struct check *check, struct error *err)
{
	/* A reader that streams would preempt the short loops, and add its switches to them. */
	const struct options options = {
		.request = { .command_line = "lprofctl check",
			     .mode = check->budget ? LPROF_MODE_STREAM : LPROF_MODE_FILL,
			     .buffer_bytes = check->budget ? 0 : FULL_BUFFER_BYTES,
			     .cpus = { &check->cpu, 1, 1 },
			     .hook = check->hook,
			     .budget = check->budget },
	};
	struct trace *trace = NULL;
	struct session session;

	if (!session_open(&session, &options, err) && !run_worker(check, &session, err))
		trace = trace_open_fd(dup(session.destination.fd), "the trace", err);
	session_close(&session);
	return trace;
}

static int time_traced(struct check *check, struct trace *trace, int i, struct error *err)
{
	const struct profile_options options = {
		.calibrate = true,
		.selection = { .from_mark = workload_name(i), .until_mark = END_MARK },
	};
	double turns = (double)check->rows[i].turns;
	struct profile *profile;

	if (profile_build(&profile, &trace, 1, &options, err))
		return -1;
	for (size_t t = 0; t < profile->task_count; t++) {
		const struct profile_cost *ns = &profile->tasks[t].cost[0];

		if (strcmp(profile->tasks[t].comm, WORKER_NAME) != 0)
			continue;
		check->rows[i].raw_ns = (double)ns->raw_total / turns;
		check->rows[i].calibrated_ns = (double)ns->total / turns;
		check->rows[i].uncertainty_ns = (double)ns->total_uncertainty / turns;
	}
	profile_free(profile);
	if (check->rows[i].raw_ns > 0)
		return 0;
	return error_set(err, "the trace lacks the task that ran the workloads");
}

static int measure(struct check *check, struct error *err)
{
	struct trace *trace;
	int result;

	check->cpu = sched_getcpu();
	if (move_to(check->cpu, err) || find_truth(check, err))
		return -1;
	trace = record(check, err);
	if (!trace)
		return -1;
	result = find_drift(check, err);
	for (int i = 0; i < WORKLOADS && !result; i++)
		result = time_traced(check, trace, i, err);
	trace_close(trace);
	return result;
}

/* Returns the largest error, in percent. */
static double show_times(const struct check *check)
{
	double worst = 0;

	printf("\nNanoseconds a call on CPU %u, ", check->cpu);
	if (check->budget)
		printf("with --budget %g:\n\n", check->budget);
	else
		printf("with the whole kernel hooked:\n\n");
	printf("%-12s %10s %10s %11s %9s %9s\n", "workload", "true", "raw", "calibrated", "+-",
	       "error");
	for (int i = 0; i < WORKLOADS; i++) {
		const struct row *row = &check->rows[i];
		double error = 100 * (row->calibrated_ns / row->true_ns - 1);

		printf("%-12s %10.1f %10.1f %11.1f %9.1f %+8.1f%%\n", workload_name(i),
		       row->true_ns, row->raw_ns, row->calibrated_ns, row->uncertainty_ns, error);
		worst = fmax(worst, fabs(error));
	}
	if (check->drift >= LEAST_DRIFT)
		printf("\nThe true times had moved by up to %.1f%% after this recording. That much of an error\n"
		       "may be the machine's changing speed, which the +- does not cover.\n",
		       check->drift);
	fflush(stdout);
	return worst;
}

static void show_verdict(double full, double budgeted)
{
	printf("\nThe largest error is %.1f%% in a full recording, and %.1f%% with --budget.\n",
	       full, budgeted);
	if (full <= MOST_ERROR)
		puts("Full recordings are accurate here. Use --budget where the slowdown matters.");
	else if (budgeted < full)
		puts("Use --budget for times here, and a full recording for exact counts and single calls.");
	else
		puts("Neither is accurate just now. If other work shares this CPU, try again without it.");
}

static int check_both(const char *hook, const struct workload_files *files, struct error *err)
{
	int nice = getpriority(PRIO_PROCESS, 0);
	struct check full = { hook, .loop_ns = LOOP_NS, .files = *files, .nice = nice };
	struct check budgeted = { hook, .budget = BUDGET, .loop_ns = BUDGETED_LOOP_NS,
				  .files = *files, .nice = nice };
	double full_error;

	if (measure(&full, err))
		return -1;
	full_error = show_times(&full);
	if (measure(&budgeted, err))
		return -1;
	show_verdict(full_error, show_times(&budgeted));
	return 0;
}

int command_check(int argc, char **argv)
{
	struct workload_files files;
	name_vec operands = { 0 };
	struct error err;
	const char *hook;
	int result = hook_option_parse(argc, argv, &hook, &operands, &err);

	if (!result && operands.len)
		result = refuse_arguments(2, (char *[]){ argv[0], (char *)operands.data[0] }, 0,
					  &err);
	vec_free(&operands);
	if (result || show_machine(hook, &err) || workload_files_open(&files, &err))
		return fail(&err);
	signal(SIGCHLD, SIG_DFL);
	result = check_both(hook, &files, &err);
	workload_files_close(&files);
	return result ? fail(&err) : EXIT_SUCCESS;
}
