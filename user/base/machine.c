// SPDX-License-Identifier: GPL-2.0-only
/* What /proc and /sys say about this machine. */
#include "base/machine.h"

#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/human.h"
#include "base/io.h"
#include "base/parse.h"
#include "base/text.h"

#define ONLINE_CPUS "/sys/devices/system/cpu/online"

char *machine_read(const char *format, ...)
{
	char path[PATH_MAX];
	struct error ignored;
	va_list arguments;
	char *text;

	va_start(arguments, format);
	vsnprintf(path, sizeof(path), format, arguments);
	va_end(arguments);
	text = io_read_file(path, &ignored);
	if (text && text_ends_with(text, "\n"))
		text[strlen(text) - 1] = '\0';
	return text;
}

static int compare_cpus(const void *a, const void *b)
{
	return COMPARE(*(const uint32_t *)a, *(const uint32_t *)b);
}

bool machine_cpus_have(const u32_vec *cpus, uint32_t cpu)
{
	return cpus->len && bsearch(&cpu, cpus->data, cpus->len, sizeof(cpu), compare_cpus);
}

int machine_choose_cpus(const u32_vec *wanted, u32_vec *cpus, struct error *err)
{
	char *online = machine_read(ONLINE_CPUS);
	bool known = online && !parse_cpus(online, cpus, err);

	free(online);
	if (!known)
		return error_set(err, "cannot read %s; mount sysfs on /sys", ONLINE_CPUS);
	if (!wanted->len)
		return 0;
	vec_for_each(cpu, wanted) {
		if (!machine_cpus_have(cpus, *cpu))
			return error_set(err, "-C: CPU %u is offline or absent; choose from %s",
					 *cpu, human_cpus(cpus->data, cpus->len).text);
	}
	cpus->len = 0;
	return vec_append(cpus, wanted->data, wanted->len) ? 0 : error_no_memory(err);
}

/* The value on the first "KEY : VALUE" line, or NULL. It ends at a newline. */
static const char *cpuinfo_value(const char *cpuinfo, const char *key)
{
	const char *line = strstr(cpuinfo, key);

	return line ? line + strlen(key) + strspn(line + strlen(key), " \t:") : NULL;
}

void machine_cpu_model(char *model, size_t room)
{
	char *cpuinfo = machine_read("/proc/cpuinfo");
	const char *name, *maker, *part;

	text_copy(model, room, "unknown");
	if (!cpuinfo)
		return;
	name = cpuinfo_value(cpuinfo, "\nmodel name");
	maker = cpuinfo_value(cpuinfo, "\nCPU implementer");
	part = cpuinfo_value(cpuinfo, "\nCPU part");
	if (name)
		snprintf(model, room, "%.*s", (int)strcspn(name, "\n"), name);
	else if (maker && part)
		snprintf(model, room, "Arm implementer %#lx part %#lx", strtoul(maker, NULL, 0),
			 strtoul(part, NULL, 0));
	free(cpuinfo);
}

bool machine_threads_softirqs(void)
{
	char *parameters = machine_read("/proc/cmdline"), *rest = parameters;
	bool threaded = !access("/sys/kernel/realtime", F_OK);

	while (rest && !threaded)
		threaded = !strcmp(strsep(&rest, " "), "threadirqs");
	free(parameters);
	return threaded;
}

char machine_task_state(uint32_t pid)
{
	char *stat = machine_read("/proc/%u/stat", pid);
	/* The state follows the name, which may itself hold parentheses. */
	const char *name_end = stat ? strrchr(stat, ')') : NULL;
	char state = '\0';

	if (name_end && name_end[1])
		state = name_end[2];
	free(stat);
	return state;
}
