// SPDX-License-Identifier: GPL-2.0-only
/* Tests the containers, parsers and text helpers of user/base. */
#include <errno.h>

#include "base/cursor.h"
#include "base/glob.h"
#include "base/human.h"
#include "base/map.h"
#include "base/parse.h"
#include "base/suggest.h"
#include "base/text.h"
#include "tests/unit/support/scratch.h"

TEST(errors_gain_context_and_stay_one_line)
{
	struct error err;

	assert_int_equal(error_errno(&err, ENOENT, "cannot open %s", "a\nb"), -1);
	error_prefix(&err, "option %s", "-o");
	error_append(&err, "; try %d", 2);
	assert_string_equal(err.text,
			    "option -o: cannot open a\\x0ab: No such file or directory; try 2");
	assert_int_equal(err.code, ENOENT);
	error_usage(&err, "was: %.9s", err.text);
	assert_string_equal(err.text, "was: option -o");
	assert_true(err.usage);
}

TEST(vectors_grow_and_refuse_overflow)
{
	VEC(uint64_t) numbers = { 0 };
	uint64_t sum = 0;

	for (uint64_t i = 1; i <= 1000; i++)
		assert_true(vec_add(&numbers, i));
	assert_int_equal(*vec_push(&numbers), 0);
	vec_for_each(number, &numbers)
		sum += *number;
	assert_int_equal(sum, 500500);
	assert_null(vec_extend(&numbers, SIZE_MAX / 4));
	assert_int_equal(numbers.len, 1001);
	vec_free(&numbers);
}

TEST(a_map_agrees_with_an_array)
{
	uint64_t model[512] = { 0 };
	unsigned int seed = 1;
	struct map map = { 0 };
	size_t visited = 0;

	for (uint64_t step = 1; step < 50000; step++) {
		uint64_t key = rand_r(&seed) % ARRAY_SIZE(model);
		const union map_value *found = map_find(&map, key << 40);

		assert_int_equal(found ? found->number : 0, model[key]);
		model[key] = rand_r(&seed) % 2 ? step : 0;
		if (model[key])
			map_insert(&map, key << 40, NULL)->number = step;
		else
			map_remove(&map, key << 40);
	}
	map_for_each(entry, &map)
		visited += model[entry->key >> 40] == entry->value.number;
	assert_int_equal(visited, map.len);
	map_free(&map);
}

TEST(a_string_map_copies_its_keys)
{
	struct strmap map = { 0 };
	char key[] = "one";
	bool added;

	strmap_insert(&map, key, &added)->number = 1;
	assert_true(added);
	key[0] = 'x';
	assert_null(strmap_find(&map, key));
	assert_int_equal(strmap_insert(&map, "one", &added)->number, 1);
	assert_false(added);
	assert_ptr_equal(strmap_intern(&map, key), strmap_intern(&map, "xne"));
	strmap_free(&map);
}

TEST(a_cursor_stops_at_the_end)
{
	struct cursor cursor = cursor_over("\1\2\0\0ab\0cd", 9);

	assert_int_equal(cursor_u32(&cursor), 0x201);
	assert_string_equal(cursor_string(&cursor), "ab");
	assert_false(cursor.failed);
	assert_string_equal(cursor_string(&cursor), "");
	assert_true(cursor.failed);
	assert_int_equal(cursor_u64(&cursor), 0);
}

struct parsed {
	const char *text;
	uint64_t value;
};

TEST(sizes)
{
	static const struct parsed good[] = {
		{ "4096", 4096 },   { "64k", 65536 },	   { "64K", 65536 },
		{ "2mb", 2097152 }, { "16MiB", 16777216 }, { "1.5G", 1610612736 },
		{ ".5 KB", 512 },   { "7B", 7 },	   { "18446744073709551615", UINT64_MAX },
	};
	static const char *const bad[] = {
		"",    "k",    "-1",  "1x",	   "1.5",
		"1kk", "1,5M", "1e3", "16777216T", "18446744073709551616"
	};
	struct error err;
	uint64_t value;

	for (size_t i = 0; i < ARRAY_SIZE(good); i++) {
		assert_int_equal(parse_size(good[i].text, &value, &err), 0);
		assert_int_equal(value, good[i].value);
	}
	for (size_t i = 0; i < ARRAY_SIZE(bad); i++) {
		assert_int_equal(parse_size(bad[i], &value, &err), -1);
		assert_true(err.usage);
		assert_contains(err.text, bad[i]);
	}
}

TEST(durations)
{
	static const struct parsed good[] = {
		{ "250ns", 250 },	 { "10US", 10000 },
		{ "3\xc2\xb5s", 3000 },	 { "1.5ms", 1500000 },
		{ "0.1S", 100000000 },	 { "2m", 120000000000 },
		{ "1h", 3600000000000 }, { "0", 0 },
	};
	struct error err;
	uint64_t value;

	for (size_t i = 0; i < ARRAY_SIZE(good); i++) {
		assert_int_equal(parse_duration(good[i].text, 0, &value, &err), 0);
		assert_int_equal(value, good[i].value);
	}
	assert_int_equal(parse_duration("2.5", 1000, &value, &err), 0);
	assert_int_equal(value, 2500);
	assert_int_equal(parse_duration("5", 0, &value, &err), -1);
	assert_contains(err.text, "needs a unit");
	assert_int_equal(parse_duration("9999999h", 0, &value, &err), -1);
	assert_contains(err.text, "too large");
}

