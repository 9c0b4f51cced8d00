/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Uprobe events that last as long as a recording. They are the only thing that lprof adds to
 * tracefs, and would outlive a killed reader, so a guardian process waits to remove them.
 */
#ifndef LPROF_PROBES_UPROBES_H
#define LPROF_PROBES_UPROBES_H

#include <sys/types.h>

#include "probes/site.h"

/* A zeroed one has none. */
struct uprobes {
	char prefix[32]; /* of the groups that are ours */
	pid_t guardian;
	int lifeline; /* the guardian acts when this closes */
};

#define UPROBE_NAME_BYTES 64

struct uprobe_event {
	char group[UPROBE_NAME_BYTES];
	char name[UPROBE_NAME_BYTES];
};

struct uprobe {
	const struct probe_file *file;
	const struct probe_site *site;
	bool on_return;
	const char *fields; /* " arg1=%di:s32 arg2=..." */
};

/* Adds a probe to the event numbered @number, which it creates if need be, and gives its names. */
int uprobes_add(struct uprobes *uprobes, unsigned int number, const struct uprobe *probe,
		struct uprobe_event *event, struct error *err);
/* Removes those that are not in use. True if none is left. */
bool uprobes_remove(const struct uprobes *uprobes);
/* Returns once the guardian has removed the rest. Close the device first. */
void uprobes_free(struct uprobes *uprobes);

#endif
