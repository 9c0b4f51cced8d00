# SPDX-License-Identifier: GPL-2.0-only
# The limits on keys, spans, user stacks, periods, waits and errors hold under a memory cap, and no
# call or event goes missing beyond them.

# shellcheck source=tests/host/support/capped.sh
. "$TESTS/host/support/capped.sh"
ROWS=262144

scenario() {
	printf '%s\n' "$@" | mktrace >input
}

scenario 'task 1 a' 'repeat 270000' "probe x:y k='\\i" end
gives 'keys of events' 256 '.events[0] | [.key, .count]' "[\"[others]\",$((270000 - ROWS))]" \
	--view events --by k
scenario 'task 1 a' 'repeat 270000' "probe x:y k='\\i$(printf '%0500d' 0)" end
gives 'long keys' 256 '.events[0].key' '"[others]"' --view events --by k
scenario retvals 'prototype f long n=long' 'task 1 a' 'repeat 270000' 'arguments \i' 'call f 10' end
gives 'values of an argument' 256 '.functions[0] | [.key, .calls]' \
	"[\"[others]\",$((270000 - ROWS))]" --function f --by n

# spans TASKS DEPTH: all begin before any ends.
spans() {
	scenario "repeat $1" 'task 1\i a' "repeat $2" 'probe db:start' 'run 10' end end \
		"repeat $1" 'task 1\i a' "repeat $2" 'probe db:done' end end
}

set -- --view spans --span db:start,db:done
spans 1 4096
gives "a task's open spans" 32 '.spans[0] | [.count, .incomplete]' '[4096,0]' "$@"
spans 1 4097
gives 'one more ends the older half' 32 '.spans[0] | [.count, .incomplete]' '[2049,2048]' "$@"
spans 100 1000
gives 'the open spans of all tasks' 96 '.spans[0] | [.count, .incomplete]' \
	"[65536,$((100000 - 65536))]" "$@"

# The roots are ten of the functions.
scenario user-stacks 'task 1 a' 'repeat 70000' 'user u\i@app' 'call f 10' end
gives 'user functions' 256 '[.functions[0].calls, .quality.excess_user_frames]' \
	"[70000,$((70000 - 65536 + 10))]"
warned 'user frames past the limit'
scenario user-stacks 'task 1 a' 'repeat 524289' 'user u\i@app' end
refuses 'user frames' 1 'limit of 524288 user frames' capped 96

scenario retvals 'repeat 600000' "prototype f long $(echo {a..f}=enum)" end
refuses 'prototypes' 1 'limit of 256 MiB of prototypes' capped 384 --view errors

# A period has 32 counts and no sample.
scenario 'budget 10' 'overhead 0 0' 'task 1 a' 'repeat 530000' "period $(echo f{0..31})" 'call f0 100' end period
gives 'hooked periods' 384 .quality.uncounted_periods $((530000 - (1 << 24) / 32)) -c
warned 'periods past the limit'

# Each of so many functions calls each of as many, and there the lines follow.
paths() {
	scenario "${@:2:2}" 'task 1 a' "repeat $1" 'enter outer\i' "repeat $1" 'enter inner\i' "${@:4}" \
		'leave inner\i' end 'leave outer\i' end
}

paths 520 wakeups 'overhead 0 0' 'task 0 idle' 'run 10' 'wake 1' 'yield 1 a'
gives 'rows of waits' 640 '.waits[0] | [.comm, .count]' "[\"[others]\",$((520 * 520 - ROWS))]" --view waits
paths 520 retvals 'prototype fail long' 'returns -2' 'call fail 10'
gives 'rows of errors' 1024 '.errors[0] | [.origin, .path, .count]' \
	"[\"fail\",[\"fail\"],$((520 * 520 - ROWS))]" --view errors

# Only the last wait is selected, but all need their paths.
scenario wakeups 'task 1 a' 'repeat 1025' 'enter outer\i' 'repeat 1025' 'enter inner\i' 'wake 2' \
	'leave inner\i' end 'leave outer\i' end 'enter last' 'enter wait' 'task 0 idle' 'run 10' 'wake 1' \
	'yield 1 a' 'leave wait' 'leave last'
gives 'call paths of waits and wakers' 1536 '[.waits[] | [.path, .blocked_ns]]' \
	'[[["[too many paths]","wait"],10]]' --view waits --function last

scenario wakeups 'task 2 b' 'enter wait' 'task 1 a' 'run 10' 'wake 2' 'repeat 70000' 'wake 10\i' end \
	'run 10' 'yield 2 b' 'leave wait'
gives 'woken tasks that have yet to run' 96 '.waits[0] | [.waker, .off_cpu_ns]' '["[unknown]",20]' --view waits
warned 'wake-up is missing'

# slow TURNS LINE...: one call, in which the lines are repeated.
slow() {
	scenario wakeups 'task 1 a' 'enter f' "repeat $1" "${@:2}" end 'leave f'
}

set -- --view slowest --function f
slow 60000 'run 10' 'task 0 idle' 'run 10' 'wake 1' 'yield 1 a'
gives 'pieces of a critical path' 256 '.critical_path | [length, last.kind, (map(.ns) | add)]' \
	'[100001,"unknown",1200000]' "$@"
slow 1100000 'task 2 b' 'run 10' 'queue \i' 'issue \i' 'wake 1' 'yield 1 a'
gives 'what happens during a slow call' 384 '[.critical_path_cut, (.critical_path | map(.ns) | add)]' \
	'[true,11000000]' "$@"

mapfile -t samples < <(printf 'sample f\\i %d\n' {0..255})
scenario 'task 1 a' 'repeat 4200' "${samples[@]}" end
gives 'sampled instructions' 768 '[.lines[].samples]' '[256,256]' --view lines
