// SPDX-License-Identifier: GPL-2.0-only
/* Prototypes for tests/unit/test_classifier.c. No body uses an argument, so only BTF can tell. */
#pragma GCC diagnostic ignored "-Wunused-parameter"

#define SIX long a, long b, long c, long d, long e, long f
#define EIGHT SIX, long g, long h

struct empty {
};
struct pair {
	long a, b;
};
struct triple {
	long a, b, c;
};
struct __attribute__((packed)) packed {
	char a;
	int b;
};
typedef struct {
	unsigned int val;
} id_t;
enum state {
	GONE = -1,
	IDLE,
	BUSY
};

struct triple some_triple;

void six(SIX)
{
}
void seven(SIX, char g)
{
}
void nine(EIGHT, int i)
{
}
void sixteen(EIGHT, long i, long j, long k, long l, long m, long n, long o, long p)
{
}
void seventeen(EIGHT, long i, long j, long k, long l, long m, long n, long o, long p, long q)
{
}
void variadic(const char *format, ...)
{
}
void with_empty(struct empty none, SIX)
{
}
void with_triple(struct triple all, long after)
{
}
void with_packed(struct packed all)
{
}
void pair_after_five(long a, long b, long c, long d, long e, struct pair both, long f)
{
}
void pair_after_seven(SIX, long g, struct pair both, long h)
{
}
void wide_after_one(long a, __int128 both, long b, long c, long d, long e, long f)
{
}
struct triple returns_triple(SIX)
{
	return some_triple;
}
struct pair returns_pair(SIX)
{
	return (struct pair){ 0 };
}
int kinds(const char *const *names, id_t id, _Bool flag, enum state state, struct pair both)
{
	return 0;
}

/* The assembly has the real functions of these names. */
__attribute__((weak)) void mistaken(long a)
{
}
__attribute__((weak)) void declared(long a)
{
}
static __attribute__((used)) void namesake(EIGHT, long i)
{
}
