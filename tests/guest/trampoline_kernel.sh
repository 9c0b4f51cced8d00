# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# vm: --with e2fsprogs --module loop --module crc32c_generic --module ext4 --timeout 1200
# kernels: 6.*-amd64 6.12-arm64
# ci: none
# The main job through the trampoline, and a file system's modules hooked with the whole kernel.

# shellcheck source=tests/guest/support/main_job.sh
. "$TESTS/guest/support/main_job.sh"
# shellcheck source=tests/guest/support/trampoline.sh
. "$TESTS/guest/support/trampoline.sh"

FILES=20

modprobe loop
modprobe crc32c_generic
modprobe ext4
insmod /arguments.ko
insmod /lprof.ko
truncate -s 16M image
/usr/sbin/mke2fs -q -t ext4 image
mkdir disk

lprofctl start -b 64M --retval --user-stacks
results_hold 'with the whole kernel hooked'
mount -t ext4 -o loop image disk
for i in $(seq $FILES); do
	echo "file $i" >"disk/$i"
done
umount disk
mount -t ext4 -o loop image disk
content=$(cat disk/$FILES)
umount disk
lprofctl stop
equal 'what was written to a file system comes back' "$content" "file $FILES"
accounts_hold
profile
equal 'each creation is one call in its module' "$(of ext4_create '"\(.module) \(.calls)"')" "ext4 $FILES"
lacks 'no hook site is shared, and no stack is low' "$(warnings)" 'are missing'
rmmod lprof

main_job
