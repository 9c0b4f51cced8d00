# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# kernels: [67].*-amd64 6.12-arm64 7.*-arm64
# Errors are traced to the functions where they begin, and a function's cost goes by its argument.
# shellcheck source=tests/guest/support/ctl.sh
. "$TESTS/guest/support/ctl.sh"
# shellcheck source=tests/guest/support/trampoline.sh
. "$TESTS/guest/support/trampoline.sh"

load_module
insmod /arguments.ko
mkdir -p /tmp/lookup/closed
touch /tmp/lookup/file
chmod 0 /tmp/lookup/closed

lprofctl record -b 32M --retval -g syscall:chdir -- failing /tmp/lookup
clean 'after recording return values'

# origins ERROR: "COUNT ORIGIN" for each origin of that error of chdir. Where the compiler has
# cloned the function, and so it has no types, that is the one named beside its caller.
origins() {
	report "[.errors[] | select(.syscall == \"chdir\" and .error == \"$1\") |
		.origin = (.untyped_callee // .origin)] | group_by(.origin) |
		map(\"\\(map(.count) | add) \\(.[0].origin)\") | join(\", \")" --view errors
}
matches 'a missing name' "$(origins ENOENT)" '^7 step_into[._a-z0-9]*$'
matches 'a file in the middle of a path, and at its end' "$(origins ENOTDIR)" \
	'^4 link_path_walk[._a-z0-9]*, 5 path_lookupat$'
matches 'a directory that may not be searched' "$(origins EACCES)" '^3 generic_permission$'
equal 'the failed calls are selected, and not those that worked' \
	"$(calls sys_chdir -f syscall:chdir --failed) of $(calls sys_chdir)" '19 of 21'

lprofctl record -b 4M --retval --args vfs_read -f 'planted_*,vfs_read' -- sh -c "echo 11 >$ARGUMENTS/fail
	dd if=/dev/zero of=/dev/null bs=777 count=6; dd if=/dev/zero of=/dev/null bs=70000 count=4" 2>/dev/null
equal 'a planted error' \
	"$(report '.errors[] | select(.error == "EINVAL") | "\(.count) \(.origin) \(.module) \(.returned_by)"' --view errors)" \
	'11 planted_refuse arguments planted_request'
equal 'reads by their size' \
	"$(report '[.functions[] | select(.key | test("^(777|70000)$")) | "\(.key)=\(.calls)"] | sort | join(" ")' \
		-f vfs_read --by count)" '70000=4 777=6'
matches 'a call has its values' "$(lprof-post --view calls -f vfs_read --key count=777 trace.bin)" \
	'vfs_read\(file=0x[0-9a-f]+, buf=0x[0-9a-f]+, count=777, pos=[^)]+\) = 777$'
matches 'the header names the hook' "$(lprof-post trace.bin)" 'hooked by trampoline'
clean 'at the end'
