// SPDX-License-Identifier: GPL-2.0-only
/* Interns functions by module, name and ordinal, and knows the kernel's special ones by name. */
#include "replay/function.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "base/glob.h"

/* Longer names than the kernel allows may be taken for one another. */
#define KEY_BYTES 1024

static const char *const root_names[ROOTS] = {
	[ROOT_ALL] = "[all]",
	[ROOT_SOFTIRQ] = "[softirq]",
	[ROOT_HARDIRQ] = "[hardirq]",
	[ROOT_NMI] = "[nmi]",
	[ROOT_IDLE] = "[idle]",
	[ROOT_OUTSIDE] = "[outside]",
	[ROOT_PATHLESS] = "[too many paths]",
	[ROOT_USER] = "[user]",
	[ROOT_UNKNOWN] = "[unknown]",
	[ROOT_IRQS_OFF] = "[interrupts off]",
};

static const struct {
	uint32_t traits;
	const char *const *globs;
} known[] = {
#define KNOWN(traits, ...)                    \
	{                                     \
		traits, (const char *const[]) \
		{                             \
			__VA_ARGS__, NULL     \
		}                             \
	}
	KNOWN(TRAIT_TRACER | TRAIT_ITERATOR, "__traceiter_*"),
	KNOWN(TRAIT_TRACER, "ftrace_graph_probe_sched_switch"),
	KNOWN(TRAIT_TRACER | TRAIT_PERF, "perf_trace_*", "perf_tp_event*", "trace_call_bpf",
	      "perf_swevent_*", "__perf_sw_event", "___perf_sw_event", "perf_event_overflow",
	      "__perf_event_overflow", "perf_syscall_enter", "perf_syscall_exit",
	      "uprobe_dispatcher", "kprobe_dispatcher"),
	KNOWN(TRAIT_UPROBE, "uprobe_notify_resume", "uprobe_*_sstep_notifier", "uprobe_write*",
	      "uprobe_*_handler", "uprobe_handle_trampoline", "handle_syscall_uprobe",
	      "arch_uprobe_exception_notify", "install_breakpoint", "syscall:uretprobe",
	      "syscall:uprobe", "asm_exc_int3", "asm_exc_debug", "el0_brk64", "el0_softstp",
	      "el0_dbg"),
	KNOWN(TRAIT_TRAP, "do_int3*", "kprobe_int3_handler", "kgdb_ll_trap", "notify_debug",
	      "notify_die", "atomic_notifier_call_chain", "notifier_call_chain",
	      "*_exceptions_notify", "do_debug_exception", "do_el0_brk64", "do_el0_softstep",
	      "try_step_suspended_breakpoints"),
	KNOWN(TRAIT_RESUMES, "exit_to_user_mode_*", "do_notify_resume",
	      "fpregs_assert_state_consistent", "__rcu_read_*lock", "debug_exception_e*"),
	KNOWN(TRAIT_IRQ_ENTER, "irq_enter_rcu", "irq_enter"),
	KNOWN(TRAIT_IRQ_EXIT | TRAIT_RUNS_SOFTIRQS, "irq_exit_rcu", "irq_exit"),
	KNOWN(TRAIT_RUNS_SOFTIRQS, "handle_softirqs", "__do_softirq", "____do_softirq",
	      "do_softirq", "do_softirq_own_stack", "__irq_exit_rcu", "run_ksoftirqd"),
	/* Which of these is the innermost hooked one depends on the kernel and the filter. */
	KNOWN(TRAIT_WAITS, "cpu_startup_entry", "do_idle", "cpuidle_idle_call", "call_cpuidle*",
	      "cpuidle_enter*", "default_idle*", "arch_cpu_idle", "cpu_idle_poll", "cpu_do_idle",
	      "poll_idle", "mwait_idle*", "amd_e400_idle", "intel_idle*", "acpi_idle_*",
	      "acpi_processor_ffh_*_enter", "*safe_halt", "psci_*idle_state", "psci_*cpu_suspend*",
	      "cpu_suspend", "enter_s2idle_proper"),
	/* fgraph reads the clock twice a call, which dwarfs the kernel's own use of it. */
	KNOWN(TRAIT_HOOK_CODE | TRAIT_CLOCK, "trace_clock_local", "sched_clock",
	      "sched_clock_noinstr", "native_sched_clock", "kvm_sched_clock_read",
	      "arch_counter_get_cntvct"),
	KNOWN(TRAIT_HOOK_CODE, "__fentry__", "hash_contains_ip", "ftrace_*", "__ftrace_*",
	      "fgraph_*", "function_graph_enter*", "prepare_ftrace_return"),
	KNOWN(TRAIT_HOOK_CODE | TRAIT_HOOK_RETURN, "return_to_handler"),
	KNOWN(TRAIT_IRQ_ENTRY, "asm_sysvec_*", "asm_common_interrupt", "fred_extint", "el1h_64_irq",
	      "el0t_64_irq", "el0t_32_irq"),
	KNOWN(TRAIT_ENABLES_IRQS, "_raw_*_unlock_irq*", "finish_task_switch", "handle_softirqs",
	      "__do_softirq", "do_user_addr_fault"),
#undef KNOWN
};

