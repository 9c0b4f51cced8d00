// SPDX-License-Identifier: GPL-2.0-only
/* Gathers messages and records into chunks. */
#include "trace/writer.h"

#include <pthread.h>
#include <string.h>

#include "base/chore.h"
#include "trace/columns.h"
#include "trace/container.h"
#include "trace/internal.h"

/* The writer and the replay each hold a chunk for every CPU, so with many CPUs they are smaller. */
#define WINDOW_BYTES (16U << 20)
#define MOST_RECORD_BYTES (512U << 10)
#define LEAST_RECORD_BYTES LPROF_BLOCK_BYTES
#define MESSAGE_CHUNK_BYTES (256U << 10)
/* How many of a CPU's chunks other threads may have at once. More would only queue for the file. */
#define MOST_CHORES 3
/* A chunk with less than this share of its room filled is not worth waking a thread for. */
#define LEAST_CHORE_SHARE 8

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
	uint64_t chunks_begun;
	uint64_t chunks_ended; /* under the file's lock */
};

/* A chunk of records on its way to the file. It is compressed outside the lock, and then reused. */
struct job {
	struct chore chore;
	struct trace_writer *writer;
	struct packer packer;
	struct columns columns; /* taken from the CPU, if the job is given to another thread */
	uint32_t index;
	uint64_t number; /* among that CPU's chunks */
	struct job *next;
};

struct trace_writer {
	struct consumer consumer;
	struct trace_writer_totals totals; /* added to atomically */

	pthread_mutex_t file_lock; /* protects this group */
	pthread_cond_t chunk_ended;
	struct container container;
	byte_vec messages[MESSAGE_QUEUES];
	bool failed; /* a chunk of records is missing, so no later one may be written */
	struct error failure;

	pthread_mutex_t spares_lock;
	struct job *spares;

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

static void writer_choose_level(const struct trace_writer *writer, struct packer *packer)
{
	packer_choose_level(packer, writer->budgeted, container_is_slow(&writer->container));
}

/* Writes @payload as a chunk, and empties it. */
static int writer_put(struct trace_writer *writer, uint32_t type, byte_vec *payload,
		      struct error *err)
{
	struct packer *packer = &writer->container.packer;

