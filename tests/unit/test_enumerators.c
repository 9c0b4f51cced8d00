// SPDX-License-Identifier: GPL-2.0-only
/* Resolves the names in a "print fmt" against the BTF of a few enums. */
#include <bpf/btf.h>
#include <limits.h>
#include <stdio.h>

#include "btf/enumerators.h"
#include "tests/unit/support/fake_root.h"
#include "tests/unit/support/scratch.h"

#define FIELDS "name: LOW\n\tfield:int LOW;\n\nprint fmt: "

static void write_btf(const char *root)
{
	struct btf *btf = btf__new_empty();
	char path[PATH_MAX];
	const void *data;
	uint32_t bytes;
	FILE *file;

	btf__add_enum(btf, "flags", 4);
	btf__add_enum_value(btf, "LOW", 2);
	btf__add_enum_value(btf, "__TOP", 1U << 31);
	btf__add_enum_value(btf, "TWICE", 7);
	btf__add_enum_value(btf, "UNLIKE", 1);
	btf__add_enum(btf, NULL, 4);
	btf__add_enum_value(btf, "NONE", -1);
	btf__add_enum_value(btf, "TWICE", 7);
	btf__add_enum_value(btf, "UNLIKE", 2);
	btf__add_enum64(btf, "wide", 8, false);
	btf__add_enum64_value(btf, "WIDE", 1ULL << 40);

	data = btf__raw_data(btf, &bytes);
	snprintf(path, sizeof(path), "%s/vmlinux", root);
	file = fopen(path, "w");
	assert_int_equal(fwrite(data, 1, bytes, file), bytes);
	fclose(file);
	btf__free(btf);
}

static void assert_resolves(struct enumerators *enumerators, const char *format,
			    const char *expected)
{
	char *resolved = enumerators_resolve(enumerators, format);

	assert_string_equal(resolved, expected ?: format);
	free(resolved);
}

static void names_become_numbers(void **state)
{
	struct enumerators enumerators = { .directory = *state };

	write_btf(*state);
	assert_resolves(&enumerators, FIELDS "\"%d\", (gfp_t)REC->LOW, __get_str(name)", NULL);
	assert_false(enumerators.loaded);
	assert_resolves(&enumerators, FIELDS "\"\", {LOW, \"LOW\"}, 1 << TWICE, __TOP|NONE, WIDE",
			FIELDS "\"\", {2, \"LOW\"}, 1 << 7, 2147483648|-1, 0x10000000000");
	assert_resolves(&enumerators, FIELDS "\"\\\" LOW\", UNLIKE, LOWER, 0xLOW, a.LOW, \"LOW",
			NULL);
	assert_resolves(&enumerators, "name: LOW", NULL);
	enumerators_free(&enumerators);
}

static void without_btf_they_stay(void **state)
{
	struct enumerators enumerators = { .directory = *state };

	assert_resolves(&enumerators, FIELDS "\"\", {LOW, \"LOW\"}", NULL);
	enumerators_free(&enumerators);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		fake_root_test(names_become_numbers),
		fake_root_test(without_btf_they_stay),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
