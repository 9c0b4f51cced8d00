# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# What holds for all output: formats, widths, hostile names, failed writes and bad options.

# shellcheck source=tests/host/support/view.sh
. "$TESTS/host/support/view.sh"

mapfile -t views < <(lprof-post --help | sed -n '/^Views/,/^$/s/^  \([-a-z]*\) .*/\1/p')
equal 'the help lists the views' "${#views[@]}" 22

mktrace >hostile.bin <<'END'
wakeups
retvals
overhead 30 70
counter instructions 20 50
task 1 =cmd\x0a\x1b[2J"\xff
mark \x1b]0;title\x07
enter a"b,c;d 100
	call <script>\x0aINJECTED 5
	prototype =1+1 int +a\x1b\x0aINJECTED=int
	arguments 1
	returns -2
	call =1+1 5
	call __x64_sys_=1\x1b 5
	call \xc3\x28\xff\x1b[31m\xc2\x9b 5
	call \xe6\xbc\xa2\xe5\xad\x97 5
	call a_name_that_goes_on_for_much_longer_than_any_terminal_would_ever_have_room_for_at_all@mod 5
	event lock:contention_begin lock_addr=&@lock\x0aINJECTED flags=32
	event lock:contention_end lock_addr=&@lock\x0aINJECTED ret=0
	sample -x\x0d
	task 2 @waker\x0aINJECTED
	call =1+1 5
	wake 1
	run 5
	yield 1 -
leave a"b,c;d
END

# show VIEW TRACE OPTION...
show() {
	local second=()

	[[ $1 != *diff ]] || second=("$2")
	[ "$1" != spans ] || second=(--span '*:*,*:*' --by comm)
	lprof-post --calibrate --function '*' --view "$@" "${second[@]}"
}

# The number of rows in out.csv, after a complaint for each that is malformed.
csv_rows() {
	sqlite3 :memory: '.import --csv out.csv rows' 'select count(*) from rows' 2>&1
}

declare -A main_table=([tree-diff]=nodes [modules]=modules [syscalls]=syscalls [lines]=lines
	[tree]=nodes [callers]=relations [tasks]=tasks [histogram]=bins [calls]=calls
	[slowest]=steps [cpus]=cpus [calibration]=constants [events]=events [locks]=waits
	[waits]=waits [log]=log [spans]=spans [errors]=errors)
export LC_ALL=C.UTF-8
for view in "${views[@]}"; do
	for format in text csv json; do
		show "$view" hostile.bin --format $format >out.$format
	done
	check "$view is valid UTF-8" iconv -f UTF-8 -t UTF-8 out.text out.csv out.json
	lacks "$view has no control characters" "$(cat out.text out.csv out.json)" '[[:cntrl:]]|^INJECTED'
	lacks "$view has no formula" "$(cat out.csv)" '(^|,)"?([=+@]|-[^0-9])'
	at_least "$view has rows" "$(csv_rows)" 1
	equal "$view has the same rows in CSV and JSON" "$(csv_rows)" \
		"$(jq ".${main_table[$view]:-functions} | length" out.json)"
	[ "$view" = errors ] ||
		at_most "$view fits 80 columns" "$(COLUMNS=80 show "$view" story.bin | wc -L)" 80
	# lprofctl reads the advice, and needs whole names.
	[ "$view" = advice ] ||
		at_most "$view cuts long names" "$(COLUMNS=80 show "$view" hostile.bin | wc -L)" 80
done
equal 'quotes survive' "$(ask '.functions[0].name' hostile.bin)" '"a\"b,c;d"'
printf '%s\n' 'task 1 init' 'enter f' 'event a:漢字 x=1' 'event a:abcd x=1' | mktrace >kanji.bin
equal 'wide characters keep the columns in line' \
	"$(lprof-post --view events kanji.bin | grep ' f$' | sed 's/漢字/abcd/' | uniq -c | xargs)" \
	'2 1 a:abcd f'
lacks 'a narrow report drops columns' "$(text --width 80 story.bin)" 'p50'
matches 'but not the one it is sorted by' "$(text --width 80 --sort p50 story.bin)" 'p50'
matches 'a file has them all' "$(COLUMNS=80 text -o wide.txt story.bin && cat wide.txt)" 'p50.*p99.*IPC'

{
	printf '%s\n' 'task 1 init'
	seq 5000 | sed 's/.*/call f& &/'
} | mktrace >long.bin
# on_terminal COMMAND: runs it on a terminal of 100 columns.
on_terminal() {
	script -qec "stty cols 100; $1" /dev/null </dev/null | tr -d '\r'
}
matches 'a terminal gets the top rows' "$(on_terminal 'lprof-post long.bin')" '30 of 5,000 functions'
at_most 'at its width' "$(on_terminal 'lprof-post -c story.bin' | wc -L)" 100
matches 'and no binary' "$(on_terminal 'lprof-post --format pprof story.bin' || :)" 'is binary'
equal 'a pipe gets all rows' "$(lprof-post long.bin | grep -c ' f[0-9]*$')" 5000
equal 'and a stream too' "$(lprof-post --view calls long.bin | grep -c ' f[0-9]*$')" 5000

# The first 2,000 rows of a stream are kept to lay it out, and the rest take a quicker way.
mktrace >even.bin <<-'END'
	overhead 30 40
	task 7 d\xc3\xa9mon
	repeat 1000
	enter outer 1234567
	call tiny@module
	call caf\xc3\xa9 1500
	leave outer
	end
END
equal 'late rows of a stream look like early ones' \
	"$(lprof-post -c --view calls even.bin | sed -En 's/^[0-9]\.[0-9]{9}//p' | sort | uniq -c |
		awk '{ print $1 }' | xargs)" '1000 1000 1000'

