"""Pages mined in a CPU second, from bytes to JSON lines, beside the reference recipe; start-up aside."""

import argparse
import gc
import json
import multiprocessing
import sys
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from itertools import islice
from pathlib import Path
from statistics import median
from urllib.parse import urlsplit

from benchmarks.speed.measuring import verdict
from kaimu.extraction import PAGES_A_BATCH, extract_batch, miner_for
from pipelines.pages.archives import read_pages
from pipelines.settings import MiningSettings

#: These sites' pages are text in a minimal wrapper. The others are HTML as it was published.
TEXT_SITES = {"ptt-food", "ptt-food-2014", "pixnet", "tainan-gov", "tw-news"}
KINDS = ("HTML", "text")
SETTINGS = MiningSettings()
MEASURED = "web/dev.warc.gz"
WARM_UP_STEP = 20


def kind_of(page):
    return "text" if urlsplit(page.url).hostname.removesuffix(".test") in TEXT_SITES else "HTML"


class Stopwatch:
    """Charges each timed call with its own CPU time, less that of timed calls within it."""

    def __init__(self):
        self.seconds = Counter()

    def timed(self, label, function):
        def call(*arguments):
            started, charged = time.process_time(), self.seconds.total()
            result = function(*arguments)
            self.seconds[label] += time.process_time() - started - (self.seconds.total() - charged)
            return result

        return call


def time_stages(miner):
    watch = Stopwatch()
    for owner, name, label in (
        (miner, "read", "page reader"),
        (miner.finder, "find_grouped", "addresses"),
        (miner, "pairer", "names and pairs"),
        (miner, "events", "events"),
        (miner, "positions", "positions"),
        (miner, "attributes", "attributes"),
        (miner, "visits", "visits"),
        (miner, "mine", "mentions"),
    ):
        setattr(owner, name, watch.timed(label, getattr(owner, name)))
    return watch


def mine(pages):
    for start in range(0, len(pages), PAGES_A_BATCH):
        extract_batch(pages[start : start + PAGES_A_BATCH], SETTINGS.models, SETTINGS.threshold, True)


def one_round(data, by_stage):
    """CPU seconds for each kind of page. Other pages warm up, so that no cache has seen these."""
    sys.dont_write_bytecode = True
    sys.path.append(str(data / "tools"))
    import reference_recipe

    def follow_recipe(pages):
        for page in pages:
            for row in reference_recipe.mine(tagger, page.url, page.body):
                json.dumps(row, ensure_ascii=False)

    tagger, pages = reference_recipe.load_tagger(), list(read_pages(data / MEASURED))
    warm_up = list(islice(read_pages(data / "web/train.warc.gz"), 0, None, WARM_UP_STEP))
    mine(warm_up)
    follow_recipe(warm_up[:10])
    # Neither side pays for the collector's walks through the other's models.
    gc.freeze()
    watch = time_stages(miner_for(SETTINGS.models, SETTINGS.threshold)) if by_stage else Stopwatch()
    runs = {"JSON": mine} if by_stage else {"Kaimu": mine, "recipe": follow_recipe}
    seconds = {}
    for kind in KINDS:
        for label, run in runs.items():
            watch.timed(label, run)([page for page in pages if kind_of(page) == kind])
        seconds[kind], watch.seconds = watch.seconds, Counter()
    return seconds | {"all": sum(seconds.values(), Counter())}


def medians(rounds, data, by_stage):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), max_tasks_per_child=1) as pool:
        results = [pool.submit(one_round, data, by_stage).result() for _ in range(rounds)]
    return {
        kind: {label: median(result[kind][label] for result in results) for label in seconds}
        for kind, seconds in results[0].items()
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder that holds web/ and tools/")
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    counts = Counter(map(kind_of, read_pages(arguments.data / MEASURED)))
    counts["all"] = counts.total()

    totals = medians(arguments.rounds, arguments.data, by_stage=False)
    print(f"{'pages a CPU second':20}{'pages':>7}{'Kaimu':>8}{'recipe':>8}{'ratio':>7}")
    for kind, seconds in totals.items():
        ours, theirs = (counts[kind] / seconds[name] for name in ("Kaimu", "recipe"))
        print(f"{kind:20}{counts[kind]:7}{ours:8.0f}{theirs:8.0f}{ours / theirs:7.1f}")
    verdict("at least 10 times the recipe", totals["all"]["recipe"] >= 10 * totals["all"]["Kaimu"])

    stages = medians(arguments.rounds, arguments.data, by_stage=True)
    print(f"\n{'µs a page':20}", *(f"{kind:>7}{'share':>6}" for kind in stages))
    for label in stages["all"]:
        cells = (
            f"{seconds[label] / counts[kind] * 1e6:7.0f}{seconds[label] / sum(seconds.values()):6.0%}"
            for kind, seconds in stages.items()
        )
        print(f"{label:20}", *cells)


if __name__ == "__main__":
    main()
