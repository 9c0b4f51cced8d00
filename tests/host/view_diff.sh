# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# The diff view and its regression gate.

# shellcheck source=tests/host/support/view.sh
. "$TESTS/host/support/view.sh"

mktrace >old.bin <<'END'
overhead 30 70
task 1 init
repeat 20
	call slower 1000
	call faster 1000
	call steady 1000
	call cloned.isra.0 400
	call dropped 100
	call noisy 100
	call noisy 1900
end
END
# Another build on another machine: other addresses, overhead, counts and clones.
mktrace >new.bin <<'END'
overhead 90 200
task 1 init
repeat 10
	call noisy 400
	call noisy 2000
	call added 100
	call cloned.constprop.0 400
	call steady 1000
	call faster 500
	call slower 1100
end
END

equal 'each function has its verdict' \
	"$(ask '[.functions[] | "\(.name) \(.verdict)"] | sort | join(", ")' --view diff old.bin new.bin)" \
	'"added new, cloned.constprop.0 same, dropped gone, faster better, noisy same, slower worse, steady same"'
equal 'per call' "$(of slower '[.before, .after, .change, .percent]' --view diff old.bin new.bin)" \
	'[1000,1100,100,10]'
equal 'the largest effect is first' "$(ask '.functions[0].name' --view diff old.bin new.bin)" '"faster"'
report=$(text --view diff old.bin new.bin)
matches 'a change within the noise is marked' "$report" '~\+20.0% .* noisy$'
matches 'a real one is not' "$report" ' \+10.0% .* slower$'

gate() {
	lprof-post --calibrate --view diff --fail-above "$@" old.bin new.bin
}
check 'the gate passes at its limit' gate 10
refuses 'and fails above it' 1 'the worst is slower, at \+10.0%' gate 9.5%
refuses 'whatever --top shows' 1 'slower' gate 5 --top 1
check 'it checks only the selection' gate 0 --function faster --function steady
refuses 'a failed gate still writes its report' 1 'slower' gate 5 --format json -o gate.json
equal 'which says so' "$(jq -c '[.passed, (.functions[] | select(.fails).name)]' gate.json)" \
	'[false,"slower"]'
refuses 'a gate with nothing to compare fails' 1 'nothing to check' \
	lprof-post --view diff --fail-above 5 old.bin story.bin
refuses 'one trace is too few' 2 'needs two traces' lprof-post --view diff old.bin
