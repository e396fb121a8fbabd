#!/usr/bin/env bash
# Starts what compose.yaml does, bar SearXNG, from local programs. Ctrl-C stops it all.
set -euo pipefail

kaimu=${CLUSTER_KAIMU:-$(cd "$(dirname "$0")/.." && pwd)/.venv/bin/kaimu}
folder=${CLUSTER_FOLDER:-.cluster}
postgres_port=${CLUSTER_POSTGRES_PORT:-55432}
redis_port=${CLUSTER_REDIS_PORT:-56379}
console_port=${CLUSTER_CONSOLE_PORT:-8000}

fail() { echo "cluster: $1" >&2; exit 1; }

for programs in /usr/lib/postgresql/*/bin; do PATH=$programs:$PATH; done
for program in initdb redis-server; do
  command -v $program >/dev/null || fail "needs $program: apt-get install postgresql redis-server"
done

mkdir -p "$folder/postgres"
folder=$(cd "$folder" && pwd)
if [[ ! -s $folder/password ]]; then
  (umask 077 && od -An -N24 -tx1 /dev/urandom | tr -d ' \n' >"$folder/password")
fi
password=$(<"$folder/password")

# PostgreSQL refuses to run as root.
as_owner=(env)
if ((EUID == 0)); then
  as_owner=(setpriv --reuid nobody --regid "$(id -g nobody)" --clear-groups)
  chown nobody "$folder/postgres" "$folder/password"
  "${as_owner[@]}" test -w "$folder/postgres" || fail "the user nobody cannot reach $folder: set CLUSTER_FOLDER"
fi
if [[ ! -e $folder/postgres/PG_VERSION ]]; then
  "${as_owner[@]}" initdb --username=kaimu --auth=scram-sha-256 --pwfile="$folder/password" \
    --encoding=UTF8 --locale=C "$folder/postgres" >/dev/null
fi

export KAIMU_STORE=postgresql://kaimu:$password@127.0.0.1:$postgres_port/postgres
export KAIMU_BROKER=redis://:$password@127.0.0.1:$redis_port
(umask 077 && printf 'export %s=%s\n' KAIMU_STORE "$KAIMU_STORE" KAIMU_BROKER "$KAIMU_BROKER" >"$folder/env")

# Each job gets a process group, out of Ctrl-C's reach, so that the servers can be stopped last.
set -m
servers=() nodes=()

stop() {
  if (($#)); then
    kill "$@" 2>/dev/null || true
    wait "$@" 2>/dev/null || true
  fi
}
trap 'trap "" INT TERM; stop ${nodes[@]+"${nodes[@]}"}; stop ${servers[@]+"${servers[@]}"}' EXIT
trap 'exit 0' INT TERM

keep_running() {
  trap 'stop "$!"; exit' TERM
  while true; do
    "$kaimu" "$@" </dev/null &
    wait "$!" || true
    sleep 2
  done
}

"${as_owner[@]}" postgres -D "$folder/postgres" -h 127.0.0.1 -p "$postgres_port" -k "" 2>>"$folder/postgres.log" &
servers+=("$!")
# The password goes by standard input, where other users cannot see it.
redis-server - <<<"requirepass $password" --bind 127.0.0.1 --port "$redis_port" --save "" \
  --maxmemory-policy noeviction >>"$folder/redis.log" &
servers+=("$!")

until pg_isready --quiet --host=127.0.0.1 --port="$postgres_port"; do
  kill -0 "${servers[0]}" 2>/dev/null || break
  sleep 0.2
done
for server in "${servers[@]}"; do
  kill -0 "$server" 2>/dev/null || fail "a server did not start: see the logs in $folder"
done

for queue in crawl extract verify; do
  keep_running worker --queues $queue --name $queue &
  nodes+=("$!")
done
keep_running schedule &
nodes+=("$!")
keep_running console --port "$console_port" &
nodes+=("$!")

echo "cluster: in another shell, run: . $folder/env && $kaimu status" >&2
wait
