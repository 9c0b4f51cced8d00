// SPDX-License-Identifier: GPL-2.0-only
/*
 * Carries out the benchmark's requests. The host's speed drifts, so a recording is made in slices of
 * a few milliseconds, and the operations of each are run again at once without hooks or samples.
 */
#include <alloca.h>
#include <err.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "../silicon/graph.h"
#include "base/macros.h"
#include "recorder.h"
#include "sampler.h"
#include "workloads.h"

#define OPERATIONS_A_LOOK 64 /* at the clock */
#define OPERATIONS_A_TIDY 8192
#define WARM_UP_OPERATIONS 64
#define PASS_ROUNDS 16
#define SLICES_A_ROUND 16
#define MOST_TRIES 2000
#define MOST_STOLEN_NS 50000

static struct exchange *exchange;
static uint32_t stint, period_number;

/* The kernel's own interrupts are signals, and would switch tasks under the hooks. */
static void allow_interrupts(bool allowed)
{
	sigset_t set;

	sigemptyset(&set);
	sigaddset(&set, SIGALRM);
	sigaddset(&set, SIGIO);
	pthread_sigmask(allowed ? SIG_UNBLOCK : SIG_BLOCK, &set, NULL);
}

static void tidy(void)
{
	allow_interrupts(true);
	workloads_tidy();
	allow_interrupts(false);
}

/* A function's speed can depend on where its frame lies in a page, so that is always the same. */
static __attribute__((noinline)) void run(const struct request *request, uint64_t first,
					  uint64_t stride, uint64_t count)
{
	volatile char *padding = alloca((uintptr_t)__builtin_frame_address(0) % 4096 + 16);

	*padding = 0;
	workloads_run(&workloads[request->workload], first, stride, count);
	*padding = 1;
}

static void note(enum lprof_note_type type, uint32_t arg)
{
	recorder_note(recorder_clock(), type, arg, NULL, 0);
}

static void become(bool recorded)
{
	recorder_task = (struct running){ recorded ? EXCHANGE_PID : EXCHANGE_PID + 1, stint,
					  recorded ? LPROF_ROLE_TRACED : LPROF_ROLE_MUTED };
}

static void patch(const struct request *request, bool hooked)
{
	static uint64_t writable[1U << 16]; /* by page, in a range that the kernel's text fits in */

	for (uint32_t i = 0; i < request->site_count; i++) {
		uint64_t site = request->sites[i], page = (site + 4) / 4096;

		if (writable[page % ARRAY_SIZE(writable)] != page || site % 4096 > 4091)
			graph_unprotect((void *)site);
		writable[page % ARRAY_SIZE(writable)] = page;
		graph_patch((void *)site, hooked);
	}
}

static void note_period(const struct request *request)
{
	static uint64_t data[2 + LPROF_PERIOD_MAX_FUNCTIONS];

	data[0] = request->reader_ns;
	data[1] = request->anchors;
	for (uint32_t i = 0; i < request->site_count; i++)
		data[2 + i] = request->sites[i];
	recorder_note(recorder_clock(), LPROF_NOTE_PERIOD, period_number, data,
		      (2 + request->site_count) * sizeof(*data));
}

static void record_operations(const struct request *request, struct reply *reply)
{
	uint64_t begun = recorder_clock(), count;

	reply->operations = 0;
	do {
		count = MIN(OPERATIONS_A_LOOK, request->most_operations - reply->operations);
		run(request, request->first + reply->operations * request->stride, request->stride,
		    count);
		reply->operations += count;
		reply->records = recorder_bytes() / LPROF_SLOT_BYTES(0);
	} while (recorder_clock() - begun < request->ticks &&
		 reply->records < request->most_records &&
		 reply->operations < request->most_operations &&
		 recorder_bytes() < EXCHANGE_SLICE_BYTES / 2);
}

static void record_slice(const struct request *request, struct reply *reply)
{
	uint64_t begun;

	patch(request, true);
	recorder_rewind(exchange);
	run(request, request->first, 0, WARM_UP_OPERATIONS);
	if (request->measures_sample)
		sampler_calibrate(request->sample_ns, 1);

	recorder_rewind_ring();
	become(false);
	if (request->begins_period)
		note_period(request);
	sampler_start(request->sample_ns);
	note(LPROF_NOTE_SWITCH, LPROF_SWITCH_SLEEPING);
	become(true);
	note(LPROF_NOTE_TICK, 0);
	begun = recorder_clock();
	if (stint % SLICES_A_ROUND == 0) {
		recorder_calibrate(LPROF_PHASE_PERIODIC);
		recorder_note(begun, LPROF_NOTE_TICK, 0, NULL, 0);
	}
	sampler_allow(true);
	record_operations(request, reply);
	sampler_allow(false);
	reply->recorded_ticks = recorder_clock() - begun;
	note(LPROF_NOTE_SWITCH, LPROF_SWITCH_SLEEPING);
	recorder_task = (struct running){ EXCHANGE_PID + 1, stint + 1, LPROF_ROLE_MUTED };
	note(LPROF_NOTE_TICK, 0);
	sampler_stop();
	reply->ring_bytes = recorder_bytes();
	patch(request, false);
}

