"""Correct places for 50 searches on the replay web: `kaimu run` beside the paper's strategy."""

import csv
import json
import runpy
import tempfile
from pathlib import Path
from statistics import mean

from benchmarks.replay import argument_parser, replay_web
from benchmarks.search_every_pair import SearchEveryPair
from crawler.areas import find_areas
from tests.support.cluster import kaimu

SEARCHES = 50


class Labels:
    """Judges a name and an address as score.py does, against the places of every labelled page."""

    def __init__(self, data):
        self._score = runpy.run_path(str(data / "tools/score.py"))
        pages = map(json.loads, (data / "web/dev.labels.jsonl").read_text().splitlines())
        self._places = [place for page in pages for place in page["places"]]

    def _at(self, address):
        return [place for place in self._places if self._score["same_address"](address, place["address"])]

    def match(self, name, address):
        """The first label that the pair matches, so that a place on several pages counts once."""
        named = (place for place in self._at(address) if self._score["same_name"](name, place["names"]))
        return next((id(place) for place in named if not place.get("optional")), None)

    def judge(self, pairs):
        """The places reported, bar those whose label is optional, and how many of them are correct."""
        judged = [
            match
            for name, address in pairs
            if (match := self.match(name, address)) or not any(p.get("optional") for p in self._at(address))
        ]
        return len(judged), len(set(judged) - {None})


def run_kaimu(web, folder):
    store, table = folder / "kaimu.db", folder / "places.csv"
    limits = {"only_net": "127.0.0.0/8", "delay": 0, "search_delay": 0.2, "max_searches": SEARCHES}
    kaimu("run", searxng=web.url, store=store, **limits).check_returncode()
    kaimu("export", table, store=store).check_returncode()
    assert sum(request["path"].startswith("/search") for request in web.read_log()) == SEARCHES
    with table.open(encoding="utf-8-sig", newline="") as file:
        return [(row["name"], row["address_text"]) for row in csv.DictReader(file)]


def with_perfect_verifier(addresses, labels):
    """No verifier can do better with the same searches."""
    for candidates in addresses:
        yield from [pair[:2] for pair in candidates if labels.match(*pair[:2])][:1]


def main():
    parser = argument_parser(__doc__)
    parser.set_defaults(warc="dev.warc.gz")
    arguments = parser.parse_args()
    labels, cities = Labels(arguments.data), [str(area) for area in find_areas([]) if not area.district]
    with tempfile.TemporaryDirectory() as folder, replay_web(arguments, Path(folder, "log.jsonl")) as web:
        results = {"kaimu run": [labels.judge(run_kaimu(web, Path(folder)))]}
        # The quota lasts it a page or two, so it is averaged over starting from each city.
        paper = SearchEveryPair(web.url)
        runs = [paper.run(cities[first:] + cities[:first], SEARCHES) for first in range(len(cities))]
    results["every pair, perfect verifier"] = [
        labels.judge(with_perfect_verifier(run, labels)) for run in runs
    ]
    ours = results["kaimu run"][0][1]
    print(f"{'':34}{'places':>8}{'correct':>9}{'precision':>11}{'Kaimu, times':>14}")
    for name, counts in results.items():
        places, correct = map(mean, zip(*counts, strict=True))
        print(f"{name:34}{places:8.1f}{correct:9.1f}{correct / places:11.3f}{ours / correct:14.1f}")


if __name__ == "__main__":
    main()
