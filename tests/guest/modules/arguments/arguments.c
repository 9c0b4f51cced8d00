// SPDX-License-Identifier: GPL-2.0-only
/*
 * Functions that take and return values in each way that the calling conventions have.
 *
 * Reading the parameter "results" calls each once and prints what it returned. The nth word that a
 * function is given is 1000 + n, and it returns the sum of n times the nth word that it got.
 * The other parameters are described where they are defined.
 */
#include <linux/irq_work.h>
#include <linux/kernel.h>
#include <linux/module.h>

#include "../opaque.h"

#define UP_TO_1(each) each(1)
#define UP_TO_2(each) UP_TO_1(each), each(2)
#define UP_TO_3(each) UP_TO_2(each), each(3)
#define UP_TO_4(each) UP_TO_3(each), each(4)
#define UP_TO_5(each) UP_TO_4(each), each(5)
#define UP_TO_6(each) UP_TO_5(each), each(6)
#define UP_TO_7(each) UP_TO_6(each), each(7)
#define UP_TO_8(each) UP_TO_7(each), each(8)
#define UP_TO_9(each) UP_TO_8(each), each(9)
#define UP_TO_10(each) UP_TO_9(each), each(10)
#define UP_TO_11(each) UP_TO_10(each), each(11)
#define UP_TO_12(each) UP_TO_11(each), each(12)
#define UP_TO_13(each) UP_TO_12(each), each(13)
#define UP_TO_14(each) UP_TO_13(each), each(14)
#define UP_TO_15(each) UP_TO_14(each), each(15)
#define UP_TO_16(each) UP_TO_15(each), each(16)
#define UP_TO_19(each) UP_TO_16(each), each(17), each(18), each(19)

#define PARAMETER(n) long a##n
#define NAME(n) a##n
#define WORD(n) (1000L + n)

/* clang-format off */
#define EACH_COUNT(each)								\
	each(1) each(2) each(3) each(4) each(5) each(6) each(7) each(8) each(9)	\
	each(10) each(11) each(12) each(13) each(14) each(15) each(16) each(19)
/* clang-format on */

struct pair {
	long first, second;
};

struct large {
	long words[5];
};

static __always_inline long weigh(const long *words, unsigned int count)
{
	long sum = 0;

	for (; count; count--)
		sum += count * words[count - 1];
	return sum;
}

#define WEIGH(...) weigh((long[]){ __VA_ARGS__ }, sizeof((long[]){ __VA_ARGS__ }) / sizeof(long))

static OPAQUE long takes_0(void)
{
	barrier();
	return 0;
}

