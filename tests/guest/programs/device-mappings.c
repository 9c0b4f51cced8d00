// SPDX-License-Identifier: GPL-2.0-only
/*
 * Treats the mappings of /dev/lprof as a buggy client would, and prints TAP lines.
 *
 *	device-mappings FUNCTION	the address of getppid()'s function
 */
#include <signal.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include "client.h"

#define READ_WRITE (PROT_READ | PROT_WRITE)

static uint64_t function;
static size_t page;

/* Records on CPU 0, where the test runs, so that ring 1 has the calls. */
static struct client record(enum lprof_mode mode)
{
	struct client client = client_open(SETUP(.mode = mode));

	client_start(&client, START(.nr_functions = 1, .functions = POINTER(&function)));
	return client;
}

/* In a child, as the reader's own calls are not recorded. */
static void make_calls(int count)
{
	if (!fork()) {
		while (count--)
			syscall(SYS_getppid);
		_exit(0);
	}
	wait(NULL);
}

static int try_map(int fd, size_t bytes, int prot, int flags, off_t offset)
{
	void *data = mmap(NULL, bytes, prot, flags, fd, offset);

	return data == MAP_FAILED ? errno : munmap(data, bytes);
}

static void check_read_only(int fd, const char *name, off_t offset, const void *mapped)
{
	int memory = open("/proc/self/mem", O_RDWR);
	char title[80];

	snprintf(title, sizeof(title), "%s cannot be mapped writable", name);
	verdict(title, try_map(fd, page, READ_WRITE, MAP_SHARED, offset), EPERM);
	verdict("or executable", try_map(fd, page, PROT_EXEC, MAP_SHARED, offset), EPERM);
	verdict("or private", try_map(fd, page, PROT_READ, MAP_PRIVATE, offset), EINVAL);
	verdict("or made writable", mprotect((void *)mapped, page, READ_WRITE) ? errno : 0, EACCES);
	verdict("or written as by a debugger",
		pwrite(memory, "x", 1, (off_t)mapped) < 0 ? errno : 0, EIO);
	close(memory);
}

static void check_refusals(void)
{
	struct client client = client_open(SETUP());
	size_t bytes = client.setup.buffer_bytes;
	int fd = client.fd, other = device_open();

	check_read_only(fd, "the control page", LPROF_MAP_CONTROL, client.control);
	check_read_only(fd, "the side ring", LPROF_MAP_RING(0), client.rings[0]);
	check_read_only(fd, "a CPU's ring", LPROF_MAP_RING(1), client.rings[1]);
	verdict("a mapping longer than its ring",
		try_map(fd, bytes + page, PROT_READ, MAP_SHARED, LPROF_MAP_RING(1)), EINVAL);
	verdict("a mapping longer than the tails",
		try_map(fd, client.setup.tails_bytes + page, READ_WRITE, MAP_SHARED,
			LPROF_MAP_TAILS),
		EINVAL);
	verdict("a mapping that starts past its ring",
		try_map(fd, page, PROT_READ, MAP_SHARED, (off_t)(LPROF_MAP_RING(1) + bytes)),
		EINVAL);
	verdict("a ring past the last",
		try_map(fd, page, PROT_READ, MAP_SHARED, LPROF_MAP_RING(client.setup.nr_cpus + 1)),
		EINVAL);
	verdict("a mapping cannot grow",
		mremap((void *)client.rings[1], bytes, 2 * bytes, MREMAP_MAYMOVE) == MAP_FAILED,
		true);
	verdict("only the reader can map",
		try_map(other, page, PROT_READ, MAP_SHARED, LPROF_MAP_CONTROL), EBADFD);
	close(other);
	client_close(&client);
}

static size_t count_set(const void *data, size_t from, size_t to)
{
	size_t count = 0;

	while (from < to)
		count += ((const char *)data)[from++] != 0;
	return count;
}

/* Leaves free pages dirty, so that a missing clear would show. */
static void soil_memory(void)
{
	size_t bytes = 16 << 20;
	void *data = mmap(NULL, bytes, READ_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	if (data == MAP_FAILED)
		err(1, "mmap");
	memset(data, 0xa5, bytes);
	munmap(data, bytes);
}

static void check_zeros(void)
{
	struct census census = { .function = function };
	struct client client;
	size_t rings, set;

	soil_memory();
	client = record(LPROF_MODE_FILL);
	make_calls(100);
	client_stop(&client);

	rings = client.setup.nr_cpus + 1;
	set = count_set(client.tails, 0, client.setup.tails_bytes) +
	      count_set(client.control, rings * sizeof(*client.control),
			client.setup.control_bytes);
	for (size_t i = 0; i < rings; i++)
		set += count_set(client.rings[i], client.control[i].head,
				 client_ring_bytes(&client, i));
	client_drain(&client, 1, &census);
	verdict("the records are there", (long long)census.function_slots, 200);
	verdict("and beyond them, nothing but zeros", (long long)set, 0);
	client_close(&client);
}

static void check_tail(const char *title, unsigned int ring, uint64_t tail)
{
	struct lprof_text mark = { .size = sizeof(mark) };
	struct client client = record(LPROF_MODE_STREAM);

	/* A writer looks at the tail when it needs a block, or room for a message. */
	client.tails[ring].tail = tail;
	make_calls(2000);
	attempt(client.fd, LPROF_IOC_MARK, &mark);
	client_stops_within(&client, CLIENT_PATIENCE_MS);
	verdict(title, device_status().stop, LPROF_STOP_BAD_TAIL);
	client_close(&client);
}

static void check_tail_going_back(void)
{
	struct client client = record(LPROF_MODE_STREAM);
	struct census census = { 0 };

	make_calls(1000);
	client_drain(&client, 1, &census);
	make_calls(1000);
	verdict("a tail that moves on is accepted", device_status().stop, LPROF_STOP_NONE);
	client.tails[1].tail = 0;
	make_calls(1000);
	client_stops_within(&client, CLIENT_PATIENCE_MS);
	verdict("one that goes back stops the recording", device_status().stop,
		LPROF_STOP_BAD_TAIL);
	client_close(&client);
}

static void check_lifetime(void)
{
	struct client client = record(LPROF_MODE_STREAM);
	struct census census = { .function = function };
	int status;

	if (!fork())
		_exit(*(const volatile char *)client.rings[1]);
	wait(&status);
	verdict("a child does not inherit the mappings", WTERMSIG(status), SIGSEGV);

	close(client.fd);
	client.fd = -1;
	make_calls(1000);
	client_drain(&client, 1, &census);
	verdict("they work after its exit and a close", census.function_slots > 0, true);
	verdict("and keep the module loaded",
		syscall(SYS_delete_module, "lprof", O_NONBLOCK) ? errno : 0, EWOULDBLOCK);
	client_close(&client);
	verdict("the last unmap ends the recording", device_status().stop, LPROF_STOP_READER_GONE);
}

int main(int argc, char **argv)
{
	if (argc != 2)
		return 2;
	parse_functions(&function, argv + 1);
	page = sysconf(_SC_PAGESIZE);
	check_refusals();
	check_zeros();
	check_tail("a tail past the head stops the recording", 1, 1ULL << 40);
	check_tail("so does one that would wrap a sum", 1, UINT64_MAX);
	check_tail("and one in the side ring", LPROF_SIDE_RING, UINT64_MAX - 7);
	check_tail_going_back();
	check_lifetime();
	return 0;
}
