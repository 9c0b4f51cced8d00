// SPDX-License-Identifier: GPL-2.0-only
/* Tests the naming of addresses, from the kernel's dump through a trace to the table. */
#include "symbols/emitter.h"
#include "tests/unit/support/scratch.h"

#define TEXT SCRATCH_TEXT_BASE
#define MODULE 0xffffffffc0000000ULL

struct message {
	struct lprof_side header;
	uint64_t address;
	uint32_t size;
	uint32_t flags;
	char names[32];
};

struct rig {
	struct scratch scratch;
	struct emitter *emitter;
	struct consumer *input;
	struct trace *trace;
	struct symtab *table;
};

#define SYMBOL(time, address, size, names)                                                      \
	{                                                                                       \
		{ sizeof(struct message), LPROF_SIDE_SYMBOL, 0, time }, address, size, 0, names \
	}

static const struct message dump[] = {
	SYMBOL(0, 0, 0, "percpu_start\0vmlinux"),
	SYMBOL(0, TEXT + 0x200, 0, "show\0vmlinux"),
	SYMBOL(0, TEXT, 0, "zeta\0vmlinux"),
	SYMBOL(0, TEXT, 0, "alpha\0vmlinux"),
	SYMBOL(0, TEXT + 0x100, 0, "show\0vmlinux"),
	SYMBOL(0, TEXT + 0x300, 0, "unused\0vmlinux"),
	SYMBOL(0, TEXT + 0x400, 0, "a_lock\0vmlinux"),
	SYMBOL(0, MODULE, 0x80, "first\0one"),
	SYMBOL(0, MODULE + 0x2000, 0x80, "neighbour\0other"),
};

static void rig_begin(struct rig *rig)
{
	struct error err;

	scratch_begin(&rig->scratch, 0);
	rig->emitter = emitter_new(dump, sizeof(dump), &err);
	assert_non_null(rig->emitter);
	rig->input = emitter_attach(rig->emitter, trace_writer_consumer(rig->scratch.writer),
				    &rig->scratch.info);
}

static void rig_emit(struct rig *rig, struct trace_builder *cpu)
{
	assert_works(rig->input->records(rig->input, 0, cpu->records.data, cpu->records.len, &err));
	trace_builder_free(cpu);
}

static void rig_call(struct rig *rig, uint64_t address)
{
	struct trace_builder cpu = { 0 };

	trace_builder_entry(&cpu, address);
	rig_emit(rig, &cpu);
}

static void rig_symbol(struct rig *rig, struct message symbol)
{
	assert_works(rig->input->side(rig->input, &symbol.header, &err));
}

static void rig_load(struct rig *rig, struct message symbol)
{
	struct {
		struct lprof_side header;
		struct lprof_side_module module;
	} load = { { sizeof(load), LPROF_SIDE_MODULE, 0, symbol.header.time }, { .loaded = 1 } };

	assert_works(rig->input->side(rig->input, &load.header, &err));
	rig_symbol(rig, symbol);
}

static void rig_read(struct rig *rig)
{
	struct error err;

	emitter_free(rig->emitter);
	rig->trace = scratch_open(&rig->scratch);
	rig->table = symtab_from_trace(rig->trace, &err);
	assert_non_null(rig->table);
}

static void rig_end(struct rig *rig)
{
	symtab_free(rig->table);
	trace_close(rig->trace);
}

static const struct symbol *assert_named(const struct rig *rig, uint64_t address, uint64_t time,
					 const char *name)
{
	const struct symbol *symbol = symtab_lookup(rig->table, address, time, NULL);

	assert_string_equal(symbol ? symbol->name : "", name);
	return symbol;
}

TEST(only_used_symbols_are_written_once_with_aliases_and_sizes)
{
	const struct symbol *symbol;
	struct rig rig;

	rig_begin(&rig);
	rig_call(&rig, TEXT + 4);
	rig_call(&rig, TEXT + 8);
	rig_read(&rig);
	assert_int_equal(rig.trace->symbols.len, 2);
	symbol = assert_named(&rig, TEXT + 0xff, 0, "zeta");
	assert_int_equal(symbol->nr_aliases, 1);
	assert_string_equal(symbol->aliases[0], "alpha");
	assert_named(&rig, TEXT + 0x100, 0, "");
	assert_named(&rig, TEXT - 1, 0, "");
	rig_end(&rig);
}

