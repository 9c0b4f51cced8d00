# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# kernels: [67].*
# vm: --with nginx-light --with apache2-utils --with python3.11-minimal --with libpython3.11-stdlib
# ci: none
# The stacks of Debian's nginx and Python reach their entry points. postgres.sh has PostgreSQL's.

# shellcheck source=tests/guest/support/user_stacks.sh
. "$TESTS/guest/support/user_stacks.sh"
insmod /lprof.ko

# These are the outermost calls of all that a program asks of the kernel.
HOOKS='syscall:*,handle_mm_fault'

mkdir -p /tmp/www /var/lib/nginx /var/log/nginx
head -c 4096 /dev/zero >/tmp/www/page
cat >/tmp/nginx.conf <<END
user root root;
pid /tmp/nginx.pid;
events {}
http { access_log /tmp/access.log; server { listen 127.0.0.1:8080; root /tmp/www; } }
END
nginx -c /tmp/nginx.conf
lprofctl record --user-stacks -f "$HOOKS" --sample 500 -p "$(pidof nginx | tr ' ' ,)" -- \
	ab -q -c 4 -n 300 http://127.0.0.1:8080/page >/dev/null
nginx -c /tmp/nginx.conf -s stop
echo "# nginx: $(complete_percent)% are complete"
at_least "99% of nginx's stacks reach its entry" "$(complete_percent)" 99
matches 'and each request is logged from the same place' "$(user_stacks 'sys_write$')" \
	'^[^;[]*;__libc_start_main;.*;main;ngx_master_process_cycle;.*;ngx_http_free_request;.*;write 300$'

cat >job.py <<'END'
import hashlib, json, os, sqlite3, subprocess, threading, zlib

def work():
    for turn in range(100):
        text = json.dumps({"turn": list(range(200))}).encode()
        hashlib.sha256(zlib.compress(text)).digest()
        os.getppid()

threads = [threading.Thread(target=work) for _ in range(2)]
for thread in threads:
    thread.start()
work()
for thread in threads:
    thread.join()
database = sqlite3.connect("/tmp/database")
database.execute("create table numbers (value)")
database.commit()
END
lprofctl record --user-stacks -f "$HOOKS" --sample 500 -- python3.11 job.py
echo "# Python: $(complete_percent)% are complete"
at_least "so do 99% of Python's, from its exec to its exit" "$(complete_percent)" 99
equal 'in all of its threads' \
	"$(user_stacks sys_getppid | grep -v incomplete | awk '/_PyEval_EvalFrameDefault/ { calls += $NF } END { print calls }')" 300
keep trace.bin