static uint32_t function_traits(const struct function *function)
{
	uint32_t traits = strcmp(function->module, "vmlinux") ? 0 : TRAIT_VMLINUX;

	if (!strcmp(function->module, "lprof"))
		return TRAIT_TRACER;
	if (!strcmp(function->module, "__builtin__ftrace") ||
	    !strcmp(function->module, "lprof_trampoline"))
		return TRAIT_HOOK_CODE;
	for (size_t i = 0; i < ARRAY_SIZE(known); i++) {
		for (const char *const *glob = known[i].globs; *glob; glob++) {
			if (function_matches(function, *glob))
				traits |= known[i].traits;
		}
	}
	return traits;
}

const char *function_root_name(enum root root)
{
	return root_names[root];
}

bool function_matches(const struct function *function, const char *glob)
{
	char parts[KEY_BYTES];

	/* A root's brackets would be read as a set of characters. */
	if (function->id < ROOTS)
		return !strcmp(glob, function->name);
	/* So would those of "operator[]", and a C++ name has colons. */
	if (function->traits & TRAIT_USER &&
	    (!strcmp(glob, function->name) || (strstr(glob, "::") && !strstr(glob, ":mod:"))))
		return !strcmp(glob, function->name) || glob_match(glob, function->name);
	if (strchr(glob, ':')) {
		const char *module;

		text_copy(parts, sizeof(parts), glob);
		module = glob_split(parts, &glob);
		if (module && !glob_match(module, function->module))
			return false;
	} else if (!function->alias_count && *glob != *function->name && !strchr("*?[\\", *glob)) {
		/* Each new function is tried against every glob of the known ones. */
		return false;
	}
	for (uint32_t i = 0; i < function->alias_count; i++) {
		if (glob_match_function(glob, function->aliases[i]))
			return true;
	}
	return glob_match_function(glob, function->name);
}

static const char *function_key(char *key, const char *name, const char *module, uint32_t ordinal)
{
	snprintf(key, KEY_BYTES, "%" PRIu32 "\n%s\n%s", ordinal, module, name);
	return key;
}

struct function *function_find(const struct function_table *table, const char *name,
			       const char *module, uint32_t ordinal)
{
	char key[KEY_BYTES];
	union map_value *value =
		strmap_find(&table->by_name, function_key(key, name, module, ordinal));

	return value ? value->pointer : NULL;
}

/* The table outlives the symbols that its functions came from. */
static bool function_keep_names(struct function_table *table, struct function *function)
{
	const char **aliases = arena_alloc(&table->arena, function->alias_count * sizeof(*aliases));

	for (uint32_t i = 0; aliases && i < function->alias_count; i++) {
		aliases[i] = arena_strdup(&table->arena, function->aliases[i]);
		if (!aliases[i])
			return false;
	}
	function->aliases = aliases;
	function->name = arena_strdup(&table->arena, function->name);
	function->module = strmap_intern(&table->modules, function->module);
	return aliases && function->name && function->module;
}

