# SPDX-License-Identifier: GPL-2.0-only
# The accuracy of full and budgeted recordings of real kernel code, on this machine's own processor.
# BOOTS, BUDGET, WORK_SECONDS and WORKLOADS change what is run.

if [[ $(uname -m) != x86_64 ]]; then
	echo 'This part needs an x86-64 host.'
	exit 0
fi

build kernel uml
uml=$O/bench/bin/uml
read -ra workloads <<<"${WORKLOADS:-$(kernel "$uml" list | xargs)}"

for ((boot = 0; boot < ${BOOTS:-5}; boot++)); do
	kernel "$uml" record "${BUDGET:-30}" "${WORK_SECONDS:-5}" "${workloads[@]}"
done >rows.tsv
awk -F'\t' -f "$TOP/tests/bench/kernel/score.awk" rows.tsv >scores.tsv

cat <<END
User-Mode Linux on $(host), ${BOOTS:-5} boots, --budget ${BUDGET:-30}

"ns" is one untraced operation, "slowdown" the worst run's, and "error" the mean error of the
workload's total in percent. The other columns give the percentage of runs or rows that pass:
  total     the workload's total is within 5%
  1 us      a function of 1 us a call or more has its total within 5%
  300 ns    one of 300 ns to 1 us has it within 8%
  calls     a function's calls are within 5%; all three take functions with 0.5% of the time
  top five  the reported top five by self hold 97% of the true top five's time
  +/-       the true self, and the true total, of a top 20 row are inside its uncertainty

"hook" is the time in ns that is added to one call, over all the calls of a full recording. "full"
imitates fgraph, and "trampoline" is the same recording through the trampoline's dearest class.

END
{
	row recording workload ns slowdown error total '1 us' '300 ns' calls 'top five' '+/- self' '+/- total' hook
	sort -s -k 1,1 scores.tsv
} | table
echo

read -r _ _ _ slowdown _ total long short calls five self whole _ < <(grep -P '^budgeted\tall' scores.tsv)
target 'slowdown' "$slowdown" '<=' "$(calc %.2f "1.05 + ${BUDGET:-30} / 100")"
target "runs with the workload's total within 5%, in percent" "$total" '>=' 95
[[ $long == - ]] || target 'functions of 1 us within 5%, in percent' "$long" '>=' 90
[[ $short == - ]] || target 'functions of 300 ns within 8%, in percent' "$short" '>=' 90
target 'call counts within 5%, in percent' "$calls" '>=' 100
target 'runs with the top five, in percent' "$five" '>=' 90
target 'budgeted rows with the truth inside, in percent' "$((self < whole ? self : whole))" '>=' 90
read -r _ _ _ _ _ _ _ _ _ _ self whole _ < <(grep -P '^full\tall' scores.tsv)
target 'full rows with the truth inside, in percent' "$((self < whole ? self : whole))" '>=' 90
