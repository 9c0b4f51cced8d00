# SPDX-License-Identifier: GPL-2.0-only
# Traces of each format version, from both architectures, keep giving their report. Never record them
# again: they stand for the files that users already have. All are from guests under icount.
#
#	v1		three "sync; echo"
#	v2		with values and user stacks: "callers repeat 3 5", "echo sample", and a cat that fails
#	v2-budget	60,000 calls of stat()

# Raw values only, since a better estimator may change the calibrated ones.
report() {
	lprof-post --format json "$1" |
		jq -c '.functions | sort_by(.name)[] | select(.user | not) |
			{ name, calls, wall_ns, raw_self, raw_total }'
}

# Without an include path or a library of lprof's.
cc -fsanitize=address,undefined -fno-sanitize-recover=all -o second-reader \
	"$TESTS"/readers/native/*.c -lzstd -lxxhash

for arch in x86_64 aarch64; do
	trace=$TESTS/samples/v1-$arch.bin
	equal "$arch by the second reader" "$(./second-reader <"$trace" | LC_ALL=C sort)" \
		"$(cat "${trace%.bin}.expected")"
	equal "$arch" "$(report "$trace")" "$(cat "${trace%.bin}.expected")"
	equal "$arch calibrates" "$(lprof-post --calibrate --format json "$trace" |
		jq '.functions[] | select(.name == "vfs_write") | 0 < .self.ns and .self.ns < .raw_self.ns')" true
done

for arch in x86_64 aarch64; do
	values=$TESTS/samples/v2-$arch.bin
	equal "$arch has version 2" "$(od -An -tu4 -j8 -N4 "$values" | xargs)" 2
	equal 'and its values, by the second reader' "$(./second-reader <"$values" | LC_ALL=C sort)" \
		"$(cat "${values%.bin}.expected")"
	equal 'and by lprof-post' "$(report "$values" 2>/dev/null)" "$(cat "${values%.bin}.expected")"
	matches 'echo wrote its seven bytes' \
		"$(lprof-post --view calls --function vfs_write "$values" 2>/dev/null)" 'count=7, .* = 7$'
	matches "printf()'s system call has the program's stack above it" \
		"$(lprof-post --format folded "$values" 2>/dev/null)" ';main;(in_recursion;){4}in_turns;printf;.*;vfs_fstatat'
	within "$arch with a budget has the calls of stat()" \
		"$(lprof-post --calibrate --format json "$TESTS/samples/v2-budget-$arch.bin" |
			jq '.functions[] | select(.name == "vfs_statx").calls')" 60000 5%
done

matches 'a merge of TSC cycles and core cycles says so' \
	"$(lprof-post --format json "$TESTS"/samples/v1-*.bin | jq -r .cycles_source)" '^mixed'

# The samples have no recursion, no interrupt inside a call and no frame of the tracer's.
mktrace >nested.bin <<'END'
task 7 first
enter outer 100
enter outer 20
context softirq
call handler 4000
context task
enter __traceiter_kmalloc 300
call helper 50
leave __traceiter_kmalloc
sleep 70000
call inner 3
leave outer
leave outer
END
equal 'the second reader leaves out of a total what is not its own' \
	"$(./second-reader <nested.bin | jq -sc 'map([.name, .calls, .raw_self.ns, .raw_total.ns]) | sort')" \
	'[["handler",1,4000,4000],["inner",1,3,3],["outer",2,120,123]]'
equal 'and lprof-post agrees' "$(report nested.bin)" "$(./second-reader <nested.bin | LC_ALL=C sort)"

# shellcheck disable=SC2002 # a pipe cannot seek
equal 'from a pipe' "$(cat "$trace" | report -)" "$(cat "${trace%.bin}.expected")"

head -c -1 "$trace" >cut.bin
equal 'a cut leaves the whole chunks' "$(report cut.bin 2>warning)" "$(cat "${trace%.bin}.expected")"
matches 'with a warning' "$(cat warning)" 'cut short'

cp "$trace" damaged.bin
printf 'damage' | dd of=damaged.bin bs=1 seek=5000 conv=notrunc status=none
refuses 'damage is an error' 1 'is damaged' lprof-post damaged.bin
