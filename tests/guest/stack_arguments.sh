# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# vm: --module ext4 --timeout 600
# kernels: [67].*-amd64 6.12-arm64 7.*-arm64
# ci: none
# Classifies the whole running kernel and a file system's module, for tests/host/stack_arguments.sh to check.

insmod /lprof.ko
modprobe ext4
lprofctl list functions >all.txt
lprofctl list functions --hook trampoline >classified.txt
equal 'every function is either hooked or named as left out' \
	"$(sed 's/^# //; s/:* .*//' classified.txt | sort -u | md5sum)" "$(sort -u all.txt | md5sum)"
at_most 'fewer than one in a hundred is left out' "$(grep -c '^#' classified.txt)" $(($(wc -l <all.txt) / 100))
matches 'the clone of link_path_walk is hooked' "$(grep link_path_walk classified.txt)" '^link_path_walk'
lacks 'every system call has its types' "$(grep '^__[a-z0-9]*_sys_' classified.txt)" '^[a-z0-9_]* .*untyped'
keep classified.txt
