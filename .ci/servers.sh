# A throwaway PostgreSQL, PgBouncer and Redis on loopback. Each function takes the directory that holds their files.

free_port() {
    python3 -c 'import socket; s = socket.socket(); s.bind(("127.0.0.1", 0)); print(s.getsockname()[1])'
}

postgresql_tool() {
    local tool
    tool=$(printf '%s\n' /usr/lib/postgresql/*/bin/"$1" | sort --version-sort | tail -n 1)
    shift
    # PostgreSQL refuses to run as root.
    if ((EUID == 0)); then (cd / && runuser -u postgres -- "$tool" "$@"); else "$tool" "$@"; fi
}

# Sets $postgresql_url.
start_postgresql() {
    local home=$1/postgresql port
    port=$(free_port)
    mkdir "$home"
    if ((EUID == 0)); then chmod o+x "$1" && chown postgres "$home"; fi
    postgresql_tool initdb --pgdata "$home" --username zongyang --auth trust --encoding UTF8 --locale C.UTF-8 \
        --no-sync >/dev/null
    postgresql_tool pg_ctl start --pgdata "$home" --log "$home/log" --silent \
        --options "-h 127.0.0.1 -p $port -k $home -c fsync=off"
    postgresql_url=postgres://zongyang@127.0.0.1:$port/postgres
}

# Call after start_postgresql. Sets $pgbouncer_port.
start_pgbouncer() {
    local home=$1/postgresql server=${postgresql_url##*:} user=()
    pgbouncer_port=$(free_port)
    # The reset after every transaction makes whatever relies on a session fail each time, not just under load.
    cat >"$home/pgbouncer.ini" <<-END
	[databases]
	* = host=127.0.0.1 port=${server%/*} user=zongyang
	[pgbouncer]
	listen_addr = 127.0.0.1
	listen_port = $pgbouncer_port
	unix_socket_dir =
	auth_type = any
	pool_mode = transaction
	server_reset_query_always = 1
	server_idle_timeout = 1
	logfile = $home/pgbouncer.log
	pidfile = $home/pgbouncer.pid
	END
    if ((EUID == 0)); then user=(--user postgres); fi
    /usr/sbin/pgbouncer --daemon --quiet "${user[@]}" "$home/pgbouncer.ini"
}

# Sets $redis_url.
start_redis() {
    local port
    port=$(free_port)
    redis-server --bind 127.0.0.1 --port "$port" --dir "$1" --save '' --logfile redis.log &
    redis_pid=$!
    until redis-cli -p "$port" ping &>/dev/null; do
        kill -0 "$redis_pid"
        sleep 0.1
    done
    redis_url=redis://127.0.0.1:$port/0
}

stop_servers() {
    if [[ -e $1/postgresql/pgbouncer.pid ]]; then
        kill "$(<"$1/postgresql/pgbouncer.pid")" || true
    fi
    if [[ -e $1/postgresql/postmaster.pid ]]; then
        postgresql_tool pg_ctl stop --pgdata "$1/postgresql" --mode immediate --silent || true
    fi
    if [[ -n ${redis_pid:-} ]]; then
        kill "$redis_pid" && wait "$redis_pid" || true
    fi
}
