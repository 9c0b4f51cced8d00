// SPDX-License-Identifier: GPL-2.0-only
/* lprofctl status: shows the present recording, or else the last. */
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/human.h"
#include "base/machine.h"
#include "base/text.h"
#include "device/device.h"
#include "device/hooking.h"
#include "lprofctl/commands.h"

#define ROW "%-10s"

static void show_recording(const struct lprof_status *status)
{
	printf(ROW "%s\n", "mode:", device_mode_name(status->mode));
	printf(ROW "%u x %s\n", "buffers:", status->cpus, human_bytes(status->buffer_bytes).text);
	printf(ROW "%u\n", "counters:", status->counters);
	printf(ROW "%s\n", "elapsed:", human_ns(device_elapsed_ns(status)).text);
	printf(ROW "%s\n", "records:", human_count((int64_t)status->records).text);
	printf(ROW "%s\n", "lost:", human_count((int64_t)status->lost).text);
	if (!(status->start_flags & LPROF_START_NO_CALLS))
		printf(ROW "%s%s\n", "hook:",
		       status->start_flags & LPROF_START_TRAMPOLINE ? HOOK_TRAMPOLINE : HOOK_FGRAPH,
		       status->start_flags & LPROF_START_RETVALS ? ", with return values" : "");
	if (status->shared_calls)
		printf(ROW "%s calls, at hook sites that another tracer shares\n",
		       "missed:", human_count((int64_t)status->shared_calls).text);
	if (status->deep_calls)
		printf(ROW "%s calls, near the end of a stack\n",
		       "missed:", human_count((int64_t)status->deep_calls).text);
}

static void show_last(const struct lprof_status *status)
{
	char text[LPROF_TEXT_BYTES] = "", safe[TEXT_SAFE_BYTES(LPROF_TEXT_BYTES)];
	char *rest = text;

	if (status->report.size)
		text_copy(text, sizeof(text), status->report.text);
	else if (status->stop != LPROF_STOP_NONE)
		text_copy(text, sizeof(text), "the reader died before completing the trace");
	for (const char *label = "last:"; rest && *rest; label = "")
		printf(ROW "%s\n", label, text_sanitize(safe, sizeof(safe), strsep(&rest, "\n")));
}

static void show(const struct lprof_status *status)
{
	static const char *const states[] = {
		[LPROF_STATE_IDLE] = "idle",
		[LPROF_STATE_READY] = "starting",
		[LPROF_STATE_RECORDING] = "recording",
		[LPROF_STATE_STOPPED] = "finishing",
	};

	printf(ROW "%s\n", "state:", states[status->state]);
	printf(ROW "%.*s\n", "module:", (int)sizeof(status->version), status->version);
	if (status->state == LPROF_STATE_IDLE) {
		show_last(status);
		return;
	}
	printf(ROW "%u%s\n", "reader:", status->reader,
	       machine_task_state(status->reader) == 'T' ? " (suspended)" : "");
	if (status->state != LPROF_STATE_READY)
		show_recording(status);
	if (status->state == LPROF_STATE_STOPPED && device_stop_reason(status->stop))
		printf(ROW "because %s\n", "stopped:", device_stop_reason(status->stop));
}

int command_status(int argc, char **argv)
{
	struct lprof_status status;
	struct error err;
	int fd = refuse_arguments(argc, argv, 0, &err) ? -1 : device_open(&status, &err);

	if (fd < 0)
		return fail(&err);
	close(fd);
	show(&status);
	return device_check_version(&status, &err) ? fail(&err) : EXIT_SUCCESS;
}