TEST(a_static_keeps_its_ordinal_when_its_namesake_never_runs)
{
	const struct symbol *first, *second;
	struct rig rig;

	rig_begin(&rig);
	rig_call(&rig, TEXT + 0x204);
	rig_read(&rig);
	first = assert_named(&rig, TEXT + 0x104, 0, "show");
	second = assert_named(&rig, TEXT + 0x204, 0, "show");
	assert_int_equal(second->ordinal, 1);
	assert_true(first->ambiguous && second->ambiguous);
	rig_end(&rig);
}

TEST(events_name_variables_but_not_small_numbers)
{
	uint64_t data[] = { 8, TEXT + 0x410, 0xffff888001234000, TEXT + 0x100000 };
	struct trace_builder cpu = { 0 };
	struct rig rig;

	rig_begin(&rig);
	trace_builder_note(&cpu, LPROF_NOTE_EVENT, 1, data, sizeof(data));
	rig_emit(&rig, &cpu);
	rig_read(&rig);
	assert_int_equal(rig.trace->symbols.len, 1);
	assert_named(&rig, data[1], 0, "a_lock");
	assert_named(&rig, data[3], 0, "");
	rig_end(&rig);
}

TEST(a_reused_address_has_the_name_of_its_time)
{
	struct symbol_span span;
	struct rig rig;

	rig_begin(&rig);
	rig_call(&rig, MODULE + 0x44);
	rig_load(&rig, (struct message)SYMBOL(100, MODULE + 0x40, 0x10, "second\0two"));
	rig_load(&rig, (struct message)SYMBOL(200, MODULE + 0x20, 0x80, "first\0one"));
	rig_call(&rig, MODULE + 0x44);
	rig_read(&rig);
	assert_named(&rig, MODULE + 0x44, 100, "second");
	assert_int_equal(assert_named(&rig, MODULE + 0x44, 99, "first")->ordinal,
			 assert_named(&rig, MODULE + 0x44, 200, "first")->ordinal);
	assert_false(assert_named(&rig, MODULE + 0x44, 200, "first")->ambiguous);
	symtab_lookup(rig.table, MODULE + 0x44, 150, &span);
	assert_true(span.from == 100 && span.until == 200);
	symtab_lookup(rig.table, MODULE + 4, 150, &span);
	assert_true(span.from == 0 && span.until == UINT64_MAX);
	rig_end(&rig);
}

TEST(a_load_in_pieces_is_one_load_and_spares_its_neighbour)
{
	struct rig rig;

	rig_begin(&rig);
	rig_load(&rig, (struct message)SYMBOL(100, MODULE + 0x1000, 0, "code\0two"));
	rig_call(&rig, MODULE + 0x2004);
	rig_symbol(&rig, (struct message)SYMBOL(101, MODULE + 0x1000, 0, "alias\0two"));
	rig_symbol(&rig, (struct message)SYMBOL(102, MODULE + 0x3000, 0, "data\0two"));
	rig_call(&rig, MODULE + 0x1004);
	rig_read(&rig);
	assert_int_equal(assert_named(&rig, MODULE + 0x1004, 200, "code")->nr_aliases, 1);
	assert_named(&rig, MODULE + 0x2004, 200, "neighbour");
	rig_end(&rig);
}

TEST(a_broken_dump_is_refused)
{
	struct error err;

	assert_null(emitter_new(dump, sizeof(dump) - 8, &err));
	assert_contains(err.text, "impossible length");
}

TEST(functions_left_out_are_named_though_they_never_run)
{
	const struct symbol *left_out;
	struct rig rig;

	rig_begin(&rig);
	left_out = symtab_lookup(emitter_symbols(rig.emitter), TEXT + 0x200, 0, NULL);
	assert_works(emitter_leave_out(rig.emitter, left_out, &err));
	emitter_attach(rig.emitter, trace_writer_consumer(rig.scratch.writer), &rig.scratch.info);
	rig_call(&rig, TEXT);
	rig_read(&rig);
	assert_int_equal(symtab_lookup(rig.table, TEXT + 0x200, 0, NULL)->flags,
			 LPROF_SYMBOL_LEFT_OUT);
	assert_int_equal(symtab_lookup(rig.table, TEXT + 0x100, 0, NULL)->flags, 0);
	rig_end(&rig);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(only_used_symbols_are_written_once_with_aliases_and_sizes),
		cmocka_unit_test(a_static_keeps_its_ordinal_when_its_namesake_never_runs),
		cmocka_unit_test(events_name_variables_but_not_small_numbers),
		cmocka_unit_test(a_reused_address_has_the_name_of_its_time),
		cmocka_unit_test(a_load_in_pieces_is_one_load_and_spares_its_neighbour),
		cmocka_unit_test(functions_left_out_are_named_though_they_never_run),
		cmocka_unit_test(a_broken_dump_is_refused),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
