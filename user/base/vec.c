// SPDX-License-Identifier: GPL-2.0-only
/* Grows vectors of any element type. */
#include "base/vec.h"

#include <stdint.h>
#include <string.h>

#include "base/macros.h"

#define VEC_FIRST_CAP 8

/* Every VEC() has this layout, but is another type to the compiler. */
struct __attribute__((may_alias)) vec_raw {
	char *data;
	size_t len;
	size_t cap;
};

bool vec_raw_reserve(void *vec, size_t element, size_t count)
{
	struct vec_raw *raw = vec;
	size_t cap;
	char *data;

	if (raw->data && count <= raw->cap)
		return true;
	cap = MAX(count, raw->cap ? 2 * raw->cap : VEC_FIRST_CAP);
	if (cap > PTRDIFF_MAX / element)
		return false;
	data = realloc(raw->data, cap * element);
	if (!data)
		return false;
	raw->data = data;
	raw->cap = cap;
	return true;
}

void *vec_raw_extend(void *vec, size_t element, const void *source, size_t count)
{
	struct vec_raw *raw = vec;
	char *first;

	if (count > SIZE_MAX - raw->len || !vec_raw_reserve(vec, element, raw->len + count))
		return NULL;
	first = raw->data + raw->len * element;
	if (source)
		memcpy(first, source, count * element);
	else
		memset(first, 0, count * element);
	raw->len += count;
	return first;
}
