// SPDX-License-Identifier: GPL-2.0-only
/* The explanations of a module that cannot be used. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <zlib.h>

#include <lprof/version.h>

#include "device/device.h"
#include "device/diagnose.h"
#include "support/fake_root.h"

#define USUAL                                                                         \
	"CONFIG_MODULES=y\nCONFIG_FUNCTION_GRAPH_TRACER=y\nCONFIG_DYNAMIC_FTRACE=y\n" \
	"CONFIG_KPROBES=y\nCONFIG_PERF_EVENTS=y\nCONFIG_EVENT_TRACING=y\nCONFIG_KALLSYMS=y\n"

static struct error err;

static void says_how_to_load(void **state)
{
	fake_root_write(*state, "[none] integrity confidentiality\n",
			"sys/kernel/security/lockdown");
	fake_root_write(*state, "N\n", "sys/module/module/parameters/sig_enforce");
	assert_refused(diagnose_open(*state, ENOENT, &err), &err, "modprobe lprof");
	fake_root_write(*state, "live\n", "sys/module/lprof/initstate");
	assert_refused(diagnose_open(*state, ENOENT, &err), &err, "is loaded but");
}

static void explains_signing(void **state)
{
	fake_root_write(*state, "Y\n", "sys/module/module/parameters/sig_enforce");
	assert_refused(diagnose_open(*state, ENOENT, &err), &err, "mokutil --import");
	fake_root_write(*state, "N\n", "sys/module/module/parameters/sig_enforce");
	fake_root_write(*state, "none [integrity] confidentiality\n",
			"sys/kernel/security/lockdown");
	assert_refused(diagnose_open(*state, ENOENT, &err), &err, "Secure Boot");
}

static void explains_lockdown(void **state)
{
	assert_refused(diagnose_open(*state, EKEYREJECTED, &err), &err, "locked down");
	fake_root_write(*state, "none integrity [confidentiality]\n",
			"sys/kernel/security/lockdown");
	assert_refused(diagnose_open(*state, ENOENT, &err), &err, "locked down");
}

static void accepts_a_usual_or_unknown_configuration(void **state)
{
	fake_root_write(*state, USUAL, "boot/config-6.1.0-1-arm64");
	assert_int_equal(diagnose_config(*state, "6.1.0-1-arm64", &err), 0);
	assert_int_equal(diagnose_config(*state, "6.1.0-unreadable", &err), 0);
}

static void names_missing_options(void **state)
{
	char path[PATH_MAX];
	gzFile file;

	fake_root_write(*state, "", "proc/config.gz");
	snprintf(path, sizeof(path), "%s/proc/config.gz", (char *)*state);
	file = gzopen(path, "w");
	gzputs(file, "CONFIG_MODULES=y\nCONFIG_FUNCTION_GRAPH_TRACER=y\nCONFIG_KALLSYMS=y\n"
		     "CONFIG_PERF_EVENTS=y\nCONFIG_EVENT_TRACING=y\n# CONFIG_KPROBES is not set\n"
		     "CONFIG_DYNAMIC_FTRACE_WITH_REGS=y\n");
	assert_int_equal(gzclose(file), Z_OK);
	assert_refused(diagnose_open(*state, ENOENT, &err), &err,
		       "lacks CONFIG_DYNAMIC_FTRACE, CONFIG_KPROBES, which");
}

static void names_both_versions(void **state)
{
	(void)state;
	assert_int_equal(
		device_check_version(&(struct lprof_status){ .version = LPROF_VERSION }, &err), 0);
	assert_refused(device_check_version(&(struct lprof_status){ .version = "0.0.9" }, &err),
		       &err, "version 0.0.9 but lprofctl is " LPROF_VERSION);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		fake_root_test(says_how_to_load),
		fake_root_test(explains_signing),
		fake_root_test(explains_lockdown),
		fake_root_test(accepts_a_usual_or_unknown_configuration),
		fake_root_test(names_missing_options),
		cmocka_unit_test(names_both_versions),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
