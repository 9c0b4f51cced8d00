# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# No function that the trampoline hooks has a stack argument beyond those copied, by the DWARF in
# Debian's debug packages. Each of those is a download of about 1 GB, on first use.

listings=$(find "$ARTIFACTS" -name classified.txt)
[[ $listings ]] || skip_all 'tests/guest/stack_arguments.sh has not run'

for listing in $listings; do
	kernel=$(basename "${listing%/*}")
	vmlinux=$("$TESTS/host/support/debug-vmlinux" "$kernel")

	stackargs "$vmlinux" <"$listing" >result || true
	cat result
	read -r hooked _ < <(tail -n 1 result)
	matches "$kernel: none has more stack arguments" "$(tail -n 1 result)" ' 0 without DWARF.* 0 wrong$'
	at_least "$kernel: that is the whole kernel" "$hooked" 30000

	# With nothing copied and nothing left out, the check must find each kind of mistake.
	sed 's/stack words: .*//; s/^# \([^:]*\): /\1 # /' "$listing" | stackargs "$vmlinux" >result || true
	matches "$kernel: it finds a variadic function" "$(cat result)" '^kasprintf: variadic'
	matches "$kernel: and a clone's stack argument" "$(cat result)" '\.(isra|constprop)\.0: [0-9]+ words, of which 0'
done
