# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# timeout: 2400
# No function that the trampoline hooks has a stack argument beyond those copied, by the DWARF in
# Debian's debug packages. Each of those is a download of about 1 GB, on first use.

# holds MODULE FILE LEAST: the listing has at least so many of that module's functions, and all are safe.
holds() {
	local counts

	stackargs "$files/$2" "$1" <"$listing" >result || true
	cat result
	counts=$(tail -n 1 result)
	matches "$kernel: nothing in $1 has more stack arguments" "$counts" ' 0 without DWARF.* 0 wrong$'
	at_least "$kernel: that is all of $1" "${counts%% *}" "$3"
}

listings=$(find "$ARTIFACTS" -name classified.txt)
[[ $listings ]] || skip_all 'tests/guest/stack_arguments.sh has not run'

for listing in $listings; do
	kernel=$(basename "${listing%/*}")
	files=$("$TESTS/host/support/debug-files" "$kernel")
	holds vmlinux vmlinux 30000
	holds ext4 ext4.ko 500

	# With nothing copied and nothing left out, the check must find each kind of mistake.
	sed 's/stack words: .*//; s/^# \([^ ]*\): /\1 # /' "$listing" >careless
	stackargs "$files/vmlinux" vmlinux <careless >result || true
	matches "$kernel: it finds a variadic function" "$(cat result)" '^seq_printf: variadic'
	matches "$kernel: and a clone's stack argument" "$(cat result)" '\.(isra|constprop)\.0: [0-9]+ words, of which 0'
	matches "$kernel: and a mistake in a module" \
		"$(stackargs "$files/ext4.ko" ext4 <careless || true)" '^__ext4_error: variadic'
done
