/* SPDX-License-Identifier: GPL-2.0-only */
/* A bare reader of /dev/lprof, for tests that must be quicker or ruder than lprofctl. */
#ifndef TESTS_CLIENT_H
#define TESTS_CLIENT_H

#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <lprof/device.h>
#include <lprof/record.h>

#define CLIENT_MAX_RINGS 9
#define CLIENT_MAX_FUNCTIONS 16
#define CLIENT_PATIENCE_MS 120000
#define COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define POINTER(p) ((uintptr_t)(p))

#define SETUP(...)                                                     \
	((struct lprof_setup){ .size = sizeof(struct lprof_setup),     \
			       .abi = LPROF_ABI,                       \
			       .buffer_bytes = LPROF_MIN_BUFFER_BYTES, \
			       __VA_ARGS__ })
#define START(...) ((struct lprof_start){ .size = sizeof(struct lprof_start), __VA_ARGS__ })

struct client {
	int fd;
	struct lprof_setup setup;
	const struct lprof_control *control;
	struct lprof_tail *tails;
	const char *rings[CLIENT_MAX_RINGS];
};

/* What a walk over the records has met. */
struct census {
	uint64_t function, trigger; /* in: the addresses of two whose slots are counted apart */
	uint64_t function_slots, trigger_slots, slots, notes, triggers, lost;
};

/* Returns errno, or 0. */
static inline int attempt(int fd, unsigned long command, void *argument)
{
	return ioctl(fd, command, argument) ? errno : 0;
}

static inline void verdict(const char *title, long long actual, long long expected)
{
	printf("%sok - %s\n", actual == expected ? "" : "not ", title);
	if (actual != expected)
		printf("#   expected %lld, got %lld\n", expected, actual);
	fflush(stdout);
}

/* Turns hexadecimal words, as in /proc/kallsyms, into addresses, and returns how many. */
static inline unsigned int parse_functions(uint64_t *functions, char **words)
{
	unsigned int count;

	for (count = 0; words[count] && count < CLIENT_MAX_FUNCTIONS; count++)
		functions[count] = strtoull(words[count], NULL, 16);
	return count;
}

static inline int device_open(void)
{
	int fd = open(LPROF_DEVICE, O_RDWR);

	if (fd < 0)
		err(1, "cannot open " LPROF_DEVICE);
	return fd;
}

static inline struct lprof_status device_status(void)
{
	struct lprof_status status = { .size = sizeof(status) };
	int fd = device_open();

	if (attempt(fd, LPROF_IOC_STATUS, &status))
		err(1, "STATUS");
	close(fd);
	return status;
}

static inline void *client_map(const struct client *client, size_t bytes, int prot, off_t offset)
{
	void *data = mmap(NULL, bytes, prot, MAP_SHARED, client->fd, offset);

	if (data == MAP_FAILED)
		err(1, "cannot map offset %#lx", offset);
	return data;
}

static inline size_t client_ring_bytes(const struct client *client, unsigned int ring)
{
	return ring == LPROF_SIDE_RING ? client->setup.side_bytes : client->setup.buffer_bytes;
}

static inline struct client client_open(struct lprof_setup setup)
{
	struct client client = { .fd = device_open(), .setup = setup };

	if (attempt(client.fd, LPROF_IOC_SETUP, &client.setup))
		err(1, "SETUP: %s", client.setup.error);
	if (client.setup.nr_cpus >= CLIENT_MAX_RINGS)
		errx(1, "too many CPUs; raise CLIENT_MAX_RINGS");
	client.control =
		client_map(&client, client.setup.control_bytes, PROT_READ, LPROF_MAP_CONTROL);
	client.tails = client_map(&client, client.setup.tails_bytes, PROT_READ | PROT_WRITE,
				  LPROF_MAP_TAILS);
	for (unsigned int i = 0; i <= client.setup.nr_cpus; i++)
		client.rings[i] = client_map(&client, client_ring_bytes(&client, i), PROT_READ,
					     LPROF_MAP_RING(i));
	return client;
}

static inline void client_close(struct client *client)
{
	close(client->fd);
	munmap((void *)client->control, client->setup.control_bytes);
	munmap(client->tails, client->setup.tails_bytes);
	for (unsigned int i = 0; i <= client->setup.nr_cpus; i++)
		munmap((void *)client->rings[i], client_ring_bytes(client, i));
}

static inline void client_start(const struct client *client, struct lprof_start start)
{
	if (attempt(client->fd, LPROF_IOC_START, &start))
		err(1, "START: %s", start.error);
}

static inline void client_stop(const struct client *client)
{
	if (attempt(client->fd, LPROF_IOC_STOP, NULL))
		err(1, "STOP");
}

static inline bool client_stops_within(const struct client *client, int ms)
{
	struct pollfd hangup = { .fd = client->fd };

	return poll(&hangup, 1, ms) == 1 && hangup.revents & POLLHUP;
}

/* The hook site is among a function's first three instructions. */
static inline bool is_site_of(uint32_t what, uint64_t function)
{
	return what - (uint32_t)function <= 8;
}

/* Returns the length of the record, and exits if it is malformed. */
static inline uint32_t census_add(struct census *census, const char *record, uint32_t slot_bytes)
{
	const struct lprof_slot *slot = (const void *)record, *tail;
	const struct lprof_note *note = (const void *)(record + slot_bytes);
	uint32_t bytes = lprof_note_bytes(slot_bytes, LPROF_NOTE_DATA_BYTES(slot->what));

	if (LPROF_INFO_KIND(slot->info) != LPROF_KIND_NOTE) {
		if (!slot->what)
			errx(1, "a slot was published before it was filled");
		census->slots++;
		census->function_slots += is_site_of(slot->what, census->function);
		census->trigger_slots += is_site_of(slot->what, census->trigger);
		return slot_bytes;
	}
	tail = (const void *)(record + bytes - slot_bytes);
	if (bytes > LPROF_BLOCK_BYTES || LPROF_INFO_KIND(tail->info) != LPROF_KIND_STAMP)
		errx(1, "a note of type %u has no tail", LPROF_NOTE_TYPE(slot->what));
	census->notes++;
	census->triggers += LPROF_NOTE_TYPE(slot->what) == LPROF_NOTE_TRIGGER;
	census->lost += note->lost;
	return bytes;
}

/* Consumes what has been published in a CPU's ring. Each counter has one column. */
static inline void client_drain(struct client *client, unsigned int ring, struct census *census)
{
	uint64_t head = __atomic_load_n(&client->control[ring].head, __ATOMIC_ACQUIRE);
	uint64_t at = client->tails[ring].tail ?: client->control[ring].first;
	uint32_t slot_bytes = LPROF_SLOT_BYTES(client->setup.nr_counters);

	while (at < head) {
		const char *record = client->rings[ring] + at % client->setup.buffer_bytes;
		const struct lprof_slot *slot = (const void *)record;
		uint32_t left = LPROF_BLOCK_BYTES - at % LPROF_BLOCK_BYTES;

		if (left < slot_bytes || LPROF_INFO_KIND(slot->info) == LPROF_KIND_STAMP)
			at += left;
		else
			at += census_add(census, record, slot_bytes);
	}
	if (at != head)
		errx(1, "the head of ring %u is inside a record", ring);
	__atomic_store_n(&client->tails[ring].tail, head, __ATOMIC_RELEASE);
}

#endif
