# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# vm: --with stress-ng
# kernels: [67].*-amd64 6.12-arm64 7.*-arm64 debug-arm64
# The soak and the main job, through the trampoline and with return values.

# shellcheck disable=SC2034 # trampoline.sh reads it
HOOK_OPTIONS='--retval --args vfs_read,vfs_write'
# This hook fills a buffer about four times as fast, so this one lasts as long as the plain soak's.
# shellcheck disable=SC2034 # soak.sh reads it
SOAK_BUFFER=32M
# shellcheck source=tests/guest/support/trampoline.sh
. "$TESTS/guest/support/trampoline.sh"
# shellcheck source=tests/guest/support/soak.sh
. "$TESTS/guest/support/soak.sh"
# shellcheck source=tests/guest/support/main_job.sh
. "$TESTS/guest/support/main_job.sh"

if [ "$KERNEL" = debug-arm64 ]; then
	skip 'the main job' 'it records a test module, and this kernel has no BTF for modules'
else
	main_job
fi
