// SPDX-License-Identifier: GPL-2.0-only
/* Waits for whatever comes next, and decides when an interval ends. */
#include "lprofctl/top/loop.h"

#include <errno.h>
#include <poll.h>
#include <unistd.h>

#include "base/pace.h"

#define NS_PER_MS 1000000ULL
/* Each flush interrupts every CPU, but what waits for one takes memory and delays the table. */
#define FLUSH_NS (250 * NS_PER_MS)
/* However short the interval, making reports takes at most one part in so many of a CPU. */
#define REPORT_SHARE 5
/* An interval is late when it is half as long again as was asked, and longer by at least this. */
#define LEAST_DELAY_NS (50 * NS_PER_MS)
#define STUCK_READER_MS 1000

enum source {
	SOURCE_STOPS,
	SOURCE_RESIZES,
	SOURCE_KEYS,
	SOURCE_OUTPUT,
	SOURCE_TARGET,
	SOURCE_DEVICE,
	SOURCES,
};

static enum interval_delay loop_delay(const struct loop *loop, uint64_t elapsed_ns)
{
	uint64_t asked_ns = loop->options->interval_ns;

	if (elapsed_ns < asked_ns + MAX(asked_ns / 2, LEAST_DELAY_NS))
		return INTERVAL_ON_TIME;
	return loop->held_up ? INTERVAL_OUTPUT_BEHIND : INTERVAL_TOP_BEHIND;
}

int loop_end_interval(struct loop *loop, struct error *err)
{
	struct interval interval;
	int status;

	if (monitor_take(&loop->monitor, &interval, err))
		return -1;
	loop->intervals++;
	interval.delay = loop_delay(loop, interval.elapsed_ns);
	loop->held_up = false;
	if (loop->on_screen)
		return display_add(&loop->display, &interval, err);
	interval.number = loop->intervals;
	status = printer_add(&loop->printer, &interval, err);
	profile_free(interval.profile);
	return status;
}

/* An interval that would end just before --duration does runs on, and leaves no sliver after it. */
static void loop_schedule(struct loop *loop, uint64_t earliest_ns)
{
	const struct monitor *monitor = &loop->monitor;
	uint64_t length = loop->options->interval_ns;
	uint64_t duration = loop->options->recording.request.duration_ns;
	uint64_t started = monitor->taken_ns - monitor->so_far.elapsed_ns;

	loop->due_ns += length;
	if (loop->due_ns < monitor->taken_ns + length / 2)
		loop->due_ns = monitor->taken_ns + length;
	loop->due_ns = MAX(loop->due_ns, earliest_ns);
	if (duration && loop->due_ns - started + length / 10 >= duration)
		loop->due_ns = UINT64_MAX;
}

/* While the last report is still being read, the interval grows instead, and nothing is dropped. */
static enum loop_end loop_serve_rings(struct loop *loop, bool filling, struct error *err)
{
	uint64_t now = pace_now_ns(), count = loop->options->count, cpu_ns;
	bool due = now >= loop->due_ns;

	if (budget_serve(&loop->monitor.budget, loop->monitor.input, err))
		return LOOP_FAILED;
	if (due && printer_is_busy(&loop->printer)) {
		loop->held_up = true;
		due = false;
	}
	if (due && loop->intervals + 1 == count)
		return LOOP_COUNTED;
	if (!due && !filling && now < loop->monitor.flushed_ns + FLUSH_NS)
		return LOOP_GO_ON;
	if (monitor_flush(&loop->monitor, err))
		return LOOP_FAILED;
	if (!due)
		return LOOP_GO_ON;

	now = pace_now_ns();
	cpu_ns = monitor_cpu_ns();
	if (loop_end_interval(loop, err))
		return LOOP_FAILED;
	loop_schedule(loop, now + REPORT_SHARE * (monitor_cpu_ns() - cpu_ns));
	return LOOP_GO_ON;
}

static enum loop_end loop_serve_output(struct loop *loop, const struct pollfd *fds,
				       struct error *err)
{
	struct display *display = &loop->display;
	struct signalfd_siginfo resize;

