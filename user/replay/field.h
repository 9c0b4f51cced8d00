/* SPDX-License-Identifier: GPL-2.0-only */
/* Reads the fields of an event's record, and prints them without the help of its "print fmt". */
#ifndef LPROF_REPLAY_FIELD_H
#define LPROF_REPLAY_FIELD_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct tep_event;
struct tep_format_field;

/* An event's record, which may be shorter than its format says. */
struct event_data {
	const unsigned char *bytes;
	size_t length;
};

bool field_is_number(const struct tep_format_field *field);
/* Sign-extended if the field is signed, and 0 if the field is NULL or lies outside the data. */
uint64_t field_number(const struct tep_format_field *field, struct event_data data);
/* It is the address of a probe, which the kernel has added to the probe's own fields. */
bool field_is_probes_place(const struct tep_format_field *field);

/* These two append to @text, and do not make it safe. The second gives "name=value name=value". */
void field_print(const struct tep_format_field *field, struct event_data data, char *text,
		 size_t room);
void field_print_all(const struct tep_event *layout, struct event_data data, char *text,
		     size_t room);

#endif
