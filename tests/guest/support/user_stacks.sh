# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# What the tests of user stacks share.

# user_stacks FUNCTION [OPTION...]: a line for each user stack in trace.bin that has a call of a
# function whose name matches, outermost first, and after a space the number of those calls.
user_stacks() {
	local pattern="$1"

	shift
	# The columns are id, parent, name, user and calls.
	lprof-post --view tree --format csv --min-percent 0 "$@" trace.bin 2>/dev/null | cut -d, -f1,2,4,7,8 |
		tr -d '"' | awk -F, -v pattern="$pattern" 'NR > 2 {
			above[$1] = above[$2] ($4 == "true" ? ";" $3 : "")
			if ($5 > 0 && $3 ~ pattern)
				calls[substr(above[$1], 2)] += $5
		} END { for (stack in calls) print stack, calls[stack] }' | sort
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
	lprof-post --format json trace.bin |
		jq '.quality | 100 - 100 * .incomplete_user_stacks / .user_stacks'
}
