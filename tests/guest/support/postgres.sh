# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# Debian's PostgreSQL in a guest, in the cgroup /postgres. It needs --with postgresql-15.

POSTGRES_BIN=/usr/lib/postgresql/15/bin
# shellcheck disable=SC2034 # for those who source this
POSTGRES=$POSTGRES_BIN/postgres
export PATH="$POSTGRES_BIN:$PATH" PGHOST=/tmp PGUSER=nobody PGDATABASE=postgres

postgres_start() {
	mount -t cgroup2 none /sys/fs/cgroup
	mkdir /sys/fs/cgroup/postgres /tmp/data
	chown nobody /tmp/data
	su nobody -c "cd /tmp; $POSTGRES_BIN/initdb --no-sync --locale=C -A trust -D /tmp/data" >/dev/null
	(
		echo 0 >/sys/fs/cgroup/postgres/cgroup.procs
		su nobody -c "cd /tmp; $POSTGRES_BIN/pg_ctl -s -w -t 300 -D /tmp/data -l /tmp/data/log start \
			-o '-k /tmp -c listen_addresses= -c autovacuum=off -c jit=off -c shared_buffers=32MB'"
	)
	pgbench -q -i -I dtGp 2>/dev/null
}

postgres_stop() {
	su nobody -c "cd /tmp; $POSTGRES_BIN/pg_ctl -s -w -D /tmp/data -m immediate stop"
}
