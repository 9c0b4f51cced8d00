/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * An event's "print fmt" is the arguments of a printf(). This finds the part that prints one field:
 *
 *	"dev %d,%d ino %lu", MAJOR(REC->dev), MINOR(REC->dev), REC->ino
 *	"%d,%d", MAJOR(REC->dev), MINOR(REC->dev)
 */
#ifndef LPROF_REPLAY_PRINT_FORMAT_H
#define LPROF_REPLAY_PRINT_FORMAT_H

/* For free(). NULL if no part prints just that field, or if it would be a plain decimal number. */
char *print_format_of_field(const char *print, const char *field);
/*
 * Takes the flags whose values are only names out of each __print_flags(). libtraceevent would print
 * the first of them where no flag is set.
 */
void print_format_drop_unknown_flags(char *print);

#endif
