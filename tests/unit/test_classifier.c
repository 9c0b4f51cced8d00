// SPDX-License-Identifier: GPL-2.0-only
/*
 * Classifies a small kernel for each architecture, which the real compiler and pahole make from
 * tests/samples/classifier/. The expected counts follow from the two calling conventions.
 */
#include <limits.h>
#include <stdio.h>

#include "btf/classifier.h"
#include "tests/unit/support/fake_root.h"
#include "tests/unit/support/scratch.h"
#include "trace/message.h"
#include "trace/prototype.h"

/* In place of a count of words. */
#define OUT(obstacle) (-OBSTACLE_##obstacle)
#define ABSENT INT_MAX

struct kernel {
	struct arena names;
	struct symtab *table;
	struct classifier *classifier;
};

static const char *const arches[] = { "x86_64", "aarch64" };

static const struct {
	const char *name;
	bool typed;
	int words[ARRAY_SIZE(arches)];
} cases[] = {
	{ "six", true, { 0, 0 } },
	{ "seven", true, { 1, 0 } },
	{ "nine", true, { 3, 1 } },
	{ "sixteen", true, { 10, 8 } },
	{ "seventeen", true, { OUT(TOO_MANY_WORDS), 9 } },
	{ "variadic", true, { OUT(VARIADIC), OUT(VARIADIC) } },
	{ "with_empty", true, { 0, 0 } },
	{ "with_triple", true, { 3, 0 } },
	{ "with_packed", true, { 1, 0 } },
	{ "pair_after_five", true, { 2, 0 } },
	{ "pair_after_seven", true, { 5, 3 } }, /* on x86-64, with room for padding */
	{ "wide_after_one", true, { 2, 1 } },
	{ "returns_triple", true, { 1, 0 } },
	{ "returns_pair", true, { 0, 0 } },
	{ "declared", true, { 0, 0 } },
	{ "mistaken", false, { 4, 4 } },
	{ "namesake", false, { 3, 1 } },
	{ "registers.isra.0", false, { 0, 0 } },
	{ "second.isra.0", false, { 2, 2 } },
	{ "framed.isra.0", false, { 3, 3 } },
	{ "not_framed.isra.0", false, { 0, ABSENT } },
	{ "far_pair.isra.0", false, { ABSENT, 2 } },
	{ "hidden.isra.0", false, { 1, 1 } },
	{ "with_cold.isra.0", false, { 2, 2 } },
	{ "passes_on.isra.0", false, { 3, 2 } },
	{ "indirect.isra.0", false, { OUT(TAIL_CALL), OUT(TAIL_CALL) } },
	{ "to_variadic.isra.0", false, { OUT(TAIL_CALL), OUT(TAIL_CALL) } },
	{ "circle.isra.0", false, { OUT(TAIL_CALL), OUT(TAIL_CALL) } },
	{ "addressed.isra.0", false, { OUT(ADDRESSED), OUT(ADDRESSED) } },
	{ "unbalanced.isra.0", false, { OUT(UNCLEAR_CODE), OUT(UNCLEAR_CODE) } },
	{ "probed.isra.0", false, { OUT(UNCLEAR_CODE), OUT(UNCLEAR_CODE) } },
	{ "runs_on.isra.0", false, { OUT(UNCLEAR_CODE), OUT(UNCLEAR_CODE) } },
	{ "in_a_module", false, { OUT(NO_MODULE_BTF), OUT(NO_MODULE_BTF) } },
};

/* Returns a pipe with the output of nm. */
static FILE *kernel_compile(const char *root, const char *arch)
{
	char command[2 * PATH_MAX];

	snprintf(command, sizeof(command),
		 "root=%s arch=%s from=tests/samples/classifier; "
		 "mkdir -p $root/proc $root/sys/kernel/btf && "
		 "$arch-linux-gnu-gcc -c $from/$arch.S -o $root/code.o && "
		 "$arch-linux-gnu-gcc -g -O1 -w -nostdlib -static -Wl,-e,six,-z,noexecstack "
		 "-o $root/proc/kcore $from/typed.c $root/code.o && "
		 "pahole --btf_encode_detached=$root/sys/kernel/btf/vmlinux $root/proc/kcore && "
		 "nm -n $root/proc/kcore | grep -i ' t '",
		 root, arch);
	return popen(command, "r"); /* NOLINT(cert-env33-c) */
}

static void kernel_make(struct kernel *kernel, const char *root, const char *arch)
{
	struct trace_symbol symbol = { 0, 1, 1, LPROF_SYMBOL_TEXT, "in_a_module", "bare" };
	FILE *listing = kernel_compile(root, arch);
	VEC(struct trace_symbol) symbols = { 0 };
	struct error err;
	char line[128];

	*kernel = (struct kernel){ 0 };
	assert_true(vec_add(&symbols, symbol));
	while (fgets(line, sizeof(line), listing)) {
		line[strcspn(line, "\n")] = '\0';
		symbol.address = strtoull(line, NULL, 16);
		symbol.size = 0;
		symbol.name = arena_strdup(&kernel->names, strrchr(line, ' ') + 1);
		symbol.module = "vmlinux";
		assert_true(symbol.name[0] == '$' || vec_add(&symbols, symbol));
	}
	assert_int_equal(pclose(listing), 0);
	kernel->table = symtab_new(symbols.data, symbols.len, &err);
	vec_free(&symbols);
}

static void kernel_classify(struct kernel *kernel, const char *root)
{
	struct error err;

	kernel->classifier = classifier_new(kernel->table, root, &err);
	if (!kernel->classifier)
		fail_msg("%s", err.text);
}

