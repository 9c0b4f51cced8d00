// SPDX-License-Identifier: GPL-2.0-only
/*
 * Gives /dev/lprof the ioctl arguments of a buggy client, and prints TAP lines.
 *
 *	device-arguments FUNCTION	the address of a hookable function
 */
#include <linux/perf_event.h>
#include <stddef.h>

#include "client.h"

#define NOWHERE 8
#define PERIOD(...) (&(struct lprof_period){ .size = sizeof(struct lprof_period), __VA_ARGS__ })

static uint64_t function;

static void check_size(int fd, const char *name, unsigned long command, uint32_t size,
		       uint32_t released_size)
{
	const struct {
		const char *title;
		uint32_t size;
		int expected;
	} cases[] = {
		{ "no size", 0, EINVAL },
		{ "a short size", released_size - 1, EINVAL },
		{ "a huge size", UINT32_MAX, E2BIG },
		{ "an unknown member", size + 8, E2BIG },
	};
	uint32_t argument[1024] = { 0 };
	char title[80];

	argument[size / 4] = 1;
	for (size_t i = 0; i < COUNT(cases); i++) {
		argument[0] = cases[i].size;
		snprintf(title, sizeof(title), "%s with %s", name, cases[i].title);
		verdict(title, attempt(fd, command, argument), cases[i].expected);
	}
	snprintf(title, sizeof(title), "%s with a bad pointer", name);
	verdict(title, attempt(fd, command, (void *)NOWHERE), EFAULT);
}

static void check_sizes(int fd)
{
	struct {
		struct lprof_status status;
		uint64_t later;
	} grown = { .status.size = sizeof(grown) };

	check_size(fd, "STATUS", LPROF_IOC_STATUS, sizeof(struct lprof_status),
		   offsetof(struct lprof_status, trampoline));
	check_size(fd, "SETUP", LPROF_IOC_SETUP, sizeof(struct lprof_setup),
		   sizeof(struct lprof_setup));
	check_size(fd, "SYMBOLS", LPROF_IOC_SYMBOLS, sizeof(struct lprof_symbols),
		   sizeof(struct lprof_symbols));
	check_size(fd, "START", LPROF_IOC_START, sizeof(struct lprof_start),
		   offsetof(struct lprof_start, patterns));
	check_size(fd, "MARK", LPROF_IOC_MARK, sizeof(struct lprof_text),
		   sizeof(struct lprof_text));
	check_size(fd, "REPORT", LPROF_IOC_REPORT, sizeof(struct lprof_text),
		   sizeof(struct lprof_text));
	check_size(fd, "PERIOD", LPROF_IOC_PERIOD, sizeof(struct lprof_period),
		   sizeof(struct lprof_period));
	verdict("a newer client's zeros are accepted", attempt(fd, LPROF_IOC_STATUS, &grown), 0);
	verdict("an unknown command", attempt(fd, LPROF_IOC_STATUS + 0x3f, NULL), ENOTTY);
	verdict("STOP with an argument", attempt(fd, LPROF_IOC_STOP, &grown), EINVAL);
}

static void check_without_recording(int fd)
{
	struct lprof_symbols symbols = { .size = sizeof(symbols), .buffer = NOWHERE, .bytes = 64 };
	struct lprof_text text = { .size = sizeof(text) };

	verdict("START before SETUP", attempt(fd, LPROF_IOC_START, &START()), EBADFD);
	verdict("STOP before START", attempt(fd, LPROF_IOC_STOP, NULL), ESRCH);
	verdict("PERIOD before SETUP", attempt(fd, LPROF_IOC_PERIOD, PERIOD()), EBADFD);
	verdict("MARK before START", attempt(fd, LPROF_IOC_MARK, &text), ESRCH);
	verdict("REPORT from another than the reader", attempt(fd, LPROF_IOC_REPORT, &text),
		EBADFD);
	memset(text.text, 'x', sizeof(text.text));
	verdict("a mark without an end", attempt(fd, LPROF_IOC_MARK, &text), EINVAL);
	verdict("SYMBOLS with too little room", attempt(fd, LPROF_IOC_SYMBOLS, &symbols), ENOSPC);
	symbols.bytes += 4096;
	verdict("SYMBOLS with a bad buffer", attempt(fd, LPROF_IOC_SYMBOLS, &symbols), EFAULT);
	symbols.reserved = 1;
	verdict("SYMBOLS with a reserved member", attempt(fd, LPROF_IOC_SYMBOLS, &symbols), EINVAL);
}

