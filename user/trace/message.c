// SPDX-License-Identifier: GPL-2.0-only
/* Checks the framing of side messages. */
#include "trace/message.h"

#include <string.h>

int message_next(struct cursor *messages, struct lprof_side *header, struct cursor *body,
		 struct error *err)
{
	while (messages->left) {
		*header = (struct lprof_side){ 0 };
		memcpy(header, messages->next, MIN(messages->left, sizeof(*header)));
		*body = cursor_over(cursor_take(messages, header->bytes), header->bytes);
		if (messages->failed || !header->bytes || header->bytes % sizeof(uint64_t))
			return error_set(err, "a message has the impossible length %u",
					 header->bytes);
		if (header->type == LPROF_SIDE_PAD)
			continue;
		if (!cursor_take(body, sizeof(*header)))
			return error_set(err, "a message is shorter than its header");
		return 1;
	}
	return 0;
}

int message_symbol(const struct lprof_side *header, struct cursor body, struct trace_symbol *symbol,
		   struct error *err)
{
	struct lprof_side_symbol head;

	cursor_copy(&body, &head, sizeof(head));
	symbol->time = header->time;
	symbol->address = head.address;
	symbol->size = head.size;
	symbol->flags = head.flags;
	symbol->name = cursor_string(&body);
	symbol->module = cursor_string(&body);
	return body.failed ? error_set(err, "a symbol's message is too short") : 0;
}
