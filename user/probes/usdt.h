/* SPDX-License-Identifier: GPL-2.0-only */
/* Finds a program's static probes, and describes them as the kernel's uprobe events want. */
#ifndef LPROF_PROBES_USDT_H
#define LPROF_PROBES_USDT_H

#include "probes/site.h"

/* Opens the file with the sites of all its static probes. Fails if it has none. */
int usdt_open(struct probe_file *file, const char *path, struct error *err);

#endif
