// SPDX-License-Identifier: GPL-2.0-only
/* Waits for a signal beside the reader, and stops the recording. */
#include "lprofctl/lookout.h"

#include <errno.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "base/vec.h"
#include "device/device.h"

static void *keep_watch(void *context)
{
	const struct lookout *lookout = context;
	struct pollfd fds[] = {
		{ .fd = lookout->signals, .events = POLLIN },
		{ .fd = lookout->dismissal, .events = POLLIN },
	};
	struct error ignored; /* the reader stops it again, and reports a failure */

	while (poll(fds, ARRAY_SIZE(fds), -1) < 0 && errno == EINTR)
		continue;
	if (fds[0].revents)
		device_stop(lookout->device, &ignored);
	return NULL;
}

int lookout_post(struct lookout *lookout, int device, int signals, struct error *err)
{
	int code;

	*lookout = (struct lookout){
		.device = device,
		.signals = signals,
		.dismissal = eventfd(0, EFD_CLOEXEC),
	};
	if (lookout->dismissal < 0)
		return error_errno(err, errno, "cannot watch for signals");
	code = pthread_create(&lookout->thread, NULL, keep_watch, lookout);
	lookout->posted = !code;
	if (lookout->posted)
		return 0;
	close(lookout->dismissal);
	return error_errno(err, code, "cannot start a thread to watch for signals");
}

void lookout_dismiss(struct lookout *lookout)
{
	if (!lookout->posted)
		return;
	lookout->posted = false;
	eventfd_write(lookout->dismissal, 1);
	pthread_join(lookout->thread, NULL);
	close(lookout->dismissal);
}
