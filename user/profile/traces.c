// SPDX-License-Identifier: GPL-2.0-only
/* Builds a profile from trace files, one after another. */
#include "profile/profile.h"

#include "profile/file.h"
#include "profile/finish.h"
#include "profile/metrics.h"
#include "profile/observer.h"
#include "profile/selection.h"

static int profile_fill(struct builder *builder, struct trace *const *traces, size_t count,
			struct error *err)
{
	const struct profile_observer *observer = builder->options->observer;
	struct progress progress = { 0 };
	int status = 0;

	for (size_t i = 0; i < count; i++) {
		builder->sources[i].trace = traces[i];
		progress.in_all += traces[i]->records;
	}
	if (metrics_choose(builder, err) || selection_check(builder, err))
		return -1;
	if (observer && observer->begin)
		status = observer->begin(observer->context, &builder->profile);
	for (size_t i = 0; !status && i < count; i++)
		status = file_add(builder, i, &progress, err);
	if (status)
		return status;
	return finish_profile(builder, err) ?: selection_verify(builder, err);
}

int profile_build(struct profile **profile, struct trace *const *traces, size_t trace_count,
		  const struct profile_options *options, struct error *err)
{
	struct builder *builder;
	int status;

	*profile = NULL;
	if (!trace_count)
		return error_usage(err, "no trace was given");
	builder = builder_new(options, trace_count, NULL, err);
	if (!builder)
		return -1;
	status = profile_fill(builder, traces, trace_count, err);
	if (status)
		builder_free(builder);
	else
		*profile = &builder->profile;
	return status;
}

void profile_free(struct profile *profile)
{
	if (profile)
		builder_free(container_of(profile, struct builder, profile));
}

const struct profile_function *profile_function_find(const struct profile *profile,
						     const struct profile_function *like)
{
	const struct builder *builder = container_of(profile, struct builder, profile);
	const struct function *function =
		function_find(builder->functions, like->name, like->module,
			      profile_is_user(like) ? FUNCTION_USER_ORDINAL : like->ordinal);
	const struct function_row *row = function ? builder_listed(builder, function->id) : NULL;

	return row ? &row->row : NULL;
}
