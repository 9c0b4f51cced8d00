/* SPDX-License-Identifier: GPL-2.0-only */
/* What the two halves of the HTML export share. page/model.js describes the data. */
#ifndef LPROF_EXPORT_HTML_H
#define LPROF_EXPORT_HTML_H

#include <json-c/json.h>

#include "base/arena.h"
#include "profile/profile.h"

struct html {
	const struct profile *profile;
	struct json_object *report;
	struct arena arena;
	bool out_of_memory;
};

/*
 * Hands @value to an object, or to an array if @key is NULL, and returns it. Either may be NULL
 * after a failed allocation, which is then remembered, so that callers check once at the end.
 */
static inline struct json_object *html_add(struct html *html, struct json_object *parent,
					   const char *key, struct json_object *value)
{
	if (parent && value &&
	    !(key ? json_object_object_add(parent, key, value) :
		    json_object_array_add(parent, value)))
		return value;
	json_object_put(value);
	html->out_of_memory = true;
	return NULL;
}

static inline void html_add_text(struct html *html, struct json_object *parent, const char *key,
				 const char *text)
{
	html_add(html, parent, key, text ? json_object_new_string(text) : NULL);
}

/* Adds the title, the losses, the facts of the recording and the calibration's quality. */
void html_add_recording(struct html *html);

#endif
