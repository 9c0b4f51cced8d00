/* SPDX-License-Identifier: GPL-2.0-only WITH Linux-syscall-note */
/* The release that the module and both tools belong to. */
#ifndef LPROF_VERSION_H
#define LPROF_VERSION_H

#define LPROF_VERSION "0.2.0"

#endif
