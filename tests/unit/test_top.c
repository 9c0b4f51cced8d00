// SPDX-License-Identifier: GPL-2.0-only
/* What top shows for a known profile and each key, without a terminal or a device. */
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include "base/text.h"
#include "lprofctl/top/page.h"
#include "lprofctl/top/printer.h"
#include "tests/unit/support/stage.h"
#include "view/report/layout.h"

/*
 *		self	total	calls
 *	read	 200	 800	2
 *	write	 100	 400	1
 *	copy	 900	 900	3	600 of them under read
 *	lock	  40	  40	4	in the module ext4
 */
#define LOAD                                                                              \
	"start:7 >read 100 >copy 300 <copy <read >read 100 >copy 300 <copy <read >write " \
	"100 >copy 300 <copy <write " LOCK LOCK LOCK LOCK
#define LOCK ">lock@ext4 10 <lock@ext4 "

struct desk {
	struct stage *stage;
	struct interval interval;
	struct browser browser;
	unsigned int width, height;
	char screen[1 << 16]; /* with single spaces, and '>' before the cursor's line */
};

static void desk_show(struct desk *desk, const char *script)
{
	struct stage *old = desk->stage;

	desk->stage = stage_new(NS_PER_SECOND, 1);
	desk->stage->options.calibrate = true;
	stage_calibrate(desk->stage, LPROF_PHASE_START, 1);
	stage_play(desk->stage, "%s", script);
	desk->interval = (struct interval){
		.profile = (struct profile *)stage_replay(desk->stage),
		.number = desk->interval.number + 1,
		.elapsed_ns = NS_PER_SECOND,
		.top_ns = NS_PER_SECOND / 40,
	};
	assert_works(browser_show(&desk->browser, &desk->interval, &err));
	if (old)
		stage_free(old);
}

static int desk_setup(void **state)
{
	struct desk *desk = calloc(1, sizeof(*desk));

	assert_non_null(desk);
	desk->width = 80;
	desk->height = 24;
	desk_show(desk, LOAD);
	*state = desk;
	return 0;
}

static int desk_teardown(void **state)
{
	struct desk *desk = *state;

	browser_restart(&desk->browser);
	stage_free(desk->stage);
	free(desk);
	return 0;
}

#define DESK_TEST(name)                           \
	static void name##_at(struct desk *desk); \
	static void name(void **state)            \
	{                                         \
		name##_at(*state);                \
	}                                         \
	static void name##_at(struct desk *desk)
#define desk_test(name) cmocka_unit_test_setup_teardown(name, desk_setup, desk_teardown)

static void press(struct desk *desk, int key)
{
	assert_works(browser_press(&desk->browser, key, &err));
}

static void type(struct desk *desk, const char *keys)
{
	while (*keys)
		press(desk, *keys++);
}

/* Also checks what must hold of every page: it fills the screen, fits it, and is only text. */
static const char *look(struct desk *desk)
{
	struct canvas canvas = { .width = desk->width, .height = desk->height };
	char *out = desk->screen;

	assert_works(page_draw(&canvas, &desk->browser, &err));
	assert_int_equal(canvas.lines.len, desk->height);
	vec_for_each(line, &canvas.lines) {
		assert_in_range(layout_width(line->text), 0, desk->width);
		if (line->style == STYLE_CURSOR)
			*out++ = '>';
		for (const char *c = line->text + strspn(line->text, " "); *c; c++) {
			assert_true((unsigned char)*c >= ' ' && *c != 0x7f);
			if (c[0] != ' ' || c[1] != ' ')
				*out++ = *c;
		}
		*out++ = '\n';
	}
	*out = '\0';
	canvas_free(&canvas);
	return desk->screen;
}

static void assert_order(struct desk *desk, const char *expected)
{
	char names[256] = "";

	vec_for_each(row, &desk->browser.rows.all)
		TEXT_ADD(names, "%s%s", *names ? " " : "", row->function->name);
	assert_string_equal(names, expected);
}

static void assert_cursor(struct desk *desk, const char *name)
{
	size_t cursor = browser_place(&desk->browser)->cursor;

	assert_string_equal(desk->browser.rows.all.data[cursor].function->name, name);
}

DESK_TEST(the_table_has_the_calibrated_costs)
{
	assert_contains(look(desk), "interval 1: 10 calls in 1.00 s\n");
	assert_contains(desk->screen, "time: 1.24 us +/- ");
	assert_contains(desk->screen, "top 2.5% of a CPU\nLost nothing\n");
	assert_contains(desk->screen, "*self% self total calls mean p99 function\n"
				      ">72.6% 900 ns 900 ns 3 300 ns 300 ns copy\n"
				      "16.1% 200 ns 800 ns 2 400 ns 400 ns read\n"
				      "8.1% 100 ns 400 ns 1 400 ns 400 ns write\n");
	assert_contains(desk->screen, " lock [ext4]\n");
	desk->width = 132;
	assert_contains(look(desk), "p99 max raw total off-CPU function\n");
}

