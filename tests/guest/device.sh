# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# The device serves a client of release 0.1, and refuses a buggy one and anyone but the real root.
# shellcheck source=tests/guest/support/stress.sh
. "$TESTS/guest/support/stress.sh"

load_module
getppid=$(awk '$3 ~ /^__(x64|arm64)_sys_getppid$/ { print $1 }' /proc/kallsyms)

[ "$KERNEL" = 6.1-arm64 ] || insmod /lprof_trampoline.ko
device-arguments "$getppid"
clean 'after bad arguments'
taskset -c 0 device-mappings "$getppid"
clean 'after bad mappings'
released-client "$getppid"
clean 'after a client of release 0.1'

equal 'the device is for root alone' "$(stat -c '%a %U' /dev/lprof)" '600 root'
refuses 'a user is refused' 1 'no permission.*as root' su nobody -c "$(which lprofctl) status"
chmod 666 /dev/lprof
refuses 'even if its mode is loosened' 1 'not permitted' su nobody -c 'cat /dev/lprof'
refuses "so is a user namespace's root" 1 'user namespace' unshare -r lprofctl status
refuses 'whoever made the namespace' 1 'not permitted' su nobody -c 'unshare -r cat /dev/lprof'
clean 'after those'

# Lockdown cannot be undone, so it comes last.
if mount -t securityfs none /sys/kernel/security 2>/dev/null; then
	echo integrity >/sys/kernel/security/lockdown
	check 'lockdown for integrity allows it' lprofctl status
	echo confidentiality >/sys/kernel/security/lockdown
	refuses 'for confidentiality, the device is refused' 1 'rejected' cat /dev/lprof
	refuses 'and lprofctl explains' 1 'lock(ed )?down' lprofctl start
else
	skip 'lockdown' 'this kernel has none'
fi
check 'the module unloads' rmmod lprof
check_leaks
