/* SPDX-License-Identifier: GPL-2.0-only */
/* Explains a refusal to user space, in the "error" member of the ioctl's argument. */
#ifndef LPROF_ERROR_H
#define LPROF_ERROR_H

#include <linux/errno.h>
#include <linux/kernel.h>

#include <lprof/device.h>

#define lprof_error(error, err, ...) (snprintf(error, LPROF_ERROR_BYTES, __VA_ARGS__), (err))

#define lprof_no_memory(error, what) \
	lprof_error(error, -ENOMEM, "no memory for " what "; free some and try again")

#endif
