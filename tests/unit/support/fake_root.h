/* SPDX-License-Identifier: GPL-2.0-only */
/* A temporary directory that stands in for / in a test. The cmocka state is its path. */
#ifndef LPROF_TESTS_FAKE_ROOT_H
#define LPROF_TESTS_FAKE_ROOT_H

#include "base/error.h"

int fake_root_create(void **state);
int fake_root_remove(void **state);
#define fake_root_test(test) \
	cmocka_unit_test_setup_teardown(test, fake_root_create, fake_root_remove)

/* Writes @text to a formatted path below @root, making directories as needed. */
void fake_root_write(const char *root, const char *text, const char *format, ...) PRINTF_LIKE(3, 4);

/* The call that returned @result has failed, with @words in its message. */
void assert_refused(int result, const struct error *err, const char *words);

#endif
