# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# kernels: [67].*-amd64 6.12-arm64 7.*-arm64
# ci: 6.12-arm64
# What lprofctl makes of --hook, --retval and --args, and what it refuses before hooking anything.

# shellcheck source=tests/guest/support/ctl.sh
. "$TESTS/guest/support/ctl.sh"

BTF=/sys/kernel/btf

insmod /lprof_trampoline.ko
load_module
insmod /arguments.ko

refused 'fgraph has no return values' 2 '--retval needs the trampoline' --hook fgraph --retval
refused 'an unknown function for --args' 2 "--args: 'vfs_raed' matches no function.*vfs_read" --args vfs_raed
refused 'a variadic root' 2 'leaves out seq_printf, because it is variadic; --hook fgraph' --retval -g seq_printf

lprofctl list functions --hook trampoline :mod:arguments >listed
matches 'list functions counts stack words' "$(cat listed)" '^takes_12:mod:arguments # stack words: [46]$'
matches 'and names what is left out' "$(cat listed)" '^# takes_19:mod:arguments: left out because it takes more'

# The list goes back in as a filter, and --args adds to it.
lprofctl record -f @listed -f 'seq_p*' --args vfs_read --retval -- \
	dd if=/dev/zero of=/dev/null bs=12345 count=7
equal 'the trace names its hook' "$(report ".traces[0].hook")" trampoline
equal 'an argument has its name from BTF' \
	"$(lprof-post --view calls --function vfs_read trace.bin | grep -c 'count=12345.*= 12345')" 7
equal 'the report names the functions left out' \
	"$(report '[.left_out[].name] | join(" ")')" seq_printf

lprofctl start --retval --budget 20
matches 'status names the hook' "$(lprofctl status)" '^hook: *trampoline, with return values$'
lprofctl stop

mount -t tmpfs none $BTF
refused 'a kernel without BTF' 1 'no BTF.*CONFIG_DEBUG_INFO_BTF.*--hook fgraph works' --hook trampoline
umount $BTF

mkdir btf
cp $BTF/vmlinux btf
mount --bind btf $BTF
refused 'a module without BTF' 2 'because its module has no BTF; --hook fgraph' --retval -f :mod:arguments
mount --bind /dev/null /proc/kcore
set -- -f 'take*,ksys_sync,*_walk*,*page*,*alloc*'
lprofctl record --hook fgraph "$@" -- sync
at_least 'the command calls clones, which BTF does not describe' "$(calls '[.]')" 1
lprofctl record --retval "$@" -- sync 2>said
matches 'among other functions it gets a warning' "$(cat said)" 'module arguments has no BTF'
matches 'which the report repeats' "$(report '.caveats[].text')" 'module arguments has no BTF'
matches 'hidden code gets one too' "$(cat said)" 'BTF does not describe: /proc/kcore'
equal 'and the rest is recorded, without the clones' "$(calls '^ksys_sync$') $(calls '[.]')" '1 0'
umount $BTF /proc/kcore
clean 'at the end'
