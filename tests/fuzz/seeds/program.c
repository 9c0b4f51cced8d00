// SPDX-License-Identifier: GPL-2.0-only
/* Built into the small ELF file that the fuzzer of programs starts from. */
#include <sys/sdt.h>

int total;

void consume(char *room, long bytes);
long with_frame_pointer(long bytes);
long with_probe(long number, const char *text);

long with_frame_pointer(long bytes)
{
	consume(__builtin_alloca(bytes), bytes);
	return bytes;
}

long with_probe(long number, const char *text)
{
	STAP_PROBE4(seed, hit, number, text, text[number], 7);
	return with_frame_pointer(number) + total;
}
