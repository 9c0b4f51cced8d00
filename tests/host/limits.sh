# SPDX-License-Identifier: GPL-2.0-only
# Each limit in docs/format.md holds under a memory cap, and running out of memory is an error.
# limits_views.sh has those of the tables that one view or kind of recording adds.

# shellcheck source=tests/host/support/capped.sh
. "$TESTS/host/support/capped.sh"
MIB=$((1 << 20))

# beyond MIB 'SHAPE COUNT SIZE' MESSAGE
beyond() {
	# shellcheck disable=SC2086 # several words
	mkhuge $2 >input
	refuses "$2 is refused" 1 "$3" capped "$1"
}

# huge MIB 'SHAPE COUNT SIZE' FILTER EXPECTED OPTION...: as gives(), of a file from mkhuge.
huge() {
	# shellcheck disable=SC2086 # several words
	mkhuge $2 >input
	gives "$2 is read" "$1" "${@:3}"
}

# reads MIB 'SHAPE COUNT SIZE': a trace without records.
reads() {
	huge "$1" "$2" .records 0
}

reads 192 'cpus 8192'
beyond 32 'cpus 8193' '8193 CPUs, where the limit is 1 to 8192'
beyond 32 'cpus 1 8192' 'CPU 8192 .* limit of 8191'
reads 32 'counters 6 1'
beyond 32 'counters 7 1' '7 counters, where the limit is 6'
reads 32 "chunk $((4 * MIB))"
beyond 32 "chunk $((4 * MIB + 8))" 'the limit is 4194304'
beyond 32 "chunk $((64 * MIB)) 1024" 'unpacks to more than its 1024 bytes'
huge 64 'window 32 43690' .records $((32 * 43690))
beyond 32 'window 65 349525' 'chunks together go beyond the limit of 268435456 bytes'
huge 32 'note 8192' .records 1
beyond 32 'note 8193' 'a note has 8193 bytes of data, and the limit is 8192'

reads 96 'tasks 500000 32768'
beyond 320 'tasks 8388609 1' 'limit of 8388608 task messages'
reads 128 'symbols 300000 30'
beyond 128 'symbols 2097153' 'limit of 2097152 symbols'
reads 32 'symbols 1 1024'
for shape in symbols module-names systems; do
	beyond 32 "$shape 1 1025" 'limit of 1024 bytes in a name'
done
beyond 384 'symbols 250000 1024' 'limit of 268435456 bytes of names and texts'
beyond 32 "marks 256 $MIB" 'limit of 268435456 bytes of names and texts'
reads 32 'marks 100000 100'
beyond 64 'marks 1048577' 'limit of 1048576 marks'
reads 32 'modules 10000'
beyond 64 'modules 1048577' 'limit of 1048576 module messages'
reads 64 'formats 3000 4000'
beyond 32 'formats 65537' 'limit of 65536 event formats'
beyond 64 "formats 33 $MIB" 'limit of 33554432 bytes of event formats'
beyond 768 'durations 65537 16' 'histograms go beyond the limit of 1048576 '

# A large server: 10,000 functions with calls of up to 0.1 ms, and 30,000 tasks asleep in 15 calls.
huge 160 'durations 10000 12' '.functions[0] | [.calls, .raw_self.ns]' "[12,$((64 * 4095))]"
huge 192 'depth 15 30000' '[.functions[0].calls, .quality.too_deep]' '[450000,0]'

huge 32 'depth 100000 1' '[.functions[0].calls, .quality.too_deep]' "[511,$((100000 - 511))]"
warned 'depth limit'
huge 192 'depth 500 4096' '.functions[0].calls + .quality.too_deep' $((500 * 4096))
warned 'depth limit'
huge 128 'depth 1 32769' '.functions[0].incomplete >= 32768' true
warned 'limit of live tasks'
# Every function is called once from the top, and once by each function.
huge 1024 'paths 1025 1025' '.functions[0].calls' 1026
warned 'too many paths'
# Ten of the table's rows are pseudo-functions, such as [hardirq].
huge 448 'paths 1 140000' '.functions[0] | [.name, .calls]' "[\"[unknown]\",$((140000 - 131072 + 10))]"
warned 'limit of functions'
huge 256 'locks 270000 8' '.locks[0].count' $((270000 - 262144)) --view locks
huge 64 'lives 100000 10' '.tasks[0] | [.tasks, .raw_self.ns]' \
	"[$((100000 - 16384)),$(((100000 - 16384) * 10))]" --view tasks
