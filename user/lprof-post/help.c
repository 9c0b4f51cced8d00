// SPDX-License-Identifier: GPL-2.0-only
/* Writes --help from the tables of options, views and formats. */
#include <string.h>

#include "lprof-post/options.h"

#define HELP_WIDTH 79
#define NAME_WIDTH 13
#define OPTION_WIDTH 23

static const char usage[] =
	"Usage: lprof-post [--calibrate] [--view VIEW] [--format FORMAT] [-o FILE] TRACE...\n"
	"\n"
	"Reports on traces of lprofctl, trace.dat files and function_graph text. Several\n"
	"traces merge into one profile. The default is trace.bin; - is standard input.\n";

static const char examples[] =
	"\nExamples:\n"
	"  lprof-post --calibrate --top 20                       what is hot?\n"
	"  lprof-post -c --view tree --function vfs_read         where does it go?\n"
	"  lprof-post -c --view callers --function kfree         who calls it?\n"
	"  lprof-post -c --view slowest -f syscall:fsync         why was one slow?\n"
	"  lprof-post -c --view waits                            who waits for whom?\n"
	"  lprof-post -c --view spans --span A,B --by arg1       what did each cost?\n"
	"  lprof-post --view errors -f syscall:openat            why did it fail?\n"
	"  lprof-post -c --view diff old.bin new.bin             did my patch help?\n"
	"  lprof-post -c --format html -o profile.html           a flame graph\n"
	"\n"
	"Exit status: 0, 1 (failure, or a failed --fail-above) or 2 (usage).\n"
	"See lprof-post(1) for more.\n";

static void help_sorts(FILE *out, const struct view *view)
{
	int used = fprintf(out, "  %-*s", NAME_WIDTH - 1, view->name);

	for (const char *const *key = view->sorts; *key; key++) {
		if (used + 1 + (int)strlen(*key) > HELP_WIDTH)
			used = fprintf(out, "\n  %*s", NAME_WIDTH - 1, "");
		used += fprintf(out, " %s", *key);
	}
	fputc('\n', out);
}

void help_print(FILE *out)
{
	fputs(usage, out);
	option_help(out, option_specs, OPTION_WIDTH);
	fputs("  (*) may be repeated\n", out);
	fputs("\nViews:\n", out);
	for (const struct view *const *view = views; *view; view++)
		fprintf(out, "  %-*s%s\n", NAME_WIDTH, (*view)->name, (*view)->summary);
	fputs("\nFormats:\n", out);
	for (const char *const *format = report_formats; *format; format++)
		fprintf(out, "  %-*sany view\n", NAME_WIDTH, *format);
	for (const struct export_format *const *format = export_formats; *format; format++)
		fprintf(out, "  %-*s%s\n", NAME_WIDTH, (*format)->name, (*format)->summary);
	fputs("\nSort keys, the default first:\n", out);
	for (const struct view *const *view = views; *view; view++)
		if ((*view)->sorts)
			help_sorts(out, *view);
	fputs(examples, out);
}