#define DEFINE_TAKES(n)                                    \
	static OPAQUE long takes_##n(UP_TO_##n(PARAMETER)) \
	{                                                  \
		return WEIGH(UP_TO_##n(NAME));             \
	}
EACH_COUNT(DEFINE_TAKES)

static OPAQUE long takes_pair(long a1, struct pair pair, long a4)
{
	return WEIGH(a1, pair.first, pair.second, a4);
}

/* One register is left for the pair, on x86-64 in the first of these and on arm64 in the second. */
static OPAQUE long takes_late_pair(UP_TO_5(PARAMETER), struct pair pair, long a8)
{
	return WEIGH(UP_TO_5(NAME), pair.first, pair.second, a8);
}

static OPAQUE long takes_later_pair(UP_TO_7(PARAMETER), struct pair pair, long a10)
{
	return WEIGH(UP_TO_7(NAME), pair.first, pair.second, a10);
}

static OPAQUE long takes_large(struct large large)
{
	return weigh(large.words, ARRAY_SIZE(large.words));
}

static OPAQUE struct pair returns_pair(UP_TO_2(PARAMETER))
{
	return (struct pair){ a1, a2 };
}

/* On x86-64 the pointer to the result pushes the sixth argument onto the stack. */
static OPAQUE struct large returns_large(UP_TO_6(PARAMETER))
{
	return (struct large){ { a1, a2, a3, a4, a5 + a6 - WORD(6) } };
}

static OPAQUE long tail_3(long a3, long a2, long a1)
{
	return takes_3(a1, a2, a3);
}

/* It rewrites its own stack arguments for its callee. */
static OPAQUE long tail_12(UP_TO_10(PARAMETER), long a12, long a11)
{
	return takes_12(UP_TO_12(NAME));
}

static OPAQUE long variadic(unsigned int count, ...)
{
	unsigned int i;
	va_list words;
	long sum = 0;

	va_start(words, count);
	for (i = 1; i <= count; i++)
		sum += i * va_arg(words, long);
	va_end(words);
	return sum;
}

/* Each line has a function, how many words it was given, and its result. */
static int get_results(char *text, const struct kernel_param *parameter)
{
	struct pair pair = returns_pair(UP_TO_2(WORD));
	struct large large = returns_large(UP_TO_6(WORD));
	char *end = text;

#define PRINT(name, count, result) end += sprintf(end, "%s %d %ld\n", name, count, result);
#define CALL(function, count, ...) PRINT(#function, count, function(__VA_ARGS__))
#define CALL_TAKES(n) CALL(takes_##n, n, UP_TO_##n(WORD))
	CALL(takes_0, 0)
	EACH_COUNT(CALL_TAKES)
	CALL(takes_pair, 4, WORD(1), (struct pair){ WORD(2), WORD(3) }, WORD(4))
	CALL(takes_late_pair, 8, UP_TO_5(WORD), (struct pair){ WORD(6), WORD(7) }, WORD(8))
	CALL(takes_later_pair, 10, UP_TO_7(WORD), (struct pair){ WORD(8), WORD(9) }, WORD(10))
	CALL(takes_large, 5, (struct large){ { UP_TO_5(WORD) } })
	PRINT("returns_pair", 2, WEIGH(pair.first, pair.second))
	PRINT("returns_large", 5, weigh(large.words, ARRAY_SIZE(large.words)))
	CALL(tail_3, 3, WORD(3), WORD(2), WORD(1))
	CALL(tail_12, 12, UP_TO_10(WORD), WORD(12), WORD(11))
	CALL(variadic, 19, 19, UP_TO_19(WORD))
	return end - text;
}

static const struct kernel_param_ops results_ops = { .get = get_results };
module_param_cb(results, &results_ops, NULL, 0400);

static OPAQUE int planted_refuse(unsigned int request)
{
	barrier();
	return -EINVAL;
}

static OPAQUE int planted_check(unsigned int request)
{
	int err = planted_refuse(request);

	barrier();
	return err;
}

static OPAQUE int planted_request(unsigned int request)
{
	int err = planted_check(request);

	barrier();
	return err;
}

/* Writing COUNT to "fail" makes so many requests, which all fail. The write itself succeeds. */
static int set_fail(const char *text, const struct kernel_param *parameter)
{
	unsigned int count;
	int err = kstrtouint(text, 0, &count);

	while (!err && count--)
		planted_request(count);
	return err;
}

static const struct kernel_param_ops fail_ops = { .set = set_fail };
module_param_cb(fail, &fail_ops, NULL, 0200);

/* Returns how many calls it took to get below @floor. */
static OPAQUE unsigned int descend(unsigned long floor)
{
	unsigned int levels = (unsigned long)__builtin_frame_address(0) > floor ? descend(floor) :
										  0;

	barrier();
	return levels + 1;
}

static unsigned int levels;

/* With interrupts off, nothing else is called down there. */
static void plunge(struct irq_work *unused)
{
	unsigned long flags;

	local_irq_save(flags);
	levels = descend((unsigned long)__builtin_frame_address(0) - THREAD_SIZE / 16 * 11);
	local_irq_restore(flags);
}

/* Reading "task_levels" or "irq_levels" uses up most of that stack, and gives the calls it took. */
static int get_levels(char *text, const struct kernel_param *parameter)
{
#ifdef IRQ_WORK_INIT_HARD
	struct irq_work work = IRQ_WORK_INIT_HARD(plunge);
#else
	struct irq_work work = { .func = plunge };
#endif

	if (parameter->arg) {
		irq_work_queue(&work);
		irq_work_sync(&work);
	} else {
		plunge(NULL);
	}
	return sprintf(text, "%u\n", levels);
}

static const struct kernel_param_ops levels_ops = { .get = get_levels };
module_param_cb(task_levels, &levels_ops, NULL, 0400);
module_param_cb(irq_levels, &levels_ops, &levels, 0400);

MODULE_DESCRIPTION("Functions of every calling convention, for lprof's tests");
MODULE_LICENSE("GPL");
