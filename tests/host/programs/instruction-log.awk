# SPDX-License-Identifier: GPL-2.0-only
# Turns QEMU's log of executed instructions into the self cost of each hooked function.
#
# Usage: awk -v stretches=N -f instruction-log.awk KALLSYMS AVAILABLE_FILTER_FUNCTIONS LOG
#
# Prints "STRETCH INSTRUCTIONS FUNCTION". The workload calls prctl() before and after each measured
# stretch. Code without a hook counts for the hooked function that it runs under, which takes a call
# stack: landing on a symbol's first byte is a call or a tail call, and anywhere else is a return.

# The last symbol at or before an address. Addresses are 16 hex digits, so they sort as text.
function symbol_at(address, low, high, middle) {
	low = 1
	high = symbols
	while (low < high) {
		middle = int((low + high + 1) / 2)
		if (start[middle] <= address)
			low = middle
		else
			high = middle - 1
	}
	return low
}

function push(symbol) {
	depth++
	stack[depth] = symbol
	owner[depth] = name[symbol] in hooked ? name[symbol] : owner[depth - 1]
	if (name[symbol] ~ /^__(x64|arm64)_sys_prctl$/)
		prctls++
}

FILENAME == ARGV[1] {
	if ($2 ~ /^[tTwW]$/ && NF == 3 && "x" $1 != start[symbols]) {
		start[++symbols] = "x" $1
		name[symbols] = $3
	}
	next
}

FILENAME == ARGV[2] {
	hooked[$1]
	next
}

$1 == "Trace" {
	split($4, fields, "/")
	pc = "x" fields[2]
	if (pc !~ /^xffff/) {
		depth = 0
		next
	}
	if (!(pc in known))
		known[pc] = symbol_at(pc)
	symbol = known[pc]

	if (!depth || symbol != stack[depth]) {
		caller = pc == start[symbol] ? 0 : depth
		while (caller && stack[caller] != symbol)
			caller--
		if (caller)
			depth = caller
		else
			push(symbol)
	}
	if (prctls % 2 && owner[depth] != "")
		cost[(prctls + 1) / 2 " " owner[depth]]++
}

# What follows the last stretch is the guest waiting.
prctls == 2 * stretches {
	exit
}

END {
	for (key in cost) {
		split(key, fields, " ")
		print fields[1], cost[key], fields[2]
	}
}
