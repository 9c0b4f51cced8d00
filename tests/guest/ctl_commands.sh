# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# ci: 6.12-arm64
# start, stop, status, record and mark, and what they do to files.
# shellcheck source=tests/guest/support/ctl.sh
. "$TESTS/guest/support/ctl.sh"

for command in start stop status 'mark x' 'list functions' 'record true'; do
	# shellcheck disable=SC2086
	refuses "$command says how to load the module" 1 'not loaded.*insmod' lprofctl $command
done
load_module
refuses 'an ordinary user is told to be root' 1 'as root' su nobody -c "$(which lprofctl) start"
refuses 'stop without start' 1 "not recording.*lprofctl start" lprofctl stop
refuses 'mark without start' 1 "not recording.*lprofctl start" lprofctl mark x

set -- -f '*sys_getppid' -b 1M

# A pipe and a further descriptor: the substitution would hang if the reader kept either.
matches 'start returns, and names the file' "$(lprofctl start "$@" 2>&1 5>&1)" "to $PWD/trace.bin"
ctl-load calls 100
lprofctl mark half way
ctl-load calls 200
lprofctl mark 'the end'
ctl-load calls 400
matches 'status shows the recording' "$(lprofctl status | xargs)" \
	'state: recording .* mode: stream buffers: 2 x 1.00 MiB .* lost: 0'
equal 'the reader has a session of its own' "$(cut -d' ' -f6 "/proc/$(reader)/stat")" "$(reader)"
equal 'it runs at nice -20' "$(cut -d' ' -f19 "/proc/$(reader)/stat")" -20
if [ -e /proc/self/autogroup ]; then
	matches 'so does its autogroup' "$(cat "/proc/$(reader)/autogroup")" 'nice -20$'
	lacks "but not the caller's" "caller: $(cat /proc/self/autogroup)" 'nice -20$'
else
	skip 'so does its autogroup' 'this kernel has none'
fi
check 'khugepaged leaves it alone' grep -q 'THP_enabled:.0' "/proc/$(reader)/status"
refuses 'a second start is refused' 1 "already recording.*lprofctl stop" lprofctl start
refuses 'so is record' 1 'already recording' lprofctl record -- touch ran
check 'whose command does not run' test ! -e ran
matches 'stop gives the summary' "$(lprofctl stop 2>&1)" 'wrote .*trace.bin: [0-9,]+ calls.* 0 lost$'
clean 'after stop'
within 'the calls are there' "$(calls sys_getppid)" 700 5
within 'marks cut the trace' \
	"$(calls sys_getppid --from-mark 'half way' --until-mark 'the end')" 200 2
equal 'only its owner can read the trace' "$(stat -c '%a %u' trace.bin)" '600 0'
matches 'status remembers' "$(lprofctl status)" '^last: +wrote'
refuses 'a second stop' 1 'not recording' lprofctl stop

first=$(md5sum <trace.bin)
refused 'a start with a bad filter' 2 'matches no function' -f no_such_function
refuses 'a missing command' 1 "cannot run 'no-such-command'" lprofctl record -- no-such-command
printf '#!/no/such/interpreter\n' >broken
chmod +x broken
refuses 'a command whose exec fails' 1 "cannot run './broken'" lprofctl record "$@" -- ./broken
clean 'after a failed exec'
equal 'refusals leave the trace alone' "$(md5sum <trace.bin) $(echo trace.bin* .lprof*)" \
	"$first trace.bin .lprof*"

# beside_bystander COMMAND...: gives it a script whose child makes 123 calls, and an outsider 1,000.
beside_bystander() {
	{ read -r _ <go && ctl-load calls 1000 && echo >back; } &
	"$@" -- sh -c 'echo >go; read -r _ <back; ctl-load calls 123; true'
	wait $!
}

mkfifo go back
beside_bystander env SUDO_UID=65534 SUDO_GID=65534 lprofctl record "$@"
equal 'record follows the children of the command, and nobody else' \
	"$(calls sys_getppid --comm ctl-load)" 123