DESK_TEST(keys_sort)
{
	type(desk, "ss");
	assert_contains(look(desk), " *total ");
	assert_order(desk, "copy read write lock");
	type(desk, ">");
	assert_order(desk, "lock copy read write");
	type(desk, "r");
	assert_contains(look(desk), " ^calls ");
	assert_order(desk, "write read copy lock");
	type(desk, "<<<<");
	assert_order(desk, "copy lock read write");
	type(desk, "<");
	assert_contains(look(desk), " *off-CPU ");
}

DESK_TEST(a_key_switches_the_metric)
{
	type(desk, "sssss");
	assert_contains(look(desk), " *p99 ");
	type(desk, "m");
	assert_contains(look(desk), "Metric cycles: 1,240 ");
	assert_contains(desk->screen, ">72.6% 900 900 3 300 ");
	assert_null(strstr(desk->screen, "p99"));
	type(desk, "m");
	assert_contains(look(desk), "Metric counts: ");
	type(desk, "m");
	assert_contains(look(desk), "Metric time: ");
}

DESK_TEST(a_search_narrows_as_it_is_typed)
{
	type(desk, "/R");
	assert_order(desk, "read write");
	type(desk, "q");
	assert_false(desk->browser.quit);
	assert_contains(look(desk), "No function matches");
	press(desk, BROWSER_ERASE);
	type(desk, "i\n");
	assert_contains(look(desk), "Search: Ri (1 found)");
	desk_show(desk, LOAD);
	assert_order(desk, "write");
	type(desk, "/ext4\n");
	assert_order(desk, "lock");
	type(desk, "/?o*\n");
	assert_order(desk, "copy lock");
	type(desk, "\033");
	assert_order(desk, "copy read write lock");
}

DESK_TEST(enter_opens_callers_and_callees)
{
	type(desk, "\n");
	assert_contains(look(desk), "\n66.7% 600 ns 600 ns 2 <- read\n"
				    "33.3% 300 ns 300 ns 1 <- write\n"
				    ">100.0% 900 ns 900 ns 3 copy\n");
	type(desk, "kk\n");
	assert_contains(look(desk), "\n100.0% 200 ns 800 ns 2 <- (no hooked caller)\n"
				    ">100.0% 200 ns 800 ns 2 read\n"
				    "75.0% 600 ns 600 ns 2 -> copy\n");
	type(desk, "\033");
	assert_order(desk, "read write copy");
	assert_cursor(desk, "read");
	desk_show(desk, "start:7 >read 5 <read");
	assert_contains(look(desk), "No call of copy was recorded");
	type(desk, "j\n\033");
	assert_order(desk, "read");
}

DESK_TEST(a_long_walk_still_leads_back_to_the_list)
{
	type(desk, "\n");
	for (int i = 0; i < BROWSER_MOST_PLACES; i++)
		type(desk, "g\nG\n");
	assert_order(desk, "read write copy");
	for (int i = 0; i < BROWSER_MOST_PLACES; i++)
		press(desk, BROWSER_LEFT);
	assert_order(desk, "copy read write lock");
}

DESK_TEST(the_cursor_follows_its_function)
{
	const char *changed = "start:7 >read 1 >copy 2 <copy <read >write 900 <write";

	desk_show(desk, changed);
	assert_cursor(desk, "write");
	type(desk, "j");
	assert_cursor(desk, "copy");
	desk_show(desk, "start:7 >read 1 <read");
	desk_show(desk, LOAD);
	assert_cursor(desk, "copy");
}

DESK_TEST(the_cursor_stays_in_view)
{
	desk->height = 8;
	look(desk);
	press(desk, BROWSER_END);
	assert_contains(look(desk), " write\n>3.2% ");
	press(desk, BROWSER_PAGE_UP);
	assert_contains(look(desk), "function\n>16.1% ");
}

DESK_TEST(losses_and_lateness_are_stated)
{
	desk_show(desk, "start:7 >a 5 <a drop >a 5 <a >a 5 <a resume >a 5 <a");
	assert_contains(look(desk), "\nLOST 4 records were lost");
	assert_contains(desk->screen, "\nWarning top cannot keep up");
	desk_show(desk, LOAD);
	desk->interval.lost_earlier = 4;
	assert_contains(look(desk), "\nLost nothing in this interval, but 4 records before it\n");
	desk->interval.delay = INTERVAL_TOP_BEHIND;
	assert_contains(look(desk), "cannot keep up, so this interval took 1.00 s");
}

