// SPDX-License-Identifier: GPL-2.0-only
/* Folded stacks: a line for each call path, with its self cost in the chosen metric. */
#include <ctype.h>
#include <inttypes.h>

#include "export/tree.h"

/* A semicolon would end the frame, and a number after a space can pass for a second count. */
static void folded_put_label(const char *label, FILE *stream)
{
	for (; *label; label++) {
		if (*label == ';' || (*label == ' ' && isdigit((unsigned char)label[1])))
			fprintf(stream, "\\x%02x", *label);
		else
			putc_unlocked(*label, stream);
	}
}

static void folded_put_path(const struct export_tree *tree, const struct profile_node *node,
			    FILE *stream)
{
	/* Flame graphs draw a root of their own. */
	if (node->depth > 1) {
		folded_put_path(tree, node->parent, stream);
		putc_unlocked(';', stream);
	}
	/* Its place, before all of the kernel's, says enough of a user function. */
	folded_put_label(profile_is_user(node->function) ? node->function->name :
							   tree->labels[node->function->index],
			 stream);
}

static int folded_put_tree(struct export_tree *tree, FILE *stream, struct error *err)
{
	const struct profile *profile = tree->profile;
	const struct settled_cost *costs = tree->costs[profile->metric];

	if (!costs[0].total)
		return error_set(err, "these calls' %s add up to nothing; try another --metric%s",
				 profile->metrics[profile->metric].name,
				 profile->calibrated ? ", or no calibration" : "");
	for (size_t i = 0; i < profile->node_count && !ferror(stream); i++) {
		if (!costs[i].self)
			continue;
		folded_put_path(tree, &profile->nodes[i], stream);
		fprintf(stream, " %" PRId64 "\n", costs[i].self);
	}
	return 0;
}

static int folded_write(struct export_job *job, struct error *err)
{
	return export_tree_write(job, folded_put_tree, err);
}

const struct export_format export_folded = {
	.name = "folded",
	.summary = "folded stacks of one metric, for flamegraph.pl and speedscope",
	.write = folded_write,
};
