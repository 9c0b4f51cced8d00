# SPDX-License-Identifier: GPL-2.0-only
# What user stacks cost in guests under icount, beside perf's DWARF call graphs on the same calls.
# KERNELS='NAME...' picks the kernels.

for kernel in ${KERNELS:-6.12-amd64 6.12-arm64}; do
	rm -rf "$kernel"
	mkdir "$kernel"
	cp "$TOP/tests/bench/support/user-stacks-guest.sh" "$kernel"
	guest --kernel "$kernel" --icount --dir "$kernel" --with linux-perf '. ./user-stacks-guest.sh' >&2

	echo "$kernel, added to one system call from a stack of 20 frames (emulated):"
	{
		row tracer 'in the call' 'with the reader' 'bytes in the file'
		cat "$kernel/costs"
	} | table
	echo
	IFS=$'\t' read -r _ our_call _ our_bytes < <(grep '^lprof, event' "$kernel/costs")
	IFS=$'\t' read -r _ perf_call _ perf_bytes < <(grep '^perf' "$kernel/costs")
	target "$kernel: instructions of a cached frame" "$(<"$kernel/frame")" '<=' 50
	if [[ $kernel == *-amd64 ]]; then
		target "$kernel: times cheaper than perf" "$(calc %.1f "$perf_call / $our_call")" '>=' 5
		target "$kernel: times smaller than perf" "$(calc %.0f "$perf_bytes / $our_bytes")" '>=' 50
	fi
	echo
done
