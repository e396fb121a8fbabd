"""A whole embedded `kaimu run` over the replay web's feeds with no delay, beside plain Scrapy spiders."""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.replay import argument_parser, replay_web
from tests.support.cluster import KAIMU, environment

BASELINE = "Scrapy with the reference recipe"


def measure(command, **options):
    """Its output, and its seconds on the clock and of CPU, start-up and child processes included."""
    started = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, **options) as process:
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{command[:4]} failed")
    return output, time.perf_counter() - started, usage.ru_utime + usage.ru_stime


def main():
    arguments = argument_parser(__doc__).parse_args()
    tools = arguments.data / "tools"
    spider = [sys.executable, "-B", "-m", "benchmarks.plain_spider", tools]
    with tempfile.TemporaryDirectory() as folder, replay_web(arguments) as web:

        def run_kaimu(name, **sources):
            variables = environment(
                store=Path(folder, name), delay=0, log_level="warning", **web.sources | sources
            )
            output, *times = measure([*KAIMU, "run", "--json"], env=variables)
            return json.loads(output)["counts"]["mined"], *times

        # Each does some things only once: the recipe trains its tagger, and Numba compiles.
        measure([*spider, Path(folder, "warm-recipe.db")])
        run_kaimu("warm.db", feeds=web.feeds[-1])
        results = {
            BASELINE: measure([*spider, Path(folder, "recipe.db"), *web.feeds]),
            "Scrapy, fetching only": measure([*spider, "-", *web.feeds]),
            "kaimu run": run_kaimu("kaimu.db"),
        }
    rates = {name: int(pages) / seconds for name, (pages, seconds, _) in results.items()}
    print(f"{'':34}{'pages':>7}{'seconds':>9}{'CPU s':>8}{'pages/s':>9}{'ratio':>7}")
    for name, (pages, seconds, cpu) in results.items():
        ratio = rates[name] / rates[BASELINE]
        print(f"{name:34}{int(pages):7}{seconds:9.1f}{cpu:8.1f}{rates[name]:9.0f}{ratio:7.1f}")


if __name__ == "__main__":
    main()