	if ((fds[SOURCE_OUTPUT].revents | fds[SOURCE_KEYS].revents) & (POLLHUP | POLLERR))
		return LOOP_OUTPUT_GONE;
	if (fds[SOURCE_RESIZES].revents && read(loop->signals.resizes, &resize, sizeof(resize)) > 0)
		display->stale = true;
	if (fds[SOURCE_KEYS].revents && display_read_keys(display, err))
		return LOOP_FAILED;
	if (display->browser.quit)
		return LOOP_QUIT;
	if (!(fds[SOURCE_OUTPUT].revents & POLLOUT))
		return LOOP_GO_ON;
	if (loop->on_screen ? display_paint(display, err) : printer_write(&loop->printer, err))
		return err->code == EPIPE ? LOOP_OUTPUT_GONE : LOOP_FAILED;
	return LOOP_GO_ON;
}

static enum loop_end loop_read_signal(struct loop *loop)
{
	struct signalfd_siginfo signal;

	if (read(loop->signals.stops, &signal, sizeof(signal)) <= 0)
		return LOOP_GO_ON;
	if (signal.ssi_signo == SIGTSTP)
		return LOOP_SUSPEND;
	loop->signal = signal;
	return LOOP_SIGNAL;
}

static int loop_timeout_ms(const struct loop *loop)
{
	uint64_t now = pace_now_ns(), next = loop->monitor.flushed_ns + FLUSH_NS;

	if (!monitor_is_running(&loop->monitor))
		return -1;
	next = MIN(next, budget_next_look(&loop->monitor.budget));
	if (!printer_is_busy(&loop->printer))
		next = MIN(next, loop->due_ns);
	return next > now ? (int)((next - now) / NS_PER_MS + 1) : 0;
}

static enum loop_end loop_step(struct loop *loop, struct error *err)
{
	bool running = monitor_is_running(&loop->monitor);
	bool writes = loop->on_screen ? loop->display.stale : printer_is_busy(&loop->printer);
	struct pollfd fds[SOURCES] = {
		[SOURCE_STOPS] = { loop->signals.stops, POLLIN, 0 },
		[SOURCE_RESIZES] = { loop->signals.resizes, POLLIN, 0 },
		[SOURCE_KEYS] = { loop->on_screen ? STDIN_FILENO : -1, POLLIN, 0 },
		[SOURCE_OUTPUT] = { STDOUT_FILENO, writes ? POLLOUT : 0, 0 },
		[SOURCE_TARGET] = { running ? loop->target.fd : -1, POLLIN, 0 },
		[SOURCE_DEVICE] = { running ? loop->monitor.recording.fd : -1, POLLIN, 0 },
	};
	enum loop_end end = LOOP_GO_ON;

	if (poll(fds, SOURCES, loop_timeout_ms(loop)) < 0 && errno != EINTR)
		return error_errno(err, errno, "cannot wait for records");
	/* The lookout stops the module for a signal, which is then the cause to report. */
	if (fds[SOURCE_STOPS].revents || fds[SOURCE_DEVICE].revents & ~POLLIN)
		end = loop_read_signal(loop);
	if (!end)
		end = loop_serve_output(loop, fds, err);
	if (end || !running)
		return end;
	if (fds[SOURCE_TARGET].revents && target_has_ended(&loop->target))
		return LOOP_TARGET_ENDED;
	if (fds[SOURCE_DEVICE].revents & ~POLLIN)
		return LOOP_STOPPED;
	return loop_serve_rings(loop, fds[SOURCE_DEVICE].revents, err);
}

enum loop_end loop_run(struct loop *loop, struct error *err)
{
	enum loop_end end;

	loop->due_ns = loop->monitor.taken_ns;
	loop_schedule(loop, 0);
	do
		end = loop_step(loop, err);
	while (end == LOOP_GO_ON);
	return end;
}

int loop_finish_printing(struct loop *loop, struct error *err)
{
	struct pollfd fds[] = { { STDOUT_FILENO, POLLOUT, 0 }, { loop->signals.stops, POLLIN, 0 } };

	while (printer_is_busy(&loop->printer)) {
		if (!poll(fds, ARRAY_SIZE(fds), loop->signal.ssi_signo ? STUCK_READER_MS : -1))
			return error_set(
				err,
				"the output is not being read, so the last report is cut short");
		if (fds[1].revents && loop_read_signal(loop) == LOOP_SUSPEND)
			signals_suspend(&loop->signals, false);
		if (printer_write(&loop->printer, err))
			return err->code == EPIPE ? 0 : -1;
	}
	return 0;
}
