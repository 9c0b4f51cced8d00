# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# kernels: 6.*-amd64 7.*-amd64
# vm: --with bpftrace
# BPF programs sit on a hooked function while recordings come and go, and the reverse.
# shellcheck disable=SC2086 # a list of addresses
# shellcheck source=tests/guest/support/stress.sh
. "$TESTS/guest/support/stress.sh"

GETPPID=__x64_sys_getppid

# A trampoline around the call, and a kprobe at its hook site. Prints "@NAME: COUNT" lines.
count_with_bpf() {
	bpftrace -q -e "kfunc:$GETPPID { @in = count() } kretfunc:$GETPPID { @out = count() }
		kprobe:$GETPPID { @probe = count() } kretfunc:hrtimer_nanosleep { @slept = count() }" \
		-c "$*"
}

load_module
functions=$(addresses $FUNCTIONS $GETPPID)
rounds=$(scaled 3 1)

quietly lprofctl start -b 16M -f "$GETPPID,hrtimer_nanosleep"
for _ in $(seq "$rounds"); do
	equal 'BPF sees each call under lprof' \
		"$(count_with_bpf "$(which ctl-load)" calls 1000 | grep -c ': 1000$')" 3
done
lprofctl stop
equal 'and lprof each call under BPF' "$(calls sys_getppid)" $((1000 * rounds))

cycles=$(scaled 50 7)
echo stress-cycles 0 "$cycles" "$(event_id)" $functions '&& touch cycled' >cycles.sh
quietly count_with_bpf /usr/bin/busybox sh cycles.sh
check "$cycles cycles under BPF" test -e cycled
finish
