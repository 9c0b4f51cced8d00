/* SPDX-License-Identifier: GPL-2.0-only */
/* The calibration pass. It only records; calibrate/post works out the overhead. */
#ifndef LPROF_PASS_H
#define LPROF_PASS_H

#include <linux/sizes.h>

#include <lprof/side.h>

/* Enough to see a fraction of a coarse clock's tick, and still brief with interrupts off. */
#define LPROF_BATCH_TURNS 64
#define LPROF_PASS_ROUNDS 16 /* at start, and again at stop */
#define LPROF_SCRATCH_BYTES SZ_128K
#define LPROF_CALIBRATION_TARGETS 5
#define LPROF_ARGUMENTS_TARGET 1 /* the one among them whose arguments --args must record */

struct cpumask;
struct lprof_cpu;
struct lprof_recording;

/* Lists the functions that every filter must let through, and returns how many. */
unsigned int lprof_calibration_targets(unsigned long *functions);
/* A function that must be hooked just when the iterators of the kernel's own tracepoints are. */
unsigned long lprof_calibration_iterator(void);

/* Detach after a failure too, and wait for running probes before freeing the recording. */
int lprof_calibration_attach(bool trampoline, char *error);
void lprof_calibration_detach(void);

/* One batch of each kind, on this CPU. Interrupts are off, and the gate is off or busy. */
void lprof_calibrate_round(struct lprof_cpu *cpu, enum lprof_phase phase);
/* The rounds at start or stop, on CPUs whose gates are off. */
void lprof_calibrate_cpus(struct lprof_recording *recording, const struct cpumask *cpus,
			  enum lprof_phase phase);

#endif
