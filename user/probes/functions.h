/* SPDX-License-Identifier: GPL-2.0-only */
/* Finds a program's functions by name, as sites for uprobes and uretprobes. */
#ifndef LPROF_PROBES_FUNCTIONS_H
#define LPROF_PROBES_FUNCTIONS_H

#include "probes/site.h"

/* Opens spec.path, with a site for each function that spec.glob matches. Fails if none does. */
int functions_open(struct probe_file *file, const struct spec *spec, struct error *err);

#endif
