/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Gives the debug kernel's spinlocks to whichever waiter is running, as x86 does under a
 * hypervisor. A fair lock waits for the next in its queue, whom a small host has often preempted,
 * and every allocation takes kmemleak's lock.
 */
#define virt_spin_lock(lock)                       \
	({                                         \
		while (!queued_spin_trylock(lock)) \
			cpu_relax();               \
		true;                              \
	})
