"""Importing the registry, mining against it and against ten times its rows, and exporting a large table."""

import argparse
import csv
import gc
import multiprocessing
import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from functools import cache
from pathlib import Path

from sqlalchemy import func, select

from benchmarks.resolving import fill
from pipelines.addresses.gazetteer import read_table
from pipelines.mining import Miner
from pipelines.pages.archives import read_pages
from pipelines.settings import MiningSettings
from store.database import open_store
from store.exports.formats import FORMATS
from store.schema.basemap import base_matches, base_places
from store.schema.places import places

SETTINGS = MiningSettings()
BATCH_PAGES = 100


def report(label, rows, *arguments):
    """Runs a command, and prints its seconds and peak memory with start-up included."""
    started = time.perf_counter()
    command = [sys.executable, "-m", "kaimu", *arguments]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"kaimu {arguments[0]} failed")
    seconds, cpu = time.perf_counter() - started, usage.ru_utime + usage.ru_stime
    print(f"{label:24}{rows:11,}{seconds:9.1f}{cpu:8.1f}{usage.ru_maxrss / 1024:9.0f}", flush=True)


def own_process():
    """Keeps one measurement's caches from the next, and its memory from the commands that are timed."""
    return ProcessPoolExecutor(1, multiprocessing.get_context("fork"), gc.freeze)


def in_own_process(function, *arguments):
    with own_process() as pool:
        return pool.submit(function, *arguments).result()


def write_denser_registry(data, path, times):
    """Each door gets more tenants, with other rows' names: more rows to compare, not only more to skip."""
    rows = list(read_table(data, "pois.csv.gz"))
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, rows[0].keys())
        writer.writeheader()
        writer.writerows(rows)
        for copy in range(1, times):
            donors = rows[copy * len(rows) // times :] + rows[: copy * len(rows) // times]
            for row, donor in zip(rows, donors, strict=True):
                writer.writerow(row | {"name": donor["name"], "phone": donor["phone"]})


@cache
def opened(path):
    return open_store(path)


def time_storing(path, batch):
    started = time.process_time()
    fill(opened(path), batch, SETTINGS)
    return time.process_time() - started


def compare_mining(data, stores):
    """The stores take each batch in turn, in a process each, so that all meet the same load."""
    pages, miner = list(read_pages(data / "web" / "train.warc.gz")), Miner(SETTINGS)
    miner.mine(pages[:BATCH_PAGES])
    mining, storing = 0.0, dict.fromkeys(stores, 0.0)
    with ExitStack() as stack:
        pools = {path: stack.enter_context(own_process()) for path in stores}
        for start in range(0, len(pages), BATCH_PAGES):
            started = time.process_time()
            batch = miner.mine(pages[start : start + BATCH_PAGES])
            mining += time.process_time() - started
            for path, pool in pools.items():
                storing[path] += pool.submit(time_storing, path, batch).result()

    print(f"\n{len(pages):,} pages, mined in {mining:.1f} CPU s and then stored")
    print(f"{'base map':>11}{'known':>7}{'storing s':>11}{'in all s':>10}{'slower':>8}")
    for path, seconds in storing.items():
        rows, known = count(path, base_places), count(path, base_matches)
        slower = (seconds - storing[stores[0]]) / (mining + storing[stores[0]])
        print(f"{rows:11,}{known:7,}{seconds:11.1f}{mining + seconds:10.1f}{slower:8.0%}")


def count(path, table):
    with open_store(path) as store, store.read() as connection:
        return connection.scalar(select(func.count()).select_from(table))


def multiply_places(path, wanted):
    with open_store(path) as store, store.write() as connection:
        verified = connection.execute(select(places).filter_by(state="verified")).mappings().all()
        for copy in range(1, wanted // len(verified)):
            connection.execute(places.insert(), [{**row, "id": f"{row['id']}-{copy}"} for row in verified])
    return len(verified) * max(wanted // len(verified), 1)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder that holds registry/ and web/")
    parser.add_argument("--times", type=int, default=10, help="the large base map, in registries")
    parser.add_argument("--places", type=int, default=100_000, help="about how many places to export")
    arguments = parser.parse_args()
    header = f"{'':24}{'rows':>11}{'seconds':>9}{'CPU s':>8}{'peak MB':>9}"
    with tempfile.TemporaryDirectory() as name:
        empty, once, dense, large = (Path(name, file) for file in ("0.db", "1.db", "n.db", "large.csv"))
        registry = arguments.data / "registry" / "pois.csv.gz"
        rows = sum(1 for _ in read_table(arguments.data, registry.name))
        open_store(empty, create=True).close()
        in_own_process(write_denser_registry, arguments.data, large, arguments.times)

        print(header)
        report("import the registry", rows, "import", "--store", once, registry)
        report("import it again", rows, "import", "--store", once, registry)
        report(
            f"import {arguments.times} times as much",
            rows * arguments.times,
            "import",
            "--store",
            dense,
            large,
        )
        in_own_process(compare_mining, arguments.data, [empty, once, dense])

        print(f"\n{header}")
        exported = in_own_process(multiply_places, empty, arguments.places)
        for form in FORMATS:
            report(
                f"export {form}", exported, "export", "--store", empty, "--format", form, Path(name, "out")
            )


if __name__ == "__main__":
    main()
