// SPDX-License-Identifier: GPL-2.0-only
/* Writes the file's header, and frames its chunks. */
#include "trace/container.h"

#include <errno.h>
#include <string.h>
#include <xxhash.h>

#include "base/io.h"
#include "base/pace.h"

/* With the kernel hooked, each page of a write costs some hundred hook runs. */
#define WRITE_STEP_BYTES (32U << 10)
/* Long enough to hold many chunks and the time between them. */
#define WINDOW_NS (100 * NS_PER_SECOND / 1000)

static void container_write_step(struct container *container, const void *data, size_t bytes)
{
	uint64_t before = pace_now_ns(), after, window;

	if (io_write(container->fd, data, bytes))
		container->failure = errno;
	after = pace_now_ns();
	container->writing_ns += after - before;
	window = after - container->window_began_ns;
	if (window < WINDOW_NS)
		return;
	__atomic_store_n(&container->slow, container->writing_ns > window / 2, __ATOMIC_RELAXED);
	container->window_began_ns = after;
	container->writing_ns = 0;
}

bool container_is_slow(const struct container *container)
{
	return __atomic_load_n(&container->slow, __ATOMIC_RELAXED);
}

static int container_put(struct container *container, const void *data, size_t bytes,
			 struct error *err)
{
	for (size_t at = 0; at < bytes && !container->failure; at += WRITE_STEP_BYTES) {
		pace_check();
		container_write_step(container, (const char *)data + at,
				     MIN(bytes - at, WRITE_STEP_BYTES));
	}
	if (container->failure)
		return error_errno(err, container->failure, "cannot write the trace");
	container->file_bytes += bytes;
	return 0;
}

int container_init(struct container *container, int fd, uint32_t version, struct error *err)
{
	struct lprof_file_header header = { .version = version };

	*container = (struct container){ .fd = fd, .window_began_ns = pace_now_ns() };
	if (packer_init(&container->packer, err))
		return -1;
	memcpy(header.magic, LPROF_FILE_MAGIC, sizeof(header.magic));
	header.checksum = XXH3_64bits(&header, offsetof(struct lprof_file_header, checksum));
	return container_put(container, &header, sizeof(header), err);
}

void container_free(struct container *container)
{
	packer_free(&container->packer);
}

int container_write(struct container *container, struct packer *packer, struct lprof_chunk header,
		    struct error *err)
{
	size_t stored = packer->chunk.len - sizeof(header), payload = packer->payload_bytes;
	unsigned char *chunk = packer->chunk.data;

	packer_reset(packer);
	if (MAX(stored, payload) > LPROF_FILE_MAX_CHUNK_BYTES)
		return error_set(err, "cannot write a chunk of %zu bytes: the limit is %u", payload,
				 LPROF_FILE_MAX_CHUNK_BYTES);
	header.sequence = container->sequence++;
	header.stored_bytes = stored;
	header.payload_bytes = payload;
	header.stored_checksum = XXH3_64bits(chunk + sizeof(header), stored);
	header.checksum = XXH3_64bits(&header, offsetof(struct lprof_chunk, checksum));
	memcpy(chunk, &header, sizeof(header));
	return container_put(container, chunk, sizeof(header) + stored, err);
}