/* Code runs slowly for a while after it has been patched. */
static void time_slice(const struct request *request, struct reply *reply)
{
	uint64_t begun;

	run(request, request->first, 0, WARM_UP_OPERATIONS * 8);
	begun = recorder_clock();
	run(request, request->first, request->stride, reply->operations);
	reply->true_ticks = recorder_clock() - begun;
}

static long count_preemptions(void)
{
	struct rusage usage;

	/* The kernel has a getrusage() of its own, which the linker would take. */
	syscall(SYS_getrusage, RUSAGE_THREAD, &usage);
	return usage.ru_nivcsw;
}

static int64_t read_ns(clockid_t clock)
{
	struct timespec now;

	syscall(SYS_clock_gettime, clock, &now);
	return now.tv_sec * 1000000000LL + now.tv_nsec;
}

/* A thread's CPU time leaves out what a hypervisor has stolen. */
static int64_t ns_off_cpu(void)
{
	return read_ns(CLOCK_MONOTONIC) - read_ns(CLOCK_THREAD_CPUTIME_ID);
}

/*
 * A slice is run again if it lost its CPU. In a real kernel the replay would see a switch, and leave
 * the other task's time out. A hypervisor's pause it cannot see, and lprofctl warns of those.
 */
static void run_slice(const struct request *request, struct reply *reply)
{
	int tries = 0;
	int64_t off_cpu;
	long before;

	period_number += request->begins_period;
	do {
		if (++tries > MOST_TRIES)
			errx(EXIT_FAILURE, "this machine is too busy: every slice is preempted");
		tidy();
		before = count_preemptions();
		off_cpu = ns_off_cpu();
		record_slice(request, reply);
		time_slice(request, reply);
	} while (count_preemptions() != before || ns_off_cpu() - off_cpu > MOST_STOLEN_NS);
	stint++;
}

static void run_pass(const struct request *request, struct reply *reply)
{
	bool starts = request->command == COMMAND_START;

	recorder_rewind(exchange);
	become(false);
	graph_use_trampoline(request->trampoline);
	for (int i = 0; i < PASS_ROUNDS; i++)
		recorder_calibrate(starts ? LPROF_PHASE_START : LPROF_PHASE_STOP);
	if (starts && request->sample_ns)
		sampler_calibrate(request->sample_ns, PASS_ROUNDS);
	recorder_rewind_ring();
	note(starts ? LPROF_NOTE_START : LPROF_NOTE_STOP, 0);
	reply->ring_bytes = recorder_bytes();
}

static void spin(const struct request *request)
{
	for (uint64_t done = 0; done < request->spin_operations; done += OPERATIONS_A_TIDY) {
		tidy();
		run(request, request->spin_first + done, 1,
		    MIN(OPERATIONS_A_TIDY, request->spin_operations - done));
	}
}

static void describe_workloads(void)
{
	for (const struct workload *workload = workloads; workload < workloads_end; workload++) {
		char *name = exchange->workloads[exchange->workload_count].name;

		for (size_t i = 0; workload->name[i]; i++)
			name[i] = workload->name[i];
		exchange->workloads[exchange->workload_count++].cycle = workload->cycle;
	}
}

void serve(void)
{
	char turn = 0;

	exchange = mmap(NULL, sizeof(*exchange), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_POPULATE,
			EXCHANGE_MEMORY_FD, 0);
	if (exchange == MAP_FAILED)
		err(EXIT_FAILURE, "cannot map the benchmark's memory");
	/* The module too touches its rings before it starts. */
	memset(exchange->ring, 0, sizeof(exchange->ring));
	allow_interrupts(false);
	sampler_init();
	describe_workloads();
	while (write(EXCHANGE_SOCKET_FD, &turn, 1) == 1 &&
	       read(EXCHANGE_SOCKET_FD, &turn, 1) == 1) {
		if (exchange->request.command == COMMAND_SLICE)
			run_slice(&exchange->request, &exchange->reply);
		else if (exchange->request.command == COMMAND_SPIN)
			spin(&exchange->request);
		else
			run_pass(&exchange->request, &exchange->reply);
		exchange->reply.clock = recorder_clock();
	}
	_exit(EXIT_SUCCESS);
}
