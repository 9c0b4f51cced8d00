// SPDX-License-Identifier: GPL-2.0-only
/* lprofctl top: starts, suspends and ends a live profile, and says how it ended. */
#include <string.h>
#include <unistd.h>

#include "base/human.h"
#include "base/machine.h"
#include "base/text.h"
#include "lprofctl/commands.h"
#include "lprofctl/top/loop.h"
#include "lprofctl/top/terminal.h"

/* A process that has just been found may exit before the module looks for it. */
#define MOST_RESUME_TRIES 5

struct top {
	struct top_options options;
	struct loop loop;
	bool resumed;
	char ending[256]; /* for the screen */

	/* Of the recordings that have ended. */
	uint64_t elapsed_ns, records, lost;
	bool incomplete; /* one of them has not done what was asked */
	char outcome[LPROF_TEXT_BYTES];
};

static void top_warn_of_resuming(struct top *top)
{
	struct browser *browser = &top->loop.display.browser;

	browser->warning =
		top->loop.target.roots.len ?
			"began anew after a suspension, without processes that had lost their parents" :
			"began anew after a suspension";
	say("%s", browser->warning);
}

/* What can be refused comes before the screen is taken, and that before the kernel is hooked. */
static enum loop_end top_start(struct top *top, struct error *err)
{
	struct loop *loop = &top->loop;
	int aimed = top->resumed ? target_aim_again(&loop->target, false, err) : 1;

	if (aimed <= 0)
		return aimed ? LOOP_FAILED : LOOP_TARGET_ENDED;
	if (monitor_open(&loop->monitor, &top->options.recording.request, err))
		return LOOP_FAILED;
	if (top->resumed)
		top_warn_of_resuming(top);
	if (loop->on_screen && terminal_enter(err))
		return LOOP_FAILED;
	loop->monitor.sums = loop->on_screen;
	if (loop->on_screen && display_paint(&loop->display, err))
		return LOOP_FAILED;
	aimed = top->resumed ? target_aim_again(&loop->target, true, err) : 1;
	if (aimed <= 0)
		return aimed ? LOOP_FAILED : LOOP_TARGET_ENDED;
	if (monitor_start(&loop->monitor, loop->signals.stops, err) ||
	    target_release(&loop->target, err))
		return LOOP_FAILED;
	return LOOP_GO_ON;
}

static void top_close_monitor(struct top *top)
{
	display_clear(&top->loop.display);
	monitor_close(&top->loop.monitor);
}

static struct phrase top_reason(const struct top *top, enum loop_end end)
{
	const struct loop *loop = &top->loop;
	const char *command = top->options.recording.command[0];
	struct phrase reason = { "" };

	if (end == LOOP_SUSPEND)
		TEXT_ADD(reason.text, "top was suspended");
	else if (end == LOOP_OUTPUT_GONE || (loop->on_screen && loop->signal.ssi_signo == SIGHUP))
		TEXT_ADD(reason.text, "%s was closed",
			 loop->on_screen ? "the terminal" : "the output");
	else if (end == LOOP_SIGNAL)
		TEXT_ADD(reason.text, "top was interrupted");
	else if (end == LOOP_TARGET_ENDED && command && !loop->target.has_child)
		TEXT_ADD(reason.text, "'%.100s' ended with status %d", command,
			 loop->target.status);
	else if (end == LOOP_TARGET_ENDED)
		TEXT_ADD(reason.text, "the recorded processes have exited");
	else if (end == LOOP_STOPPED)
		TEXT_ADD(reason.text, "%s",
			 device_stop_reason(loop->monitor.recording.status.stop) ?:
				 "'lprofctl stop' was run");
	return reason;
}

static void top_word_outcome(struct top *top, enum loop_end end)
{
	struct phrase reason = top_reason(top, end);
	uint64_t intervals = top->loop.intervals;

	top->outcome[0] = '\0';
	TEXT_ADD(top->outcome, "top showed %s interval%s in %s: %s records, %s lost",
		 human_count((int64_t)intervals).text, intervals == 1 ? "" : "s",
		 human_ns((double)top->elapsed_ns).text, human_count((int64_t)top->records).text,
		 human_count((int64_t)top->lost).text);
	if (*reason.text)
		TEXT_ADD(top->outcome, "; stopped because %s", reason.text);
}

/* Unhooks the kernel, passes on the last interval, and lets the device go. */
static int top_stop(struct top *top, enum loop_end end, struct error *err)
{
	struct monitor *monitor = &top->loop.monitor;

	if (monitor_is_running(monitor)) {
		if (monitor_stop(monitor, err) || loop_end_interval(&top->loop, err))
			return -1;
		top->elapsed_ns += monitor->so_far.elapsed_ns;
		top->records += monitor->records;
		top->lost += monitor->lost;
		vec_for_each(warning, &monitor->recording.warnings)
			top->incomplete |= !!(warning->flags & LPROF_WARNING_FAILURE);
	}
	top_word_outcome(top, end);
	monitor_release_device(monitor, top->incomplete ? EXIT_FAILURE : EXIT_SUCCESS,
			       top->outcome);
	return 0;
}

static void top_say_warnings(const struct top *top)
{
	vec_for_each(warning, &top->loop.monitor.recording.warnings)
		say("%s%s",
		    warning->flags & LPROF_WARNING_FAILURE ? "" : "warning: ", warning->text);
}