/* A refusal without a reason counts as -1. */
static void refuse_setup(int fd, const char *title, struct lprof_setup setup, int expected)
{
	int actual = attempt(fd, LPROF_IOC_SETUP, &setup);

	verdict(title, setup.error[0] ? actual : -1, expected);
}

static void refuse_buffer(int fd, const char *title, uint64_t bytes, int expected)
{
	struct lprof_setup setup = SETUP();

	setup.buffer_bytes = bytes;
	refuse_setup(fd, title, setup, expected);
}

#define refuse_counter(fd, title, expected, ...)                                               \
	refuse_setup(fd, title,                                                                \
		     SETUP(.nr_counters = 1, .counters = POINTER((&(struct lprof_counter){     \
						     .last_cpu = UINT32_MAX, __VA_ARGS__ }))), \
		     expected)

static void check_setup(int fd)
{
	struct lprof_setup setup = SETUP();
	uint32_t cpu = UINT32_MAX;

	setup.abi++;
	refuse_setup(fd, "another interface", setup, EPROTO);
	refuse_setup(fd, "an unknown mode", SETUP(.mode = LPROF_MODE_RING + 1), EINVAL);
	refuse_buffer(fd, "a tiny buffer", LPROF_MIN_BUFFER_BYTES - 1, EINVAL);
	refuse_buffer(fd, "a buffer whose size overflows", UINT64_MAX, EINVAL);
	refuse_buffer(fd, "a buffer larger than memory", LPROF_MAX_BUFFER_BYTES, ENOMEM);
	refuse_setup(fd, "too many CPUs", SETUP(.nr_cpus = UINT32_MAX), E2BIG);
	refuse_setup(fd, "a bad CPU list", SETUP(.nr_cpus = 1, .cpus = NOWHERE), EFAULT);
	refuse_setup(fd, "an absent CPU", SETUP(.nr_cpus = 1, .cpus = POINTER(&cpu)), EINVAL);
	refuse_setup(fd, "too many counters", SETUP(.nr_counters = UINT32_MAX), E2BIG);
	refuse_setup(fd, "a bad counter list", SETUP(.nr_counters = 1, .counters = NOWHERE),
		     EFAULT);
	refuse_counter(fd, "a column past the last", EINVAL, .column = LPROF_MAX_COUNTERS);
	refuse_counter(fd, "a gap in the columns", EINVAL, .column = 1);
	refuse_counter(fd, "a column that leaves out a CPU", EINVAL, .first_cpu = 1);
	refuse_counter(fd, "an unknown source", EINVAL, .source = UINT32_MAX);
	refuse_counter(fd, "an unknown PMU", ENODEV, .type = INT32_MAX);
	refuse_counter(fd, "a clock for a counter", ENODEV, .type = PERF_TYPE_SOFTWARE,
		       .config = PERF_COUNT_SW_CPU_CLOCK);
	refuse_counter(fd, "a software event for a counter", ENODEV, .type = PERF_TYPE_SOFTWARE,
		       .config = PERF_COUNT_SW_PAGE_FAULTS);
}

static void refuse_start(int fd, const char *title, struct lprof_start start, int expected)
{
	int actual = attempt(fd, LPROF_IOC_START, &start);

	verdict(title, start.error[0] ? actual : -1, expected);
}

