// SPDX-License-Identifier: GPL-2.0-only
/* Three kinds of body in three lengths, and a call tree. A step takes about 10 ns at 3 GHz. */
#include "workloads.h"

#include "shim.h"

#include "calibrate/kernel/targets.h"

#define TABLE_WORDS 1024

static uint64_t table[TABLE_WORDS];

/* Each instruction waits for the one before, so most of the core is idle. */
static __always_inline uint64_t latency_step(uint64_t value)
{
	__asm__ volatile(".rept 8; imul %0, %0; add $3, %0; .endr" : "+r"(value));
	return value;
}

/* Six independent chains, which keep every integer unit busy. */
static __always_inline uint64_t throughput_step(uint64_t value)
{
	__asm__ volatile(".rept 20; add %0, %%rcx; xor %0, %%rdx; add %0, %%r8;"
			 "xor %0, %%r9; add %0, %%r10; xor %0, %%r11; .endr"
			 :
			 : "r"(value)
			 : "rcx", "rdx", "r8", "r9", "r10", "r11");
	return value;
}

/* Compiled code: a hash, loads, stores, and a branch that is taken at random one time in eight. */
static __always_inline uint64_t mixed_step(uint64_t value)
{
#pragma GCC unroll 2
	for (int i = 0; i < 2; i++) {
		uint64_t *word = &table[value * 0x9e3779b97f4a7c15 >> 54];

		value += *word;
		*word ^= value >> 7;
		if (!(value & 0x700))
			WRITE_ONCE(table[value % TABLE_WORDS], ~value);
	}
	return value;
}

LPROF_OPAQUE uint64_t tree_hash(uint64_t key)
{
	key = (key ^ key >> 31) * 0x9e3779b97f4a7c15;
	return key ^ key >> 29;
}

LPROF_OPAQUE uint64_t *tree_find(uint64_t key)
{
	uint64_t *bucket = &table[tree_hash(key) % (TABLE_WORDS / 8) * 8];

#pragma GCC unroll 4
	for (int i = 0; i < 4; i++) {
		if (bucket[i] == key)
			return NULL;
	}
	return bucket;
}

LPROF_OPAQUE bool tree_allows(const uint64_t *object, uint64_t wanted)
{
	return (object[4] | object[5] >> 3 | object[6] >> 6) != wanted;
}

LPROF_OPAQUE void tree_copy(uint64_t *to, const uint64_t *object)
{
#pragma GCC unroll 8
	for (int i = 0; i < 8; i++)
		to[i] = object[i] + 1;
}

LPROF_OPAQUE uint64_t tree_visit(uint64_t key)
{
	uint64_t *object = tree_find(key), copy[8];

	if (!object || !tree_allows(object, key))
		return 0;
	object[7]++;
	tree_copy(copy, object);
	return key + copy[1];
}

/* Five calls of a few nanoseconds each, as most of a system call is. */
static __always_inline uint64_t tree_step(uint64_t value)
{
	return tree_visit(value);
}

#define DEFINE_WORKLOAD(kind, steps)                                \
	LPROF_OPAQUE uint64_t kind##_##steps(uint64_t value)        \
	{                                                           \
		for (int i = 0; i < (steps); i++)                   \
			value = kind##_step(value);                 \
		return value;                                       \
	}                                                           \
	LPROF_OPAQUE uint64_t call_##kind##_##steps(uint64_t value) \
	{                                                           \
		for (int i = 0; i < WORKLOAD_CALLS / 4; i++) {      \
			value = kind##_##steps(value);              \
			value = kind##_##steps(value);              \
			value = kind##_##steps(value);              \
			value = kind##_##steps(value);              \
		}                                                   \
		return value;                                       \
	}
#define LIST_WORKLOAD(kind, steps) { #kind, kind##_##steps, call_##kind##_##steps },

#define EACH_LENGTH(each, kind) each(kind, 1) each(kind, 10) each(kind, 100)
#define EACH_WORKLOAD(each)        \
	EACH_LENGTH(each, latency) \
	EACH_LENGTH(each, throughput) EACH_LENGTH(each, mixed) each(tree, 10)

EACH_WORKLOAD(DEFINE_WORKLOAD)

const struct workload workloads[] = { EACH_WORKLOAD(LIST_WORKLOAD) };
const size_t workload_count = ARRAY_SIZE(workloads);

void workloads_init(void)
{
	for (size_t i = 0; i < TABLE_WORDS; i++)
		table[i] = (i + 1) * 0xd6e8feb86659fd93;
}
