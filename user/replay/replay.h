/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The replay turns a recording's records into a tally. It is a consumer, so a trace file or the
 * module's rings can feed it; it counts in clock ticks, and knows neither files nor reports.
 * docs/replay.md has a worked example, and a map of this directory.
 *
 * All calls come from one thread at a time. They return 0, or -1 with an error, or what an observer
 * returned to stop the replay. After a failure, only replay_free() is of use.
 */
#ifndef LPROF_REPLAY_REPLAY_H
#define LPROF_REPLAY_REPLAY_H

#include "replay/config.h"
#include "replay/tally.h"
#include "trace/consumer.h"

struct replay;

struct replay *replay_new(const struct replay_config *config, struct error *err);
void replay_free(struct replay *replay);

/* It only keeps what it is given. A flush replays all that can be put in order by then. */
struct consumer *replay_consumer(struct replay *replay);

/* The index of a CPU that has run out of records and has not been ended, or -1. */
int replay_wanted(struct replay *replay);
/* The CPU will get no more records. Like records, this takes effect at the next flush. */
void replay_end_cpu(struct replay *replay, uint32_t index);
/* Ends every CPU, replays the rest, and ends every task. @started stands in for a first reading. */
int replay_finish(struct replay *replay, uint64_t started, struct error *err);

/*
 * Hands over what has been replayed since the last time, for tally_free(). After replay_finish(),
 * it works once. @summary has the recording's totals so far. NULL on failure.
 */
struct tally *replay_take(struct replay *replay, const struct trace_summary *summary,
			  struct error *err);

/* Whether its calls can have arguments or return values. */
bool replay_may_have_values(const struct trace_info *info);

/* For observers: the constants and columns in use, and the highest time of a record so far. */
const struct overhead_model *replay_model(const struct replay *replay, uint32_t index);
bool replay_has_calibration(const struct replay *replay);
unsigned int replay_columns(const struct replay *replay);
uint64_t replay_latest(const struct replay *replay);

#endif
