// SPDX-License-Identifier: GPL-2.0-only
/* Gathers messages and records into chunks. */
#include "trace/writer.h"

#include <pthread.h>
#include <string.h>

#include "base/pace.h"
#include "trace/columns.h"
#include "trace/container.h"
#include "trace/internal.h"

/* The writer and the replay each hold a chunk for every CPU, so with many CPUs they are smaller. */
#define WINDOW_BYTES (16U << 20)
#define MOST_RECORD_BYTES (512U << 10)
#define LEAST_RECORD_BYTES LPROF_BLOCK_BYTES
#define MESSAGE_CHUNK_BYTES (256U << 10)

_Static_assert(MAX(WINDOW_BYTES, LPROF_MAX_CPUS *LEAST_RECORD_BYTES) <= LPROF_FILE_MAX_WINDOW_BYTES,
	       "a reader must be able to hold a chunk of every CPU");

/* By the type of a message. Padding is never stored, which leaves its place for unknown types. */
static const uint32_t message_chunk_types[] = {
	[LPROF_SIDE_PAD] = LPROF_CHUNK_OTHER,	   [LPROF_SIDE_TASK] = LPROF_CHUNK_TASKS,
	[LPROF_SIDE_SYMBOL] = LPROF_CHUNK_SYMBOLS, [LPROF_SIDE_MODULE] = LPROF_CHUNK_MODULES,
	[LPROF_SIDE_MARK] = LPROF_CHUNK_MARKS,	   [LPROF_SIDE_BATCH] = LPROF_CHUNK_BATCHES,
};

#define MESSAGE_QUEUES ARRAY_SIZE(message_chunk_types)

struct writer_cpu {
	struct columns columns; /* allocated for the first record */
	uint64_t records;
	uint64_t lost;
};

/* Records are compressed outside the lock, so each thread borrows one of these for a chunk. */
struct spare_packer {
	struct packer packer;
	struct spare_packer *next;
};

struct trace_writer {
	struct consumer consumer;
	struct trace_writer_totals totals; /* added to atomically */

	pthread_mutex_t file_lock; /* protects the next two */
	struct container container;
	byte_vec messages[MESSAGE_QUEUES];

	pthread_mutex_t spares_lock;
	struct spare_packer *spares;

	bool budgeted; /* the writer's own time is paid for from the budget */
	byte_vec scratch; /* not for the consumer's calls */
	uint32_t nr_counters;
	bool retvals;
	uint32_t chunk_record_bytes;
	uint32_t nr_cpus;
	struct writer_cpu cpus[];
};

static int writer_end_chunk(struct trace_writer *writer, struct packer *packer,
			    struct lprof_chunk header, struct error *err)
{
	int failed = container_write(&writer->container, packer, header, err);

	writer->totals.file_bytes = writer->container.file_bytes;
	return failed;
}

/* Writes @payload as a chunk, and empties it. */
static int writer_put(struct trace_writer *writer, uint32_t type, byte_vec *payload,
		      struct error *err)
{
	struct packer *packer = &writer->container.packer;

	if (packer_add(packer, payload->data, payload->len, err))
		return -1;
	payload->len = 0;
	return writer_end_chunk(writer, packer, (struct lprof_chunk){ .type = type }, err);
}

static uint32_t version_needed(const struct trace_info *info)
{
	return info->budget || info->flags & TRACE_RETVALS ? LPROF_FILE_VERSION :
							     LPROF_FILE_VERSION_UNBUDGETED;
}

struct trace_writer *trace_writer_new(int fd, const struct trace_info *info, struct error *err)
{
	struct trace_writer *writer = calloc(
		1, sizeof(*writer) + MIN(info->nr_cpus, LPROF_MAX_CPUS) * sizeof(*writer->cpus));

	if (!writer) {
		error_no_memory(err);
		return NULL;
	}
	pthread_mutex_init(&writer->file_lock, NULL);
	pthread_mutex_init(&writer->spares_lock, NULL);
	if (info_store(*info, &writer->scratch, err) ||
	    container_init(&writer->container, fd, version_needed(info), err) ||
	    writer_put(writer, LPROF_CHUNK_INFO, &writer->scratch, err)) {
		trace_writer_free(writer);
		return NULL;
	}
	writer->budgeted = info->budget;
	if (writer->budgeted)
		packer_hurry(&writer->container.packer);
	writer->nr_counters = info->nr_counters;
	writer->retvals = info->flags & TRACE_RETVALS;
	writer->nr_cpus = info->nr_cpus;
	writer->chunk_record_bytes =
		MAX(MIN(WINDOW_BYTES / info->nr_cpus, MOST_RECORD_BYTES), LEAST_RECORD_BYTES);
	return writer;
}

