/* SPDX-License-Identifier: GPL-2.0-only */
/* Loads lprof's modules when a command needs them and they are installed. */
#ifndef LPROF_DEVICE_AUTOLOAD_H
#define LPROF_DEVICE_AUTOLOAD_H

/* Failure is left for the opening of the device to explain, after modprobe's own message. */
void autoload_module(void);
/* The same for the module that holds the trampoline, and that stays loaded from then on. */
void autoload_trampoline(void);

#endif
