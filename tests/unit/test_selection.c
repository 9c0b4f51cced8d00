// SPDX-License-Identifier: GPL-2.0-only
/* What -f, -n, -g and --trigger select from a small made-up kernel. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include <limits.h>
#include <stdio.h>
#include <string.h>

#include "device/later.h"
#include "device/selection.h"
#include "support/fake_root.h"

#define HOOKED (LPROF_SYMBOL_TEXT | LPROF_SYMBOL_HOOKABLE)
#define ONE(pattern)                              \
	{                                         \
		(const char *[]){ pattern }, 1, 1 \
	}

static const struct trace_symbol kernel[] = {
	{ 0, 0x100, 16, HOOKED, "vfs_read", "vmlinux" },
	{ 0, 0x200, 16, HOOKED, "vfs_readv", "vmlinux" },
	{ 0, 0x300, 16, HOOKED, "lookup.isra.0", "vmlinux" },
	{ 0, 0x400, 16, HOOKED, "lookup.part.0.constprop.1", "vmlinux" },
	{ 0, 0x500, 16, HOOKED, "__do_sys_getpid", "vmlinux" },
	{ 0, 0x500, 16, HOOKED, "__x64_sys_getpid", "vmlinux" },
	{ 0, 0x600, 16, LPROF_SYMBOL_TEXT, "__memset", "vmlinux" },
	{ 0, 0x600, 16, LPROF_SYMBOL_TEXT, "memset", "vmlinux" },
	{ 0, 0x700, 16, HOOKED, "lookup", "dm_mod" },
	{ 0, 0x800, 16, HOOKED, "dm_submit", "dm_mod" },
};

static struct error err;

static const char *object_to_readv(void *context, const struct symbol *function)
{
	(void)context;
	return strcmp(function->name, "vfs_readv") ? NULL : "it is odd";
}

/* Gives each address by its first digit, after "-" for an exclusion, or else the error. */
static const char *select_from(struct request request)
{
	struct symtab *table = symtab_new(kernel, ARRAY_SIZE(kernel), &err);
	struct selection selection = { 0 };
	const struct veto veto = { .objection = object_to_readv };
	int result = selection_make(&selection, table, &request, request.hook ? &veto : NULL, &err);
	static char text[32];
	char *end = text + sprintf(text, "%s", selection.exclude ? "-" : "");

	vec_for_each(address, &selection.functions)
		end += sprintf(end, "%d", (int)(*address >> 8));
	vec_for_each(address, &selection.roots)
		end += sprintf(end, "g%d", (int)(*address >> 8));
	vec_for_each(address, &selection.triggers)
		end += sprintf(end, "t%d", (int)(*address >> 8));
	vec_for_each(address, &selection.arguments)
		end += sprintf(end, "a%d", (int)(*address >> 8));
	selection_free(&selection);
	symtab_free(table);
	return result ? err.text : text;
}

#define SELECT(...) select_from((struct request){ __VA_ARGS__ })

static void names_clones_aliases_and_modules(void **state)
{
	(void)state;
	assert_string_equal(SELECT(.only = ONE("vfs_read")), "1");
	assert_string_equal(SELECT(.only = ONE("vfs_*")), "12");
	assert_string_equal(SELECT(.only = ONE("lookup")), "347");
	assert_string_equal(SELECT(.only = ONE("lookup.part.0")), "4");
	assert_string_equal(SELECT(.only = ONE("__x64_sys_getpid")), "5");
	assert_string_equal(SELECT(.only = ONE(":mod:dm-mod")), "78");
	assert_string_equal(SELECT(.only = ONE("lookup:mod:vmlinux")), "34");
	assert_string_equal(SELECT(.roots = ONE("vfs_*"), .trigger = "dm_submit"), "g1g2t8");
}

static void exclusions(void **state)
{
	(void)state;
	assert_string_equal(SELECT(.only = ONE("lookup"), .except = ONE(":mod:dm*")), "34");
	assert_string_equal(SELECT(.except = ONE("vfs_*")), "-12");
	assert_string_equal(SELECT(.only = ONE("*")), "");
	assert_string_equal(SELECT(.only = ONE("*"), .except = ONE("vfs_read")), "-1");
	assert_string_equal(SELECT(.except = ONE("*")),
			    "-n leaves out every function; for that, use --no-calls");
}

