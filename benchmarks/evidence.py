"""Compares what each page says alone with what the store concludes, at doors that several pages mention.

python -m benchmarks.evidence --data ../shared [--errors]
"""

import argparse
import re
import tempfile
from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import orjson
from scipy.stats import binomtest
from sqlalchemy import select

from benchmarks.resolving import fill
from pipelines.mining import Miner
from pipelines.names.characters import letters_of
from pipelines.pages.archives import read_pages
from pipelines.pairs.examples import lies_among
from pipelines.settings import MiningSettings
from store.database import open_store
from store.schema.places import evidence, listings, mentions, places

LABELS = Path(__file__).parent / "labels" / "evidence.jsonl"
NAME_FIELD = re.compile(r"(?:餐廳名稱|店名)\s*[:：].{0,60}?(?=消費時間|地址|\n)")


class Door(NamedTuple):
    address: str
    #: The forms of each true place's name.
    places: tuple[tuple[str, ...], ...]

    def place_named(self, name):
        key = letters_of(name)
        return next((at for at, forms in enumerate(self.places) if lies_among(key, forms)), None)


class Outcome(NamedTuple):
    """What is published for one mention. Mentions with one `row` make one row of the table."""

    door: Door
    row: object
    name: str
    is_verified: bool

    @property
    def is_right(self):
        return self.is_verified and self.door.place_named(self.name) is not None


def read_doors(finder):
    """By URL and street door."""
    doors = {}
    for label in map(orjson.loads, LABELS.read_bytes().splitlines()):
        door = Door(label["address"], tuple(tuple(map(letters_of, forms)) for forms in label["places"]))
        doors |= {(url, finder.parse(door.address).street_door): door for url in label["urls"]}
    return doors


def without_name_field(page):
    """Most of these posts follow a forum's template, which blogs and news do not have."""
    return replace(page, body=NAME_FIELD.sub("", page.body.decode()).encode())


def outcomes(mined, doors, finder, settings):
    """For each named mention at a labelled door: its page's decision, and the store's."""
    said, concluded = mentions.c["url", "address", "name", "confidence"], places.c["id", "name", "state"]
    query = select(*said, *concluded).select_from(evidence.join(places, places.c.id == listings.c.place_id))
    with tempfile.TemporaryDirectory() as folder, open_store(f"{folder}/e.db", create=True) as store:
        fill(store, mined, settings)
        with store.read() as connection:
            rows = connection.execute(query.order_by(mentions.c.address, mentions.c.url)).all()
    for url, address, name, confidence, place_id, place_name, state in rows:
        if door := doors.get((url, finder.parse(address).street_door)):
            yield (
                Outcome(door, (door, letters_of(name)), name, confidence >= settings.threshold),
                Outcome(door, place_id, place_name, state == "verified"),
            )


def table_row(title, decided, true_places):
    published = {one.row: one for one in decided if one.is_verified}.values()
    found = Counter((one.door, one.door.place_named(one.name)) for one in published if one.is_right)
    errors = sum(not one.is_right for one in decided)
    wrong, repeated = len(published) - found.total(), found.total() - len(found)
    cells = (
        f"{errors} of {len(decided)} ({errors / len(decided):.1%})",
        wrong,
        repeated,
        true_places - len(found),
    )
    return f"| {title} | {' | '.join(map(str, cells))} |"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--models", type=Path)
    parser.add_argument("--errors", action="store_true")
    options = parser.parse_args()
    settings = MiningSettings(models=options.models)
    miner = Miner(settings)
    doors = read_doors(miner.finder)
    urls, true_places = {url for url, _ in doors}, sum(len(door.places) for door in set(doors.values()))
    pages = [page for page in read_pages(options.data / "web" / "train.warc.gz") if page.url in urls]

    print(f"{len(set(doors.values()))} doors, {true_places} places, {len(pages)} pages\n")
    print("| | mentions wrong or unverified | wrong rows | duplicate rows | places missed |")
    print("|---|--:|--:|--:|--:|")
    notes = []
    for title, batch in (("As published", pages), ("Name field cut", list(map(without_name_field, pages)))):
        pairs = list(outcomes(miner.mine(batch), doors, miner.finder, settings))
        for judge, decided in zip(("page alone", "store"), zip(*pairs, strict=True), strict=True):
            print(table_row(f"{title}: {judge}", decided, true_places))
        changed = Counter(stored.is_right for alone, stored in pairs if alone.is_right != stored.is_right)
        chance = binomtest(changed[True], changed.total() or 1).pvalue
        notes.append(
            f"{title}: the store mends {changed[True]} and spoils {changed[False]} (p = {chance:.2g})."
        )
        notes += [
            f"  {alone.door.address}\t{alone.name}\t{alone.is_right}\t{stored.name}\t{stored.is_right}"
            for alone, stored in pairs
            if options.errors and not (alone.is_right and stored.is_right)
        ]
    print("", *notes, sep="\n")


if __name__ == "__main__":
    main()
