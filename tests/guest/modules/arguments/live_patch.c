// SPDX-License-Identifier: GPL-2.0-only
/* A live patch that makes takes_1() of arguments.ko return the negative of what it did. */
#include <linux/livepatch.h>
#include <linux/module.h>

static long patched_takes_1(long a1)
{
	return -a1;
}

static struct klp_func functions[] = { { .old_name = "takes_1", .new_func = patched_takes_1 }, {} };
static struct klp_object objects[] = { { .name = "arguments", .funcs = functions }, {} };
static struct klp_patch patch = { .mod = THIS_MODULE, .objs = objects };

static int __init live_patch_init(void)
{
	return klp_enable_patch(&patch);
}
module_init(live_patch_init);

MODULE_DESCRIPTION("A live patch, for lprof's tests");
MODULE_LICENSE("GPL");
MODULE_INFO(livepatch, "Y");
