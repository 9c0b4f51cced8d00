# SPDX-License-Identifier: GPL-2.0-only
# What user stacks cost in guests, beside perf's DWARF call graphs of the same system calls.
# KERNELS='NAME...' picks the kernels.

# ratio ROW FILE: perf's figure, which is the last, over that of a row.
ratio() {
	calc %.1f "$(tail -n 1 "$2") / $(sed -n "$1p" "$2")"
}

for kernel in ${KERNELS:-6.12-amd64 6.12-arm64}; do
	rm -rf "$kernel"
	mkdir "$kernel"
	cp "$TOP/tests/bench/support/user-stacks-guest.sh" "$kernel/guest.sh"
	guest --kernel "$kernel" --dir "$kernel" --with linux-perf --icount \
		'. ./guest.sh; compare instructions >instructions; frame >frame' >&2
	# Under icount every call takes as long as the last, and the file would shrink to nearly nothing.
	guest --kernel "$kernel" --dir "$kernel" --with linux-perf '. ./guest.sh; compare bytes >bytes' >&2

	echo "$kernel, added to one system call from a stack of 20 frames and over 8 KiB (emulated):"
	{
		row tracer instructions 'bytes in the file'
		printf '%s\n' 'lprof, the call alone' 'lprof, the call and its stack' 'lprof, an event and its stack' \
			'perf record --call-graph dwarf' | paste - "$kernel"/{instructions,bytes}
	} | table
	echo
	target "$kernel: instructions of a cached frame" "$(<"$kernel/frame")" '<=' 50
	if [[ $kernel == *-amd64 ]]; then
		target "$kernel: a call and its stack, times cheaper than perf" "$(ratio 2 "$kernel/instructions")" '>=' 5
		target "$kernel: and times smaller" "$(ratio 2 "$kernel/bytes")" '>=' 50
	fi
	echo
done
