// SPDX-License-Identifier: GPL-2.0-only
/* Creates uprobe events, and sees to it that they are removed however the reader ends. */
#include "probes/uprobes.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <tracefs.h>
#include <unistd.h>

#include "base/io.h"
#include "base/machine.h"
#include "base/text.h"

/* After the reader's death an event stays busy until the module has unhooked the kernel. */
#define RETRY_US 50000
#define RETRIES 2400

/* 0, or an errno value. Without O_APPEND the kernel would delete everybody's events. */
static int send_command(const char *command)
{
	char *path = tracefs_get_tracing_file("uprobe_events");
	int fd = path ? open(path, O_WRONLY | O_APPEND | O_CLOEXEC) : -1;
	int code = fd < 0 || io_write(fd, command, strlen(command)) ? errno : 0;

	if (fd >= 0)
		close(fd);
	tracefs_put_tracing_file(path);
	return code;
}

bool uprobes_remove(const struct uprobes *uprobes)
{
	char *list, *line, *state;
	bool all = true;

	if (!uprobes->guardian)
		return true;
	list = machine_read("%s/uprobe_events", tracefs_tracing_dir());
	/* Each line is like "p:GROUP/NAME PATH:OFFSET", and "-:GROUP/NAME" removes it. */
	for (char *rest = list; rest && (line = strtok_r(rest, "\n", &state)); rest = state) {
		int code;

		if ((line[0] != 'p' && line[0] != 'r') ||
		    !text_starts_with(line + 2, uprobes->prefix))
			continue;
		line[0] = '-';
		line[strcspn(line, " ")] = '\0';
		code = send_command(line);
		all &= !code || code == ENOENT;
	}
	free(list);
	return all;
}

static void guard(struct uprobes *uprobes, int lifeline)
{
	sigset_t all;
	char byte;

	sigfillset(&all);
	sigprocmask(SIG_SETMASK, &all, NULL);
	setsid();
	prctl(PR_SET_NAME, "lprof-guardian");
	/* Above all, it must not keep the device open. */
	dup2(lifeline, STDIN_FILENO);
	closefrom(STDIN_FILENO + 1);
	uprobes->guardian = getpid();

	while (read(STDIN_FILENO, &byte, 1) > 0)
		continue;
	for (int i = 0; i < RETRIES && !uprobes_remove(uprobes); i++)
		usleep(RETRY_US);
}

static int start_guardian(struct uprobes *uprobes, struct error *err)
{
	int ends[2], code;
	pid_t pid;

	snprintf(uprobes->prefix, sizeof(uprobes->prefix), "lprof_%d_", getpid());
	if (pipe2(ends, O_CLOEXEC))
		return error_errno(err, errno, "cannot make a pipe");
	pid = fork();
	if (!pid) {
		guard(uprobes, ends[0]);
		_exit(0);
	}
	code = errno;
	close(ends[0]);
	if (pid < 0) {
		close(ends[1]);
		return error_errno(err, code, "cannot start a process");
	}
	uprobes->guardian = pid;
	uprobes->lifeline = ends[1];
	return 0;
}

int uprobes_add(struct uprobes *uprobes, unsigned int number, const struct uprobe *probe,
		struct uprobe_event *event, struct error *err)
{
	const struct probe_site *site = probe->site;
	char semaphore[32] = "", *command;
	int code;

	if (!uprobes->guardian && start_guardian(uprobes, err))
		return -1;
	snprintf(event->group, sizeof(event->group), "%s%u", uprobes->prefix, number);
	snprintf(event->name, sizeof(event->name), "%s%s",
		 isdigit((unsigned char)site->name[0]) ? "_" : "", site->name);
	for (char *c = event->name; *c; c++) {
		if (!isalnum((unsigned char)*c))
			*c = '_';
	}
	if (site->semaphore)
		snprintf(semaphore, sizeof(semaphore), "(%#" PRIx64 ")", site->semaphore);

	/* By descriptor, since the path may have spaces, or lead to another file by now. */
	if (asprintf(&command, "%c:%s/%s /proc/self/fd/%d:%#" PRIx64 "%s%s",
		     probe->on_return ? 'r' : 'p', event->group, event->name, probe->file->fd,
		     site->offset, semaphore, probe->fields) < 0)
		return error_no_memory(err);
	code = send_command(command);
	free(command);
	if (code)
		return error_errno(
			err, code,
			"cannot create a uprobe for %s:%s (it takes CONFIG_UPROBE_EVENTS; "
			"see tracefs's error_log)",
			site->provider, site->name);
	return 0;
}

void uprobes_free(struct uprobes *uprobes)
{
	if (!uprobes->guardian)
		return;
	close(uprobes->lifeline);
	waitpid(uprobes->guardian, NULL, 0);
	uprobes->guardian = 0;
}
