# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# vm: --icount
# ci: 6.12-amd64
# A budgeted recording keeps its budget, and agrees with an untraced run and a full recording.
# shellcheck source=tests/guest/support/ctl.sh
. "$TESTS/guest/support/ctl.sh"
# shellcheck source=tests/guest/support/mixed.sh
. "$TESTS/guest/support/mixed.sh"

TURNS=300000

# of FUNCTION EXPRESSION
of() {
	jq -r ".functions[] | select(.name == \"$1\") | $2" profile.json
}

load_module
syscalls stat 1000 >/dev/null
untraced=$(timed syscalls stat $TURNS)
lprofctl record -f 'vfs_statx,link_path_walk,__d_lookup_rcu' -- syscalls stat 1000 >/dev/null
lprof-post -c --format json trace.bin >full.json

lprofctl start --budget 30%
budgeted=$(timed syscalls stat $TURNS)
lprofctl stop
clean 'after a budgeted recording'
lprof-post --calibrate --format json trace.bin >profile.json
cp trace.bin budgeted.bin
keep budgeted.bin

slowdown=$(awk "BEGIN { print $budgeted / $untraced }")
at_most 'the work is slowed by no more than the budget' "$slowdown" 1.3
at_least 'and most of the budget is used' "$slowdown" 1.15
within 'the header has the slowdown' "$(jq .sampling.slowdown profile.json)" "$slowdown" 0.04
within 'and the work' "$(jq .sampling.work_ns profile.json)" "$untraced" 3%
equal 'nothing is lost' "$(jq .lost_records profile.json)" 0

within 'the outer function has a call for each turn' "$(of vfs_statx .calls)" $TURNS 3%
within 'an inner one has one for each part of the path' "$(of __d_lookup_rcu .calls)" $((4 * TURNS)) 3%
within "an inner function's call costs what a full recording says" "$(of __d_lookup_rcu .p50)" \
	"$(jq '.functions[] | select(.name == "__d_lookup_rcu").p50' full.json)" 20
equal 'estimates are marked' "$(of vfs_statx '.estimated | index("calls") and index("self")')" true
at_least 'and have an uncertainty' "$(of vfs_statx .self_uncertainty.ns)" 1
equal 'a function that was never hooked has no count, rather than 0' \
	"$(jq '[.functions[] | select(.calls == 0)] | length' profile.json)" 0
matches 'the tree has the path of the calls' "$(lprof-post --format folded trace.bin 2>/dev/null)" \
	'vfs_statx;.*filename_lookup;.*link_path_walk.*;__d_lookup_rcu [0-9]+$'
matches 'without NMIs, it says what it cannot see' "$(lprof-post trace.bin)" 'interrupts off is unseen'
matches 'a view of single calls says what it has' "$(lprof-post --view slowest trace.bin 2>&1)" \
	'only those that were hooked at the time'
