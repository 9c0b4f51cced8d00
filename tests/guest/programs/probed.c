// SPDX-License-Identifier: GPL-2.0-only
/*
 * probed N: serves N requests. Every third is "write 'ID'", with two calls of getppid(), and the
 * others are "read ID", with one. Then it begins one more, which never ends.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/sdt.h>
#include <sys/syscall.h>
#include <unistd.h>

long serve_request(const char *text, int calls);

__attribute__((noinline)) long serve_request(const char *text, int calls)
{
	STAP_PROBE2(shop, begin, text, calls);
	for (int i = 0; i < calls; i++)
		syscall(SYS_getppid);
	STAP_PROBE(shop, end);
	return -(long)strcspn(text, " ");
}

int main(int argc, char **argv)
{
	long count = argc == 2 ? strtol(argv[1], NULL, 10) : 0, sum = 0;
	char text[32];

	for (long id = 1; id <= count; id++) {
		snprintf(text, sizeof(text), id % 3 ? "read %ld" : "write '%ld'", id);
		sum += serve_request(text, id % 3 ? 1 : 2);
	}
	strcpy(text, "quit");
	STAP_PROBE2(shop, begin, text, (int)sum);
	return count <= 0;
}
