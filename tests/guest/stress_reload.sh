# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# ci: 6.12-arm64
# Loads, records and unloads under load, with tasks asleep in hooked calls.
# shellcheck disable=SC2086 # lists of addresses
# shellcheck source=tests/guest/support/stress.sh
. "$TESTS/guest/support/stress.sh"

# reload COUNT FUNCTION...
reload() {
	local count="$1" cycle

	shift
	for cycle in $(seq "$count"); do
		insmod /lprof.ko && stress-cycles "$cycle" 1 "$event" "$@" && rmmod lprof || return
	done
}

event=$(event_id)
functions=$(addresses $FUNCTIONS)
load_start

cycles=$(scaled 200 5)
check "$cycles loads with a filter" reload "$cycles" $functions
if ! is_quick; then
	cycles=$(scaled 20 1)
	check "$cycles loads on the whole kernel" reload "$cycles" "$(addresses hrtimer_nanosleep)"
fi

load_module
mkfifo pipe
quietly lprofctl start -b 256k -f "$FILTER"
cat pipe >woken &
sleeper=$!
exec 3>pipe
sleep 0.5
quietly lprofctl stop
load_stop
finish
echo 'up' >&3
exec 3>&-
wait $sleeper
equal 'a task returns from a hooked call after the module has gone' "$(cat woken)" up
