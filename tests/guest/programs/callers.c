// SPDX-License-Identifier: GPL-2.0-only
/*
 * Calls getppid() from stacks of many kinds.
 *
 *	callers known [all]	prints each stack as backtrace() sees it, outermost first. Only the
 *			functions named in_* and main are spelt out, and the others are "?". One
 *			of them all lies in two places, and so cannot be unwound from a copy.
 *	callers stepped	single-steps a child, which so enters the kernel at every instruction
 *	callers bad	calls from stacks that cannot be unwound
 *	callers jit	calls from generated code, which it names in /tmp/perf-PID.map
 *	callers spin	takes page faults, and then works as long in user mode as in the kernel
 *	callers repeat DEPTH TURNS	prints the time of a call from that depth
 */
#include <alloca.h>
#include <dlfcn.h>
#include <err.h>
#include <execinfo.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>
#include <unwind.h>

#define PAGE 4096L
#define MOST_FRAMES 64
#define TOO_DEEP 300

/* No inlining, cloning or tail call, so that each of these has a frame under its own name. */
#ifdef __clang__
#define FRAME __attribute__((noinline, disable_tail_calls))
#else
#define FRAME __attribute__((noipa, optimize("no-optimize-sibling-calls")))
#endif

static volatile int sink;
static const char *name_of(void *address);

static FRAME int in_call(void)
{
	void *frames[MOST_FRAMES];
	int count;

	getppid();
	for (count = backtrace(frames, MOST_FRAMES); count--;)
		printf("%s;", name_of(frames[count]));
	puts("?");
	return fflush(stdout);
}

static FRAME void in_plain(void)
{
	in_call();
}

static FRAME void in_alloca(size_t bytes, int (*callee)(void))
{
	volatile char *room = alloca(bytes);

	room[0] = 1;
	callee();
}

/* With a variable size as well, GCC on x86 keeps the CFA on the stack. */
static FRAME void in_realigned(size_t bytes, int (*callee)(void))
{
	volatile int aligned[16] __attribute__((aligned(256)));
	volatile char room[bytes];

	room[0] = 1;
	aligned[0] = 1;
	callee();
	sink = aligned[0] + room[0];
}

// NOLINTNEXTLINE(misc-no-recursion)
static FRAME void in_recursion(int depth, int (*callee)(void))
{
	if (depth)
		in_recursion(depth - 1, callee);
	else
		callee();
}

static int (*volatile handlers_callee)(void);

static FRAME void in_handler(int number)
{
	(void)number;
	handlers_callee();
}

static FRAME void in_signalled(int flags, int (*callee)(void))
{
	static char other_stack[16 * PAGE];
	const stack_t stack = { .ss_sp = other_stack, .ss_size = sizeof(other_stack) };

	handlers_callee = callee;
	sigaltstack(&stack, NULL);
	sigaction(SIGUSR1, &(struct sigaction){ .sa_handler = in_handler, .sa_flags = flags },
		  NULL);
	kill(getpid(), SIGUSR1);
}

static FRAME void *in_thread(void *unused)
{
	in_call();
	return unused;
}

static FRAME void in_child(void)
{
	if (!fork())
		_exit(in_call());
	wait(NULL);
}

static FRAME int in_comparison(const void *a, const void *b)
{
	return in_call() + (a > b);
}

static FRAME void in_method(void) __asm__("_ZN5outer5Shape9in_methodEv");
static FRAME void in_method(void)
{
	in_call();
}

static int (*plugin)(int (*callback)(void));
static const char *plugin_name;

static FRAME void in_loader(const char *file, const char *name)
{
#ifdef CALLERS_STATIC
	(void)file, (void)name;
#else
	static void *last;
	void *library = dlopen(file, RTLD_NOW);

	plugin = library ? dlsym(library, name) : NULL;
	if (!plugin)
		errx(1, "%s", dlerror());
	if (last && last != plugin)
		errx(1, "the second plug-in is not where the first was");
	last = plugin;
	plugin_name = name;
	plugin(in_call);
	dlclose(library);
#endif
}

static FRAME void in_known(bool all)
{
	pthread_t thread;

	in_plain();
	in_alloca(3 * PAGE, in_call);
	in_realigned(100, in_call);
	in_recursion(20, in_call);
	in_signalled(0, in_call);
	if (all)
		in_signalled(SA_ONSTACK, in_call);
	in_child();
	in_method();
	qsort((int[]){ 1, 2 }, 2, sizeof(int), in_comparison);
	if (!pthread_create(&thread, NULL, in_thread, NULL))
		pthread_join(thread, NULL);
	in_loader("/usr/local/bin/callers-small", "in_small");
	in_loader("/usr/local/bin/callers-large", "in_large");
}

