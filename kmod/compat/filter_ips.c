// SPDX-License-Identifier: GPL-2.0-only
/*
 * Replaces a whole filter in one step, before Linux 5.18.
 *
 * There ftrace_set_filter_ip() takes one site at a time, and for each it copies the filter and
 * patches the kernel anew. But a writer of tracefs's filter files builds a private table, which
 * ftrace installs when the file is closed. So open such a file, and fill its table directly.
 */
#include <linux/fs.h>
#include <linux/hash.h>
#include <linux/slab.h>

#include "compat/compat.h"
#include "compat/site_hash.h"
#include "hook/unexported.h"

#ifndef LPROF_HAVE_FILTER_IPS

/* The type behind the file is private to ftrace. In it, the table comes just before @ops. */
static struct site_hash *find_table(const struct file *file, const struct ftrace_ops *ops)
{
	void *const *words = file->private_data;
	size_t i;

	for (i = 1; i < ksize(words) / sizeof(*words); i++) {
		if (words[i] == ops)
			return words[i - 1];
	}
	return NULL;
}

static int fill_table(struct site_hash *table, const unsigned long *sites, unsigned int count)
{
	struct site_entry *entry;

	if (!table || !table->bits || table->count)
		return -EOPNOTSUPP;
	for (; table->count < count; table->count++) {
		entry = kzalloc(sizeof(struct ftrace_func_entry), GFP_KERNEL);
		if (!entry)
			return -ENOMEM;
		entry->site = sites[table->count];
		hlist_add_head(&entry->node, &table->buckets[hash_long(entry->site, table->bits)]);
	}
	return 0;
}

int lprof_compat_replace_filter(struct ftrace_ops *ops, unsigned long *sites, unsigned int count)
{
	struct file file = { .f_mode = FMODE_WRITE, .f_flags = O_TRUNC };
	int err = lprof_unexported(ftrace_regex_open)(ops, FTRACE_ITER_FILTER, NULL, &file);

	if (err)
		return err;
	err = fill_table(find_table(&file, ops), sites, count);
	/* Without the mode, the table is freed and not installed. */
	if (err)
		file.f_mode = 0;
	lprof_unexported(ftrace_regex_release)(NULL, &file);
	if (err)
		return err;

	/* The release does not say whether it has run out of memory. */
	return lprof_site_hash_count(ops->func_hash->filter_hash) == count ? 0 : -ENOMEM;
}

#endif
