// SPDX-License-Identifier: GPL-2.0-only
/* Parses numbers, sizes, durations and CPU lists. */
#include "base/parse.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdbool.h>
#include <string.h>
#include <strings.h>

#include <lprof/device.h>

#define BILLION 1000000000ULL

/* Kept exact, since a double would round sizes above 2^53. */
struct decimal {
	uint64_t whole;
	uint64_t billionths;
	bool overflow;
};

struct unit {
	const char *name;
	uint64_t scale;
};

/* These two return what follows the number, or NULL if there is none. */
static const char *scan_whole(const char *text, struct decimal *number)
{
	*number = (struct decimal){ 0 };
	if (!isdigit((unsigned char)*text))
		return NULL;
	for (; isdigit((unsigned char)*text); text++) {
		number->overflow |= __builtin_mul_overflow(number->whole, 10, &number->whole);
		number->overflow |=
			__builtin_add_overflow(number->whole, *text - '0', &number->whole);
	}
	return text;
}

static const char *scan_decimal(const char *text, struct decimal *number)
{
	const char *rest = scan_whole(text, number);
	const char *point = rest ? rest : text;
	uint64_t place = BILLION;

	if (*point != '.' || !isdigit((unsigned char)point[1]))
		return rest;
	for (rest = point + 1; isdigit((unsigned char)*rest); rest++) {
		place /= 10;
		number->billionths += place * (*rest - '0');
	}
	return rest;
}

static int decimal_scale(struct decimal number, uint64_t scale, const char *text, uint64_t *value,
			 struct error *err)
{
	unsigned __int128 exact = (unsigned __int128)number.whole * scale +
				  (unsigned __int128)number.billionths * scale / BILLION;

	if (number.overflow || exact > UINT64_MAX)
		return error_usage(err, "'%s' is too large", text);
	*value = exact;
	return 0;
}

int parse_number(const char *text, uint64_t least, uint64_t most, uint64_t *value,
		 struct error *err)
{
	struct decimal number;
	const char *rest = scan_whole(text, &number);

	if (rest && !*rest && !number.overflow && number.whole >= least && number.whole <= most) {
		*value = number.whole;
		return 0;
	}
	if (most >= INT64_MAX && !number.overflow && number.whole <= most)
		return error_usage(err, "'%s' is not a whole number of %" PRIu64 " or more", text,
				   least);
	return error_usage(err, "'%s' is not a whole number from %" PRIu64 " to %" PRIu64, text,
			   least, most);
}

static bool scan_real(const char *text, const char *optional_suffix, double *value)
{
	struct decimal number;
	const char *rest = scan_decimal(text, &number);

	if (!rest || number.overflow || (*rest && strcmp(rest, optional_suffix) != 0))
		return false;
	*value = (double)number.whole + (double)number.billionths / BILLION;
	return true;
}

int parse_real(const char *text, double *value, struct error *err)
{
	if (!scan_real(text, "", value))
		return error_usage(err, "'%s' is not a number such as 2 or 0.5", text);
	return 0;
}

int parse_percent(const char *text, double *percent, struct error *err)
{
	if (!scan_real(text, "%", percent))
		return error_usage(err, "'%s' is not a percentage such as 5 or 0.5%%", text);
	return 0;
}

/* 0 if @suffix is no unit of size. */
static uint64_t size_scale(const char *suffix)
{
	static const char prefixes[] = "kmgt";
	const char *prefix;

	if (!*suffix || !strcasecmp(suffix, "b"))
		return 1;
	prefix = strchr(prefixes, tolower((unsigned char)*suffix++));
	if (prefix && (!*suffix || !strcasecmp(suffix, "b") || !strcasecmp(suffix, "ib")))
		return 1ULL << (10 * (prefix - prefixes + 1));
	return 0;
}

int parse_size(const char *text, uint64_t *bytes, struct error *err)
{
	struct decimal number;
	const char *rest = scan_decimal(text, &number);
	uint64_t scale = rest ? size_scale(rest + (*rest == ' ')) : 0;

	if (!scale || (scale == 1 && number.billionths))
		return error_usage(err, "'%s' is not a size such as 4096, 512K, 64M or 1.5G", text);
	return decimal_scale(number, scale, text, bytes, err);
}

int parse_duration(const char *text, uint64_t bare_ns, uint64_t *ns, struct error *err)
{
	static const struct unit units[] = {
		{ "ns", 1 },
		{ "us", 1000 },
		{ "\u00b5s", 1000 },
		{ "\u03bcs", 1000 },
		{ "ms", 1000000 },
		{ "s", NS_PER_SECOND },
		{ "sec", NS_PER_SECOND },
		{ "m", 60 * NS_PER_SECOND },
		{ "min", 60 * NS_PER_SECOND },
		{ "h", 3600 * NS_PER_SECOND },
	};
	struct decimal number;
	const char *rest = scan_decimal(text, &number);

	if (rest && !*rest) {
		if (!bare_ns && (number.whole || number.billionths))
			return error_usage(err, "'%s' needs a unit: ns, us, ms, s, m or h", text);
		return decimal_scale(number, bare_ns, text, ns, err);
	}
	for (size_t i = 0; rest && i < ARRAY_SIZE(units); i++) {
		if (!strcasecmp(rest + (*rest == ' '), units[i].name))
			return decimal_scale(number, units[i].scale, text, ns, err);
	}
	return error_usage(err, "'%s' is not a duration such as 250us, 10ms, 1.5s or 2m", text);
}

static int cpus_mark(const char *text, bool *chosen, struct error *err)
{
	for (const char *next = text;; next++) {
		struct decimal first, last;

		next = scan_whole(next + strspn(next, " "), &first);
		last = first;
		if (next && *next == '-')
			next = scan_whole(next + 1, &last);
		/* sysfs ends its lists with a newline. */
		if (next)
			next += strspn(next, " \n");
		if (!next || (*next && *next != ',') || first.whole > last.whole)
			return error_usage(err, "'%s' is not a list of CPUs such as 0,2-5", text);
		if (first.overflow || last.overflow || last.whole >= LPROF_MAX_CPUS)
			return error_usage(err, "'%s' names a CPU above %u", text,
					   LPROF_MAX_CPUS - 1);
		memset(chosen + first.whole, true, last.whole - first.whole + 1);
		if (!*next)
			return 0;
	}
}

int parse_cpus(const char *text, u32_vec *cpus, struct error *err)
{
	bool chosen[LPROF_MAX_CPUS] = { 0 };

	if (cpus_mark(text, chosen, err))
		return -1;
	vec_for_each(cpu, cpus) {
		if (*cpu < LPROF_MAX_CPUS)
			chosen[*cpu] = true;
	}
	cpus->len = 0;
	for (unsigned int cpu = 0; cpu < LPROF_MAX_CPUS; cpu++) {
		if (chosen[cpu] && !vec_add(cpus, cpu))
			return error_no_memory(err);
	}
	return 0;
}
