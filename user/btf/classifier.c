// SPDX-License-Identifier: GPL-2.0-only
/* Weighs what BTF and the code say about a function's stack arguments. */
#include "btf/classifier.h"

#include <limits.h>
#include <stdio.h>

#include <lprof/device.h>

#include "btf/analysis.h"
#include "btf/describe.h"
#include "btf/types.h"

#ifdef __aarch64__
#define OWN_MACHINE EM_AARCH64
#else
#define OWN_MACHINE EM_X86_64
#endif

#define MOST_CHAINED_TAIL_CALLS 32

struct verdict {
	struct function_class class;
	bool reached;
};

struct classifier {
	const struct symtab *table;
	struct verdict *verdicts; /* by symbol */
	char btf_directory[PATH_MAX];
	struct types types;
	struct analysis analysis;
	struct error blindness; /* its text is empty if the analysis works */
	uint16_t machine;
	unsigned int chained;
};

/* What BTF says about a function. */
struct declaration {
	const struct btf *btf;
	uint32_t prototype;
	bool shared; /* with namesakes */
	struct call_layout layout;
};

struct classifier *classifier_new(const struct symtab *table, const char *root, struct error *err)
{
	struct classifier *classifier = calloc(1, sizeof(*classifier));
	char kcore[PATH_MAX];

	if (!classifier) {
		error_no_memory(err);
		return NULL;
	}
	classifier->table = table;
	snprintf(classifier->btf_directory, PATH_MAX, "%s/sys/kernel/btf", root);
	snprintf(kcore, sizeof(kcore), "%s/proc/kcore", root);
	classifier->machine =
		analysis_init(&classifier->analysis, table, kcore, &classifier->blindness) ?
			OWN_MACHINE :
			classifier->analysis.kcore.machine;
	classifier->verdicts = calloc(symtab_count(table) + 1, sizeof(*classifier->verdicts));
	if (!classifier->verdicts)
		error_no_memory(err);
	else if (!types_init(&classifier->types, table, classifier->btf_directory, err))
		return classifier;
	classifier_free(classifier);
	return NULL;
}

void classifier_free(struct classifier *classifier)
{
	if (!classifier)
		return;
	types_free(&classifier->types);
	analysis_free(&classifier->analysis);
	free(classifier->verdicts);
	free(classifier);
}

const char *classifier_blindness(const struct classifier *classifier)
{
	return classifier->blindness.text[0] ? classifier->blindness.text : NULL;
}

static bool declaration_find(const struct classifier *classifier, const struct module_types *module,
			     const struct symbol *function, struct declaration *declaration)
{
	declaration->btf = module->btf;
	declaration->prototype = types_find(module, function, &declaration->shared);
	return declaration->prototype &&
	       convention_place(module->btf, declaration->prototype, classifier->machine,
				&declaration->layout);
}

static struct function_class left_out(enum obstacle obstacle)
{
	return (struct function_class){ .obstacle = obstacle };
}

static struct function_class taking(uint32_t words, bool typed)
{
	if (words > LPROF_MAX_STACK_WORDS)
		return left_out(OBSTACLE_TOO_MANY_WORDS);
	return (struct function_class){ .stack_words = words, .typed = typed };
}

/* NOLINTBEGIN(misc-no-recursion): MOST_CHAINED_TAIL_CALLS bounds it. */
static struct function_class class_of_reach(struct classifier *classifier,
					    const struct reach *reach)
{
	uint32_t words = reach->words;

	if (reach->incomplete)
		return left_out(OBSTACLE_UNCLEAR_CODE);
	if (reach->addressed_words)
		return left_out(OBSTACLE_ADDRESSED);
	if (reach->indirect_tail_call ||
	    (reach->tail_calls.len && classifier->chained > MOST_CHAINED_TAIL_CALLS))
		return left_out(OBSTACLE_TAIL_CALL);
	vec_for_each(address, &reach->tail_calls) {
		struct function_class callee = classifier_ask(
			classifier, symtab_lookup(classifier->table, *address, 0, NULL));

		if (callee.obstacle)
			return left_out(OBSTACLE_TAIL_CALL);
		words = MAX(words, callee.stack_words);
	}
	return taking(words, false);
}

static struct function_class classify(struct classifier *classifier, const struct symbol *function)
{
	const struct module_types *module = types_of_module(&classifier->types, function->module);
	struct declaration declaration;
	struct function_class class;
	struct reach reach;
	uint32_t words;
	bool declared;

	if (!module)
		return left_out(OBSTACLE_NO_MODULE_BTF);
	declared = declaration_find(classifier, module, function, &declaration);
	/* A prototype that may be a namesake's proves nothing, but is still a reason to copy more. */
	words = declared ? declaration.layout.stack_words : 0;
	declared = declared && !declaration.shared;
	if (declared && declaration.layout.variadic)
		return left_out(OBSTACLE_VARIADIC);
	if (declared && !analysis_suspects(&classifier->analysis, function))
		return taking(words, true);
	if (classifier_blindness(classifier))
		return left_out(OBSTACLE_NO_CODE);

	analysis_measure(&classifier->analysis, function, &reach);
	if (declared && reach.sure_words <= words)
		class = taking(words, true);
	else
		class = class_of_reach(classifier, &reach);
	reach_free(&reach);
	return class.obstacle ? class : taking(MAX(class.stack_words, words), class.typed);
}

struct function_class classifier_ask(struct classifier *classifier, const struct symbol *function)
{
	struct verdict *verdict = &classifier->verdicts[function - symtab_at(classifier->table, 0)];

	if (!verdict->reached) {
		/* This is the answer for a chain of tail calls that comes back here. */
		*verdict = (struct verdict){ left_out(OBSTACLE_TAIL_CALL), .reached = true };
		classifier->chained++;
		verdict->class = classify(classifier, function);
		classifier->chained--;
	}
	return verdict->class;
}
/* NOLINTEND(misc-no-recursion) */

const char *obstacle_text(enum obstacle obstacle)
{
	static const char *const texts[] = {
		[OBSTACLE_NONE] = "",
		[OBSTACLE_VARIADIC] = "it is variadic",
		[OBSTACLE_TOO_MANY_WORDS] = "it takes more than 10 words of stack arguments",
		[OBSTACLE_NO_MODULE_BTF] = "its module has no BTF",
		[OBSTACLE_NO_CODE] = "BTF does not describe it, and /proc/kcore cannot be read",
		[OBSTACLE_ADDRESSED] = "its code may take the address of a stack argument",
		[OBSTACLE_TAIL_CALL] = "it may pass stack arguments on in a tail call",
		[OBSTACLE_UNCLEAR_CODE] = "its use of the stack could not be followed",
	};

	_Static_assert(LPROF_MAX_STACK_WORDS == 10, "one of the texts has this number");
	return texts[obstacle];
}

int classifier_describe(struct classifier *classifier, const struct symbol *function,
			bool with_arguments, byte_vec *message, struct error *err)
{
	struct declaration declaration;

	message->len = 0;
	if (!classifier_ask(classifier, function).typed ||
	    !declaration_find(classifier, types_of_module(&classifier->types, function->module),
			      function, &declaration))
		return 0;
	if (!with_arguments)
		declaration.layout.nr_in_registers = 0;
	return describe_prototype(declaration.btf, declaration.prototype, &declaration.layout,
				  function->address, message, err);
}