static FRAME int in_leaf(void)
{
	return sink++;
}

/* Step by step, a reading of the time would be out of date every time, and be tried again. */
static FRAME int in_clock(void)
{
	struct timespec resolution;

	return clock_getres(CLOCK_MONOTONIC, &resolution);
}

static FRAME void in_steps(void)
{
	in_alloca(100, in_leaf);
	in_realigned(100, in_leaf);
	in_clock();
	in_signalled(0, in_leaf);
}

static FRAME void in_stepped(void)
{
	pid_t child = fork();
	long signal = 0, steps = 0;
	int status;

	if (!child) {
		ptrace(PTRACE_TRACEME, 0, 0, 0);
		usleep(500000);
		prctl(PR_SET_NAME, "stepped");
		raise(SIGSTOP);
		in_steps();
		_exit(0);
	}
	while (waitpid(child, &status, 0) == child && WIFSTOPPED(status)) {
		signal = WSTOPSIG(status) == SIGUSR1 ? SIGUSR1 : 0;
		ptrace(PTRACE_SINGLESTEP, child, 0, signal);
		steps += WSTOPSIG(status) == SIGTRAP;
	}
	printf("%ld\n", steps);
}

/*
 * Makes the call with another stack pointer and frame pointer. One of the two functions has its
 * return address by the first, and the other has it by the second.
 */
void in_wild_sp(void *pointer), in_wild_fp(void *pointer);
#define STRING(text) #text
#define NUMBER(macro) STRING(macro)
#ifdef __aarch64__
#define WILD(name, base)                                                                 \
	".globl " #name "; .type " #name ", %function\n" #name                           \
	": .cfi_startproc; mov x9, sp; mov x10, x29\n"                                   \
	".cfi_def_cfa " #base ", 16; .cfi_offset x29, -16; .cfi_offset x30, -8\n"        \
	"mov sp, x0; mov x29, x0; mov x8, " NUMBER(                                      \
		SYS_getppid) "; svc 0\n"                                                 \
			     "mov sp, x9; mov x29, x10; ret; .cfi_endproc; .size " #name \
			     ", . - " #name "\n"
__asm__(".text\n.balign 4\n" WILD(in_wild_sp, sp) WILD(in_wild_fp, x29));
#else
#define WILD(name, base)                                                                     \
	".globl " #name "; .type " #name ", @function\n" #name                               \
	": .cfi_startproc; mov %rsp, %r8; mov %rbp, %r9\n"                                   \
	".cfi_def_cfa %" #base ", 16; .cfi_offset %rbp, -16\n"                               \
	"mov %rdi, %rsp; mov %rdi, %rbp; mov $" NUMBER(                                      \
		SYS_getppid) ", %eax; syscall\n"                                             \
			     "mov %r8, %rsp; mov %r9, %rbp; ret; .cfi_endproc; .size " #name \
			     ", . - " #name "\n"
__asm__(".text\n" WILD(in_wild_sp, rsp) WILD(in_wild_fp, rbp));
#endif

static FRAME int in_quiet_call(void)
{
	return getppid();
}

static void call_as(const char *task, void (*function)(void *), void *pointer)
{
	prctl(PR_SET_NAME, task);
	function(pointer);
}

static FRAME void in_bad(void)
{
	static uintptr_t words[PAGE] __attribute__((aligned(16)));

	/* By then the reader has the tables. */
	usleep(500000);
	call_as("unmapped", in_wild_sp, (void *)PAGE);
	call_as("kernel", in_wild_sp, (void *)-PAGE);
	memset(words, 'A', sizeof(words));
	call_as("smashed", in_wild_sp, words);
	/* A frame record that names itself as its caller's. */
	words[0] = (uintptr_t)words;
	words[1] = (uintptr_t)in_wild_fp + 16;
	call_as("looping", in_wild_fp, words);
	prctl(PR_SET_NAME, "deep");
	in_recursion(TOO_DEEP, in_quiet_call);
}

