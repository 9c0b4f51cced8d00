// SPDX-License-Identifier: GPL-2.0-only
/* Gathers messages and records into chunks. */
#include "trace/writer.h"

#include <pthread.h>
#include <string.h>

#include "trace/chunk_jobs.h"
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
	pthread_mutex_t lock; /* against a flush, which takes the columns away */
	struct columns columns; /* allocated for the first record */
	uint64_t records;
	uint64_t lost;
};

struct trace_writer {
	struct consumer consumer;
	struct trace_writer_totals totals; /* each changes atomically */
	struct chunk_jobs *jobs;

	pthread_mutex_t file_lock; /* protects this group */
	struct container container;
	byte_vec messages[MESSAGE_QUEUES];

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

	__atomic_store_n(&writer->totals.file_bytes, writer->container.file_bytes,
			 __ATOMIC_RELAXED);
	return failed;
}

static int writer_level(const struct trace_writer *writer)
{
	return packer_choose_level(writer->budgeted, container_is_slow(&writer->container));
}

/* Writes @payload as a chunk, and empties it. */
static int writer_put(struct trace_writer *writer, uint32_t type, byte_vec *payload,
		      struct error *err)
{
	struct packer *packer = &writer->container.packer;

	packer->level = writer_level(writer);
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

static chunk_write_fn writer_put_records;

struct trace_writer *trace_writer_new(int fd, const struct trace_info *info, struct error *err)
{
	uint32_t nr_cpus = MIN(info->nr_cpus, LPROF_MAX_CPUS);
	struct trace_writer *writer = calloc(1, sizeof(*writer) + nr_cpus * sizeof(*writer->cpus));

	if (writer)
		writer->jobs = chunk_jobs_new(nr_cpus, writer_put_records, writer);
	if (!writer || !writer->jobs) {
		free(writer);
		error_no_memory(err);
		return NULL;
	}
	pthread_mutex_init(&writer->file_lock, NULL);
	if (info_store(*info, &writer->scratch, err) ||
	    container_init(&writer->container, fd, version_needed(info), err) ||
	    writer_put(writer, LPROF_CHUNK_INFO, &writer->scratch, err)) {
		trace_writer_free(writer);
		return NULL;
	}
	writer->budgeted = info->budget;
	writer->nr_counters = info->nr_counters;
	writer->retvals = info->flags & TRACE_RETVALS;
	for (; writer->nr_cpus < nr_cpus; writer->nr_cpus++)
		pthread_mutex_init(&writer->cpus[writer->nr_cpus].lock, NULL);
	writer->chunk_record_bytes =
		MAX(MIN(WINDOW_BYTES / info->nr_cpus, MOST_RECORD_BYTES), LEAST_RECORD_BYTES);
	return writer;
}

void trace_writer_free(struct trace_writer *writer)
{
	if (!writer)
		return;
	chunk_jobs_free(writer->jobs);
	for (uint32_t i = 0; i < writer->nr_cpus; i++) {
		columns_free(&writer->cpus[i].columns);
		pthread_mutex_destroy(&writer->cpus[i].lock);
	}
	for (size_t i = 0; i < MESSAGE_QUEUES; i++)
		vec_free(&writer->messages[i]);
	vec_free(&writer->scratch);
	container_free(&writer->container);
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

static int writer_put_records(void *context, struct packer *packer, struct lprof_chunk header,
			      struct error *err)
{
	struct trace_writer *writer = context;
	int failed;

	pthread_mutex_lock(&writer->file_lock);
	failed = writer_flush_messages(writer, err) ?:
						      writer_end_chunk(writer, packer, header, err);
	pthread_mutex_unlock(&writer->file_lock);
	return failed;
}

static int writer_flush_cpu(struct trace_writer *writer, uint32_t index, struct error *err)
{
	struct writer_cpu *cpu = &writer->cpus[index];
	struct chunk_job *job;
	bool empty;

	pthread_mutex_lock(&cpu->lock);
	empty = !cpu->columns.rows;
	job = empty ? NULL : chunk_job_begin(writer->jobs, index, &cpu->columns, err);
	pthread_mutex_unlock(&cpu->lock);
	if (!job)
		return empty ? 0 : -1;
	return chunk_job_run(job, writer_level(writer), err);
}

/* Call it with the CPU's lock. It takes as many of the records as fit in the chunk. */
static int writer_add(struct trace_writer *writer, struct writer_cpu *cpu, const void *records,
		      size_t bytes, struct columns_tally *tally, struct error *err)
{
	uint32_t before = cpu->columns.records, added;

	if (!cpu->columns.room && columns_init(&cpu->columns, writer->nr_counters, writer->retvals,
					       writer->chunk_record_bytes, err))
		return -1;
	if (columns_add(&cpu->columns, records, bytes, tally, err))
		return -1;
	added = cpu->columns.records - before;
	cpu->records += added;
	cpu->lost += tally->lost;
	__atomic_add_fetch(&writer->totals.records, added, __ATOMIC_RELAXED);
	__atomic_add_fetch(&writer->totals.record_bytes, tally->bytes, __ATOMIC_RELAXED);
	__atomic_add_fetch(&writer->totals.calls, tally->calls, __ATOMIC_RELAXED);
	return 0;
}

int trace_writer_records(struct trace_writer *writer, uint32_t index, const void *records,
			 size_t bytes, struct error *err)
{
	if (index >= writer->nr_cpus)
		return error_set(err, "cannot store records of ring %u: there are %u", index,
				 writer->nr_cpus);
	for (struct writer_cpu *cpu = &writer->cpus[index];;) {
		struct columns_tally tally;
		int failed;

		pthread_mutex_lock(&cpu->lock);
		failed = writer_add(writer, cpu, records, bytes, &tally, err);
		pthread_mutex_unlock(&cpu->lock);
		if (failed || !tally.full)
			return failed;
		if (writer_flush_cpu(writer, index, err))
			return -1;
		records = (const char *)records + tally.bytes;
		bytes -= tally.bytes;
	}
}

int trace_writer_flush(struct trace_writer *writer, struct error *err)
{
	int failed;

	for (uint32_t i = 0; i < writer->nr_cpus; i++) {
		if (writer_flush_cpu(writer, i, err))
			return -1;
	}
	if (chunk_jobs_wait(writer->jobs, err))
		return -1;
	pthread_mutex_lock(&writer->file_lock);
	failed = writer_flush_messages(writer, err);
	pthread_mutex_unlock(&writer->file_lock);
	return failed;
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

struct trace_writer_totals trace_writer_totals(const struct trace_writer *writer)
{
	return (struct trace_writer_totals){
		.file_bytes = __atomic_load_n(&writer->totals.file_bytes, __ATOMIC_RELAXED),
		.record_bytes = __atomic_load_n(&writer->totals.record_bytes, __ATOMIC_RELAXED),
		.records = __atomic_load_n(&writer->totals.records, __ATOMIC_RELAXED),
		.calls = __atomic_load_n(&writer->totals.calls, __ATOMIC_RELAXED),
	};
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
