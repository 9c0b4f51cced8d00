// SPDX-License-Identifier: GPL-2.0-only
/*
 * Fuzzes what lprofctl reads from the kernel: machine code, types, ELF headers and the formats of
 * events. The first byte says which.
 */
#include <bpf/btf.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "btf/describe.h"
#include "btf/enumerators.h"
#include "btf/kcore.h"
#include "btf/reach.h"
#include "tests/fuzz/support/fuzz.h"
#include "trace/message.h"
#include "trace/prototype.h"

#define TEXT 0xffffffff81000000ULL
#define TYPES 12

static void fuzz_code(const struct isa *isa, const uint8_t *code, size_t bytes)
{
	instruction_vec instructions = { 0 };
	struct reach reach;

	reach_is_likely(isa, code, bytes);
	for (size_t at = 0; at < bytes; at += vec_last(&instructions)->length) {
		struct instruction next = { .address = TEXT + at };

		if (!isa->decode(code + at, bytes - at, &next))
			break;
		fuzz_require(next.length && next.length <= bytes - at &&
			     vec_add(&instructions, next));
	}
	fuzz_require(reach_measure(isa, &instructions, &reach) && reach.sure_words <= reach.words);
	reach_free(&reach);
	vec_free(&instructions);
}

static int next_below(struct cursor *input, int limit)
{
	uint8_t byte;

	cursor_copy(input, &byte, 1);
	return byte % limit;
}

/* The kernel checks that each id is in range before it shows any BTF. All else may be nonsense. */
static void add_type(struct btf *btf, struct cursor *input)
{
	int id = next_below(input, TYPES + 1), size = next_below(input, 32);

	switch (next_below(input, 8)) {
	case 0:
		btf__add_int(btf, "number", 1 << size % 5, id % 2 ? BTF_INT_SIGNED : 0);
		break;
	case 1:
		btf__add_ptr(btf, id);
		break;
	case 2:
		btf__add_const(btf, id);
		break;
	case 3:
		btf__add_typedef(btf, "alias", id);
		break;
	case 4:
		btf__add_array(btf, 1, id, size);
		break;
	case 5:
		btf__add_enum(btf, NULL, 1 << size % 4);
		btf__add_enum_value(btf, "VALUE", id - 2);
		break;
	case 6:
		btf__add_float(btf, "real", 8);
		break;
	default:
		btf__add_struct(btf, "record", size);
		for (int members = id % 4; members; members--) {
			int type = next_below(input, TYPES + 1);

			btf__add_field(btf, "member", type, 8 * next_below(input, 16), 0);
		}
	}
}

/* Whatever can be placed must make a message that a reader takes. */
static void fuzz_types(uint16_t machine, struct cursor input)
{
	struct btf *btf = btf__new_empty();
	struct trace_prototype parsed;
	struct call_layout layout;
	byte_vec message = { 0 };
	struct error err;
	int prototype;

	for (int i = 0; i < TYPES; i++)
		add_type(btf, &input);
	prototype = btf__add_func_proto(btf, next_below(&input, TYPES + 1));
	fuzz_require(prototype == TYPES + 1);
	for (int left = next_below(&input, 20); left; left--)
		btf__add_func_param(btf, "name", next_below(&input, TYPES + 1));
	if (convention_place(btf, prototype, machine, &layout))
		fuzz_require(!describe_prototype(btf, prototype, &layout, TEXT, &message, &err) &&
			     !prototype_parse((void *)message.data,
					      message_body((void *)message.data), &parsed, &err));
	vec_free(&message);
	btf__free(btf);
}

static void fuzz_elf(const uint8_t *data, size_t size)
{
	int fd = fuzz_file(data, size);
	struct kcore kcore;
	struct error err;
	char path[64];

	snprintf(path, sizeof(path), "/proc/self/fd/%d", fd);
	if (kcore_open(&kcore, path, &err)) {
		fuzz_check_error(&err);
	} else {
		vec_for_each(segment, &kcore.segments) {
			const uint8_t *code = kcore_read(&kcore, segment->p_vaddr + 8, 16);

			if (code)
				fuzz_code(&isa_arm64, code, 16);
		}
	}
	kcore_close(&kcore);
	close(fd);
}

/* One name is known, and its value is as long as it is. */
static void fuzz_format(struct cursor input)
{
	struct enumerators enumerators = { .loaded = true };
	char *text = arena_strndup(&enumerators.arena, (const char *)input.next, input.left);
	char *format = arena_printf(&enumerators.arena, TRACE_PRINT_FORMAT_LABEL "%s", text);
	char *resolved;

	strmap_insert(&enumerators.values, "A", NULL)->pointer = "1";
	resolved = enumerators_resolve(&enumerators, format);
	fuzz_require(resolved && strlen(resolved) == strlen(format));
	free(resolved);
	enumerators_free(&enumerators);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct cursor input = cursor_over(data, size);
	int what = next_below(&input, 6);

	if (input.failed)
		return 0;
	if (what < 2)
		fuzz_code(what ? &isa_arm64 : &isa_x86_64, input.next, input.left);
	else if (what < 4)
		fuzz_types(what % 2 ? EM_AARCH64 : EM_X86_64, input);
	else if (what == 4)
		fuzz_elf(input.next, input.left);
	else
		fuzz_format(input);
	return 0;
}
