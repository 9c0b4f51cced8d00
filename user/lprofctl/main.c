// SPDX-License-Identifier: GPL-2.0-only
/* lprofctl: controls the module, and writes what it records to a trace. */
#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include <lprof/version.h>

#include "base/suggest.h"
#include "base/text.h"
#include "lprofctl/commands.h"
#include "lprofctl/options.h"
#include "lprofctl/top/options.h"

static const struct command {
	const char *name;
	const char *arguments;
	const char *summary;
	int (*run)(int argc, char **argv);
} commands[] = {
	{ "start", "[OPTIONS]", "record in the background", command_start },
	{ "stop", "", "end the recording and complete its trace", command_stop },
	{ "record", "[OPTIONS] -- COMMAND", "record a command and its children", command_record },
	{ "top", "[OPTIONS] [-- COMMAND]", "show a live profile, and write no file", command_top },
	{ "status", "", "show the present or the last recording", command_status },
	{ "mark", "TEXT", "add a marker to the recording", command_mark },
	{ "snapshot", "[-o FILE]", "save a running --mode ring recording to snapshot.bin",
	  command_snapshot },
	{ "list", "WHAT [GLOB...]", "show counters, functions, events, or probes BINARY",
	  command_list },
	{ "check", "[--hook NAME]", "measure the accuracy of calibration on this machine",
	  command_check },
};

void say(const char *format, ...)
{
	char line[2048], safe[TEXT_SAFE_BYTES(sizeof(line))];
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(line, sizeof(line), format, arguments);
	va_end(arguments);
	fprintf(stderr, "lprofctl: %s\n", text_sanitize(safe, sizeof(safe), line));
}

void say_lines(const char *preface, const char *text)
{
	for (; *text; preface = "") {
		int length = (int)strcspn(text, "\n");

		say("%s%.*s", preface, length, text);
		text += length + !!text[length];
	}
}

int fail(const struct error *err)
{
	say("%s", err->text);
	return err->usage ? EXIT_USAGE : EXIT_FAILURE;
}

int refuse_arguments(int argc, char **argv, int most, struct error *err)
{
	if (argc - 1 <= most)
		return 0;
	return error_usage(err, "%s: unexpected argument '%s'; see 'lprofctl --help'", argv[0],
			   argv[most + 1]);
}

int help(void)
{
	puts("Usage: lprofctl COMMAND [ARGUMENTS]\n"
	     "       lprofctl --help | --version\n\n"
	     "Records the kernel's function calls through the lprof module, for lprof-post.\n\n"
	     "Commands:");
	for (size_t i = 0; i < ARRAY_SIZE(commands); i++)
		printf("  %s %-*s %s\n", commands[i].name, 28 - (int)strlen(commands[i].name),
		       commands[i].arguments, commands[i].summary);
	options_help();
	top_options_help();
	puts("\nA GLOB may also be syscall:NAME, :mod:MODULE, GLOB:mod:MODULE or @FILE.\n"
	     "Sizes take k, M or G, and times take ns, us, ms, s, min or h.\n\n"
	     "Examples:\n"
	     "  lprofctl start; WORKLOAD; lprofctl stop; lprof-post --calibrate trace.bin\n"
	     "  lprofctl record -e instructions,cache-misses -- ls -lR /usr\n"
	     "  lprofctl record -g vfs_read -t kmem:kmalloc -- cat /proc/self/maps\n"
	     "  lprofctl start -f ':mod:ext4' -p 1234 --duration 10s\n"
	     "  lprofctl start -g syscall:fsync --trigger syscall:fsync:50ms\n"
	     "  lprofctl start -f ':mod:ext4' --every 1min --keep 60 -o /var/tmp/ext4.bin\n"
	     "  lprofctl top -f ':mod:ext4'\n"
	     "  lprofctl record -a --no-calls --sample 999 -- sleep 5\n\n"
	     "See lprofctl(8) for more.");
	return EXIT_SUCCESS;
}

static bool is_help(const char *word)
{
	return !strcmp(word, "--help") || !strcmp(word, "-h");
}

static int dispatch(int argc, char **argv)
{
	struct suggest near = { .wanted = argv[0] };

	if (is_help(argv[0]) || !strcmp(argv[0], "help"))
		return help();
	if (!strcmp(argv[0], "--version") || !strcmp(argv[0], "-V")) {
		puts("lprofctl " LPROF_VERSION);
		return EXIT_SUCCESS;
	}
	for (size_t i = 0; i < ARRAY_SIZE(commands); i++) {
		if (!strcmp(argv[0], commands[i].name))
			return argc > 1 && is_help(argv[1]) ? help() : commands[i].run(argc, argv);
		suggest_offer(&near, commands[i].name);
	}
	say("unknown command '%s'%s", argv[0],
	    near.count ? suggest_text(&near) : "; see 'lprofctl --help'");
	return EXIT_USAGE;
}

/* Otherwise the trace could become descriptor 2, and have messages written into it. */
static void open_standard_streams(void)
{
	int fd;

	do {
		fd = open("/dev/null", O_RDWR);
	} while (fd >= 0 && fd <= STDERR_FILENO);
	if (fd >= 0)
		close(fd);
}

int main(int argc, char **argv)
{
	int status;

	open_standard_streams();
	if (argc < 2) {
		say("give a command, such as start, stop or record; see 'lprofctl --help'");
		return EXIT_USAGE;
	}
	status = dispatch(argc - 1, argv + 1);
	if (fflush(stdout) || ferror(stdout)) {
		say("cannot write to standard output: %s", strerror(errno));
		return status ?: EXIT_FAILURE;
	}
	return status;
}