void trace_writer_free(struct trace_writer *writer)
{
	if (!writer)
		return;
	for (uint32_t i = 0; i < writer->nr_cpus; i++)
		columns_free(&writer->cpus[i].columns);
	for (size_t i = 0; i < MESSAGE_QUEUES; i++)
		vec_free(&writer->messages[i]);
	vec_free(&writer->scratch);
	for (struct spare_packer *spare; (spare = writer->spares); free(spare)) {
		writer->spares = spare->next;
		packer_free(&spare->packer);
	}
	container_free(&writer->container);
	pthread_mutex_destroy(&writer->spares_lock);
	pthread_mutex_destroy(&writer->file_lock);
	free(writer);
}

int trace_writer_event_format(struct trace_writer *writer, const struct trace_event_format *format,
			      struct error *err)
{
	writer->scratch.len = 0;
	if (!vec_append(&writer->scratch, &format->id, sizeof(format->id)) ||
	    !payload_add_string(&writer->scratch, format->system) ||
	    !payload_add_string(&writer->scratch, format->text))
		return error_no_memory(err);
	return writer_put(writer, LPROF_CHUNK_FORMAT, &writer->scratch, err);
}

/* Readings rise, which hides from zstd that a batch repeats itself. Their differences do not. */
static void batches_subtract(byte_vec *payload, uint32_t slot_bytes)
{
	uint32_t *words = (uint32_t *)payload->data;
	size_t stride = slot_bytes / sizeof(*words);

	for (size_t i = payload->len / sizeof(*words); i-- > stride;)
		words[i] -= words[i - stride];
}

static int writer_flush_messages(struct trace_writer *writer, struct error *err)
{
	batches_subtract(&writer->messages[LPROF_SIDE_BATCH],
			 LPROF_SLOT_BYTES(writer->nr_counters));
	for (size_t i = 0; i < MESSAGE_QUEUES; i++) {
		if (writer->messages[i].len &&
		    writer_put(writer, message_chunk_types[i], &writer->messages[i], err))
			return -1;
	}
	return 0;
}

static int writer_queue(struct trace_writer *writer, struct lprof_side header, const void *body,
			size_t bytes, struct error *err)
{
	byte_vec *queue = &writer->messages[header.type < MESSAGE_QUEUES ? header.type : 0];
	unsigned char *message;

	if (bytes > LPROF_FILE_MAX_CHUNK_BYTES / 2)
		return error_set(err, "cannot store a message of %zu bytes", bytes);
	header.bytes = ROUND_UP(sizeof(header) + bytes, sizeof(uint64_t));
	message = vec_extend(queue, header.bytes);
	if (!message)
		return error_no_memory(err);
	memcpy(message, &header, sizeof(header));
	if (bytes)
		memcpy(message + sizeof(header), body, bytes);
	return queue->len < MESSAGE_CHUNK_BYTES ? 0 : writer_flush_messages(writer, err);
}

int trace_writer_message(struct trace_writer *writer, struct lprof_side header, const void *body,
			 size_t bytes, struct error *err)
{
	int failed;

	pthread_mutex_lock(&writer->file_lock);
	failed = writer_queue(writer, header, body, bytes, err);
	pthread_mutex_unlock(&writer->file_lock);
	return failed;
}

int trace_writer_side(struct trace_writer *writer, const struct lprof_side *message,
		      struct error *err)
{
	if (message->type == LPROF_SIDE_PAD)
		return 0;
	if (message->bytes < sizeof(*message))
		return error_set(err, "cannot store a message that is shorter than its header");
	return trace_writer_message(writer, *message, message + 1,
				    message->bytes - sizeof(*message), err);
}

int trace_writer_symbol(struct trace_writer *writer, uint64_t time,
			const struct lprof_side_symbol *symbol, const char *name,
			const char *module, struct error *err)
{
	struct lprof_side header = { .type = LPROF_SIDE_SYMBOL, .time = time };
	byte_vec *body = &writer->scratch;

	body->len = 0;
	if (!vec_append(body, symbol, sizeof(*symbol)) || !payload_add_string(body, name) ||
	    !payload_add_string(body, module))
		return error_no_memory(err);
	return trace_writer_message(writer, header, body->data, body->len, err);
}

static struct spare_packer *writer_borrow_packer(struct trace_writer *writer, struct error *err)
{
	struct spare_packer *spare;

	pthread_mutex_lock(&writer->spares_lock);
	spare = writer->spares;
	if (spare)
		writer->spares = spare->next;
	pthread_mutex_unlock(&writer->spares_lock);
	if (spare)
		return spare;

	spare = malloc(sizeof(*spare));
	if (!spare) {
		error_no_memory(err);
	} else if (packer_init(&spare->packer, err)) {
		packer_free(&spare->packer);
		free(spare);
		spare = NULL;
	} else if (writer->budgeted) {
		packer_hurry(&spare->packer);
	}
	return spare;
}

