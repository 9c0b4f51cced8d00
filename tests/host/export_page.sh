# SPDX-License-Identifier: GPL-2.0-only
# Chromium opens the HTML report offline, and each control shows what the scenario says.

mktrace <"$TESTS/readers/scenario" >trace
printf '%s\n' 'task 1 lossy' 'call before 10' 'lose 1234' 'call after 20' | mktrace >lossy
lprof-post --calibrate --format html -o page.html trace
lprof-post --format html -o raw.html trace
lprof-post --format html -o lossy.html lossy 2>/dev/null
lprof-post --calibrate --format json trace >flat.json
"$TESTS/readers/run" report page.html walk raw.html lossy.html >seen.json

seen() {
	jq -cr "$1" seen.json
}

equal 'no error, dialog or request' "$(seen .trouble)" '[]'
equal 'it opens calibrated' "$(seen '.opened[0].whole')" '2530 ns, calibrated'
equal 'the metric switch' "$(seen '.views["calibrated instructions"].whole')" '1265 instructions, calibrated'
equal 'the raw switch' "$(seen '.views["raw ns"].whole')" \
	"$(jq '[.functions[].raw_self.ns] | add' flat.json) ns, raw"
for view in {raw,calibrated}' '{ns,instructions}; do
	prefix=${view% *}_ metric=${view#* }
	prefix=${prefix#calibrated_}
	equal "the table is the flat view: $view" \
		"$(seen ".views[\"$view\"].functions |
			map(select(.[0] != \"[hardirq]\") | [.[1, 2, 4]]) | sort")" \
		"$(jq -c "[.functions[] |
			[.calls, .${prefix}self.$metric, .${prefix}total.$metric]] | sort" flat.json)"
done
equal 'the dearest is first, and a negative one last' \
	"$(seen '.opened[0].functions | [first, last] | map(.[0, 2])')" '["copy",1480,"tiny",-20]'

equal 'sorting by calls' "$(seen '.sorted[0] | map(.[1]) | [first, . == (sort | reverse)]')" '[7,true]'
equal 'and the other way' "$(seen '.sorted[1] | map(.[1]) | [last, . == sort]')" '[7,true]'
equal 'sorting by name' "$(seen '.sorted[2] | map(.[0]) | [last, . == sort]')" '["walk",true]'

equal 'a search sums recursion once' "$(seen .search.matched)" 'matched: 300 ns (11.86%)'
equal 'marks frames and filters the table' "$(seen '.search | [.repainted, .functions[][0]]')" '[true,"walk"]'
equal 'callers' "$(seen '.search.callers | map(.[:3])')" '[["vfs_read",3,300],["walk",3,0]]'
equal 'callees' "$(seen '.search.callees | map(.[:3])')" '[["copy",3,180],["walk",3,0]]'
equal 'a click zooms, and the button undoes it' \
	"$(seen '.zoom | [.left, .zoomed, .right != .left, .reset == .right]')" '["vfs_read","vfs_read",true,true]'

names=$(seen '.opened[0].functions[][0]')
matches 'a closing tag is text' "$names" '^</script><script>alert\(1\)</script><!--$'
matches 'so is an image' "$names" '^<img src=x onerror=alert\(1\)>/\*SLOT\*/$'
matches 'so are control characters' "$names" '^\(1\)\\x0afn=x\\x1b\[31m\\xff$'
equal 'no script was added' "$(seen '.opened[0].scripts')" 2

matches 'the constants show' "$(seen '.opened[0].constants[]')" '^0\sinner\s30\.00\s'
matches 'for the chosen metric' "$(seen '.views["raw instructions"].constants[]')" '^0\souter\s20\.00\s'
equal 'without --calibrate it opens raw, and can switch' \
	"$(seen '.opened[1] | [(.whole | endswith("raw")), .canCalibrate]')" '[true,true]'
equal 'but not without a calibration pass' "$(seen '.opened[2].canCalibrate')" false
matches 'which it says' "$(seen '.opened[2].note')" '^Not calibrated'
matches 'losses head the page' "$(seen '.opened[2].warnings[0]')" '^1,234 records were lost'
equal 'and only when there are some' "$(seen '.opened[0].warnings')" '[]'