static struct function *function_add(struct function_table *table, const struct function *like)
{
	struct function *function = arena_alloc(&table->arena, sizeof(*function));
	union map_value *value;
	char key[KEY_BYTES];

	if (!function)
		return NULL;
	*function = *like;
	function->id = table->by_id.len;
	if (!function_keep_names(table, function))
		return NULL;
	function->traits = like->traits ?: function_traits(function);
	function->selected = !table->glob_count;
	for (size_t i = 0; i < table->glob_count; i++)
		function->selected |= function_matches(function, table->globs[i]);

	function_key(key, like->name, like->module, like->ordinal);
	value = strmap_insert(&table->by_name, key, NULL);
	if (!value || !vec_add(&table->by_id, function))
		return NULL;
	return value->pointer = function;
}

struct function *function_intern(struct function_table *table, const struct symbol *symbol,
				 uint64_t address)
{
	struct function like = { .module = "", .address = address }, *function;
	char hex[24];

	if (symbol) {
		like.name = symbol->name;
		like.module = symbol->module;
		like.address = symbol->address;
		like.ordinal = symbol->ordinal;
		like.aliases = symbol->aliases;
		like.alias_count = symbol->nr_aliases;
	} else {
		snprintf(hex, sizeof(hex), "%#" PRIx64, address);
		like.name = hex;
		like.unnamed = true;
	}
	function = function_find(table, like.name, like.module, like.ordinal);
	/* A symbol must not pass for a root. */
	if (function ? function->id < ROOTS : table->by_id.len == FUNCTIONS_MOST)
		return function_root(table, ROOT_UNKNOWN);
	if (!function)
		function = function_add(table, &like);
	if (function && symbol) {
		function->latest_address = symbol->address;
		function->hookable |= !!(symbol->flags & LPROF_SYMBOL_HOOKABLE);
		function->ambiguous |= symbol->ambiguous;
		function->shared |= !!(symbol->flags & LPROF_SYMBOL_SHARED);
	}
	return function;
}

struct function *function_intern_user(struct function_table *table, const char *name,
				      const char *module, bool incomplete)
{
	struct function like = {
		.name = name,
		.module = module,
		.ordinal = FUNCTION_USER_ORDINAL,
		.traits = TRAIT_USER | (incomplete ? TRAIT_INCOMPLETE : 0),
	};
	struct function *function = function_find(table, name, module, like.ordinal);

	if (!function && table->by_id.len >= FUNCTIONS_MOST / 2)
		return function_root(table, ROOT_UNKNOWN);
	return function ?: function_add(table, &like);
}

uint32_t function_spot(struct function_table *table, const struct function *function,
		       uint64_t offset)
{
	struct spot spot = { function->id, offset };
	uint64_t key = (uint64_t)function->id << 32 | offset;
	union map_value *value;

	if (offset >= SAMPLE_NO_OFFSET)
		return function->id;
	value = map_find(&table->by_spot, key);
	if (!value && table->spots.len < SPOTS_MOST && vec_add(&table->spots, spot)) {
		value = map_insert(&table->by_spot, key, NULL);
		if (value)
			value->number = FUNCTIONS_MOST + table->spots.len - 1;
	}
	return value ? value->number : function->id;
}

bool function_table_init(struct function_table *table, const char *const *globs, size_t glob_count)
{
	*table = (struct function_table){ .globs = globs, .glob_count = glob_count };
	for (enum root root = 0; root < ROOTS; root++) {
		struct function like = {
			.name = root_names[root],
			.module = "",
			.unnamed = root == ROOT_UNKNOWN,
		};

		if (!function_add(table, &like))
			return false;
	}
	return true;
}

void function_table_release(struct function_table *table)
{
	vec_free(&table->by_id);
	vec_free(&table->spots);
	map_free(&table->by_spot);
	strmap_free(&table->by_name);
	strmap_free(&table->modules);
	arena_free(&table->arena);
}
