// SPDX-License-Identifier: GPL-2.0-only
/* The reader's side of a snapshot: saves a copy of the rings to the caller's file. */
#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/human.h"
#include "base/machine.h"
#include "device/ring_copy.h"
#include "lprofctl/outcome.h"
#include "lprofctl/snapshot.h"

#define AVAILABLE "\nMemAvailable:"
#define COPY_TRIES 4

/* The copy may take half of the available memory, as the OOM killer would pick on others. */
static uint64_t affordable_ring_bytes(const struct recording *recording)
{
	char *text = machine_read("/proc/meminfo");
	const char *line = text ? strstr(text, AVAILABLE) : NULL;
	uint64_t bytes = line ? strtoull(line + strlen(AVAILABLE), NULL, 10) << 10 : UINT64_MAX;

	free(text);
	return bytes / 2 / recording->cpus.len;
}

/* A busy CPU can come round a small ring while the reader is held up. Returns as ring_copy_make(). */
static int copy_rings(struct recording *recording, struct rings *copy, uint64_t most,
		      struct error *err)
{
	for (int tries = 1;; tries++) {
		int missed;

		if (recording_publish(recording, err))
			return -1;
		missed = ring_copy_make(copy, &recording->rings, most, recording->drainers, err);
		if (missed <= 0 || tries == COPY_TRIES)
			return missed;
		ring_copy_free(copy);
		*copy = (struct rings){ 0 };
	}
}

static int fill(struct session *session, struct outfile *file, struct error *err)
{
	struct recording *recording = &session->recording;
	uint64_t most = affordable_ring_bytes(recording);
	struct warning shortened = { 0 }, lapped = { 0 };
	struct rings copy = { 0 };
	int missed = copy_rings(recording, &copy, most, err);
	bool failed;

	TEXT_ADD(lapped.text,
		 "CPUs that overwrote their buffers faster than they could be copied, and have "
		 "little or nothing in the snapshot: %d; raise -b",
		 missed);
	TEXT_ADD(shortened.text,
		 "memory was short, so the snapshot has at most the last %s of each CPU",
		 human_bytes(most).text);
	failed = missed < 0 || saver_save(&session->saver, file, &copy, err) ||
		 (missed && warning_send(&lapped, outfile_consumer(file), err)) ||
		 (most < recording->buffer_bytes &&
		  warning_send(&shortened, outfile_consumer(file), err)) ||
		 saver_finish(&session->saver, file, &copy, SAVER_SNAPSHOT,
			      "a snapshot of a flight recorder that went on", err);
	ring_copy_free(&copy);
	return failed ? -1 : 0;
}

static int save(struct session *session, int fd, struct snapshot_reply *reply, struct error *err)
{
	struct trace_writer_totals totals;
	struct outfile file;

	if (saver_open(&session->saver, &file, fd, err) || fill(session, &file, err)) {
		outfile_close(&file);
		return -1;
	}
	totals = outfile_totals(&file);
	TEXT_ADD(reply->text, "%s calls, %s, %s records", human_count((int64_t)totals.calls).text,
		 human_bytes(totals.file_bytes).text, human_count((int64_t)totals.records).text);
	vec_for_each(warning, &file.warnings)
		TEXT_ADD(reply->text, "\nwarning: %s", warning->text);
	outfile_close(&file);
	return 0;
}

static int check_request(const struct session *session, const struct snapshot_request *request,
			 struct error *err)
{
	struct stat own;

	if (session->options->request.mode != LPROF_MODE_RING)
		return error_set(err, "the recording is not a flight recorder");
	if (!fstat(session->destination.fd, &own) && own.st_dev == request->device &&
	    own.st_ino == request->inode)
		return error_set(err, "that is the recording's own file; choose another with -o");
	return 0;
}

/* The request was sent before the socket was handed over, so this never waits. */
static int receive(int socket, struct snapshot_message *message, struct error *err)
{
	const struct cmsghdr *control;
	int fd;

	snapshot_message_init(message);
	if (recvmsg(socket, &message->header, MSG_DONTWAIT | MSG_CMSG_CLOEXEC) < 0)
		return error_errno(err, errno, "the reader did not get the request");
	control = CMSG_FIRSTHDR(&message->header);
	if (!control || control->cmsg_type != SCM_RIGHTS)
		return error_set(err, "the reader did not get the file");
	memcpy(&fd, CMSG_DATA(control), sizeof(fd));
	return fd;
}

void snapshot_serve(struct session *session)
{
	struct snapshot_reply reply = { 0 };
	struct snapshot_message message;
	struct error err;
	int socket = device_answer(session->recording.fd, &err), fd;

	if (socket < 0)
		return;
	fd = receive(socket, &message, &err);
	reply.failed = fd < 0 || check_request(session, &message.request, &err) ||
		       save(session, fd, &reply, &err);
	if (reply.failed)
		text_copy(reply.text, sizeof(reply.text), err.text);
	if (fd >= 0)
		close(fd);
	send(socket, &reply, sizeof(reply), MSG_DONTWAIT | MSG_NOSIGNAL);
	close(socket);
}