static void check_start(int fd)
{
	uint64_t stray = POINTER(&stray);
	uint32_t absent = INT32_MAX, function_event = 1;

	refuse_start(fd, "an unknown flag", START(.flags = 1U << 31), EINVAL);
	refuse_start(fd, "too great a depth", START(.depth = LPROF_MAX_DEPTH + 1), EINVAL);
	refuse_start(fd, "too many functions", START(.nr_functions = UINT32_MAX), E2BIG);
	refuse_start(fd, "too many roots", START(.nr_roots = UINT32_MAX), E2BIG);
	refuse_start(fd, "too many triggers", START(.nr_triggers = UINT32_MAX), E2BIG);
	refuse_start(fd, "too many PIDs", START(.nr_pids = UINT32_MAX), E2BIG);
	refuse_start(fd, "too many events", START(.nr_events = UINT32_MAX), E2BIG);
	refuse_start(fd, "a bad function list", START(.nr_functions = 1), EFAULT);
	refuse_start(fd, "a bad root list", START(.nr_roots = 1), EFAULT);
	refuse_start(fd, "too many patterns", START(.pattern_bytes = UINT64_MAX), E2BIG);
	refuse_start(fd, "a bad pattern list", START(.pattern_bytes = 8), EFAULT);
	refuse_start(fd, "a pattern without an end",
		     START(.patterns = POINTER("\0\0f\0m"), .pattern_bytes = 5), EINVAL);
	refuse_start(fd, "a pattern of unknown use",
		     START(.patterns = POINTER("\x7f\0f\0m"), .pattern_bytes = 6), EINVAL);
	refuse_start(fd, "a bad PID list", START(.nr_pids = 1), EFAULT);
	refuse_start(fd, "a bad event list", START(.nr_events = 1), EFAULT);
	refuse_start(fd, "a function outside the kernel",
		     START(.nr_functions = 1, .functions = POINTER(&stray)), EINVAL);
	refuse_start(fd, "a trigger at the last address",
		     START(.nr_triggers = 1, .triggers = { UINT64_MAX }), EINVAL);
	refuse_start(fd, "an absent process", START(.nr_pids = 1, .pids = POINTER(&absent)), ESRCH);
	refuse_start(fd, "the function tracer's event",
		     START(.nr_events = 1, .events = POINTER(&function_event)), EINVAL);
	refuse_start(fd, "too many samples", START(.sample_hz = UINT32_MAX), EINVAL);
	refuse_start(fd, "samples from a trace event",
		     START(.sample_hz = 1, .sample_type = PERF_TYPE_TRACEPOINT), EINVAL);
	refuse_start(fd, "hand-offs without wake-ups", START(.flags = LPROF_START_HANDOFFS),
		     EINVAL);
	refuse_start(fd, "a budget without samples", START(.flags = LPROF_START_BUDGET), EINVAL);
}

static void check_callees(int fd)
{
	const struct lprof_callee greedy = { function, LPROF_MAX_STACK_WORDS + 1, 0 };
	const struct lprof_callee strange = { function, 0, 1U << 31 };
	uint32_t state = device_status().trampoline;

#define THROUGH(...) START(.flags = LPROF_START_TRAMPOLINE, __VA_ARGS__)
	refuse_start(fd, "return values from fgraph", START(.flags = LPROF_START_RETVALS), EINVAL);
	refuse_start(fd, "callees for fgraph", START(.nr_callees = 1), EINVAL);
	if (state != LPROF_TRAMPOLINE_READY) {
		refuse_start(fd, "a trampoline that is not there", THROUGH(),
			     state == LPROF_TRAMPOLINE_NOT_LOADED ? ENOPKG : EOPNOTSUPP);
		return;
	}
	refuse_start(fd, "too many callees", THROUGH(.nr_callees = UINT32_MAX), E2BIG);
	refuse_start(fd, "a bad callee list", THROUGH(.nr_callees = 1), EFAULT);
	refuse_start(fd, "a callee with too many stack words",
		     THROUGH(.nr_callees = 1, .callees = POINTER(&greedy)), EINVAL);
	refuse_start(fd, "one with an unknown flag",
		     THROUGH(.nr_callees = 1, .callees = POINTER(&strange)), EINVAL);
	refuse_start(fd, "a root that is no callee",
		     THROUGH(.nr_roots = 1, .roots = POINTER(&function)), EINVAL);
}

