"""Pair accuracy on the dev pages: of the shipped models, and of models that never saw those sites."""

import argparse
import json
import runpy
import tempfile
from collections import defaultdict
from pathlib import Path
from urllib.parse import urlsplit

from pipelines.addresses.finder import AddressFinder
from pipelines.evaluation import Tally
from pipelines.mining import Miner
from pipelines.names.characters import letters_of
from pipelines.pages.archives import read_pages
from pipelines.pairs.corpus import Corpus
from pipelines.pairs.examples import lies_among
from pipelines.pairs.fitting import CrossFit
from pipelines.pairs.training import fit_pairer
from pipelines.settings import MiningSettings

FORUM, BLOG_HOST, OTHER_SITES = GROUPS = range(3)


def group_of(url):
    """The forum's two dumps are one site."""
    host = urlsplit(url).netloc
    return FORUM if host.startswith("ptt") else BLOG_HOST if host.startswith("pixnet") else OTHER_SITES


def rows_of(pages, models=None):
    return [
        {
            **{
                field: getattr(found, field)
                for field in ("url", "name", "address_text", "confidence", "verified")
            },
            "county": found.address.county,
        }
        for mined in Miner(MiningSettings(models=models)).mine(pages)
        for found in mined.mentions
    ]


def leaving_sites_out(data, pages):
    """Each group's dev pages, mined by models trained without any page of that group."""
    whole, rows = Corpus(data, AddressFinder(None)), []
    for group in GROUPS:
        corpus = Corpus(data, AddressFinder(None))
        corpus.pages = [page for page in whole.pages if group_of(page.url) != group]
        with tempfile.TemporaryDirectory() as folder:
            fit_pairer(corpus).save(Path(folder))
            rows += rows_of([page for page in pages if group_of(page.url) == group], Path(folder))
    return rows


def report(title, data, rows):
    labels = map(json.loads, (data / "web/dev.labels.jsonl").read_text().splitlines())
    scores = runpy.run_path(str(data / "tools/score.py"))["score"](labels, rows)
    print(f"\n{title}: county {scores['county']}, calibration error {scores['calibration_error']}")
    for name, figures in scores.items():
        if name.startswith(("address", "pair")):
            print(f"{name:18}", *(f"{figure} {value:<7}" for figure, value in figures.items()))


def sweep_thresholds(data):
    """On the labelled training pages, each group of sites held out in turn. No dev page is read."""

    def fits(choice, place):
        return lies_among(choice.name.key, list(map(letters_of, place.names)))

    corpus = Corpus(data, AddressFinder(None))
    fitted = CrossFit(corpus.folds(lambda example: group_of(example.item.page.url), 3), corpus.lexicon)
    tallies = {threshold / 10: Tally() for threshold in range(5, 10)}
    for group, fold in enumerate(fitted.folds):
        by_door = defaultdict(list)
        for choice in fitted.held_out_choices(group):
            by_door[choice.name.door].append(choice)
        real_doors = sum(len(example.truth) for example in fold.examples if not example.augmented)
        for door, places in enumerate(fold.truth[:real_doors]):
            for threshold, tally in tallies.items():
                sure = [choice for choice in by_door[door] if choice.confidence >= threshold]
                tally.add(sure, [place for place in places if place.names], fits)
    for threshold, tally in tallies.items():
        print(f"threshold {threshold}", tally.figures())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--unseen", action="store_true", help="also leave sites out (trains three times)")
    parser.add_argument("--thresholds", action="store_true", help="also sweep the threshold (trains once)")
    arguments = parser.parse_args()
    dev_pages = list(read_pages(arguments.data / "web/dev.warc.gz"))
    report("shipped models", arguments.data, rows_of(dev_pages))
    if arguments.unseen:
        report("sites left out", arguments.data, leaving_sites_out(arguments.data, dev_pages))
    if arguments.thresholds:
        sweep_thresholds(arguments.data)