static void refusals_know_aliases(void **state)
{
	(void)state;
	SELECT(.only = ONE("memset"));
	assert_refused(-err.usage, &err, "only code without a hook, such as memset");
	SELECT(.only = ONE("__x64_sys_getpdi"));
	assert_refused(-err.usage, &err, "did you mean __x64_sys_getpid");
}

static void modules_that_come_later(void **state)
{
	(void)state;
	SELECT(.only = ONE(":mod:no_such_module"));
	assert_refused(-err.usage, &err, "no loaded module and no installed one");
	assert_string_equal(SELECT(.only = ONE(":mod:new"), .has_command = true), "");
	assert_string_equal(SELECT(.only = ONE(":mod:new"), .except = ONE("vfs_read"),
				   .has_command = true),
			    "");
	assert_string_equal(SELECT(.except = ONE(":mod:new"), .has_command = true), "-");
	SELECT(.only = ONE("typo:mod:dm_mod"), .has_command = true);
	assert_refused(-err.usage, &err, "matches no function");
}

#define TRAMPOLINE(...) SELECT(.hook = "trampoline", __VA_ARGS__)

static void the_trampoline_and_arguments(void **state)
{
	(void)state;
	assert_string_equal(TRAMPOLINE(.arguments = ONE("vfs_read")), "a1");
	assert_string_equal(TRAMPOLINE(.only = ONE("dm_submit"), .arguments = ONE("vfs_read")),
			    "18a1");
	assert_string_equal(TRAMPOLINE(.except = ONE("vfs_read"), .arguments = ONE("vfs_read")),
			    "-n leaves out all that --args selects");
	assert_string_equal(TRAMPOLINE(.only = ONE("vfs_*")), "12");
	assert_string_equal(TRAMPOLINE(.except = ONE("vfs_readv")), "-2");
	TRAMPOLINE(.roots = ONE("*readv"));
	assert_refused(-err.usage, &err, "leaves out vfs_readv, because it is odd; --hook fgraph");
	TRAMPOLINE(.only = ONE("vfs_read"), .arguments = ONE("vfs_raed"));
	assert_refused(-err.usage, &err, "--args: 'vfs_raed' matches no function");
	TRAMPOLINE(.only = ONE(":mod:new"), .has_command = true);
	assert_refused(-err.usage, &err, "the trampoline hooks no later one");
}

static void globs_for_the_kernel(void **state)
{
	static const char *const cases[][2] = {
		{ "vfs_*?", "vfs_*?" },	       { "ext[2-4]_*", "ext[ 234]_*" },
		{ "[^$._A-Za-y0-9]", "[ z]" }, { "f[[:digit:]x]", "f[ 0123456789x]" },
		{ "[]a]b", "[ a]b" },	       { "\\[a]", "\\[a]" },
		{ "open[", "open[" },
	};

	(void)state;
	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		byte_vec glob = { 0 };

		assert_true(later_translate(&glob, cases[i][0]));
		assert_string_equal((char *)glob.data, cases[i][1]);
		vec_free(&glob);
	}
}

static void files(void **state)
{
	char at[PATH_MAX];

	snprintf(at, sizeof(at), "@%s/list", (char *)*state);
	fake_root_write(*state,
			"\xef\xbb\xbfvfs_read\r\n\n# lookup\n\t:mod:dm_mod # 3%\r\nvfs_read",
			"list");
	assert_string_equal(SELECT(.only = ONE(at)), "178");
	fake_root_write(*state, "# no advice\n", "list");
	assert_string_equal(SELECT(.except = ONE(at)), "");
	SELECT(.roots = ONE(at));
	assert_refused(-err.usage, &err, "names no function");
	fake_root_write(*state, "\nvfs_read vfs_readv\n", "list");
	SELECT(.only = ONE(at));
	assert_refused(-err.usage, &err, "list:2: put one pattern on a line");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(names_clones_aliases_and_modules),
		cmocka_unit_test(exclusions),
		cmocka_unit_test(refusals_know_aliases),
		cmocka_unit_test(modules_that_come_later),
		cmocka_unit_test(the_trampoline_and_arguments),
		cmocka_unit_test(globs_for_the_kernel),
		fake_root_test(files),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