static bool some_pid_is_gone(const struct request *request)
{
	vec_for_each(pid, &request->pids) {
		char state = machine_task_state(*pid);

		if (!state || state == 'Z')
			return true;
	}
	return false;
}

/* Nobody drains the rings of a stopped process, so the recording ends, and another follows. */
static enum loop_end top_suspend(struct top *top, struct error *err)
{
	struct request *request = &top->options.recording.request;
	struct loop *loop = &top->loop;
	enum loop_end end = LOOP_FAILED;

	if (request->duration_ns)
		request->duration_ns -=
			MIN(request->duration_ns - 1, loop->monitor.so_far.elapsed_ns);
	terminal_leave();
	top_say_warnings(top);
	top_close_monitor(top);
	if (printer_write(&loop->printer, err))
		return LOOP_FAILED;
	say("top is suspended; nothing is hooked until it goes on");
	signals_suspend(&loop->signals, loop->on_screen);

	top->resumed = true;
	if (target_has_ended(&loop->target))
		return LOOP_TARGET_ENDED;
	if (loop->intervals == top->options.count)
		return LOOP_COUNTED;
	for (int tries = 0; tries < MOST_RESUME_TRIES; tries++) {
		top_close_monitor(top);
		end = top_start(top, err);
		if (end != LOOP_FAILED || !some_pid_is_gone(request))
			break;
	}
	return end;
}

static enum loop_end top_record(struct top *top, struct error *err)
{
	enum loop_end end = top_start(top, err);

	for (;;) {
		if (end == LOOP_GO_ON)
			end = loop_run(&top->loop, err);
		if (end == LOOP_FAILED || top_stop(top, end, err))
			return LOOP_FAILED;
		if (end != LOOP_SUSPEND)
			return end;
		end = top_suspend(top, err);
	}
}

/* A command's profile would vanish with it, so the sum stays until the user has seen enough. */
static int top_linger(struct top *top, struct error *err)
{
	struct loop *loop = &top->loop;
	enum loop_end end;

	TEXT_ADD(top->ending, "%s; nothing is hooked now", top_reason(top, LOOP_TARGET_ENDED).text);
	if (display_conclude(&loop->display, top->ending, err))
		return -1;
	while ((end = loop_run(loop, err)) == LOOP_SUSPEND) {
		terminal_leave();
		signals_suspend(&loop->signals, true);
		if (terminal_enter(err) || display_paint(&loop->display, err))
			return -1;
	}
	return end == LOOP_FAILED ? -1 : 0;
}

static int top_show_end(struct top *top, enum loop_end end, struct error *err)
{
	const struct top_options *options = &top->options;
	bool limited = options->count || options->recording.request.duration_ns;
	struct loop *loop = &top->loop;

	if (!loop->on_screen)
		return end == LOOP_OUTPUT_GONE ? 0 : loop_finish_printing(loop, err);
	if (!loop->display.last.profile ||
	    (end != LOOP_TARGET_ENDED && end != LOOP_COUNTED && end != LOOP_STOPPED))
		return 0;
	if (end == LOOP_TARGET_ENDED && !limited)
		return top_linger(top, err);
	terminal_leave();
	return display_conclude(&loop->display, NULL, err) ?: display_print(&loop->display, err);
}

static int top_prepare(struct top *top, struct error *err)
{
	struct loop *loop = &top->loop;

	if (loop->on_screen) {
		if (terminal_check(err))
			return -1;
		signals_await_foreground();
	}
	if (target_open(&loop->target, &top->options.recording, loop->on_screen, err))
		return -1;
	return signals_catch(&loop->signals, err);
}

static int top_run(struct top *top)
{
	struct loop *loop = &top->loop;
	enum loop_end end = LOOP_FAILED;
	int status = EXIT_SUCCESS;
	struct error err;
	bool failed;

	*loop = (struct loop){
		.options = &top->options,
		.signals.stops = -1,
		.target.fd = -1,
		.on_screen = !top->options.format_given && isatty(STDIN_FILENO) &&
			     isatty(STDOUT_FILENO),
		.display.monitor = &loop->monitor,
		.printer = { .fd = STDOUT_FILENO, .format = top->options.format },
	};
	if (!top_prepare(top, &err))
		end = top_record(top, &err);
	failed = end == LOOP_FAILED || top_show_end(top, end, &err);
	if (failed)
		monitor_release_device(&loop->monitor, EXIT_FAILURE, err.text);
	terminal_leave();

	if (end != LOOP_FAILED)
		say("%s", top->outcome);
	top_say_warnings(top);
	if (failed)
		status = fail(&err);
	else if (top->incomplete)
		status = EXIT_FAILURE;
	top_close_monitor(top);
	printer_free(&loop->printer);
	target_close(&loop->target, &loop->signal, loop->signals.stops);
	return status ?: loop->target.status;
}

int command_top(int argc, char **argv)
{
	struct top top = { 0 };
	struct error err;
	int status;

	if (top_options_parse(&top.options, argc, argv, &err))
		status = fail(&err);
	else
		status = top.options.recording.help ? help() : top_run(&top);
	options_free(&top.options.recording);
	return status;
}
