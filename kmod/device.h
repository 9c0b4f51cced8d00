/* SPDX-License-Identifier: GPL-2.0-only */
/* /dev/lprof. Its interface is in include/lprof/device.h. */
#ifndef LPROF_KMOD_DEVICE_H
#define LPROF_KMOD_DEVICE_H

int lprof_device_init(void);
void lprof_device_exit(void);

#endif
