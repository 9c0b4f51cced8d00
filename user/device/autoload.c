// SPDX-License-Identifier: GPL-2.0-only
/* Runs modprobe, so that the machine's own options, blacklist and signatures apply. */
#include "device/autoload.h"

#include <errno.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <lprof/device.h>

#include "device/later.h"

static void modprobe(const char *name)
{
	/* Where the kernel itself looks goes first, as PATH often lacks it. */
	char *arguments[] = { "/sbin/modprobe", "-b", (char *)name, NULL };
	pid_t pid;

	if (geteuid() || !later_is_installed(name))
		return;
	if (posix_spawn(&pid, arguments[0], NULL, NULL, arguments, environ) &&
	    posix_spawnp(&pid, "modprobe", NULL, NULL, arguments, environ))
		return;
	while (waitpid(pid, NULL, 0) < 0 && errno == EINTR)
		continue;
}

void autoload_module(void)
{
	if (access(LPROF_DEVICE, F_OK))
		modprobe("lprof");
}

void autoload_trampoline(void)
{
	modprobe(LPROF_TRAMPOLINE_MODULE);
}
