# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# kernels: [67].*
# vm: --with postgresql-15 --timeout 1200
# ci: none
# The worked example of docs/recipes.md: Debian's PostgreSQL under pgbench.

# shellcheck source=tests/guest/support/ctl.sh
. "$TESTS/guest/support/ctl.sh"
# shellcheck source=tests/guest/support/postgres.sh
. "$TESTS/guest/support/postgres.sh"
# shellcheck source=tests/guest/support/user_stacks.sh
. "$TESTS/guest/support/user_stacks.sh"

CLIENTS=8
EACH=10
TRANSACTIONS=$((CLIENTS * EACH))
LOCK=lwlock__wait__start,lwlock__wait__done
QUERY=query__start,query__done

# hits PROBE: as the kernel's uprobe tracer has counted them.
hits() {
	awk -v probe="$1" '$2 ~ probe { sum += $3 } END { print sum }' uprobe_profile
}

insmod /lprof.ko
postgres_start
lprofctl start --cgroup /postgres --user-stacks -b 256M \
	-t "usdt:$POSTGRES:postgresql:lwlock__wait__start(arg1=string)" \
	-t "usdt:$POSTGRES:postgresql:lwlock__wait__done" \
	-t "usdt:$POSTGRES:postgresql:query__start(arg1=string)" \
	-t "usdt:$POSTGRES:postgresql:query__done"
pgbench -n -c $CLIENTS -t $EACH >pgbench.txt
sleep 1
cat "$TRACEFS/uprobe_profile" >uprobe_profile
lprofctl stop
postgres_stop
keep trace.bin uprobe_profile

matches 'pgbench has done its work' "$(cat pgbench.txt)" "processed: $TRANSACTIONS/$TRANSACTIONS"
equal 'nothing is lost' "$(report .lost_records)" 0

lprof-post -c --view spans --span $LOCK --by arg1 --format json >locks.json
at_least 'some backends have waited for a lock' "$(hits lwlock__wait__start)" 1
equal 'the waits are as many as the kernel counted' "$(jq '[.spans[].count] | add' locks.json)" \
	"$(hits lwlock__wait__done)"
matches 'they go by the name of the lock, and take time' \
	"$(jq -r '.spans[] | select(.wall_ns > 0).key' locks.json)" '^(WALWrite|BufferContent|ProcArray|LockManager)$'

lprof-post -c --view spans --span $QUERY --by arg1/shape --top 0 --format json >queries.json
equal 'so are the queries' "$(jq '[.spans[].count] | add' queries.json)" "$(hits query__done)"
equal "each of pgbench's seven statements runs once in each transaction" \
	"$(jq -c '[.spans[] | select(.key | test("^(BEGIN|UPDATE|SELECT abalance|INSERT|END)")).count]' queries.json)" \
	"$(jq -cn "[range(7) | $TRANSACTIONS]")"
equal 'and only the commit has the kernel sync a file' \
	"$(report '[.spans[] | select(.calls > 0).key] | join(" ")' --view spans --span $QUERY --by arg1/shape \
		--function syscall:fdatasync)" 'END;'

stacks=$(user_stacks sys_fdatasync --function syscall:fdatasync)
matches 'it does so from XLogFlush' "$stacks" \
	'^_start;.*;main;PostmasterMain;.*;PostgresMain;.*CommitTransactionCommand;.*;XLogFlush;.*fdatasync [0-9]+$'
equal 'and every fdatasync is beneath the WAL code' \
	"$(echo "$stacks" | awk '/;XLog(Background)?Flush;/ { sum += $NF } END { print sum }')" "$(calls 'sys_fdatasync$')"
echo "# $(complete_percent)% of the stacks are complete"
at_least '99% of all stacks reach the entry point' "$(complete_percent)" 99
