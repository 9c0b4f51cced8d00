# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# kernels: 5.10-amd64
# ci: none
# Linux 5.10 refuses by name what it cannot have, and takes the trampoline for vmlinux alone.

# shellcheck source=tests/guest/support/ctl.sh
. "$TESTS/guest/support/ctl.sh"

load_module
insmod /lprof_trampoline.ko
insmod /known.ko

refused 'user stacks' 1 '--user-stacks needs .*perf_event_mmap' --user-stacks -f vfs_read
refused 'the events of locks' 2 'lock:contention_begin' -t lock:contention_begin -f vfs_read
refused "a module's values" 2 'module has no BTF' --retval -f known_leaf

# Here the module reads the state of a task that leaves its CPU, which sched_switch does not pass.
lprofctl record -f 'known_*' -- sh -c 'echo sleep 20 >/sys/module/known/parameters/run'
equal 'a sleep is told from a preemption' \
	"$(report '.functions[] | select(.name == "known_sleep") | .sleeping_ns > 10 * .preempted_ns')" true

lprofctl record -b 32M --retval --args vfs_write -- sh -c \
	'dd if=/dev/zero of=/dev/null bs=777 count=6; cd /no/such/place' 2>/dev/null || true
equal 'the trampoline records the whole of vmlinux, with arguments' \
	"$(calls '^vfs_write$' -f vfs_write --key count=777 2>/dev/null)" 6
equal 'and errors' \
	"$(report '[.errors[] | select(.syscall == "chdir") | "\(.count) \(.error)"] | join(",")' --view errors 2>/dev/null)" \
	'1 ENOENT'
clean 'at the end'