DESK_TEST(warnings_that_do_not_fit_have_a_page)
{
	const char *texts[] = { "one", "two", "three" };

	assert_non_null(vec_append(&desk->stage->trace->warnings, texts, ARRAY_SIZE(texts)));
	desk->browser.warning =
		"the fourth has a great many words, more than fit on a line of eighty, and an end";
	assert_contains(look(desk), "\nWarning stage: three\nand 1 more; w shows them all\n");
	type(desk, "w");
	assert_contains(look(desk), "on a line of eighty,\nand an end\n");
	type(desk, "q");
	assert_false(desk->browser.quit);
	assert_contains(look(desk), " copy\n");
}

DESK_TEST(samples_and_events_have_columns)
{
	desk_show(desk, "start:7 >a sample:a alloc:8 alloc:8 sample:b 50 <a sample:user sample:b");
	desk->stage->trace->info.sample_hz = 99;
	desk->width = 200;
	assert_contains(look(desk), " sampled samples events function\n");
	assert_contains(desk->screen, " 25.0% 1 2 a\n");
	assert_contains(desk->screen, " 50.0% 2 0 b\n");
	assert_contains(desk->screen, " 25.0% 1 0 [user]\n");
}

DESK_TEST(names_stay_text)
{
	desk_show(desk, "start:7 >\033]0;%n\a@\xc2\x9b 5 <\033]0;%n\a@\xc2\x9b");
	desk->browser.ending = "'\033[2J\r' ended";
	desk->width = 120;
	assert_contains(look(desk), " \\x1b]0;%n\\x07 [\\xc2\\x9b]\n");
	assert_contains(desk->screen, "Ended '\\x1b[2J\\x0d' ended\n");
}

/* look() and the sanitizers are the judges. */
DESK_TEST(any_keys_on_any_screen)
{
	static const char letters[] = "sr<>m/ptwh?jkgG\n\n\n\033 o*";
	unsigned int seed = 1;

	for (int i = 0; i < 5000; i++) {
		int pick = rand_r(&seed) % 3;

		press(desk,
		      pick ? letters[rand_r(&seed) % sizeof(letters)] :
			     BROWSER_ERASE + rand_r(&seed) % (BROWSER_END - BROWSER_ERASE + 1));
		if (i % 500 == 499)
			desk_show(desk, i % 1000 == 999 ? LOAD ">漢字漢字漢字 >漢字漢字漢字 9" :
							  "start:7");
		desk->width = 1 + rand_r(&seed) % 150;
		desk->height = 1 + rand_r(&seed) % 30;
		look(desk);
	}
}

DESK_TEST(the_printer_never_waits_for_its_reader)
{
	struct printer printer = { .format = REPORT_JSON };
	size_t made, taken = 0;
	struct error failure;
	char text[4096];
	int ends[2];

	assert_int_equal(pipe2(ends, O_CLOEXEC), 0);
	printer.fd = ends[1];
	while (printer.waiting.len < 4 * (size_t)fcntl(ends[1], F_GETPIPE_SZ))
		assert_works(printer_add(&printer, &desk->interval, &err));
	made = printer.waiting.len;
	assert_works(printer_write(&printer, &err));
	assert_true(printer_is_busy(&printer));
	while (taken < made) {
		taken += read(ends[0], text, sizeof(text));
		assert_works(printer_write(&printer, &err));
	}
	assert_int_equal(taken, made);
	assert_false(printer_is_busy(&printer));

	signal(SIGPIPE, SIG_IGN);
	close(ends[0]);
	assert_works(printer_add(&printer, &desk->interval, &err));
	assert_int_equal(printer_write(&printer, &failure), -1);
	assert_int_equal(failure.code, EPIPE);
	close(ends[1]);
	printer_free(&printer);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		desk_test(the_table_has_the_calibrated_costs),
		desk_test(keys_sort),
		desk_test(a_key_switches_the_metric),
		desk_test(a_search_narrows_as_it_is_typed),
		desk_test(enter_opens_callers_and_callees),
		desk_test(a_long_walk_still_leads_back_to_the_list),
		desk_test(the_cursor_follows_its_function),
		desk_test(the_cursor_stays_in_view),
		desk_test(losses_and_lateness_are_stated),
		desk_test(warnings_that_do_not_fit_have_a_page),
		desk_test(samples_and_events_have_columns),
		desk_test(names_stay_text),
		desk_test(any_keys_on_any_screen),
		desk_test(the_printer_never_waits_for_its_reader),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
