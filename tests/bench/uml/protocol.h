/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Between the benchmark and the recorder inside User-Mode Linux. They share one struct exchange,
 * and pass a byte over a socket when it is the other's turn. The recorder plays the module's part.
 */
#ifndef LPROF_UML_PROTOCOL_H
#define LPROF_UML_PROTOCOL_H

#include <stdbool.h>
#include <stdint.h>

#define EXCHANGE_MEMORY_FD 20
#define EXCHANGE_SOCKET_FD 21
#define EXCHANGE_MOST_WORKLOADS 32
#define EXCHANGE_MOST_SITES (1U << 16)
#define EXCHANGE_RING_BYTES (64U << 20) /* as the module's */
#define EXCHANGE_SLICE_BYTES (8U << 20)
#define EXCHANGE_SIDE_BYTES (1U << 20)
/* The workloads' task. Between slices, another runs that is not recorded. */
#define EXCHANGE_PID 1

enum command {
	COMMAND_START, /* calibrates, and begins a recording */
	/* Records operations until a limit is reached, and then times the same ones unhooked. */
	COMMAND_SLICE,
	COMMAND_STOP,
	COMMAND_SPIN, /* runs unhooked, for another profiler to watch */
};

struct request {
	enum command command;
	uint32_t workload;
	uint64_t first, stride; /* the operations' indexes */
	uint64_t ticks, most_records, most_operations;
	uint64_t sample_ns; /* 0 for no samples */
	bool trampoline; /* for a whole recording, which then has no samples */
	bool begins_period, measures_sample;
	uint64_t reader_ns;
	uint64_t spin_first, spin_operations;
	uint32_t site_count, anchors;
	uint64_t sites[EXCHANGE_MOST_SITES];
};

struct reply {
	uint64_t operations, records;
	uint64_t recorded_ticks, true_ticks;
	uint64_t clock;
	uint32_t ring_start, ring_bytes, side_bytes;
};

struct exchange {
	/* Filled in at boot. */
	uint32_t workload_count;
	struct {
		char name[32];
		uint64_t cycle;
	} workloads[EXCHANGE_MOST_WORKLOADS];

	struct request request;
	struct reply reply;
	_Alignas(8) char side[EXCHANGE_SIDE_BYTES];
	_Alignas(4096) char ring[EXCHANGE_RING_BYTES];
};

#endif
