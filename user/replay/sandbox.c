// SPDX-License-Identifier: GPL-2.0-only
/* Forks the child, confines it with seccomp, and replaces it when it crashes or hangs. */
#include "replay/sandbox.h"

#include <errno.h>
#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/text.h"

#define PATIENCE_SECONDS 5

#ifdef __aarch64__
#define OWN_ARCHITECTURE AUDIT_ARCH_AARCH64
#else
#define OWN_ARCHITECTURE AUDIT_ARCH_X86_64
#endif

#define LOAD(member) BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, member))
#define RETURN(action) BPF_STMT(BPF_RET | BPF_K, action)
#define ALLOW(call) BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_##call, 0, 1), RETURN(SECCOMP_RET_ALLOW)

/* Without seccomp, as under an emulator, the child still keeps its crashes to itself. */
static void confine(int socket)
{
	struct sock_filter rules[] = {
		LOAD(arch),
		BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, OWN_ARCHITECTURE, 1, 0),
		RETURN(SECCOMP_RET_KILL_PROCESS),
		LOAD(nr),
		ALLOW(read),
		ALLOW(write),
		ALLOW(brk),
		ALLOW(mmap),
		ALLOW(mremap),
		ALLOW(munmap),
		ALLOW(mprotect),
		ALLOW(madvise),
		ALLOW(exit_group),
		RETURN(SECCOMP_RET_ERRNO | EPERM),
	};
	struct sock_fprog program = { ARRAY_SIZE(rules), rules };

	dup2(socket, STDIN_FILENO);
	closefrom(STDIN_FILENO + 1);
	/* A handler is the parent's, and may remove its files. */
	for (int number = 1; number < NSIG; number++)
		signal(number, SIG_DFL);
	prctl(PR_SET_PDEATHSIG, SIGKILL);
	prctl(PR_SET_DUMPABLE, 0);
	prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
	prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program);
}

/* A message is a byte that says whether there is an answer, and the answer without its NUL. */
static _Noreturn void serve(const struct sandbox *sandbox, int socket)
{
	static _Alignas(max_align_t) char request[SANDBOX_MESSAGE_BYTES];
	static char message[1 + SANDBOX_MESSAGE_BYTES];

	confine(socket);
	while (read(STDIN_FILENO, request, sizeof(request)) > 0) {
		message[1] = '\0';
		message[0] = (char)sandbox->serve(sandbox->context, request, message + 1);
		if (write(STDIN_FILENO, message, 1 + strlen(message + 1)) < 0)
			break;
	}
	/* A sanitizer's _exit() would look for leaks, and needs more than is allowed here. */
	for (;;)
		syscall(SYS_exit_group, 0);
}

static bool sandbox_start(struct sandbox *sandbox)
{
	const struct timeval patience = { .tv_sec = PATIENCE_SECONDS };
	int ends[2];
	pid_t child;

	if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends))
		return false;
	setsockopt(ends[0], SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof(patience));
	setsockopt(ends[0], SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof(patience));
	child = fork();
	if (!child)
		serve(sandbox, ends[1]);
	close(ends[1]);
	if (child < 0) {
		close(ends[0]);
		return false;
	}
	sandbox->child = child;
	sandbox->socket = ends[0];
	return true;
}

void sandbox_release(struct sandbox *sandbox)
{
	if (!sandbox->child)
		return;
	kill(sandbox->child, SIGKILL);
	waitpid(sandbox->child, NULL, 0);
	close(sandbox->socket);
	sandbox->child = 0;
}

bool sandbox_ask(struct sandbox *sandbox, const void *request, size_t bytes, char *answer,
		 size_t room)
{
	char message[1 + SANDBOX_MESSAGE_BYTES];
	ssize_t length = -1;

	if (sandbox->deaths == SANDBOX_MOST_DEATHS)
		return false;
	if ((sandbox->child || sandbox_start(sandbox)) &&
	    TEMP_FAILURE_RETRY(send(sandbox->socket, request, bytes, MSG_NOSIGNAL)) > 0)
		length = TEMP_FAILURE_RETRY(recv(sandbox->socket, message, sizeof(message) - 1, 0));
	if (length <= 0) {
		sandbox_release(sandbox);
		sandbox->deaths++;
		return false;
	}
	message[length] = '\0';
	text_copy(answer, room, message + 1);
	return message[0];
}
