/* SPDX-License-Identifier: GPL-2.0-only */
/* Starts threads that leave signals to the main one. */
#ifndef LPROF_BASE_THREAD_H
#define LPROF_BASE_THREAD_H

#include <pthread.h>

/* pthread_create(), for a thread in which every signal is blocked. */
int thread_start(pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *),
		 void *context);

#endif
