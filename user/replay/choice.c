// SPDX-License-Identifier: GPL-2.0-only
/* Judges calls by their values, and looks a key's name up in the selected functions' prototypes. */
#include "replay/choice.h"

#include <string.h>

#include "base/suggest.h"
#include "base/text.h"

bool choice_enter(struct engine *engine, uint64_t *number)
{
	const struct survey *survey = engine->config.survey;

	*number = engine->candidates++;
	return survey->taking || bit_set_has(&survey->chosen_calls, *number);
}

void choice_judge(struct engine *engine, const struct task *task)
{
	const struct frame_values *frame = &task->values[task->top - task->frames];
	const struct key_rule *rule = engine->config.call_key;
	char key[KEY_TEXT_BYTES];

	if ((engine->config.failed_calls && !values_error(&frame->values)) ||
	    (rule && !(values_key(&frame->values, rule, key) && key_matches(rule, key))))
		return;
	if (!bit_set_add(&engine->config.survey->chosen_calls, frame->number))
		engine_no_memory(engine);
}

struct lookup {
	struct suggest near;
	char known[512]; /* the arguments of one selected function */
	bool has_function;
};

static bool has_argument(struct lookup *lookup, const struct trace_prototype *prototype)
{
	bool listed = *lookup->known;

	lookup->has_function = true;
	for (uint32_t i = 0; prototype && i < prototype->nr_arguments; i++) {
		suggest_offer(&lookup->near, prototype->arguments[i].name);
		if (!listed)
			TEXT_ADD(lookup->known, "%s %s", i ? "," : "; choose from retval,",
				 prototype->arguments[i].name);
	}
	return values_find_argument(prototype, lookup->near.wanted) >= 0;
}

int choice_check_key(struct engine *engine, const struct key_rule *rule, struct error *err)
{
	struct lookup lookup = { .near.wanted = rule->name };
	struct sites *sites = &engine->sites;

	if (!strcmp(rule->name, VALUES_RESULT))
		return 0;
	for (size_t i = 0; i < symtab_count(sites->table); i++) {
		const struct symbol *symbol = symtab_at(sites->table, i);
		const struct function *function;

		if (!(symbol->flags & LPROF_SYMBOL_HOOKABLE))
			continue;
		function = function_intern(sites->functions, symbol, symbol->address);
		if (!function)
			return error_no_memory(err);
		if (function->selected &&
		    has_argument(&lookup, prototypes_find(&sites->prototypes, symbol->address,
							  symbol->time)))
			return 0;
	}
	/* A selection without any function gets an error of its own. */
	if (!lookup.has_function)
		return 0;
	suggest_offer(&lookup.near, VALUES_RESULT);
	if (lookup.near.count || *lookup.known)
		return error_usage(err, "no selected function has an argument '%s'%s", rule->name,
				   lookup.near.count ? suggest_text(&lookup.near) : lookup.known);
	return error_set(
		err,
		"%s names no argument of the selected functions; record them with lprofctl --args, and call untyped ones arg1, arg2 and so on",
		engine->config.name);
}
