# SPDX-License-Identifier: GPL-2.0-only
# Recordings of three kernels, whose events are laid out differently, agree with trace-cmd.
samples=$TESTS/samples

# counts FILE: "name calls" for each function that has a whole call.
counts() {
	lprof-post --format json "$1" |
		jq -r '.functions[] | select(.calls > 0 and .module != "") | "\(.name) \(.calls)"' | sort
}

# The same from trace-cmd's raw events, by pairing them per task and depth.
expected_counts() {
	trace-cmd report -R "$1" | awk '
		match($0, /func=[^ ]+ depth=[0-9]+/) {
			call = substr($0, RSTART + 5, RLENGTH - 5)
			key = $1 " " call
			if (/funcgraph_entry/) open[key] = 1
			else if (open[key]) { open[key] = 0; sub(/ .*/, "", call); calls[call]++ }
		}
		END { for (name in calls) print name, calls[name] }' | sort
}

wall() {
	lprof-post --format json "$1" | jq '.functions[] | select(.name == "rw_verify_area").wall_ns'
}

for dat in "$samples"/graph-*.dat; do
	name=$(basename "$dat" .dat)
	expected=$(expected_counts "$dat")
	matches "$name has the three syncs" "$expected" '^ksys_sync 3$'
	equal "$name.dat" "$(counts "$dat")" "$expected"
	equal "$name.txt" "$(counts "${dat%.dat}.txt")" "$expected"
	equal "$name durations" "$(wall "${dat%.dat}.txt")" "$(awk '/us .*rw_verify_area.*;/ {
		for (i = 2; i <= NF; i++) if ($i == "us") sum += $(i - 1) * 1000 }
		END { printf "%.0f", sum }' "${dat%.dat}.txt")"
	trace-cmd convert --file-version 6 -i "$dat" -o old.dat >/dev/null 2>&1
	equal "$name as version 6" "$(counts old.dat)" "$expected"
done

for option in '' -l -t -R --ts-diff '-O fgraph:tailprint -O fgraph:depth'; do
	# shellcheck disable=SC2086 # some are several words
	equal "trace-cmd report $option" "$(trace-cmd report $option "$dat" | counts -)" "$expected"
done

text=${dat%.dat}.txt
{ printf '\xef\xbb\xbfroot@box:~# cat trace\n'; cat "$text"; echo 'root@box:~#'; } | sed 's/$/\r/' >saved
equal 'a byte order mark, a prompt and CRLF' "$(counts saved)" "$expected"
iconv -t UTF-16 "$text" >saved
equal 'UTF-16' "$(counts saved)" "$expected"

refuses 'there is nothing to calibrate with' 1 --overhead lprof-post --calibrate "$dat"
head -c 3000 "$dat" >cut.dat
refuses 'a trace.dat that is cut' 1 'damaged or cut short' lprof-post cut.dat
gzip <"$text" >text.gz
refuses 'compressed text' 1 'gzip -dc' lprof-post text.gz
refuses 'some other file' 1 'not an lprof trace' lprof-post "$TESTS/run"