TEST(numbers)
{
	struct error err;
	uint64_t value;
	double real;

	assert_int_equal(parse_number("010", 1, 10, &value, &err), 0);
	assert_int_equal(value, 10);
	assert_int_equal(parse_number("11", 1, 10, &value, &err), -1);
	assert_contains(err.text, "from 1 to 10");
	assert_int_equal(parse_number("-1", 0, UINT64_MAX, &value, &err), -1);
	assert_int_equal(parse_percent("2.5%", &real, &err), 0);
	assert_true(real == 2.5);
	assert_int_equal(parse_real("nan", &real, &err), -1);
}

TEST(cpu_lists)
{
	static const char *const bad[] = {
		"", "1,", "3-1", "1-", "a", "8192", "0-99999999999999999999999"
	};
	u32_vec cpus = { 0 };
	struct error err;

	assert_int_equal(parse_cpus("8, 2-4,3\n", &cpus, &err), 0);
	assert_int_equal(parse_cpus("0", &cpus, &err), 0);
	assert_string_equal(human_cpus(cpus.data, cpus.len).text, "0,2-4,8");
	for (size_t i = 0; i < ARRAY_SIZE(bad); i++)
		assert_int_equal(parse_cpus(bad[i], &cpus, &err), -1);
	for (unsigned int cpu = 10; cpu < 200; cpu += 2)
		assert_true(vec_add(&cpus, cpu));
	assert_true(text_ends_with(human_cpus(cpus.data, cpus.len).text, ",..."));
	vec_free(&cpus);
}

TEST(numbers_for_people)
{
	assert_string_equal(human_count(-1234567).text, "-1,234,567");
	assert_string_equal(human_count(INT64_MIN).text, "-9,223,372,036,854,775,808");
	assert_string_equal(human_count(999).text, "999");
	assert_string_equal(human_scaled(999999).text, "1.00M");
	assert_string_equal(human_bytes(1536).text, "1.50 KiB");
	assert_string_equal(human_bytes(12).text, "12 B");
	assert_string_equal(human_ns(45.6e6).text, "45.6 ms");
	assert_string_equal(human_ns(-1230).text, "-1.23 us");
}

TEST(near_names)
{
	static const char *const known[] = { "vfs_write", "vfs_readv", "vfs_read", "schedule",
					     "vfs_read" };
	static const char *const cases[][2] = {
		{ "vfs_raed", "; did you mean vfs_read or vfs_readv?" },
		{ "*SCHED*", "; did you mean schedule?" },
		{ "tcp_sendmsg", "" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		struct suggest near = { .wanted = cases[i][0] };

		for (size_t j = 0; j < ARRAY_SIZE(known); j++)
			suggest_offer(&near, known[j]);
		assert_string_equal(suggest_text(&near), cases[i][1]);
	}
}

TEST(a_base_name_includes_its_clones)
{
	assert_true(glob_match_function("f", "f.isra.0"));
	assert_true(glob_match_function("*_lock", "spin_lock.constprop.3.cold"));
	assert_true(glob_match_function("f.part.0", "f.part.0.llvm.123"));
	assert_false(glob_match_function("f.isra.1", "f.isra.0"));
	assert_false(glob_match_function("f.cold", "f"));
	assert_false(glob_match_function("f", "foo"));
	assert_false(glob_match("f", "f.cold"));
	assert_true(glob_match("kworker/[0-9]*", "kworker/1:2"));
	assert_int_equal(glob_base_length("abc.isra.0"), 3);
}

TEST(unsafe_bytes_are_escaped)
{
	static const char *const cases[][2] = {
		{ "caf\xc3\xa9 \xf0\x9f\x98\x80 \\ \"", "caf\xc3\xa9 \xf0\x9f\x98\x80 \\ \"" },
		{ "\033[0m\t\x7f", "\\x1b[0m\\x09\\x7f" },
		{ "\xc2\x9b", "\\xc2\\x9b" },
		{ "\xc0\xaf\xff", "\\xc0\\xaf\\xff" },
		{ "\xed\xa0\x80", "\\xed\\xa0\\x80" },
		{ "\xe2\x80\xa8", "\\xe2\\x80\\xa8" },
		{ "\xe2\x82", "\\xe2\\x82" },
	};
	char out[64];

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		assert_string_equal(text_sanitize(out, sizeof(out), cases[i][0]), cases[i][1]);
		assert_string_equal(text_sanitize(out, sizeof(out), cases[i][1]), cases[i][1]);
	}
	assert_string_equal(text_sanitize(out, 3, "a\xc3\xa9"), "a");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(errors_gain_context_and_stay_one_line),
		cmocka_unit_test(vectors_grow_and_refuse_overflow),
		cmocka_unit_test(a_map_agrees_with_an_array),
		cmocka_unit_test(a_string_map_copies_its_keys),
		cmocka_unit_test(a_cursor_stops_at_the_end),
		cmocka_unit_test(sizes),
		cmocka_unit_test(durations),
		cmocka_unit_test(numbers),
		cmocka_unit_test(cpu_lists),
		cmocka_unit_test(numbers_for_people),
		cmocka_unit_test(near_names),
		cmocka_unit_test(a_base_name_includes_its_clones),
		cmocka_unit_test(unsafe_bytes_are_escaped),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
