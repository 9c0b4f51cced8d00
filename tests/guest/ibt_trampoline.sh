# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# vm: --machine ibt --memory 512M --timeout 1800
# kernels: 6.12-amd64
# ci: none
# The whole kernel through the trampoline, with indirect branch tracking enforced.

# shellcheck source=tests/guest/support/main_job.sh
. "$TESTS/guest/support/main_job.sh"
# shellcheck source=tests/guest/support/trampoline.sh
. "$TESTS/guest/support/trampoline.sh"

matches 'IBT is on' "$(dmesg)" 'Indirect Branch Tracking enabled'
insmod /known.ko
insmod /arguments.ko
insmod /lprof.ko
record_whole_kernel
lprofctl start --retval --args 'takes_*' --depth 9 -f :mod:arguments
results_hold hooked
lprofctl stop
profile
equal 'a function with stack arguments is recorded' "$(of takes_16 .calls)" 1
traps indirect_sealed 'Missing ENDBR: indirect_sealed'
