// SPDX-License-Identifier: GPL-2.0-only
/*
 * Makes about five million calls, for uftrace to record. It has few functions, which is uftrace's
 * best case.
 */
#define LEAF(name)                                   \
	static unsigned int name(unsigned int value) \
	{                                            \
		return value * 2654435761U + 1;      \
	}
#define BRANCH(name, left, right)                                                 \
	static unsigned int name(unsigned int value)                              \
	{                                                                         \
		return value & 0x10000 ? left(right(value)) : right(left(value)); \
	}

LEAF(hash)
LEAF(compare)
LEAF(get)
LEAF(put)
BRANCH(find, hash, compare)
BRANCH(use, get, put)
BRANCH(step, find, use)
BRANCH(walk, step, find)
BRANCH(request, walk, step)

int main(void)
{
	unsigned int value = 1;

	for (int i = 0; i < 263000; i++)
		value = request(value);
	return !value;
}
