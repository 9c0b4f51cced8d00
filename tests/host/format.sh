# SPDX-License-Identifier: GPL-2.0-only
# Traces of format version 1, from both architectures, keep giving their report. Never record them
# again: they stand for the files that users already have. Each is three "sync; echo" under icount.

# Raw values only, since a better estimator may change the calibrated ones.
report() {
	lprof-post --format json "$1" |
		jq -c '.functions | sort_by(.name)[] | { name, calls, wall_ns, raw_self }'
}

for arch in x86_64 aarch64; do
	trace=$TESTS/samples/v1-$arch.bin
	equal "$arch" "$(report "$trace")" "$(cat "${trace%.bin}.expected")"
	equal "$arch calibrates" "$(lprof-post --calibrate --format json "$trace" |
		jq '.functions[] | select(.name == "vfs_write") | 0 < .self.ns and .self.ns < .raw_self.ns')" true
done

# shellcheck disable=SC2002 # a pipe cannot seek
equal 'from a pipe' "$(cat "$trace" | report -)" "$(cat "${trace%.bin}.expected")"

head -c -1 "$trace" >cut.bin
equal 'a cut leaves the whole chunks' "$(report cut.bin 2>warning)" "$(cat "${trace%.bin}.expected")"
matches 'with a warning' "$(cat warning)" 'cut short'

cp "$trace" damaged.bin
printf 'damage' | dd of=damaged.bin bs=1 seek=5000 conv=notrunc status=none
refuses 'damage is an error' 1 'is damaged' lprof-post damaged.bin
