# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# How fast the reader empties the rings, on the host, with the records of a real trace.

build drain
[[ -s trace.bin ]] || guest --kernel 6.12-arm64 --dir . '
	insmod /lprof.ko
	lprofctl start --mode fill -b 32M
	for _ in 1 2; do
		while true; do
			ls -lR /usr /sys/devices/system | wc
			cat /proc/self/maps /proc/meminfo | sort
		done >/dev/null &
	done
	until lprofctl status | grep -q "^state: *idle"; do sleep 1; done
	lprofctl stop' >&2

figures=$(drain trace.bin)
read -r bytes stored records one two copy write rushed rushed_bytes <<<"$figures"

# rate NAME SECONDS BYTES_WRITTEN
rate() {
	row "$1" "$(calc %.0f "$bytes / $2 / 1e6")" "$(calc %.1f "$records / $2 / 1e6")" \
		"$(calc %.2f "$2 / $write")" "$(calc %.1f "$3 / 1e6")"
}

echo "$records records of an arm64 guest, in wall time on $(host)"
{
	row '' 'ring MB/s' 'M records/s' 'time / write' 'file MB'
	rate 'lprofctl, one thread' "$one" "$stored"
	rate 'lprofctl, one thread, outrun' "$rushed" "$rushed_bytes"
	rate 'lprofctl, two threads' "$two" "$stored"
	rate 'write() of the rings' "$write" "$bytes"
	rate 'memcpy() of the rings' "$copy" 0
} | table
target 'two threads over one' "$(calc %.2f "$one / $two")" '>=' 1.6
