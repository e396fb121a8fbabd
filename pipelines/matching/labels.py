"""Labelled pairs of listings. A label refers to registry rows by digest, and copies nothing from them."""

import random
import re
from collections import defaultdict
from collections.abc import Iterator
from hashlib import blake2b
from itertools import combinations, pairwise
from pathlib import Path
from typing import NamedTuple

import orjson

from pipelines.addresses.finder import AddressFinder
from pipelines.addresses.gazetteer import read_table
from pipelines.addresses.records import Address
from pipelines.matching.keys import digest
from pipelines.matching.listing import Listing
from pipelines.matching.names import parse_name

TRAINING_LABELS = Path(__file__).with_name("labels.jsonl")
#: A line for each door of the training pages that has several names: its places, each a list of listings.
#: A phone is only numbered, to show which listings share one.
PAGE_LABELS = Path(__file__).with_name("page_labels.jsonl")
#: This many names at one door make it a mall or a market.
CROWDED = 6
#: The kinds of pair that were drawn at random. The rest were chosen by an earlier model's uncertainty.
SAMPLED = {
    "alike": "one door, names with a piece in common",
    "unlike": "one door, names with none",
    "chain": "one door, chains' own lists and the company register",
    "road": "one name, two doors on one road",
    "name": "one name, two roads in one county",
}


class LabelledPair(NamedTuple):
    first: Listing
    second: Listing
    #: None where the two rows do not show whether they are one place.
    same: bool | None
    kind: str = ""


def row_reference(name: str, address: str) -> str:
    return blake2b(f"{name}\t{address}".encode(), digest_size=6).hexdigest()


def read_registry(data: Path) -> list[dict[str, str]]:
    return list(read_table(data, "pois.csv.gz"))


def read_labels(path: Path, registry: list[dict[str, str]], finder: AddressFinder) -> list[LabelledPair]:
    """The labelled pairs whose rows are both in this registry."""
    rows = {row_reference(row["name"], row["address"]): row for row in registry}
    pairs = []
    for label in map(orjson.loads, path.read_bytes().splitlines()):
        first, second = (listing_of(rows[key], finder) if key in rows else None for key in label["rows"])
        if first and second:
            pairs.append(LabelledPair(first, second, label["same"], label["kind"]))
    return pairs


def read_page_labels(finder: AddressFinder) -> Iterator[LabelledPair]:
    for places in map(orjson.loads, PAGE_LABELS.read_bytes().splitlines()):
        listings = [
            (number, Listing(name, address, tuple(aliases), phone))
            for number, place in enumerate(places)
            for name, text, aliases, phone in place
            if (address := finder.parse(text))
        ]
        for (one, first), (other, second) in combinations(listings, 2):
            yield LabelledPair(first, second, one == other)


def listing_of(row: dict[str, str], finder: AddressFinder) -> Listing | None:
    address = finder.parse(row["address"])
    # Registers write area codes in many ways, and the matcher only asks whether two phones agree.
    phone = re.sub(r"\D", "", row["phone"].partition("#")[0])[-7:]
    return address and Listing(row["name"], address, phone=phone or None)


def is_held_out(address: Address) -> bool:
    """Two districts in five are kept for the benchmark: no pair from them is trained on."""
    return digest(f"{address.county}{address.district}") % 5 < 2


def fellow_tenants(
    registry: list[dict[str, str]], finder: AddressFinder, chance: random.Random
) -> list[LabelledPair]:
    """Pairs from malls and markets. One register lists a shop once, so its names at one door differ."""
    doors: defaultdict[tuple[str, str], dict[str, dict[str, str]]] = defaultdict(dict)
    for row in registry:
        # A company can register twice at one door.
        if not (name := parse_name(row["name"])).is_company:
            doors[row["source"], row["address"].partition("號")[0]][name.core] = row
    pairs = []
    for rows in (list(named.values()) for named in doors.values() if len(named) >= CROWDED):
        tenants = [one for row in chance.sample(rows, min(len(rows), 30)) if (one := listing_of(row, finder))]
        pairs += [LabelledPair(first, second, False, "tenants") for first, second in pairwise(tenants)]
    return pairs
