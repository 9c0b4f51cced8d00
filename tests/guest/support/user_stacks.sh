# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# What the tests of user stacks share.

# user_stacks FUNCTION [OPTION...]: a line for each user stack in trace.bin that has a call of a
# function whose name matches, outermost first, and after a space the number of those calls.
user_stacks() {
	local pattern="$1"

	shift
	lprof-post --view tree --format json --min-percent 0 "$@" trace.bin 2>/dev/null | jq -r --arg pattern "$pattern" '
		reduce .nodes[1:][] as $node ({ above: { "0": [] }, calls: {} };
			.above[$node.parent | tostring] as $above |
			.above[$node.id | tostring] = $above + [$node | select(.calls == null).name] |
			if $node.calls and ($node.name | test($pattern)) then .calls[$above | join(";")] += $node.calls
			else . end) | .calls | to_entries[] | "\(.key) \(.value)"' | sort
}

# as_callers_prints: spells out only what "callers known" does, with a line for each call.
as_callers_prints() {
	awk '{
		calls = $NF
		sub(/ [0-9]+$/, "")
		depth = split($0, frames, ";")
		line = ""
		for (i = 1; i <= depth; i++)
			line = line (i > 1 ? ";" : "") (frames[i] ~ /^(main|(.*::)?in_.*)$/ ? frames[i] : "?")
		while (calls--)
			print line
	}' | sort
}

# complete_percent: of the user stacks in trace.bin.
complete_percent() {
	lprof-post --format json "$@" trace.bin |
		jq '.quality | 100 - 100 * .incomplete_user_stacks / .user_stacks'
}
