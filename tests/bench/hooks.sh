# SPDX-License-Identifier: GPL-2.0-only
# The instructions that each hook adds to a call, under icount, with the whole kernel hooked.
# KERNELS='NAME...' picks some of the stock kernels.

: "${KERNELS:=$("$TOP/tests/vm/kernel-info")}"

# measure DIR 'SET-UP...' GUEST-OPTION...
measure() {
	rm -rf "$1"
	mkdir "$1"
	cp "$TOP/tests/bench/hooks/guest.sh" "$1"
	guest --icount --without lprof-post --timeout 1800 --dir "$1" "${@:3}" "sh guest.sh $2" >&2
}

# has_trampoline KERNEL: for the test module's function, which has no BTF on 5.10.
has_trampoline() {
	[[ $1 != 6.1-arm64 && $1 != 5.10-* ]]
}

# The x86 guests have no PMU, and there are two software counts. lprof takes an arm64 PMU's cycles
# unasked, so zero counters need a guest without its driver. KASLR would put the test module out
# of a branch's reach in only some arm64 guests, which costs it 3 instructions.
measure_kernel() {
	local common='default other-task other-function floor function_graph'

	! has_trampoline "$1" || common+=' trampoline retval'

	case $1 in
	*-arm64)
		measure "$1" "$common four" --kernel "$1" --append nokaslr
		measure "$1.bare" default --kernel "$1" --append nokaslr \
			--qemu '-cpu neoverse-n1,pmu=off'
		cp "$1/default" "$1/one"
		cp "$1.bare/default" "$1/zero"
		cp "$1.bare/default.bin" "$1/zero.bin"
		;;
	*)
		if [[ $1 == 6.12-amd64 ]]; then
			measure "$1" "$common one two bpftrace" --kernel "$1" --with bpftrace
		else
			measure "$1" "$common one two" --kernel "$1"
		fi
		cp "$1/default" "$1/zero"
		cp "$1/default.bin" "$1/zero.bin"
		;;
	esac
}

# added KERNEL SET-UP
added() {
	if [[ -f $1/$2 ]]; then calc %.0f "$(<"$1/$2")" | sed 's/^-0$/0/'; else echo -; fi
}

# ring_bytes TRACE COUNTERS: of a call's two records. It fails unless the trace has those counters.
ring_bytes() {
	recording size "$1" | jq -e "select(.counters == $2) | 2 * .slot_bytes"
}

judge() {
	local ratio=3.2 through=10 most=two count=2 none all

	[[ $1 != *-arm64 ]] || ratio=2.8 through=9 most=four count=4
	[[ $1 != 6.12-amd64 ]] || through=11
	[[ $1 != 5.10-* ]] || ratio=3
	none=$(ring_bytes "$1/zero.bin" 0)
	all=$(ring_bytes "$1/$most.bin" $count)
	target "$1: function_graph / lprof" \
		"$(calc %.2f "$(<"$1/function_graph") / $(<"$1/default")")" '>=' $ratio
	! has_trampoline "$1" || target "$1: function_graph / trampoline" \
		"$(calc %.2f "$(<"$1/function_graph") / $(<"$1/trampoline")")" '>=' $through
	target "$1: instructions a counter" \
		"$(calc %.1f "($(<"$1/$most") - $(<"$1/zero")) / $count")" '<=' 30
	target "$1: ring bytes a counter" $(((all - none) / count)) '<=' 8
	target "$1: instructions outside -f" "$(added "$1" other-function)" '<=' 0
}

build recording
for kernel in $KERNELS; do
	measure_kernel "$kernel"
done

echo 'Instructions added to one call (emulated). Counters: software on amd64, the PMU on arm64.'
{
	row kernel lprof '0 counters' 1 2 4 trampoline --retval floor function_graph bpftrace \
		'outside -p' 'outside -f'
	for kernel in $KERNELS; do
		cells=()
		for setup in default zero one two four trampoline retval floor function_graph bpftrace \
			other-{task,function}; do
			cells+=("$(added "$kernel" "$setup")")
		done
		row "$kernel" "${cells[@]}"
	done
} | table
for kernel in $KERNELS; do
	judge "$kernel"
done
