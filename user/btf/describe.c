// SPDX-License-Identifier: GPL-2.0-only
/* Spells types as C does, and says how a register that holds one is to be read. */
#include "btf/describe.h"

#include <bpf/btf.h>
#include <string.h>

#include "base/text.h"
#include "trace/prototype.h"

#define WORD_BYTES 8U
#define MOST_NESTING 32

/* What a struct trace_value points to. */
struct value_texts {
	char type[LPROF_MAX_TYPE_BYTES + 1];
	byte_vec enumerators;
};

static const char *name_at(const struct btf *btf, uint32_t offset)
{
	return btf__name_by_offset(btf, offset) ?: "";
}

static const char *keyword_of(const struct btf_type *type)
{
	if (btf_is_any_enum(type))
		return "enum ";
	if (btf_is_union(type) || (btf_is_fwd(type) && btf_kflag(type)))
		return "union ";
	return btf_is_struct(type) || btf_is_fwd(type) ? "struct " : "";
}

/* It keeps to what helps in a report: a qualifier of a pointer itself is left out. */
static void spell(const struct btf *btf, uint32_t id, char *text, size_t room)
{
	const struct btf_type *type = btf__type_by_id(btf, id);
	bool constant = false;
	int stars = 0;

	for (int left = MOST_NESTING; type && left && (btf_is_ptr(type) || btf_is_mod(type));
	     left--) {
		constant = btf_is_ptr(type) ? false : constant || btf_is_const(type);
		stars += btf_is_ptr(type);
		type = btf__type_by_id(btf, type->type);
	}
	text[0] = '\0';
	if (!type || btf_is_void(type))
		text_append(text, room, "%svoid", constant ? "const " : "");
	else if (btf_is_func_proto(type) || btf_is_array(type))
		text_append(text, room, "%s", btf_is_array(type) ? "array" : "function");
	else
		text_append(text, room, "%s%s%s", constant ? "const " : "", keyword_of(type),
			    type->name_off ? name_at(btf, type->name_off) : "{...}");
	for (int i = 0; i < stars; i++)
		text_append(text, room, "%s*", i ? "" : " ");
}

/* A structure that only wraps a number, such as kuid_t, is read as that number. NULL for void. */
static const struct btf_type *unwrap(const struct btf *btf, uint32_t id)
{
	const struct btf_type *type = NULL;

	for (int left = MOST_NESTING; left; left--) {
		int resolved = btf__resolve_type(btf, id);

		type = resolved > 0 ? btf__type_by_id(btf, resolved) : NULL;
		if (!type || !btf_is_struct(type) || btf_vlen(type) != 1 ||
		    btf_member_bitfield_size(type, 0) ||
		    btf__resolve_size(btf, btf_members(type)->type) != type->size)
			break;
		id = btf_members(type)->type;
	}
	return type;
}

static enum lprof_value_kind kind_of(const struct btf_type *type, uint32_t bytes)
{
	if (bytes > WORD_BYTES || bytes & (bytes - 1))
		return LPROF_VALUE_UNTYPED;
	if (btf_is_ptr(type))
		return LPROF_VALUE_POINTER;
	if (btf_is_any_enum(type))
		return btf_kflag(type) ? LPROF_VALUE_SIGNED_ENUM : LPROF_VALUE_ENUM;
	if (!btf_is_int(type))
		return LPROF_VALUE_UNTYPED;
	if (btf_int_encoding(type) & BTF_INT_BOOL)
		return LPROF_VALUE_BOOL;
	return btf_int_encoding(type) & BTF_INT_SIGNED ? LPROF_VALUE_SIGNED : LPROF_VALUE_UNSIGNED;
}

static bool add_enumerators(const struct btf *btf, const struct btf_type *type,
			    struct trace_value *value, byte_vec *bytes)
{
	if (!btf_is_any_enum(type) || btf_vlen(type) > LPROF_MAX_ENUMERATORS)
		return true;
	for (uint32_t i = 0; i < btf_vlen(type); i++) {
		bool wide = btf_is_enum64(type);
		int64_t number = wide ? (int64_t)btf_enum64_value(&btf_enum64(type)[i]) :
					btf_enum(type)[i].val;
		uint32_t name = wide ? btf_enum64(type)[i].name_off : btf_enum(type)[i].name_off;

		if (!prototype_add_enumerator(bytes, number, name_at(btf, name)))
			return false;
	}
	value->nr_enumerators = btf_vlen(type);
	value->enumerators = cursor_over(bytes->data, bytes->len);
	return true;
}

/* False when out of memory. */
static bool describe_value(const struct btf *btf, uint32_t id, struct trace_value *value,
			   struct value_texts *texts)
{
	const struct btf_type *type = unwrap(btf, id);
	int64_t bytes = type ? btf__resolve_size(btf, id) : 0;

	spell(btf, id, texts->type, sizeof(texts->type));
	value->type = texts->type;
	value->kind = LPROF_VALUE_VOID;
	if (bytes <= 0)
		return true;
	value->bytes = MIN(bytes, 2 * WORD_BYTES);
	value->kind = kind_of(type, value->bytes);
	return add_enumerators(btf, type, value, &texts->enumerators);
}

static bool describe_argument(const struct btf *btf, const struct btf_param *parameter,
			      const struct placed_argument *place, struct trace_value *value,
			      struct value_texts *texts)
{
	if (!describe_value(btf, parameter->type, value, texts))
		return false;
	value->name = name_at(btf, parameter->name_off);
	value->first_register = place->first_register;
	if (place->by_reference) {
		value->kind = LPROF_VALUE_POINTER;
		value->bytes = WORD_BYTES;
		TEXT_ADD(texts->type, " *");
	}
	return true;
}

int describe_prototype(const struct btf *btf, uint32_t id, const struct call_layout *layout,
		       uint64_t address, byte_vec *message, struct error *err)
{
	struct trace_prototype prototype = { .address = address,
					     .nr_arguments = layout->nr_in_registers };
	struct value_texts texts[1 + LPROF_MAX_ARGUMENT_REGISTERS] = { 0 };
	const struct btf_type *type = btf__type_by_id(btf, id);
	bool ok = describe_value(btf, type->type, &prototype.result, &texts[0]);
	int result;

	/* Only the first of the two return registers is recorded. */
	prototype.result.bytes = MIN(prototype.result.bytes, WORD_BYTES);
	if (layout->result_in_memory)
		prototype.result =
			(struct trace_value){ .type = texts[0].type, .kind = LPROF_VALUE_VOID };
	for (uint32_t i = 0; ok && i < layout->nr_in_registers; i++) {
		const struct placed_argument *place = &layout->in_registers[i];

		ok = describe_argument(btf, &btf_params(type)[place->index], place,
				       &prototype.arguments[i], &texts[1 + i]);
	}
	result = ok ? prototype_store(&prototype, message, err) : error_no_memory(err);
	for (size_t i = 0; i < ARRAY_SIZE(texts); i++)
		vec_free(&texts[i].enumerators);
	return result;
}
