# SPDX-License-Identifier: GPL-2.0-only
# The error of calibrated times on this machine's own processor, with each way to fence the clock.

if [[ $(uname -m) != x86_64 ]]; then
	echo 'This part needs an x86-64 host.'
	exit 0
fi

build silicon
silicon >module.tsv
echo "Nanoseconds a call, on $(host)"
table <module.tsv

printf '\nThe error with each fence, and what the hooks then add to a call:\n'
for fence in none before rdtscp both; do
	silicon $fence 61 | awk -F'\t' -v fence=$fence '
		NR > 1 && $2 > 30 && $2 < 300 { errors = errors "\t" $6; names = names "\t" $1 }
		$1 == "mixed" && $2 > 30 && $2 < 300 { hooks = $9 }
		END { if (fence == "none") print "fence" names "\thooks"; print fence errors "\t" hooks }'
done | table

while IFS=$'\t' read -r body _ _ _ _ error _; do
	target "$body at 100 ns: error, in percent" "$(tr -d '+%-' <<<"$error")" '<=' 5
done < <(awk 'NR > 1 && $2 > 30 && $2 < 300' module.tsv)
