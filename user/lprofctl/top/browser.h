/* SPDX-License-Identifier: GPL-2.0-only */
/* What the user has chosen to see, and the keys that change it. It knows no terminal or device. */
#ifndef LPROF_LPROFCTL_TOP_BROWSER_H
#define LPROF_LPROFCTL_TOP_BROWSER_H

#include "lprofctl/top/interval.h"
#include "lprofctl/top/rows.h"

#define BROWSER_MOST_PLACES 64

/* Any other key is its character. */
enum browser_key {
	BROWSER_ENTER = '\n',
	BROWSER_ESCAPE = '\033',
	BROWSER_ERASE = 0x100,
	BROWSER_UP,
	BROWSER_DOWN,
	BROWSER_LEFT,
	BROWSER_RIGHT,
	BROWSER_PAGE_UP,
	BROWSER_PAGE_DOWN,
	BROWSER_HOME,
	BROWSER_END,
};

enum browser_page {
	PAGE_TABLE,
	PAGE_WARNINGS,
	PAGE_HELP,
};

/* A table that the user has gone to, and where in it. */
struct place {
	uint32_t
		opened_id; /* the function whose callers and callees it has, unless it is the first */
	char opened_name[128];
	unsigned int sort; /* an index into top_columns */
	bool reversed;

	size_t cursor, scroll;
	/* Once it is moved, the cursor stays with its function as the order changes. */
	bool following;
	uint32_t followed_id;
	enum relation followed_relation;
};

/* A zeroed one is ready, and has nothing to show yet. */
struct browser {
	const struct interval *interval;
	struct rows rows;

	struct place places[BROWSER_MOST_PLACES]; /* the list, then each function that was opened */
	unsigned int depth; /* the index of the one that is shown */
	enum browser_page page;
	size_t text_scroll; /* on the other pages */
	size_t page_rows; /* that the screen had room for */

	unsigned int metric;
	char search[64];
	bool typing;

	/* For the caller to act on. */
	bool paused, summed, quit;
	/* From the caller. */
	const char *ending; /* why there will be no further interval, or NULL */
	const char *warning; /* that the profile does not have; may be NULL */
};

/* Frees the rows. For another recording, it keeps the order, the metric and the search. */
void browser_restart(struct browser *browser);

/* @interval must last until the next one is shown. */
int browser_show(struct browser *browser, const struct interval *interval, struct error *err);
int browser_press(struct browser *browser, int key, struct error *err);

static inline struct place *browser_place(struct browser *browser)
{
	return &browser->places[browser->depth];
}

#endif
