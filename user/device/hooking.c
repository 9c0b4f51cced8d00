// SPDX-License-Identifier: GPL-2.0-only
/* Refuses a request that the trampoline cannot serve, and lists the callees of one that it can. */
#include "device/hooking.h"

#include <stdio.h>
#include <string.h>
#include <sys/utsname.h>

#include "device/autoload.h"
#include "device/device.h"

/* As kmod/resident/resident.h has it. */
#ifdef __aarch64__
#define TRAMPOLINE_NEEDS "CONFIG_DYNAMIC_FTRACE_WITH_DIRECT_CALLS (Linux 6.1 lacks that on arm64)"
#else
#define TRAMPOLINE_NEEDS "CONFIG_UNWINDER_ORC"
#endif

const char *hooking_trampoline_option(const struct request *request)
{
	if (request->hook && !strcmp(request->hook, HOOK_TRAMPOLINE))
		return "--hook " HOOK_TRAMPOLINE;
	return request->retval ? "--retval" : request->arguments.len ? "--args" : NULL;
}

/* Completes an error that says why there is no trampoline. */
static int offer_fgraph(const struct request *request, struct error *err)
{
	error_record_prefix(err, "%s", hooking_trampoline_option(request));
	if (request->retval || request->arguments.len)
		return error_append(err, "; --hook fgraph works, without --retval and --args");
	return error_append(err, "; --hook fgraph works");
}

static int explain_state(uint32_t state, struct error *err)
{
	struct utsname system;

	uname(&system);
	switch (state) {
	case LPROF_TRAMPOLINE_NOT_LOADED:
		return error_set(err,
				 "the trampoline's module is not loaded; run 'modprobe %s', or "
				 "'insmod %s.ko' where you built it",
				 LPROF_TRAMPOLINE_MODULE, LPROF_TRAMPOLINE_MODULE);
	case LPROF_TRAMPOLINE_UNSUPPORTED:
		return error_set(err, "kernel %s cannot take the trampoline, which needs %s",
				 system.release, TRAMPOLINE_NEEDS);
	default:
		return error_set(err,
				 "the loaded lprof.ko is older than the trampoline, so reload it");
	}
}

int hooking_load(int fd, struct lprof_status *status, const struct request *request,
		 struct error *err)
{
	const char *option = hooking_trampoline_option(request);

	if (!option)
		return 0;
	if (request->hook && strcmp(request->hook, HOOK_TRAMPOLINE) != 0)
		return error_usage(err, "%s needs the trampoline, so it conflicts with --hook %s",
				   option, request->hook);
	if (status->trampoline == LPROF_TRAMPOLINE_NOT_LOADED) {
		autoload_trampoline();
		if (device_status(fd, status, err))
			return -1;
	}
	if (status->trampoline == LPROF_TRAMPOLINE_READY)
		return 0;
	explain_state(status->trampoline, err);
	return offer_fgraph(request, err);
}

bool hooking_owns(const struct symbol *function)
{
	return !strcmp(function->module, "lprof") ||
	       !strcmp(function->module, LPROF_TRAMPOLINE_MODULE);
}

static const char *objection(void *classifier, const struct symbol *function)
{
	enum obstacle obstacle = hooking_owns(function) ?
					 OBSTACLE_NONE :
					 classifier_ask(classifier, function).obstacle;

	return obstacle ? obstacle_text(obstacle) : NULL;
}

int hooking_init(struct hooking *hooking, const struct symtab *table, const struct request *request,
		 struct error *err)
{
	if (!hooking_trampoline_option(request))
		return 0;
	hooking->classifier = classifier_new(table, "", err);
	if (!hooking->classifier) {
		error_record_suffix(err, ", which the trampoline needs");
		return offer_fgraph(request, err);
	}
	hooking->veto = (struct veto){ objection, hooking->classifier };
	return 0;
}

void hooking_free(struct hooking *hooking)
{
	classifier_free(hooking->classifier);
	vec_free(&hooking->callees);
}

static int compare_callees(const void *address, const void *callee)
{
	return COMPARE(*(const uint64_t *)address, ((const struct lprof_callee *)callee)->address);
}

static const struct lprof_callee *find_callee(const struct hooking *hooking, uint64_t address)
{
	if (!hooking->callees.len)
		return NULL;
	return bsearch(&address, hooking->callees.data, hooking->callees.len,
		       sizeof(*hooking->callees.data), compare_callees);
}

bool hooking_has_callee(const struct hooking *hooking, uint64_t address)
{
	return find_callee(hooking, address);
}

static void keep_callees(const struct hooking *hooking, address_vec *addresses)
{
	size_t kept = 0;

	vec_for_each(address, addresses) {
		if (hooking_has_callee(hooking, *address))
			addresses->data[kept++] = *address;
	}
	addresses->len = kept;
}

static int describe(void *context, const struct symbol *function, byte_vec *message,
		    struct error *err)
{
	struct hooking *hooking = context;
	const struct lprof_callee *callee = find_callee(hooking, function->address);

	return classifier_describe(hooking->classifier, function,
				   callee && callee->flags & LPROF_CALLEE_ARGUMENTS, message, err);
}

/* Any kernel has some functions that are left out. These two causes can be put right. */
static int warn_of(const struct hooking *hooking, const struct symbol *function,
		   enum obstacle obstacle, warning_vec *warnings, struct error *err)
{
	struct warning warning = { 0 };

	if (obstacle == OBSTACLE_NO_MODULE_BTF)
		snprintf(warning.text, sizeof(warning.text),
			 "module %s has no BTF, so the trampoline leaves out its functions; "
			 "--hook fgraph hooks them",
			 function->module);
	else if (obstacle == OBSTACLE_NO_CODE)
		snprintf(
			warning.text, sizeof(warning.text),
			"the trampoline leaves out the functions that BTF does not describe: %.400s",
			classifier_blindness(hooking->classifier));
	return warning.text[0] ? warnings_add(warnings, &warning, err) : 0;
}

int hooking_choose(struct hooking *hooking, struct selection *selection, struct emitter *emitter,
		   const struct request *request, warning_vec *warnings, struct error *err)
{
	const struct symtab *table = emitter_symbols(emitter);

	if (!hooking->classifier)
		return 0;
	for (size_t i = 0; i < symtab_count(table); i++) {
		const struct symbol *function = symtab_at(table, i);
		struct lprof_callee callee = { .address = function->address };
		struct function_class class = { 0 };

		if (!(function->flags & LPROF_SYMBOL_HOOKABLE) ||
		    !selection_has(selection, function->address))
			continue;
		if (!hooking_owns(function))
			class = classifier_ask(hooking->classifier, function);
		else if (!selection_insists_on(selection, function->address))
			continue;
		if (class.obstacle) {
			if (emitter_leave_out(emitter, function, err) ||
			    warn_of(hooking, function, class.obstacle, warnings, err))
				return -1;
			continue;
		}
		callee.stack_words = class.stack_words;
		if (addresses_have(&selection->arguments, function->address))
			callee.flags = LPROF_CALLEE_ARGUMENTS;
		if (!vec_add(&hooking->callees, callee))
			return error_no_memory(err);
	}
	keep_callees(hooking, &selection->roots);
	keep_callees(hooking, &selection->triggers);
	if (request->retval || request->arguments.len)
		emitter_describe_with(emitter, describe, hooking);
	return 0;
}
