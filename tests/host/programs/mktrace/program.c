// SPDX-License-Identifier: GPL-2.0-only
/* The lines of a scenario that are about user space: cgroups and user stacks. */
#include <string.h>

#include "base/text.h"
#include "commands.h"

COMMAND(containers)
{
	(void)line;
	recording->containers = true;
}

COMMAND(move)
{
	const union map_value *found = map_find(&recording->tasks, number_at(line, 0));
	struct machine *machine = &recording->cpu->machine;
	struct task *task;

	if (!found)
		refuse(line, "no such task");
	task = found->pointer;
	task->message.news = LPROF_TASK_MOVED;
	task->ns_pid = number_at(line, 2) ?: task->ns_pid;
	recording_place(recording, task, machine->now, line->words[1]);
	machine_note(machine, LPROF_NOTE_RENAME, task->pid, NULL, 0);
}

COMMAND(user_stacks)
{
	(void)line;
	recording->info.flags |= TRACE_USER_STACKS;
}

/* The id of the frame in which @caller has called "NAME@MODULE". */
static uint32_t frame_id(struct recording *recording, uint32_t caller, const char *spec)
{
	const char *key = must(arena_printf(&recording->arena, "%u %s", caller, spec));
	union map_value *id = must(strmap_insert(&recording->user_frames, key, NULL));
	struct lprof_side_user_frame frame = {
		.id = recording->user_frames.map.len,
		.caller = caller,
		.flags = text_starts_with(spec, "[incomplete") ? LPROF_FRAME_INCOMPLETE : 0,
	};
	const char *at = strrchr(spec, '@') ?: strchr(spec, '\0');
	byte_vec body = { 0 };

	if (id->number)
		return id->number;
	id->number = frame.id;
	must(vec_append(&body, &frame, sizeof(frame)));
	must(vec_append(&body, spec, at - spec));
	must(vec_push(&body));
	must(vec_append(&body, at + !!*at, strlen(at + !!*at) + 1));
	recording_check(recording,
			trace_writer_message(recording->writer,
					     (struct lprof_side){ .type = LPROF_SIDE_USER_FRAME },
					     body.data, body.len, &recording->err));
	vec_free(&body);
	return frame.id;
}

COMMAND(user)
{
	uint32_t id = 0;

	if (!(recording->info.flags & TRACE_USER_STACKS))
		return;
	for (unsigned int i = 0; i < line->count; i++)
		id = frame_id(recording, id, line->words[i]);
	machine_note(&recording->cpu->machine, LPROF_NOTE_USER_STACK, id, NULL, 0);
}
