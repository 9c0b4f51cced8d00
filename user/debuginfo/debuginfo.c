// SPDX-License-Identifier: GPL-2.0-only
/* Chooses a file for each module of a profile, and looks functions up in it. */
#include "debuginfo/debuginfo.h"

#include <limits.h>
#include <string.h>
#include <sys/stat.h>

#include "debuginfo/build.h"
#include "debuginfo/search.h"

struct chooser {
	struct debuginfo *debuginfo;
	const struct profile *profile;
	struct search search;
	struct debuginfo_module *module; /* that is being searched for */
};

static struct debuginfo_module *module_find(const struct debuginfo *debuginfo, const char *name)
{
	vec_for_each(module, &debuginfo->modules) {
		if (!strcmp(module->name, name))
			return module;
	}
	return NULL;
}

static bool list_modules(struct debuginfo *debuginfo, const struct profile *profile)
{
	for (size_t i = 0; i < profile->function_count; i++) {
		struct debuginfo_module module = { .name = profile->functions[i]->module };

		if (*module.name && !profile_is_user(profile->functions[i]) &&
		    !module_find(debuginfo, module.name) && !vec_add(&debuginfo->modules, module))
			return false;
	}
	return true;
}

/* Takes over @image even if it fails. @module is NULL if the profile has nothing of @name. */
static int adopt(struct chooser *chooser, const char *name, struct image *image, struct error *err)
{
	struct debuginfo_module *module = module_find(chooser->debuginfo, name);
	bool proven;
	int status = build_check(image, chooser->profile, name, &proven, err);

	if (!status && !image_has_dwarf(image))
		status = error_set(err,
				   "%s has no DWARF; it takes CONFIG_DEBUG_INFO and no stripping",
				   image_path(image));
	if (status || !module || module->image) {
		image_close(image);
		return status;
	}
	*module = (struct debuginfo_module){
		.name = module->name, .path = image_path(image), .proven = proven, .image = image
	};
	chooser->debuginfo->found++;
	return 0;
}

/* A debug file can have any name, so its build ID goes first. */
static const char *module_of(const struct chooser *chooser, const struct image *image, char *name,
			     size_t room)
{
	struct build_id id = image_build_id(image);

	if (!image_is_module(image))
		return "vmlinux";
	vec_for_each(module, &chooser->debuginfo->modules) {
		if (*id.hex && !strcmp(id.hex, build_traced(chooser->profile, module->name).hex))
			return module->name;
	}
	search_module_of(image_path(image), name, room);
	return name;
}

static int take_file(struct chooser *chooser, const char *path, bool is_vmlinux, struct error *err)
{
	struct image *image = image_open(path, err);
	char room[NAME_MAX + 1];
	const char *name;

	if (!image)
		return -1;
	name = module_of(chooser, image, room, sizeof(room));
	if (is_vmlinux && image_is_module(image))
		error_set(err, "%s is a module, not a vmlinux; give it with --debuginfo", path);
	else if (!module_find(chooser->debuginfo, name) && image_is_module(image) &&
		 !*build_traced(chooser->profile, name).hex)
		error_set(err, "%s is not a module that the trace has", path);
	else
		return adopt(chooser, name, image, err);
	image_close(image);
	return -1;
}

static int take_path(struct chooser *chooser, const char *path, struct error *err)
{
	struct stat file;

	if (stat(path, &file) || !S_ISDIR(file.st_mode))
		return take_file(chooser, path, false, err);
	return search_add(&chooser->search, path, true) ? 0 : error_no_memory(err);
}

static bool try_candidate(void *context, const char *path)
{
	struct chooser *chooser = context;
	struct debuginfo_module *module = chooser->module;
	struct error why;
	struct image *image = image_open(path, &why);

	if (image && !adopt(chooser, module->name, image, &why))
		return true;
	if (!module->refusal)
		module->refusal = arena_strdup(&chooser->debuginfo->arena, why.text);
	return false;
}

static int choose_files(struct chooser *chooser, const struct debuginfo_options *options,
			struct error *err)
{
	const struct trace *trace = chooser->profile->sources[0].trace;
	char beside[PATH_MAX], *slash;

	if (options->vmlinux && take_file(chooser, options->vmlinux, true, err))
		return -1;
	for (size_t i = 0; i < options->path_count; i++) {
		if (take_path(chooser, options->paths[i], err))
			return -1;
	}
	text_copy(beside, sizeof(beside), trace->name);
	slash = strrchr(beside, '/');
	if (slash)
		slash[1] = '\0';
	if (!search_add(&chooser->search, ".", false) ||
	    (slash && !search_add(&chooser->search, beside, false)) ||
	    !search_add_system(&chooser->search, trace->info.kernel))
		return error_no_memory(err);
	vec_for_each(module, &chooser->debuginfo->modules) {
		struct build_id id = build_traced(chooser->profile, module->name);

		chooser->module = module;
		if (!module->image)
			search_visit(&chooser->search, module->name, &id, try_candidate, chooser);
	}
	return 0;
}

struct debuginfo *debuginfo_open(const struct profile *profile,
				 const struct debuginfo_options *options, struct error *err)
{
	struct debuginfo *debuginfo = calloc(1, sizeof(*debuginfo));
	struct chooser chooser = { .debuginfo = debuginfo, .profile = profile };
	int status = debuginfo && list_modules(debuginfo, profile) ?
			     choose_files(&chooser, options, err) :
			     error_no_memory(err);

	search_release(&chooser.search);
	if (!status)
		return debuginfo;
	debuginfo_close(debuginfo);
	return NULL;
}

void debuginfo_close(struct debuginfo *debuginfo)
{
	if (!debuginfo)
		return;
	vec_for_each(module, &debuginfo->modules)
		image_close(module->image);
	vec_free(&debuginfo->modules);
	arena_free(&debuginfo->arena);
	free(debuginfo);
}

unsigned int debuginfo_lines(struct debuginfo *debuginfo, const struct profile_function *function,
			     uint64_t offset, struct source_line lines[MOST_INLINED])
{
	struct debuginfo_module *module = debuginfo ? module_find(debuginfo, function->module) :
						      NULL;
	struct image_symbol symbol;

	if (!module || !module->image || profile_is_user(function) ||
	    !image_find(module->image, function->name, function->ordinal, &symbol))
		return 0;
	return image_lines(module->image, &symbol, offset, lines);
}

struct source_line debuginfo_start(struct debuginfo *debuginfo,
				   const struct profile_function *function)
{
	struct source_line lines[MOST_INLINED];
	unsigned int count = debuginfo_lines(debuginfo, function, 0, lines);

	return count ? lines[count - 1] : (struct source_line){ 0 };
}

const char *source_short_file(const char *file)
{
	const char *name = strrchr(file, '/');
	const char *directory = name ? memrchr(file, '/', name - file) : NULL;

	if (!directory)
		return file;
	return directory[1] == '.' ? name + 1 : directory + 1;
}

void debuginfo_caveats(const struct debuginfo *debuginfo, caveat_fn *visit, void *context)
{
	for (size_t i = 0; debuginfo && i < debuginfo->modules.len; i++) {
		const struct debuginfo_module *module = &debuginfo->modules.data[i];
		struct error text = { 0 };

		if (!module->path && module->refusal)
			error_record(&text, 0, false, "not used: %s", module->refusal);
		else if (module->path && !module->proven)
			error_record(
				&text, 0, false,
				"the trace has no build ID for %s, so %s is trusted for having the same functions",
				module->name, module->path);
		if (*text.text)
			visit(context, CAVEAT_WARNING, text.text);
	}
}