mkhuge lives 1048577 10 >input
refuses 'too many tasks to share a function among' 1 'limit of 1048576 tasks' \
	capped 320 --view tasks -f f0

# Tables that are products of two counts. Unbounded, each would outgrow its cap.
huge 256 'migrations 32000 65' '.tasks[0].migrations > 0' true --view tasks
reads 160 'rounds 2048 1000'
mkhuge steps 12 70000 >input
matches 'open calls share the room for steps' "$(capped 384 --view slowest -f f0 --top 1 --format csv | head -2)" ',f0,'
mkhuge events 400 1024 >input
equal 'long call paths are not all kept' "$(capped 72 --view events | grep -c ' f0x')" 400

huge 64 'dat-cpus 8192 5' '.functions[0].incomplete' 5
beyond 64 'dat-cpus 8193 1' '8193 CPUs, and the limit is 8192'
huge 128 'dat-functions 20000 10000' '.quality.never_returned' 20000
beyond 128 'dat-functions 262145 1' 'limit of 262144 functions'
beyond 256 'dat-tasks 1048577 1' 'limit of 1048576 tasks'
beyond 4096 'dat-kallsyms 2049' 'limit of 2048 MiB'
beyond 4096 'dat-kallsyms 2000' 'damaged or cut short'

# text COUNT FORMAT: a call, then a line for each odd number and the next.
text() {
	awk -v count="$1" -v format="$2" 'BEGIN { print " 0)  1.000 us |  first();"
		for (i = 1; i < 2 * count; i += 2) printf format "\n", i, i + 1 }' >input
}

text 1 '8191)  1.000 us |  last();'
matches 'text of the last CPU is read' "$(capped 32)" ' last$'
text 1 '8192)  1.000 us |  last();'
refuses 'text of a CPU beyond it' 1 'CPU 8192 is above the limit of 8191' capped 32
text 1 " 0)  1.000 us |  $(printf 'f%01023d' 0)();"
check 'text with a long name' capped 32
text 1 " 0)  1.000 us |  $(printf 'f%01024d' 0)();"
refuses 'text with a longer one' 1 'it goes beyond the limit of 1024 bytes in a name' capped 32
text 262144 ' 0)  |  f%d() {'
refuses 'text with too many functions' 1 'limit of 262144 functions' capped 128
text 524289 ' 0) a-%d => a-%d'
refuses 'text with too many tasks' 1 'limit of 1048576 tasks' capped 256

# wide BYTES: a call on a line of that length, between two others.
wide() {
	text 1 " 0)  1.000 us |  f(a=$(printf '%0*d' $(($1 - 23)) 0));\n 0)  1.000 us |  last();"
	capped 32 --format json 2>stderr | jq -c '[.functions[].name] | sort'
}

equal 'text with a long line' "$(wide 4095)$(cat stderr)" '["f","first","last"]'
equal 'text with a longer one' "$(wide 4096)" '["first","last"]'
warned 'skipped 1 line'

# deep DEPTH: prints the complete and incomplete calls of a recursion.
deep() {
	awk -v depth="$1" 'BEGIN {
		for (i = 0; i < depth; i++) printf " 0)            |  %*sf() {\n", 2 * i, ""
		while (i--) printf " 0)  %3d.0 us  |  %*s}\n", depth - i, 2 * i, "" }' >input
	capped 32 --format json 2>stderr | jq -c '.functions[0] | [.calls, .incomplete]'
}

equal 'text with deep calls' "$(deep 512)" '[511,0]'
equal 'text with deeper ones' "$(deep 513)" '[0,511]'
warned 'depth limit'

text 10000 ' 0) a-%d | 1.000 us |  f%d();'
equal 'text with 10,000 tasks and functions' \
	"$(capped 96 --format json | jq '[.functions[].calls] | add')" 10001

# starves OPTION...: with more memory each time, until the output is what it is without a cap.
starves() {
	local mib errors='' status

	capped 1024 "$@" >expected
	for ((mib = 16; mib < 128; mib += 6)); do
		capped $mib "$@" >actual 2>stderr && break
		status=$?
		errors+="$status $(grep -oE 'out of memory|Cannot allocate memory' stderr || cat stderr)"$'\n'
	done
	equal "$* says when memory runs out" "$(echo -n "${errors//Cannot allocate/out of}" | sort -u)" '1 out of memory'
	check 'and is whole once it succeeds' cmp actual expected
}

starves --view flat
mkhuge paths 30 1000 >input
starves --view tree
starves --format html