equal 'the last trace is kept' "$(md5sum <trace.bin.old)" "$first"
equal 'under sudo the trace is the invoking user'"'"'s' "$(stat -c '%a %u:%g' trace.bin)" \
	'600 65534:65534'
beside_bystander lprofctl record "$@" -a
equal 'record -a has everybody' "$(calls sys_getppid --comm ctl-load)" 1123

refuses "record passes on the command's status" 42 wrote lprofctl record "$@" sh -c 'exit 42'
refuses 'and its signal' 137 wrote lprofctl record "$@" -- sh -c 'kill -KILL $$'
heritage='grep -E "^(Sig[BI]|THP)" /proc/self/status; ls /proc/self/fd; cut -d" " -f19 /proc/self/stat'
equal 'the command inherits nothing of the reader' \
	"$(lprofctl record "$@" -- sh -c "$heritage")" "$(sh -c "$heritage")"

lprofctl record "$@" -- sh -c 'ctl-load calls 50; touch ready; exec sleep 600' 2>log &
eventually test -e ready
kill -INT $!
status=0
wait $! || status=$?
matches 'Ctrl-C ends record and its command' "$status $(cat log)" '^(130|143) .*wrote .*interrupted'
within 'and finishes the file' "$(calls sys_getppid)" 50 1
lacks 'which gives no warning' "$(lprof-post trace.bin 2>&1)" 'cut short'
clean 'after Ctrl-C'

lprofctl record "$@" -a 2>log &
eventually grep -q Ctrl-C log
check 'stop ends a record without a command' lprofctl stop
check 'which succeeds' wait $!

mkdir elsewhere
echo precious >elsewhere/file
ln -s elsewhere/file link
lprofctl record "$@" -o link -- true
equal 'a link is followed, and what it led to is kept' \
	"$(readlink link) $(cat elsewhere/file.old) $(head -c6 link | tail -c5)" \
	'elsewhere/file precious LPROF'
check 'a device is written to' lprofctl record "$@" -o /dev/null -- true
check 'and stays one' test -c /dev/null -a ! -e /dev/null.old
mkfifo first second
cat first &
first=$!
sh -c 'cat second; exec ctl-load calls 7' &
lprofctl record "$@" -p "$first,$!" &
recorder=$!
eventually in_state recording
: >first
wait $first
sleep 0.5
: >second
check 'record -p ends with the last of its processes' eventually in_state idle
wait $recorder
equal 'and has its calls' "$(calls sys_getppid)" 7

mkfifo pipe
refused 'a FIFO with no reader' 1 'nothing is reading' -o pipe
exec 5<>pipe
cat pipe >trace.bin 5>&- &
lprofctl record "$@" -o pipe -- ctl-load calls 9
exec 5>&-
wait $!
equal 'a FIFO carries a trace' "$(calls sys_getppid)" 9

ln -s nowhere dangling
mkdir read-only blocked.old
echo x >blocked
mount -t tmpfs -o ro none read-only
refused 'a dangling link' 1 'link to nothing' -o dangling
refused 'a directory' 1 'is a directory' -o elsewhere
refused 'a missing directory' 1 'cannot write missing/x: No such file' -o missing/x
refused 'a read-only directory' 1 'cannot write read-only/x: Read-only' -o read-only/x
refused 'a full device' 1 '/dev/full.*No space' -o /dev/full
refused 'a directory in the place of NAME.old' 1 'blocked.old.*directory' -o blocked
refused 'a buffer that cannot be had' 1 '-b' -b 60G
umount read-only
clean 'at the end'
check 'the module unloads' rmmod lprof

# This cannot be undone, so it comes last.
mount -t securityfs none /sys/kernel/security
echo integrity >/sys/kernel/security/lockdown
refuses 'a kernel that enforces signatures rejects the module' 1 lprof.ko sh -c 'insmod /lprof.ko || exit 1'
refuses 'and lprofctl says how to sign it' 1 'Secure Boot.*mokutil --import' lprofctl start
