"""Breaks a cluster, one fault after another, in the course of a scheduled run."""

import random
import time

from tests.support.servers import wait_until


class Faults:
    ADDRESSES = ("127.0.0.2", "127.0.0.3")

    def __init__(self, cluster, postgres, redis, miners=2, seed=0):
        self.cluster, self.servers, self.made = cluster, {"postgres": postgres, "redis": redis}, []
        self.chance = random.Random(seed)
        for number, address in enumerate(self.ADDRESSES):
            cluster.add_worker(f"crawler{number}", "crawl", bind_address=address)
        for number in range(miners):
            cluster.add_worker(f"miner{number}", "extract,verify")
        wait_until(lambda: cluster.has_workers(len(self.ADDRESSES) + miners))
        cluster.add("scheduler", "schedule")

    def make(self, fault):
        match fault.split():
            case ["redis", "flush"]:
                self.servers["redis"].flush()
            case [server, "restart"]:
                self.servers[server].stop()
                time.sleep(1)
                self.servers[server].start()
            case [role]:
                self.cluster.kill(
                    self.chance.choice([name for name in self.cluster.processes if role in name])
                )
        self.made.append(fault)

    def run_through(self, faults, pages, seconds):
        """Spread the faults over the first `pages` pages, and return the run once it is exported."""

        def step():
            self.cluster.restart_the_dead()
            run, counts = self.cluster.progress()
            due = len(self.made) < min(len(faults), counts["pages"] * len(faults) // pages)
            if due and run.state == "running":
                self.make(faults[len(self.made)])
            return run if run and run.export_path else None

        return wait_until(step, seconds, interval=0.2)
