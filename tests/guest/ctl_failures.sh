# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# ci: 6.12-arm64
# A reader that is killed, suspended or out of disk, and commands that race.
# shellcheck source=tests/guest/support/ctl.sh
. "$TESTS/guest/support/ctl.sh"

load_module
set -- -f '*sys_getppid' -b 256k

# Calibration and symbols come first, and take about half of this.
has_grown() {
	[ "$(stat -c %s trace.bin)" -gt 60000 ]
}

lprofctl start "$@"
until has_grown; do
	ctl-load calls 20000
done
kill -KILL "$(reader)"
check 'the hooks go with a killed reader' eventually is_pristine
refuses 'stop reports the death' 1 'reader died' lprofctl stop
matches 'so does status' "$(lprofctl status)" '^last: .*reader died'
refuses 'the trace reads as cut short' 0 'cut short' lprof-post -o /dev/null trace.bin
at_least 'and has what was written' "$(calls sys_getppid)" 1000

lprofctl start "$@"
ctl-load calls 100
kill -TERM "$(reader)"
eventually in_state idle
refuses 'a terminated reader finishes the file' 0 'already stopped: wrote.*interrupted' lprofctl stop
equal 'with all calls' "$(calls sys_getppid)" 100

is_unhooked() {
	[ -z "$(cat "$TRACEFS/enabled_functions")" ]
}

is_stuck_writing() {
	grep -qs pipe_write "/proc/$(reader)"/task/*/stack
}

# The reader's writes block once the FIFO is full, which the filler sees to.
mkfifo stalled
exec 5<>stalled
lprofctl start "$@" -o stalled 5>&-
head -c 1000000 /dev/zero | tr '\0' x >stalled 5>&- &
filler=$!
ctl-load calls 50000
eventually is_stuck_writing
kill -TERM "$(reader)"
check 'a signal unhooks the kernel while the reader is stuck in a write' eventually is_unhooked
kill $filler
exec 5>&-
eventually in_state idle
clean 'once the FIFO has gone'

has_stopped() {
	! in_state recording
}

# A budget writes before start returns. This leaves one page of the FIFO, for the file's header.
exec 5<>stalled
head -c 61440 /dev/zero >&5
lprofctl start --budget 30 -o stalled 2>log 5>&- &
eventually is_stuck_writing
check 'a start can be stuck in a write with the kernel recording' in_state recording
kill -TERM "$(reader)"
check 'which a signal ends too' eventually has_stopped
exec 5>&-
wait $! || true
matches 'and start says so' "$(cat log)" 'interrupted while starting'
clean 'after a start that was stuck'

lprofctl start "$@"
kill -STOP "$(reader)"
ctl-load calls 50000
matches 'status shows a suspended reader' "$(lprofctl status)" '^reader: .*suspended'
lprofctl stop 2>log
matches 'stop resumes it' "$(cat log)" 'suspended; resuming'
lost=$(sed -n 's/.* \([0-9,]*\) lost (raise -b.*/\1/p' log | tr -d ,)
at_least 'and states the loss' "$lost" 50000
equal 'as the trace does' "$(report .lost_records)" "$lost"
clean 'after a suspended reader'

mkdir small
mount -t tmpfs -o size=400k none small
lprofctl start "$@" -o small/trace.bin
while in_state recording; do
	ctl-load calls 20000
done
eventually in_state idle
refuses 'a full disk stops the recording, with the loss' 1 \
	'No space.*readable but [0-9,]+ of [0-9,]+ records are lost' lprofctl stop
clean 'after a full disk'
cp small/trace.bin .
at_least 'what was written is readable' "$(calls sys_getppid)" 1000
refused 'a start on the full disk' 1 'No space' -o small/second.bin
equal 'leaves no file' "$(ls -A small)" trace.bin
umount small

refuses "a file size limit fails record, whatever the command's status" 1 'File too large' \
	sh -c 'ulimit -f 16; exec lprofctl record "$@" -- ctl-load calls 50000' sh "$@"
clean 'after a file size limit'

for i in 1 2 3 4; do
	lprofctl start "$@" -o "race$i.bin" 2>"start$i.log" &
done
wait
equal 'one of four racing starts wins' "$(find . -name 'race*' -o -name '.lprof*' | wc -l)" 1
equal 'the others say why not' "$(cat start?.log | grep -c 'already recording')" 3
for i in 1 2 3 4; do
	lprofctl stop 2>"stop$i.log" &
done
wait
at_least 'of four racing stops, one at least has the summary' "$(cat stop?.log | grep -c wrote)" 1
equal 'and the rest find nothing to stop' "$(cat stop?.log | grep -c 'wrote\|not recording')" 4
clean 'after the races'
check 'the module unloads' rmmod lprof