static void kernel_free(struct kernel *kernel)
{
	classifier_free(kernel->classifier);
	symtab_free(kernel->table);
	arena_free(&kernel->names);
}

/* Of namesakes, it is the last, which is the assembly's. */
static const struct symbol *kernel_find(const struct kernel *kernel, const char *name)
{
	for (size_t i = symtab_count(kernel->table); i-- > 0;) {
		if (!strcmp(symtab_at(kernel->table, i)->name, name))
			return symtab_at(kernel->table, i);
	}
	fail_msg("there is no %s", name);
	return NULL;
}

static int words_of(struct kernel *kernel, const char *name)
{
	struct function_class class = classifier_ask(kernel->classifier, kernel_find(kernel, name));

	return class.obstacle ? -class.obstacle : class.stack_words;
}

static void assert_cases(struct kernel *kernel, size_t arch)
{
	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		const char *name = cases[i].name;
		int expected = cases[i].words[arch];

		if (expected == ABSENT)
			continue;
		if (words_of(kernel, name) != expected)
			fail_msg("%s on %s: %d, not %d", name, arches[arch], words_of(kernel, name),
				 expected);
		if (expected >= 0)
			assert_int_equal(
				classifier_ask(kernel->classifier, kernel_find(kernel, name)).typed,
				cases[i].typed);
	}
}

/* Gives "TYPE NAME:KIND/BYTES@REGISTER" for each value, and the name of -1 in an enum. */
static const char *describe(struct kernel *kernel, const char *name, bool with_arguments)
{
	struct trace_prototype prototype;
	byte_vec message = { 0 };
	static char text[512];

	assert_works(classifier_describe(kernel->classifier, kernel_find(kernel, name),
					 with_arguments, &message, &err));
	text[0] = '\0';
	if (!message.len)
		return text;
	assert_works(prototype_parse((void *)message.data, message_body((void *)message.data),
				     &prototype, &err));
	assert_int_equal(prototype.address, kernel_find(kernel, name)->address);
	for (uint32_t i = 0; i <= prototype.nr_arguments; i++) {
		const struct trace_value *value = i ? &prototype.arguments[i - 1] :
						      &prototype.result;

		TEXT_ADD(text, "%s%s %s:%c/%u@%u%s", i ? ", " : "", value->type, value->name,
			 "?vsubpeE"[value->kind], value -> bytes, value -> first_register,
			 trace_value_enumerator(value, trace_value_number(value, UINT32_MAX)) ?:
												"");
	}
	vec_free(&message);
	return text;
}

static void assert_prototypes(struct kernel *kernel, bool x86)
{
	assert_string_equal(
		describe(kernel, "kinds", true),
		"int :s/4@0, const char ** names:p/8@0, id_t id:u/4@1, "
		"_Bool flag:b/1@2, enum state state:E/4@3GONE, struct pair both:?/16@4");
	assert_string_equal(describe(kernel, "kinds", false), "int :s/4@0");
	assert_string_equal(describe(kernel, "with_empty", false), "void :v/0@0");
	assert_string_equal(describe(kernel, "returns_pair", false), "struct pair :?/8@0");
	assert_string_equal(describe(kernel, "with_triple", true),
			    x86 ? "void :v/0@0, long int after:s/8@0" :
				  "void :v/0@0, struct triple * all:p/8@0, long int after:s/8@1");
	assert_contains(describe(kernel, "returns_triple", true),
			x86 ? "triple :v/0@0, long int a:s/8@1" :
			      "triple :v/0@0, long int a:s/8@0");
	assert_contains(describe(kernel, "pair_after_five", true), x86 ? "f:s/8@5" : "f:s/8@7");
	assert_contains(describe(kernel, "wide_after_one", true),
			x86 ? "both:?/16@1" : "both:?/16@2");
	assert_string_equal(describe(kernel, "mistaken", true), "");
	assert_string_equal(describe(kernel, "namesake", true), "");
}

static void both_architectures(void **state)
{
	for (size_t arch = 0; arch < ARRAY_SIZE(arches); arch++) {
		struct kernel kernel;

		kernel_make(&kernel, *state, arches[arch]);
		kernel_classify(&kernel, *state);
		assert_null(classifier_blindness(kernel.classifier));
		assert_cases(&kernel, arch);
		assert_prototypes(&kernel, !arch);
		kernel_free(&kernel);
	}
}

static void without_code_or_btf(void **state)
{
	struct kernel kernel;
	struct error err;

	kernel_make(&kernel, *state, arches[0]);
	fake_root_write(*state, "", "proc/kcore");
	kernel_classify(&kernel, *state);
	assert_contains(classifier_blindness(kernel.classifier), "kcore is no 64-bit ELF file");
	assert_int_equal(words_of(&kernel, "six"), 0);
	assert_int_equal(words_of(&kernel, "registers.isra.0"), OUT(NO_CODE));
	assert_int_equal(words_of(&kernel, "namesake"), OUT(NO_CODE));

	fake_root_write(*state, "this is no BTF, though it is long enough",
			"sys/kernel/btf/vmlinux");
	assert_null(classifier_new(kernel.table, *state, &err));
	assert_contains(err.text, "cannot read the kernel's BTF");
	assert_null(classifier_new(kernel.table, "/no/such/root", &err));
	assert_contains(err.text, "CONFIG_DEBUG_INFO_BTF");
	kernel_free(&kernel);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		fake_root_test(both_architectures),
		fake_root_test(without_code_or_btf),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
