# SPDX-License-Identifier: GPL-2.0-only
# Scores the output of "kernel record". It prints a line for each way to record and workload, and
# one with the workload "all". kernel.sh names the columns.

function abs(value) { return value < 0 ? -value : value }

# Counts a trial, and whether it has passed, for this workload and for all.
function trial(name, passed) {
	trials[key, name]++; trials[all, name]++
	passes[key, name] += passed; passes[all, name] += passed
}

function highest(name, value) {
	if (value > most[key, name]) most[key, name] = value
	if (value > most[all, name]) most[all, name] = value
}

function end_run(   place, name, best, true_five) {
	if (!key) return
	for (place = 0; place < 5; place++) {
		best = ""
		for (name in true_self) if (best == "" || true_self[name] > true_self[best]) best = name
		true_five += true_self[best]
		delete true_self[best]
	}
	trial("five", reported_five >= 0.97 * true_five)
}

function percent(row, name) {
	return trials[row, name] ? sprintf("%.0f", 100 * passes[row, name] / trials[row, name]) : "-"
}

$1 == "run" {
	end_run()
	key = $2 "\t" $3; all = $2 "\tall"; work = $5; rank = reported_five = 0
	split("", true_self)
	if (!(key in runs)) order[rows++] = key
	if (!(all in runs)) totals[modes++] = all
	runs[key]++; runs[all]++
	each[key] += work / $4; error[key] += $7 / work - 1; error[all] += $7 / work - 1
	added[key] += $6 - work; added[all] += $6 - work; calls[key] += $11; calls[all] += $11
	highest("slowdown", $6 / work)
	trial("total", abs($7 / work - 1) <= 0.05)
}

# name; the true self, total and calls; then self, total and calls, each with its uncertainty.
$1 == "row" {
	rank++
	true_self[$2] = $3
	if (rank <= 5) reported_five += $3
	if (rank <= 20 && $8) {
		trial("self inside", abs($6 - $3) <= $7)
		trial("total inside", abs($8 - $4) <= $9)
	}
	if ($4 < 0.005 * work || !$5) next
	trial("calls", abs($10 / $5 - 1) <= 0.05)
	if ($4 / $5 >= 1000) trial("long", abs($8 / $4 - 1) <= 0.05)
	else if ($4 / $5 >= 300) trial("short", abs($8 / $4 - 1) <= 0.08)
}

END {
	end_run()
	for (i = 0; i < modes; i++) order[rows++] = totals[i]
	for (i = 0; i < rows; i++) {
		row = order[i]
		printf "%s\t%s\t%.2f\t%+.1f", row, row in each ? sprintf("%.0f", each[row] / runs[row]) : "-",
			most[row, "slowdown"], 100 * error[row] / runs[row]
		count = split("total,long,short,calls,five,self inside,total inside", names, ",")
		for (j = 1; j <= count; j++) printf "\t%s", percent(row, names[j])
		printf "\t%s\n", row ~ /^budgeted/ ? "-" : sprintf("%.0f", added[row] / calls[row])
	}
}