	writer_choose_level(writer, packer);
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
	pthread_cond_init(&writer->chunk_ended, NULL);
	pthread_mutex_init(&writer->spares_lock, NULL);
	if (info_store(*info, &writer->scratch, err) ||
	    container_init(&writer->container, fd, version_needed(info), err) ||
	    writer_put(writer, LPROF_CHUNK_INFO, &writer->scratch, err)) {
		trace_writer_free(writer);
		return NULL;
	}
	writer->budgeted = info->budget;
	writer->nr_counters = info->nr_counters;
	writer->retvals = info->flags & TRACE_RETVALS;
	writer->nr_cpus = info->nr_cpus;
	writer->chunk_record_bytes =
		MAX(MIN(WINDOW_BYTES / info->nr_cpus, MOST_RECORD_BYTES), LEAST_RECORD_BYTES);
	return writer;
}

static void job_free(struct job *job)
{
	packer_free(&job->packer);
	columns_free(&job->columns);
	free(job);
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
	for (struct job *job; (job = writer->spares); job_free(job))
		writer->spares = job->next;
	container_free(&writer->container);
	pthread_mutex_destroy(&writer->spares_lock);
	pthread_cond_destroy(&writer->chunk_ended);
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

/* Call it with the file's lock. Returns once @count of the CPU's chunks have been dealt with. */
static void writer_await(struct trace_writer *writer, const struct writer_cpu *cpu, uint64_t count)
{
	while (cpu->chunks_ended < count)
		pthread_cond_wait(&writer->chunk_ended, &writer->file_lock);
}

/* Empties @columns into the file, after the CPU's earlier chunks, and gives the job back. */
static void job_store(struct job *job, struct columns *columns)
{
	struct lprof_chunk header = { .type = LPROF_CHUNK_RECORDS, .index = job->index };
	struct trace_writer *writer = job->writer;
	struct writer_cpu *cpu = &writer->cpus[job->index];
	struct error err;
	bool failed = columns_store(columns, &job->packer, &header, &err);

	pthread_mutex_lock(&writer->file_lock);
	writer_await(writer, cpu, job->number);
	if (!writer->failed && (failed || writer_flush_messages(writer, &err) ||
				writer_end_chunk(writer, &job->packer, header, &err))) {
		writer->failure = err;
		__atomic_store_n(&writer->failed, true, __ATOMIC_RELEASE);
	}
	__atomic_store_n(&cpu->chunks_ended, job->number + 1, __ATOMIC_RELAXED);
	pthread_cond_broadcast(&writer->chunk_ended);
	pthread_mutex_unlock(&writer->file_lock);

	pthread_mutex_lock(&writer->spares_lock);
	job->next = writer->spares;
	writer->spares = job;
	pthread_mutex_unlock(&writer->spares_lock);
}

static void job_run(struct chore *chore)
{
	struct job *job = container_of(chore, struct job, chore);

	job_store(job, &job->columns);
}

static struct job *writer_borrow_job(struct trace_writer *writer, struct error *err)
{
	struct job *job;

	pthread_mutex_lock(&writer->spares_lock);
	job = writer->spares;
	if (job)
		writer->spares = job->next;
	pthread_mutex_unlock(&writer->spares_lock);
	if (job)
		return job;

	job = malloc(sizeof(*job));
	if (!job) {
		error_no_memory(err);
		return NULL;
	}
	*job = (struct job){ .chore.run = job_run, .writer = writer };
	if (packer_init(&job->packer, err)) {
		job_free(job);
		return NULL;
	}
	return job;
}

/* If another thread takes the job, the CPU goes on with the job's old columns, or with none. */
static bool job_give_away(struct job *job, struct writer_cpu *cpu)
{
	struct columns empty = job->columns;

	if (cpu->columns.rows < cpu->columns.room / LEAST_CHORE_SHARE ||
	    job->number - __atomic_load_n(&cpu->chunks_ended, __ATOMIC_RELAXED) >= MOST_CHORES)
		return false;
	job->columns = cpu->columns;
	if (chore_offer(&job->chore)) {
		cpu->columns = empty;
		return true;
	}
	job->columns = empty;
	return false;
}

/* Pairs with the release in job_store(). The failure is set only once. */
static int writer_check(const struct trace_writer *writer, struct error *err)
{
	if (!__atomic_load_n(&writer->failed, __ATOMIC_ACQUIRE))
		return 0;
	*err = writer->failure;
	return -1;
}

static int writer_flush_cpu(struct trace_writer *writer, uint32_t index, struct error *err)
{
	struct writer_cpu *cpu = &writer->cpus[index];
	struct job *job;

	if (!cpu->columns.rows)
		return 0;
	job = writer_borrow_job(writer, err);
	if (!job)
		return -1;
	writer_choose_level(writer, &job->packer);
	job->index = index;
	job->number = cpu->chunks_begun++;
	if (!job_give_away(job, cpu))
		job_store(job, &cpu->columns);
	return writer_check(writer, err);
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
	for (;;) {
		uint32_t before = cpu->columns.records;
		struct columns_tally tally;

		if (!cpu->columns.room &&
		    columns_init(&cpu->columns, writer->nr_counters, writer->retvals,
				 writer->chunk_record_bytes, err))
			return -1;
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
	pthread_mutex_lock(&writer->file_lock);
	for (uint32_t i = 0; i < writer->nr_cpus; i++)
		writer_await(writer, &writer->cpus[i], writer->cpus[i].chunks_begun);
	pthread_mutex_unlock(&writer->file_lock);
	return writer_check(writer, err) ?: writer_flush_messages(writer, err);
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