static FRAME void in_jit(void)
{
	/* Each makes a frame record, and calls its argument. */
#ifdef __aarch64__
	static const uint32_t code[] = { 0xa9bf7bfd, 0x910003fd, 0xd63f0000, 0xa8c17bfd,
					 0xd65f03c0 };
#else
	static const uint8_t code[] = { 0x55, 0x48, 0x89, 0xe5, 0xff, 0xd7, 0x5d, 0xc3 };
#endif
	char *page = mmap(NULL, PAGE, PROT_READ | PROT_WRITE | PROT_EXEC,
			  MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	char path[64];
	FILE *map;

	snprintf(path, sizeof(path), "/tmp/perf-%d.map", getpid());
	map = fopen(path, "w");
	if (!map || page == MAP_FAILED)
		err(1, "%s", path);
	memcpy(page, code, sizeof(code));
	__builtin___clear_cache(page, page + sizeof(code));
	fprintf(map, "not a line\n%lx %zx old name\n%lx %zx JS:render <b>\033\r\n", (uintptr_t)page,
		sizeof(code), (uintptr_t)page, sizeof(code));
	fclose(map);
	((void (*)(int (*)(void)))page)(in_quiet_call);
	/* In a container, the map can be found only while the process is there. */
	sleep(1);
}

static uint64_t now_ns(clockid_t clock)
{
	struct timespec now;

	clock_gettime(clock, &now);
	return now.tv_sec * 1000000000ULL + now.tv_nsec;
}

static FRAME void in_arithmetic(void)
{
	for (int turn = 0; turn < 1000000; turn++)
		sink += turn;
}

static FRAME void in_faults(long pages)
{
	volatile char *memory = mmap(NULL, pages * PAGE, PROT_READ | PROT_WRITE,
				     MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	for (long page = 0; page < pages; page++)
		memory[page * PAGE] = 1;
}

static FRAME void in_spin(void)
{
	static char buffer[256 * PAGE];
	int zero = open("/dev/zero", O_RDONLY);

	in_faults(100);
	while (now_ns(CLOCK_THREAD_CPUTIME_ID) < 400000000)
		in_arithmetic();
	while (now_ns(CLOCK_THREAD_CPUTIME_ID) < 800000000)
		sink = (int)pread(zero, buffer, sizeof(buffer), 0);
}

static long turns;

/* The least of several runs, as an interrupt may land on one. */
static FRAME int in_turns(void)
{
	/* perf copies 8 KiB of a stack, or less if it ends sooner, which would depend on ASLR. */
	volatile char as_in_a_server[2 * PAGE];
	uint64_t least = UINT64_MAX;

	for (size_t i = 0; i < sizeof(as_in_a_server); i += PAGE / 2)
		as_in_a_server[i] = 0;
	for (int run = 0; run < 10; run++) {
		uint64_t start = now_ns(CLOCK_MONOTONIC), time;

		for (long turn = 0; turn < turns / 10; turn++)
			getppid();
		time = now_ns(CLOCK_MONOTONIC) - start;
		least = time < least ? time : least;
	}
	return printf("%.1f\n", 10 * (double)least / (double)turns);
}

FRAME int main(int argc, char **argv)
{
	const char *job = argc > 1 ? argv[1] : "";

	if (!strcmp(job, "known")) {
		in_known(argc > 2);
	} else if (!strcmp(job, "stepped")) {
		in_stepped();
	} else if (!strcmp(job, "bad")) {
		in_bad();
	} else if (!strcmp(job, "jit")) {
		in_jit();
	} else if (!strcmp(job, "spin")) {
		in_spin();
	} else if (!strcmp(job, "repeat") && argc == 4) {
		turns = strtol(argv[3], NULL, 10);
		/* By now the reader has the tables. */
		usleep(200000);
		in_recursion((int)strtol(argv[2], NULL, 10), in_turns);
	} else {
		errx(2, "unknown job '%s'", job);
	}
	return 0;
}

#define NAMED(function)                       \
	{                                     \
		(void *)(function), #function \
	}

static const char *name_of(void *address)
{
	static const struct {
		void *start;
		const char *name;
	} own[] = {
		NAMED(main),	     NAMED(in_known),
		NAMED(in_call),	     NAMED(in_plain),
		NAMED(in_alloca),    NAMED(in_realigned),
		NAMED(in_recursion), NAMED(in_handler),
		NAMED(in_signalled), NAMED(in_thread),
		NAMED(in_child),     NAMED(in_comparison),
		NAMED(in_loader),    { (void *)in_method, "outer::Shape::in_method" },
	};
	void *start = _Unwind_FindEnclosingFunction(address);

	for (size_t i = 0; i < sizeof(own) / sizeof(*own); i++) {
		if (own[i].start == start)
			return own[i].name;
	}
	return start && start == (void *)plugin ? plugin_name : "?";
}
