# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# What only the built module's machine code can show, and no guest: QEMU has no IBT.

# Nothing that a hook can reach before its gate is busy may be traceable, or it would recurse.
HOOK_OBJECTS=(record.o choose.o arguments.o trigger.o note.o ring.o)
NEVER_TRACED='^(__x86_(indirect|return)_thunk.*|__SCT__preempt_schedule_notrace|__stack_chk_fail'
NEVER_TRACED+='|mem(cpy|set)|__fortify_panic|pcpu_hot|const_pcpu_hot|this_cpu_off|pv_ops|BUG_func'
NEVER_TRACED+='|alt_cb_patch_nops|gic_nonsecure_priorities|lprof_.*)$'

for kernel in 6.12-amd64:x86_64 6.12-arm64:aarch64; do
	module=$("$TESTS/vm/build-module" "${kernel%:*}" | grep /lprof.ko)
	tools=${kernel#*:}-linux-gnu-
	site=__fentry__
	[[ $kernel == *amd64* ]] || site=__patchable_function_entries
	objects=("${HOOK_OBJECTS[@]/#/${module%/*}/kmod/}")

	wanted=$("${tools}nm" -uj "${objects[@]}" | grep -v -e : -e '^$' | sort -u)
	matches "${kernel%:*}: the hooks' objects were read" "$wanted" '^lprof_cpus$'
	equal "${kernel%:*}: the hooks call nothing traceable" \
		"$wanted" "$(grep -E "$NEVER_TRACED" <<<"$wanted")"

	sited=$(find "${module%/*}"/{kmod,calibrate} -name '*.o' | while read -r object; do
		if "${tools}objdump" -hr "$object" | grep "$site" >/dev/null; then
			basename "$object"
		fi
	done | sort | xargs)
	equal "${kernel%:*}: only the calibration targets and placeholders have hook sites" "$sited" \
		'hooked_tracepoint.o placeholders.o targets.o'
done

module=$("$TESTS/vm/build-module" 6.12-amd64 | grep /lprof.ko)
code=$(objdump -dr --no-show-raw-insn "$module")
for name in {un,}register_ftrace_graph ftrace_location_range kallsyms_on_each_symbol __module_address; do
	matches "$name is reached by a direct call or jump" \
		"$(grep -B1 -E "R_X86_64_PLT32\s+__SCT__lprof_$name-" <<<"$code")" '\s(call|jmp) +[0-9a-f]+ <'
done
lacks 'the files that make those calls make none through a pointer' \
	"$(objdump -dr "${module%/*}"/kmod/{hook/fgraph,symbols}.o)" '__x86_indirect_thunk|(call|jmp) +\*'
