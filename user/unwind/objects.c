// SPDX-License-Identifier: GPL-2.0-only
/* Reads an object's symbols and table, unless a file of the same build has given them already. */
#include "unwind/objects.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/text.h"
#include "unwind/beside.h"

#ifdef __aarch64__
#define OWN_MACHINE EM_AARCH64
#else
#define OWN_MACHINE EM_X86_64
#endif

#define VDSO_NAME "vdso"
#define DELETED " (deleted)"

struct source {
	Elf *elf; /* may be NULL */
	int fd;
	const char *path;
	uint32_t pid;
	char key[NAME_MAX + 256];
};

static const char *file_name(const char *path)
{
	const char *slash = strrchr(path, '/');

	return slash ? slash + 1 : path;
}

static bool is_native(Elf *elf)
{
	GElf_Ehdr header;

	return elf && gelf_getehdr(elf, &header) && header.e_machine == OWN_MACHINE &&
	       header.e_ident[EI_CLASS] == ELFCLASS64 && header.e_ident[EI_DATA] == ELFDATA2LSB;
}

static bool add_debug_names(struct object *object, const struct source *source)
{
	int fd = beside_open_debug_file(source->pid, source->path, source->elf);
	Elf *elf;
	bool done;

	if (fd < 0)
		return true;
	elf = elf_begin(fd, ELF_C_READ, NULL);
	done = function_names_add_elf(&object->functions, elf);
	elf_end(elf);
	close(fd);
	return done;
}

static bool add_stub_names(struct object *object, Elf *elf)
{
	static const char *const sections[] = { ".plt", ".plt.got", ".plt.sec" };
	GElf_Shdr header;

	for (size_t i = 0; i < ARRAY_SIZE(sections); i++) {
		if (layout_section(elf, sections[i], &header) &&
		    !function_names_add(&object->functions,
					(struct function_name){ header.sh_addr, header.sh_size,
								"[plt]", 0 }))
			return false;
	}
	return true;
}

/* For a file without .eh_frame, libdw has all of it read, and libelf then loses what it had read. */
static void read_whole_if_needed(struct source *source)
{
	GElf_Shdr header;

	if (source->fd < 0 || layout_section(source->elf, ".eh_frame", &header))
		return;
	elf_end(source->elf);
	source->elf = elf_begin(source->fd, ELF_C_READ, NULL);
	elf_rawfile(source->elf, NULL);
}

static bool object_fill(struct object *object, struct source *source)
{
	GElf_Shdr symbols;

	object->name = strdup(file_name(source->path));
	if (!object->name || !is_native(source->elf))
		return object->name;
	read_whole_if_needed(source);
	if (!layout_read(&object->layout, source->elf) ||
	    !function_names_add_elf(&object->functions, source->elf) ||
	    !add_stub_names(object, source->elf) ||
	    (!layout_section(source->elf, ".symtab", &symbols) && !add_debug_names(object, source)))
		return false;
	function_names_sort(&object->functions);
	return unwind_table_compile(&object->table, source->elf, &object->layout,
				    function_names_address(&object->functions,
							   "__kernel_rt_sigreturn"));
}

/* One that could not be filled stays in the map, to be freed with the rest. */
static struct object *objects_take(struct objects *objects, struct source *source,
				   struct error *err)
{
	union map_value *known = strmap_insert(&objects->by_build, source->key, NULL);

	if (known && known->pointer)
		return known->pointer;
	if (known)
		known->pointer = calloc(1, sizeof(struct object));
	if (known && known->pointer && object_fill(known->pointer, source))
		return known->pointer;
	error_no_memory(err);
	return NULL;
}

struct object *objects_read(struct objects *objects, int fd, uint32_t pid, struct error *err)
{
	char link[32], path[PATH_MAX] = "[unknown]";
	struct source source = { .fd = fd, .path = path, .pid = pid };
	struct stat status = { 0 };
	struct object *object;
	struct build_id id;
	ssize_t length;

	snprintf(link, sizeof(link), "/proc/self/fd/%d", fd);
	length = readlink(link, path, sizeof(path) - 1);
	if (length > 0)
		path[length] = '\0';
	if (text_ends_with(path, DELETED))
		path[strlen(path) - strlen(DELETED)] = '\0';

	elf_version(EV_CURRENT);
	/* Not mapped, as whoever owns the file could cut it short meanwhile. */
	source.elf = elf_begin(fd, ELF_C_READ, NULL);
	id = beside_build_id(source.elf);
	fstat(fd, &status);
	/* The size tells a stripped copy from its original. */
	TEXT_ADD(source.key, "%s %jd %s", id.hex, (intmax_t)status.st_size, file_name(path));
	if (!*id.hex)
		TEXT_ADD(source.key, " %ju %ju %jd.%ld", (uintmax_t)status.st_dev,
			 (uintmax_t)status.st_ino, (intmax_t)status.st_ctim.tv_sec,
			 status.st_ctim.tv_nsec);
	object = objects_take(objects, &source, err);
	elf_end(source.elf);
	return object;
}

struct object *objects_read_vdso(struct objects *objects, struct error *err)
{
	// NOLINTNEXTLINE(performance-no-int-to-ptr): the kernel passes it as a number
	const Elf64_Ehdr *image = (const void *)getauxval(AT_SYSINFO_EHDR);
	struct source source = { .fd = -1, .path = VDSO_NAME, .key = VDSO_NAME };
	/* The section headers come last. */
	size_t bytes = image ? image->e_shoff + image->e_shnum * sizeof(Elf64_Shdr) : 0;
	char *copy = bytes ? malloc(bytes) : NULL;
	struct object *object;

	elf_version(EV_CURRENT);
	if (copy)
		source.elf = elf_memory(memcpy(copy, image, bytes), bytes);
	object = objects_take(objects, &source, err);
	elf_end(source.elf);
	free(copy);
	return object;
}

int objects_number(struct objects *objects, struct object *object, uint32_t id, struct error *err)
{
	if (id >= LPROF_MAX_OBJECTS)
		return error_set(err, "cannot number a program %u: the limit is %u", id,
				 LPROF_MAX_OBJECTS);
	if (!objects->by_id)
		__atomic_store_n(&objects->by_id, calloc(LPROF_MAX_OBJECTS, sizeof(object)),
				 __ATOMIC_RELEASE);
	if (!objects->by_id)
		return error_no_memory(err);
	__atomic_store_n(&objects->by_id[id], object, __ATOMIC_RELEASE);
	return 0;
}

const struct object *objects_find(const struct objects *objects, uint32_t id)
{
	struct object **by_id = __atomic_load_n(&objects->by_id, __ATOMIC_ACQUIRE);

	return by_id && id < LPROF_MAX_OBJECTS ? __atomic_load_n(&by_id[id], __ATOMIC_ACQUIRE) :
						 NULL;
}

void objects_release(struct objects *objects)
{
	map_for_each(entry, &objects->by_build.map) {
		struct object *object = entry->value.pointer;

		if (!object)
			continue;
		layout_release(&object->layout);
		unwind_table_release(&object->table);
		function_names_release(&object->functions);
		free(object->name);
		free(object);
	}
	strmap_free(&objects->by_build);
	free(objects->by_id);
	objects->by_id = NULL;
}