static void check_reader(void)
{
	struct lprof_start start = START(.nr_functions = 1, .functions = POINTER(&function),
					 .duration_ns = UINT64_MAX);
	struct client client = client_open(SETUP());

	refuse_setup(client.fd, "a second SETUP", SETUP(), EBUSY);
	verdict("the reader waiting for itself", attempt(client.fd, LPROF_IOC_WAIT, NULL), EDEADLK);
	check_start(client.fd);
	check_callees(client.fd);
	/* What follows the first release's struct is another's memory, to be left alone. */
	start.size = offsetof(struct lprof_start, patterns);
	start.pattern_bytes = UINT64_MAX;
	verdict("a good START after those, of the first release's size",
		attempt(client.fd, LPROF_IOC_START, &start), 0);
	verdict("which is written no further", start.pattern_bytes == UINT64_MAX, 1);
	verdict("PERIOD without a budget", attempt(client.fd, LPROF_IOC_PERIOD, PERIOD()), EINVAL);
	verdict("RESUME without a pause", attempt(client.fd, LPROF_IOC_RESUME, NULL), ESRCH);
	verdict("ANSWER without a caller", attempt(client.fd, LPROF_IOC_ANSWER, NULL), EAGAIN);
	verdict("CALL by the reader", attempt(client.fd, LPROF_IOC_CALL, NULL), EDEADLK);
	refuse_start(client.fd, "a second START", start, EBUSY);
	verdict("the longest duration does not wrap", client_stops_within(&client, 200), false);
	client_stop(&client);
	refuse_start(client.fd, "START after STOP", start, EBUSY);
	client_close(&client);
}

static void check_periods(void)
{
	struct client client = client_open(SETUP());
	uint64_t stray = POINTER(&stray);
	const struct {
		const char *title;
		struct lprof_period *period;
		int expected;
	} cases[] = {
		{ "a period of too many functions", PERIOD(.nr_functions = UINT32_MAX), E2BIG },
		{ "one with a bad list", PERIOD(.nr_functions = 1), EFAULT },
		{ "one with more anchors than functions", PERIOD(.nr_anchors = 1), EINVAL },
		{ "one with too long a lease", PERIOD(.lease_ns = UINT64_MAX), EINVAL },
		{ "one with too many samples", PERIOD(.sample_period = 1), EINVAL },
		{ "one with a reserved member", PERIOD(.reserved = 1), EINVAL },
		{ "a function that is gone is passed over",
		  PERIOD(.nr_functions = 1, .functions = POINTER(&stray)), 0 },
		{ "a good period after those",
		  PERIOD(.nr_functions = 1, .functions = POINTER(&function),
			 .lease_ns = LPROF_MAX_LEASE_NS),
		  0 },
	};

	verdict("PERIOD before START", attempt(client.fd, LPROF_IOC_PERIOD, PERIOD()), ESRCH);
	verdict("START with a budget",
		attempt(client.fd, LPROF_IOC_START,
			&START(.flags = LPROF_START_BUDGET, .sample_hz = 100,
			       .sample_type = PERF_TYPE_SOFTWARE,
			       .sample_config = PERF_COUNT_SW_CPU_CLOCK)),
		0);
	for (size_t i = 0; i < COUNT(cases); i++)
		verdict(cases[i].title, attempt(client.fd, LPROF_IOC_PERIOD, cases[i].period),
			cases[i].expected);
	client_stop(&client);
	verdict("PERIOD after STOP", attempt(client.fd, LPROF_IOC_PERIOD, PERIOD()), ESRCH);
	client_close(&client);
}

int main(int argc, char **argv)
{
	int fd = device_open();

	if (argc != 2)
		return 2;
	parse_functions(&function, argv + 1);
	check_sizes(fd);
	check_without_recording(fd);
	check_setup(fd);
	check_reader();
	check_periods();
	return 0;
}
