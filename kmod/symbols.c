// SPDX-License-Identifier: GPL-2.0-only
/* Walks the symbols of vmlinux and of modules, for the SYMBOLS ioctl and the side ring. */
#include <linux/delay.h>
#include <linux/sizes.h>
#include <linux/uaccess.h>

#include "arch.h"
#include "hook/hook.h"
#include "hook/unexported.h"
#include "symbols.h"

#define MAX_DUMP_BYTES SZ_256M
/* How long, in all, a module's load waits for the reader to make room for its symbols. */
#define PATIENCE_MS 2000

/* Sets the flags that only text has. Before we attach, a live site is someone else's. */
static void classify(struct lprof_side_symbol *symbol, unsigned long size, bool attached)
{
	unsigned long site;
	u32 instruction;

	if (!(symbol->flags & LPROF_SYMBOL_TEXT))
		return;
	site = lprof_hook_site(symbol->address, size);
	if (!site)
		return;
	symbol->flags |= LPROF_SYMBOL_HOOKABLE;
	if (!attached &&
	    !copy_from_kernel_nofault(&instruction, (void *)site, sizeof(instruction)) &&
	    lprof_site_is_live(instruction))
		symbol->flags |= LPROF_SYMBOL_SHARED;
}

static size_t names_bytes(const struct lprof_symbol *symbol)
{
	return strlen(symbol->name) + strlen(symbol->module) + 2;
}

static void put_names(char *to, const struct lprof_symbol *symbol)
{
	size_t first = strlen(symbol->name) + 1;

	memcpy(to, symbol->name, first);
	memcpy(to + first, symbol->module, strlen(symbol->module) + 1);
}

static bool is_padding(const char *name)
{
	return str_has_prefix(name, "__pfx_") || str_has_prefix(name, "__cfi_");
}

/* A module's full table, which has its init code too, is freed after it has gone live. */
void lprof_module_walk_start(struct lprof_module_walk *walk, const struct module *module)
{
	*walk = (struct lprof_module_walk){ .module = module, .table = &module->core_kallsyms };
	if (READ_ONCE(module->state) == MODULE_STATE_COMING)
		walk->table = rcu_dereference_raw(module->kallsyms);
}

bool lprof_module_walk_next(struct lprof_module_walk *walk, struct lprof_symbol *symbol)
{
	while (walk->next < walk->table->num_symtab) {
		const Elf_Sym *entry = &walk->table->symtab[walk->next++];
		unsigned int type = ELF_ST_TYPE(entry->st_info);

		*symbol = (struct lprof_symbol){
			.body.address = entry->st_value,
			.body.size = entry->st_size,
			.body.flags = type == STT_FUNC ? LPROF_SYMBOL_TEXT : 0,
			.name = walk->table->strtab + entry->st_name,
			.module = walk->module->name,
		};
		if ((type == STT_FUNC || type == STT_OBJECT) && entry->st_size &&
		    within_module(entry->st_value, walk->module) && !is_padding(symbol->name) &&
		    strlen(symbol->name) < KSYM_NAME_LEN)
			return true;
	}
	return false;
}

struct dump {
	void *buffer;
	size_t room, used; /* "used" goes on counting past the room */
	size_t unsized; /* the vmlinux symbols from here on wait for the next address */
	bool in_text;
};

static void dump_symbol(struct dump *dump, const struct lprof_symbol *symbol)
{
	struct lprof_side *message = dump->buffer + dump->used;
	struct lprof_side_symbol *body = (void *)(message + 1);
	size_t bytes = ALIGN(sizeof(*message) + sizeof(*body) + names_bytes(symbol), 8);

	dump->used += bytes;
	if (dump->used > dump->room)
		return;
	*message = (struct lprof_side){ .bytes = bytes, .type = LPROF_SIDE_SYMBOL };
	*body = symbol->body;
	put_names(body->names, symbol);
}

/* kallsyms comes in address order and has no sizes. */
static void classify_up_to(struct dump *dump, unsigned long address)
{
	struct lprof_side_symbol *body;
	struct lprof_side *message;

	while (dump->unsized < dump->used && dump->used <= dump->room) {
		message = dump->buffer + dump->unsized;
		body = (void *)(message + 1);
		if (body->address == address)
			return;
		classify(body, address - body->address, false);
		dump->unsized += message->bytes;
	}
}

static int dump_vmlinux(LPROF_KALLSYMS_PARAMS(void *data, const char *name, unsigned long address))
{
	struct lprof_symbol symbol = { .body.address = address, .name = name, .module = "vmlinux" };
	struct dump *dump = data;

	if (lprof_compat_symbol_is_modules())
		return 1;
	/* Per-CPU symbols can be mere offsets. */
	if ((long)address >= 0 || is_padding(name))
		return 0;

	classify_up_to(dump, address);
	if (!strcmp(name, "_stext"))
		dump->in_text = true;
	else if (!strcmp(name, "_etext"))
		dump->in_text = false;
	symbol.body.flags = dump->in_text ? LPROF_SYMBOL_TEXT : 0;
	dump_symbol(dump, &symbol);
	return 0;
}

static void dump_module(struct dump *dump, const struct module *module)
{
	struct lprof_module_walk walk;
	struct lprof_symbol symbol;

	lprof_module_walk_start(&walk, module);
	while (lprof_module_walk_next(&walk, &symbol)) {
		classify(&symbol.body, symbol.body.size, false);
		dump_symbol(dump, &symbol);
	}
}

/* The list's head is not exported, so go round from our own entry and step over it. */
static void dump_modules(struct dump *dump)
{
	struct list_head *link = &THIS_MODULE->list;
	struct module *module;

	rcu_read_lock();
	do {
		preempt_disable();
		module = lprof_unexported(__module_address)((unsigned long)link);
		preempt_enable();
		if (module)
			dump_module(dump, module);
		link = rcu_dereference(list_next_rcu(link));
	} while (link != &THIS_MODULE->list);
	rcu_read_unlock();
}

int lprof_symbols_dump(struct lprof_symbols *request)
{
	struct dump dump = { .room = min_t(u64, request->bytes, MAX_DUMP_BYTES) };
	int err = 0;

	if (request->reserved)
		return -EINVAL;
	dump.buffer = lprof_memory_alloc(dump.room ?: 1, NUMA_NO_NODE);
	if (!dump.buffer)
		return -ENOMEM;

	lprof_unexported(kallsyms_on_each_symbol)(dump_vmlinux, &dump);
	dump_modules(&dump);

	request->bytes = dump.used;
	if (dump.used > dump.room)
		err = -ENOSPC;
	else if (copy_to_user(u64_to_user_ptr(request->buffer), dump.buffer, dump.used))
		err = -EFAULT;
	vfree(dump.buffer);
	return err;
}

void lprof_symbols_announce(struct lprof_side_ring *side, const struct module *module)
{
	char names[KSYM_NAME_LEN + MODULE_NAME_LEN];
	unsigned int patience = PATIENCE_MS;
	struct lprof_module_walk walk;
	struct lprof_symbol symbol;

	lprof_module_walk_start(&walk, module);
	while (lprof_module_walk_next(&walk, &symbol)) {
		for (; patience && lprof_memory_needs_drain(side->memory, LPROF_SIDE_RING);
		     patience -= 20)
			msleep(20);
		classify(&symbol.body, symbol.body.size, true);
		put_names(names, &symbol);
		lprof_side_write(side, LPROF_SIDE_SYMBOL, &symbol.body, sizeof(symbol.body), names,
				 names_bytes(&symbol));
	}
}