for options in '--view flat' '--view calls' '--view calls --format json' '--format chrome'; do
	read -ra words <<<"$options"
	equal "a closed pipe ends $options quietly" \
		"$({ lprof-post "${words[@]}" long.bin | head -c1 >/dev/null; } 2>&1; echo $?)" 0
	refuses "a full disk fails $options" 1 'No space left' lprof-post "${words[@]}" -o /dev/full long.bin
done
mkdir kept
echo old >kept/report
refuses 'a write that fails half way' 1 'kept/report: File too large' \
	bash -c 'ulimit -f 8; lprof-post -o kept/report long.bin'
equal 'leaves the old file and no other' "$(cat kept/report; ls -A kept)" $'old\nreport'
refuses 'the trace is not overwritten' 2 'would replace the trace' lprof-post -o ./story.bin story.bin
refuses 'no directory for the output' 1 'cannot write no/such' lprof-post -o no/such story.bin
refuses 'no trace' 1 'trace.bin' lprof-post

# bad STATUS PATTERN OPTION...
bad() {
	refuses "${*:3}" "$1" "$2" lprof-post "${@:3}" story.bin
}
bad 1 'did you mean.* vfs_read' --function vfs_raed
bad 1 'did you mean.* cat' --comm cta
bad 1 '4242' --pid 4242
bad 1 'did you mean.* middle' --from-mark midle
bad 2 'did you mean tree' --view tre
bad 2 'use --format html' --view html
bad 2 'did you mean json' --format jsno
bad 2 'did you mean --calibrate' --calibarte
bad 2 "unknown option '-x'" -x
bad 2 'takes no value' --calibrate=yes
bad 2 'choose self, total' --sort speed
bad 2 '--top' --top many
bad 2 '--top' --top -1
bad 2 'INNER,OUTER' --overhead 40
bad 2 '--overhead' --overhead 40,x
bad 2 '--pid' --pid 1,,2
bad 2 'later than --from' --from 2s --until 1s
bad 2 'needs --function' --view histogram
bad 2 'needs --function' --focus
bad 2 'does not apply to --view flat' --fail-above 5
bad 2 'does not apply to --format folded' --format folded --top 5
bad 2 'leave out --view' --format folded --view tree
refuses 'a missing value' 2 '--view takes VIEW' lprof-post story.bin --view
matches '--version' "$(lprof-post --version)" '^lprof-post [0-9]+\.[0-9]+'

manual=$(sed 's/\\-/-/g' "$TESTS/../docs/man/lprof-post.1")
mapfile -t words < <(lprof-post --help | grep -oE -e '--[a-z-]+')
at_least 'the help names the options' ${#words[@]} 24
undocumented() {
	for word in "${words[@]}" "${views[@]}"; do
		grep -qe "$word" <<<"$manual" && grep -qe "$word" "$TESTS/../docs/reports.md" || echo "$word"
	done
}
silent 'the manual has every option and view' undocumented

# shellcheck source=user/lprof-post/completion.bash
. "$TESTS/../user/lprof-post/completion.bash"
completions() {
	COMP_WORDS=(lprof-post "$@") COMP_CWORD=$#
	_lprof_post lprof-post
	echo "${COMPREPLY[*]}"
}
equal 'options complete' "$(completions --cal)" '--calibrate'
equal 'views complete' "$(completions --view call)" 'callers calls'
equal 'formats complete' "$(completions --format c)" 'csv callgrind chrome'
equal "a view's own sort keys complete" "$(completions --view locks --sort m)" 'mean max'
