"""A cluster of real `kaimu` processes that can be broken, and the checks to make on it afterwards."""

import csv
import os
import signal
import subprocess
import sys
from collections import Counter, defaultdict
from contextlib import suppress
from itertools import pairwise

from sqlalchemy import select

from store.database import open_store, utc_now
from store.errors import StoreError
from store.nodes import live_nodes
from store.runs import last_runs, read_counts
from store.schema.places import evidence, listings, mentions, places

KAIMU = [sys.executable, "-m", "kaimu"]
# Minted ids, clock times, and which of a place's pages happened to come first.
BY_CHANCE = {"id", "fetched_at", "created_at", "verified_at", "updated_at", "draw", "found_url", "found_site"}


def environment(**settings):
    return {**os.environ, **{f"KAIMU_{name.upper()}": str(value) for name, value in settings.items()}}


def kaimu(*arguments, **settings):
    command = [*KAIMU, *map(str, arguments)]
    return subprocess.run(command, env=environment(**settings), capture_output=True, text=True, timeout=900)


class Cluster:
    def __init__(self, folder, location, broker, **settings):
        self.settings = {"store": location, "broker": broker, "export_folder": folder / "exports", **settings}
        self.log_path = folder / "cluster.log"
        self.store = open_store(location, create=True)
        self.commands, self.processes = {}, {}

    def add(self, name, *arguments, program=KAIMU, **settings):
        self.commands[name] = [*program, *arguments], environment(**self.settings | settings)
        self._start(name)

    def add_worker(self, name, queues, **settings):
        self.add(name, "worker", "--queues", queues, "--name", name, "--concurrency", "1", **settings)

    def _start(self, name):
        command, variables = self.commands[name]
        with self.log_path.open("ab") as log:
            self.processes[name] = subprocess.Popen(
                command, env=variables, stderr=log, start_new_session=True
            )

    def restart_the_dead(self):
        """What systemd and Compose do."""
        for name, process in self.processes.items():
            if process.poll() is not None:
                self._start(name)

    def kill(self, name):
        with suppress(ProcessLookupError):
            os.killpg(self.processes[name].pid, signal.SIGKILL)
        self.processes[name].wait()

    def has_workers(self, count):
        with self.store.read() as connection:
            return sum("schedule" not in node.roles for node in live_nodes(connection, utc_now())) >= count

    def progress(self):
        """The latest run and its counters, or None and zeros while there is none to be seen."""
        with suppress(StoreError), self.store.read() as connection:
            for run in last_runs(connection, 1):
                return run, Counter(read_counts(connection, run.id))
        return None, Counter()

    def close(self):
        for name in self.processes:
            self.kill(name)
        self.store.close()


def exported_names(folder):
    """The places in the one daily table that the folder must hold."""
    (path,) = folder.glob("places-*.csv")
    with path.open(encoding="utf-8-sig", newline="") as file:
        return sorted(row["name"] for row in csv.DictReader(file))


def findings(location):
    """Every mention, and every standing place with the pages behind it, less what differs by chance."""
    with open_store(location) as store, store.read() as connection:
        pages_of = defaultdict(set)
        for place_id, url in connection.execute(
            select(listings.c.place_id, mentions.c.url).select_from(evidence)
        ):
            pages_of[place_id].add(url)
        standing = select(places).where(places.c.state.not_in(["merged", "removed"]))
        return {
            "mentions": Counter(_essence(row) for row in connection.execute(select(mentions))),
            "places": Counter(
                (_essence(row), *sorted(pages_of[row.id])) for row in connection.execute(standing)
            ),
        }


def _essence(row):
    return repr({name: value for name, value in row._mapping.items() if name not in BY_CHANCE})


def broken_limits(log, delay, search_delay=0, daily_searches=0):
    """Each breach in a server's log: sites are paced across all clients, and searches for each client."""
    visits, searches = defaultdict(list), defaultdict(list)
    for request in log:
        is_search = request["path"].startswith("/search?")
        (searches[request["client"]] if is_search else visits[request["host"]]).append(request["time"])
    breaches = [
        f"{client} searched {len(times)} times"
        for client, times in searches.items()
        if len(times) > daily_searches
    ]
    for requests, least in ((visits, delay), (searches, search_delay)):
        for name, times in requests.items():
            gaps = (later - earlier for earlier, later in pairwise(sorted(times)))
            breaches += [f"{name}: two requests {gap:.4f} s apart" for gap in gaps if gap < least]
    return breaches
