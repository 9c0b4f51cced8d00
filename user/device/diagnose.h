/* SPDX-License-Identifier: GPL-2.0-only */
/* Finds out why the module cannot be used. @root goes before every path: "" except in tests. */
#ifndef LPROF_DEVICE_DIAGNOSE_H
#define LPROF_DEVICE_DIAGNOSE_H

#include "base/error.h"

/* Explains the errno value @code of opening the device. Always returns -1. */
int diagnose_open(const char *root, int code, struct error *err);
/* Fails if the configuration of kernel @release can be read and lacks what the module needs. */
int diagnose_config(const char *root, const char *release, struct error *err);

#endif