static void writer_return_packer(struct trace_writer *writer, struct spare_packer *spare)
{
	pthread_mutex_lock(&writer->spares_lock);
	spare->next = writer->spares;
	writer->spares = spare;
	pthread_mutex_unlock(&writer->spares_lock);
}

static int writer_flush_cpu(struct trace_writer *writer, uint32_t index, struct error *err)
{
	struct columns *columns = &writer->cpus[index].columns;
	struct lprof_chunk header = { .type = LPROF_CHUNK_RECORDS, .index = index };
	struct spare_packer *spare;
	uint64_t began, packed;
	bool failed;

	if (!columns->rows)
		return 0;
	spare = writer_borrow_packer(writer, err);
	if (!spare)
		return -1;
	began = pace_now_ns();
	failed = columns_store(columns, &spare->packer, &header, err);
	packed = pace_now_ns();
	if (!failed) {
		pthread_mutex_lock(&writer->file_lock);
		failed = writer_flush_messages(writer, err) ||
			 writer_end_chunk(writer, &spare->packer, header, err);
		pthread_mutex_unlock(&writer->file_lock);
	}
	spare->packer.waits_for_file = pace_now_ns() - packed > packed - began;
	writer_return_packer(writer, spare);
	return failed ? -1 : 0;
}

static void writer_count(struct trace_writer *writer, uint32_t records,
			 const struct columns_tally *tally)
{
	__atomic_add_fetch(&writer->totals.records, records, __ATOMIC_RELAXED);
	__atomic_add_fetch(&writer->totals.record_bytes, tally->bytes, __ATOMIC_RELAXED);
	__atomic_add_fetch(&writer->totals.calls, tally->calls, __ATOMIC_RELAXED);
}

int trace_writer_records(struct trace_writer *writer, uint32_t index, const void *records,
			 size_t bytes, struct error *err)
{
	struct writer_cpu *cpu;

	if (index >= writer->nr_cpus)
		return error_set(err, "cannot store records of ring %u: there are %u", index,
				 writer->nr_cpus);
	cpu = &writer->cpus[index];
	if (!cpu->columns.room && columns_init(&cpu->columns, writer->nr_counters, writer->retvals,
					       writer->chunk_record_bytes, err))
		return -1;
	for (;;) {
		uint32_t before = cpu->columns.records;
		struct columns_tally tally;

		if (columns_add(&cpu->columns, records, bytes, &tally, err))
			return -1;
		cpu->records += cpu->columns.records - before;
		cpu->lost += tally.lost;
		writer_count(writer, cpu->columns.records - before, &tally);
		if (!tally.full)
			return 0;
		if (writer_flush_cpu(writer, index, err))
			return -1;
		records = (const char *)records + tally.bytes;
		bytes -= tally.bytes;
	}
}

int trace_writer_flush(struct trace_writer *writer, struct error *err)
{
	for (uint32_t i = 0; i < writer->nr_cpus; i++) {
		if (writer_flush_cpu(writer, i, err))
			return -1;
	}
	return writer_flush_messages(writer, err);
}

int trace_writer_finish(struct trace_writer *writer, const struct trace_summary *summary,
			struct error *err)
{
	writer->scratch.len = 0;
	if (trace_writer_flush(writer, err) ||
	    summary_store(summary, writer->nr_cpus, &writer->scratch, err))
		return -1;
	return writer_put(writer, LPROF_CHUNK_END, &writer->scratch, err);
}

const struct trace_writer_totals *trace_writer_totals(const struct trace_writer *writer)
{
	return &writer->totals;
}

uint64_t trace_writer_cpu_records(const struct trace_writer *writer, uint32_t index)
{
	return writer->cpus[index].records;
}

uint64_t trace_writer_cpu_lost(const struct trace_writer *writer, uint32_t index)
{
	return writer->cpus[index].lost;
}

static int consume_side(struct consumer *self, const struct lprof_side *message, struct error *err)
{
	return trace_writer_side(container_of(self, struct trace_writer, consumer), message, err);
}

static int consume_records(struct consumer *self, uint32_t index, const void *records, size_t bytes,
			   struct error *err)
{
	return trace_writer_records(container_of(self, struct trace_writer, consumer), index,
				    records, bytes, err);
}

static int consume_flush(struct consumer *self, uint64_t time, struct error *err)
{
	(void)time;
	return trace_writer_flush(container_of(self, struct trace_writer, consumer), err);
}

struct consumer *trace_writer_consumer(struct trace_writer *writer)
{
	writer->consumer = (struct consumer){
		.side = consume_side,
		.records = consume_records,
		.flush = consume_flush,
	};
	return &writer->consumer;
}
