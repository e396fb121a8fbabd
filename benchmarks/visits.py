"""Measures the visit times given to the dev pages' places, and the stage's share of mining time."""

import argparse
import time
from collections.abc import Callable
from pathlib import Path

from pipelines.mining import Miner
from pipelines.pages.archives import read_pages
from pipelines.settings import MiningSettings
from pipelines.timeslots.label_files import attach_cues, rows_about
from pipelines.timeslots.visits import VisitReader

LABELS = Path(__file__).parent / "labels" / "visits.jsonl"
BATCH = 32
REPEATS = 5


def cpu_seconds(work: Callable[[], object]) -> float:
    """The best of several runs."""
    taken = []
    for _ in range(REPEATS):
        start = time.process_time()
        work()
        taken.append(time.process_time() - start)
    return min(taken)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--errors", action="store_true", help="List the wrong answers.")
    arguments = parser.parse_args()
    raw_pages = list(read_pages(arguments.data / "web" / "dev.warc.gz"))
    settings = MiningSettings()
    miner, reader = Miner(settings), VisitReader(None)
    addressed = map(miner.with_addresses, filter(None, map(miner.read, raw_pages)))
    paired = miner.pairer([found for found in addressed if found])
    pages = {found.page.url: found.page for found in paired}
    labels = {page.url: attach_cues(row["labels"], page) for row, page in rows_about(LABELS, pages)}

    stated = given = right = 0
    for found, answers in zip(paired, reader(paired), strict=True):
        visits = labels.get(found.page.url, {})
        for pair, slots in zip(found.pairs, answers, strict=True):
            if pair.confidence >= settings.threshold:
                start, end = pair.section
                truth = {slot for cue, slot in visits.items() if start <= cue.start < end}
                stated, given, right = (
                    stated + len(truth),
                    given + len(slots),
                    right + len(truth & set(slots)),
                )
                if arguments.errors and set(slots) - truth:
                    print(found.page.url, pair.name, slots, sorted(truth))
    print(f"verified places: {given} slots given, precision {right / given:.3f}")
    print(f"{stated} slots stated, recall {right / stated:.3f}")

    stage = cpu_seconds(lambda: [reader(paired[at : at + BATCH]) for at in range(0, len(paired), BATCH)])
    mining = cpu_seconds(
        lambda: [miner.mine(raw_pages[at : at + BATCH]) for at in range(0, len(raw_pages), BATCH)]
    )
    print(f"{1000 * stage / len(raw_pages):.3f} ms a page, {stage / mining:.1%} of mining time")


if __name__ == "__main__":
    main()
