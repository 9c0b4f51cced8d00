# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# What a turn of each workload costs: untraced, under function_graph, and by lprof.

cp "$TOP/tests/guest/support/truth.sh" "$TOP/tests/bench/support/accuracy-guest.sh" .

for kernel in 6.12-amd64 6.12-arm64; do
	guest --kernel $kernel --icount --dir . --timeout 1200 '. ./truth.sh; . ./accuracy-guest.sh'
	echo "$kernel, instructions a turn (emulated):"
	{
		row workload policy true function_graph 'lprof raw' calibrated error
		while read -r name policy true graph raw calibrated; do
			# Under function_graph a fork lasts longer than a tick, so no turn is free of one.
			[[ $graph != 0.00 ]] || graph=-
			row "$name" "$policy" "${true%.*}" "${graph%.*}" "${raw%.*}" "${calibrated%.*}" \
				"$(calc %+.2f%% "($calibrated / $true - 1) * 100")"
		done <costs
	} | table
	echo "left in the interrupted function by a timer interrupt: $(<residue) instructions"
	echo
done
