# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# The flat view, its header and the selections, against the sums of support/story.scenario.

# shellcheck source=tests/host/support/view.sh
. "$TESTS/host/support/view.sh"

equal 'the members of the interface' \
	"$(ask '[.calibrated, .metrics, .lost_records, .records > 0]' story.bin)" \
	'[true,["ns","cycles","instructions","cache-misses"],0,true]'
equal 'every function, by self' "$(ask '[.functions[].name]' story.bin)" \
	'["ext4_read","vfs_write","vfs_read","kmalloc.isra.0","rw_verify","vfs_close"]'
equal 'calls, self and total' \
	"$(of vfs_read '[.module, .calls, .incomplete, .self.ns, .total.ns]' story.bin)" \
	'["vmlinux",11,0,1100,14100]'
# 11 inner hooks of 30; 21 children with an outer of 70; 31 descendants with both.
equal 'raw values' "$(of vfs_read '[.raw_self.ns, .raw_total.ns]' story.bin)" '[2900,17530]'
equal 'time off the CPU' \
	"$(of vfs_read '[.wall_ns, .off_cpu_ns, .sleeping_ns, .preempted_ns]' story.bin)" \
	'[74530,57000,50000,7000]'
equal 'counters, IPC and misses per thousand instructions' \
	"$(of vfs_read '[.self.instructions, .self."cache-misses", .ipc, .mpki."cache-misses"]' story.bin)" \
	'[2200,11,2,5]'
equal 'mean and maximum' "$(of vfs_read '[.mean, .max]' story.bin)" '[1282,9400]'
within 'the median' "$(of vfs_read .p50 story.bin)" 470 1%
within 'the 99th percentile' "$(of vfs_read .p99 story.bin)" 9400 1%
equal 'aliases' "$(of rw_verify .aliases story.bin)" '["rw_alias"]'
equal 'selves add up to the total' \
	"$(ask '[([.functions[], .roots[] | .self.ns] | add), .total.ns]' story.bin)" '[16355,16355]'
equal 'without --calibrate, values are raw' \
	"$(lprof-post --format json -f vfs_read story.bin | jq -c '[.calibrated, .functions[].self.ns]')" \
	'[false,2900]'
equal '--overhead replaces the calibration' "$(of vfs_read .self.ns --overhead 10,0.25 story.bin)" 2785
equal 'traces merge' "$(of vfs_read '[.calls, .total.ns]' story.bin story.bin)" '[22,28200]'
mapfile -t many < <(yes story.bin | head -1100)
equal 'even more than the soft limit on open files' \
	"$(ulimit -Sn 1024 && of vfs_read .calls "${many[@]}")" $((11 * 1100))
equal 'and nearly as many as the hard one' \
	"$(ulimit -n 1024 && of vfs_read .calls "${many[@]:0:1000}")" $((11 * 1000))
refuses 'but not more than the hard one' 1 "1100 traces are too many.*ulimit -Hn' to 1164" \
	bash -c 'ulimit -n 1024; lprof-post "$@"' - "${many[@]}"
equal 'a trace comes from standard input' "$(of vfs_read .calls - <story.bin)" 11

first() {
	ask '[.functions[].name] | join(" ")' --top 2 "$@" story.bin
}
equal '--sort total' "$(first --sort total)" '"vfs_read ext4_read"'
equal '--sort calls, then by name' "$(first --sort calls)" '"kmalloc.isra.0 ext4_read"'
equal '--sort name' "$(first --sort name)" '"ext4_read kmalloc.isra.0"'
equal '--sort as JSON spells it' "$(first --sort raw_self)" '"ext4_read vfs_read"'
equal '--metric orders the rows' "$(first --metric instructions)" '"ext4_read vfs_read"'
equal '--sum is a metric' \
	"$(ask '[.metric, .functions[0].self[.metric]]' --sum kmem:kmalloc.bytes_alloc story.bin)" \
	'["kmem:kmalloc.bytes_alloc",4096]'

calls() {
	ask '[.functions[] | select(.calls > 0) | "\(.name) \(.calls)"] | sort | join(", ")' "$@" story.bin
}
writes='"kmalloc.isra.0 5, vfs_write 5"'
equal '--function includes clones' "$(calls --function kmalloc)" '"kmalloc.isra.0 15"'
equal '--focus adds callees' "$(calls --function 'vfs_w*' --focus)" "$writes"
equal '--pid of a thread' "$(calls --pid 201)" "$writes"
equal '--pid of a process' "$(calls --pid 200)" "$writes"
equal 'a list of PIDs' "$(calls --pid 100,201 -f kmalloc)" '"kmalloc.isra.0 15"'
equal '--comm' "$(calls --comm 'd?')" "$writes"
equal '--cpu' "$(calls --cpu 3)" "$writes"
equal 'between markers' "$(calls --from-mark middle --until-mark finish)" '"ext4_read 1, vfs_read 1"'
# A quick read takes 870 ns with its hooks, and one starts every 1,870.
equal 'a time range' "$(calls -f vfs_read --from 1.8us --until 7us)" '"vfs_read 3"'

report=$(text story.bin)
equal 'the loss is first' "${report%%$'\n'*}" '# Lost       nothing'
matches 'what was subtracted' "$report" '^# Subtracted 30.0 inner \+ 70.0 outer ns a call'
matches 'what cycles are' "$report" 'cycles \(TSC cycles\)'
matches 'a module is named' "$report" '^ *75.2% +12.3 us .* ext4_read \[ext4\]$'
matches 'raw values are called so' "$(lprof-post story.bin)" 'Subtracted nothing: these are raw'

mktrace >doubt.bin <<'END'
overhead 30 70 6
task 1 init
repeat 100
	call negative -20
	call plain 500
	call twin 200
	call twin#2 300
end
END
equal 'JSON keeps the sign' "$(of negative '[.self.ns, .below_resolution]' doubt.bin)" '[-2000,true]'
matches 'text clamps and marks' "$(text doubt.bin)" '^ *0.0% +~0 .* negative$'
equal 'spread in the calibration is an uncertainty' \
	"$(of plain '[.self_uncertainty.ns > 0, .below_resolution]' doubt.bin)" '[true,false]'
matches 'statics of one name stay apart' "$(text doubt.bin)" ' 30.0 us .* twin#2$'

mktrace >lossy.bin <<'END'
overhead 30 70
task 1 init
call before 10
lose 1234
call after 10
END
for view in flat tree callers tasks calls slowest cpus calibration events locks samples advice; do
	matches "a loss heads $view" "$(text --view $view lossy.bin | sed -n 1p)" '^# LOST +1,234 records'
done
equal 'a loss in JSON' "$(ask '[.lost_records, .caveats[0].level]' lossy.bin)" '[1234,"loss"]'
refuses 'a loss beside CSV' 0 'warning: 1,234 records were lost' lprof-post --format csv lossy.bin

head -c -20 story.bin >cut.bin
refuses 'a cut trace gives a warning and status 0' 0 'warning: cut.bin' lprof-post cut.bin
equal 'and its report' "$(of vfs_read .calls cut.bin)" 11
