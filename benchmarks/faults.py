"""A scheduled run on a cluster through twenty faults, against a clean embedded run over the same feeds."""

import random
import sys
import tempfile
from collections import Counter
from contextlib import closing
from pathlib import Path

from benchmarks.replay import argument_parser, replay_web
from tests.support.cluster import Cluster, broken_limits, findings, kaimu
from tests.support.faults import Faults
from tests.support.servers import PostgresServer, RedisServer

FAULTS = Counter(
    {"miner": 6, "crawler": 5, "scheduler": 3, "redis restart": 2, "redis flush": 2, "postgres restart": 2}
)
LIMITS = {"delay": 0.02, "search_delay": 2, "daily_searches": 40}


def run_with_faults(web, folder, seed):
    faults = list(FAULTS.elements())
    random.Random(seed).shuffle(faults)
    with closing(PostgresServer(fsync="on")) as postgres, closing(RedisServer()) as redis:
        location = postgres.new_database()
        settings = {**web.sources, **LIMITS, "searxng": web.url, "lease_seconds": 20}
        with closing(Cluster(folder, location, redis.url, **settings)) as cluster:
            breaker = Faults(cluster, postgres, redis, seed=seed)
            run = breaker.run_through(faults, pages=web.pages * 9 // 10, seconds=2400)
            _, counts = cluster.progress()
        return run, counts, breaker.made, findings(location)


def main():
    parser = argument_parser(__doc__)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name, replay_web(arguments, Path(name, "requests.jsonl")) as web:
        folder = Path(name)
        run, counts, made, found = run_with_faults(web, folder, arguments.seed)
        log = web.read_log()
        kaimu("run", store=folder / "clean.db", delay=0, **web.sources).check_returncode()
        clean = findings(folder / "clean.db")

    breaches = broken_limits(log, **LIMITS)
    differences = {kind: (found[kind] - clean[kind]) + (clean[kind] - found[kind]) for kind in clean}
    searches = Counter(request["client"] for request in log if request["path"].startswith("/search?"))
    print(f"faults: {len(made)} {dict(Counter(made))}")
    seconds = (run.finished_at - run.started_at).total_seconds()
    print(f"run: {run.state} in {seconds:.0f} s; {run.note or 'no note'}")
    print(f"pages: {web.pages} served, {counts['pages']} stored, {counts['mined']} mined")
    print(f"requests: {len(log)}; searches by address: {dict(searches)}")
    for kind, different in differences.items():
        print(
            f"{kind}: {found[kind].total()}, clean run {clean[kind].total()}, different {different.total()}"
        )
        print(*sorted(different)[:4], sep="\n", end="", file=sys.stderr)
    print(f"limits broken: {len(breaches)}", *breaches[:10], sep="\n")
    is_whole = run.state == "finished" and not run.note and len(made) == FAULTS.total()
    sys.exit(not is_whole or bool(breaches) or any(differences.values()))


if __name__ == "__main__":
    main()
