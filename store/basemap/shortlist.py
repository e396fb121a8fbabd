"""Picks, by name alone and cheaply, the rows at a site that are worth the matcher's time.

Scoring all the hundreds of shops in a mall would be slow, and would find one that passes by chance.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path

from rapidfuzz.fuzz import partial_ratio, ratio

from pipelines.matching.listing import Listing
from pipelines.matching.matcher import MODEL
from pipelines.matching.names import fold, names_within, parse_name
from pipelines.model_files import load_model

#: A row must hold the start of the name, or the phone. Among this many at most, a like name will do.
CROWD = 8
#: Out of 100.
LEAST_LIKENESS = 60
# Enough of a phone number to tell it from others, and present whether or not the area code is.
_PHONE_DIGITS = 7
# Short enough for PostgreSQL to index.
_LONGEST_TERMS = 200
_NOT_DIGIT = re.compile(r"\D+")

#: A row's id and its terms.
Named = tuple[str, str]


def terms_of(name: str, aliases: Iterable[str], phone: str | None) -> str:
    """A row's folded names and the digits of its phone, in one text to search."""
    names = (parse_name(one).whole for one in (name, *aliases))
    return " ".join((*names, _NOT_DIGIT.sub("", phone or ""))).rstrip()[:_LONGEST_TERMS]


def has_phone(terms: str, phone: str | None) -> bool:
    return phone is not None and phone[-_PHONE_DIGITS:] in terms


@cache
def _chains(models: Path | None) -> dict[str, list[str]]:
    """From each folded name of a chain to all of them, so that 星巴克 finds Starbucks."""
    brands: dict[str, str] = load_model(models, MODEL).header["brands"]
    names_of = defaultdict(list)
    for name, brand in brands.items():
        names_of[brand].append(name)
    return {name: names_of[brand] for name, brand in brands.items()}


class Shortlister:
    def __init__(self, place: Listing, brand: str | None, models: Path | None) -> None:
        self._phone = place.phone
        names = [parse_name(name) for name in (*names_within(place.name), *place.aliases)]
        chain_names = _chains(models).get(fold(brand) if brand else names[0].core, [])
        self._wholes = {name.whole for name in names}
        self._cores = {name.core for name in names}.union(chain_names)
        starts = {start for name in names for start in (name.stem, name.han[:2], name.latin[:4]) if start}
        self._needles = starts.union(chain_names, [place.phone[-_PHONE_DIGITS:]] if place.phone else [])

    def best(self, rows: Sequence[Named], count: int) -> list[str]:
        found = {row for needle in self._needles for row in rows if needle in row[1]}
        if len(rows) <= CROWD:
            found |= {row for row in rows if row not in found and self._likeness(row)[0] >= LEAST_LIKENESS}
        ranked = sorted(found, key=self._likeness)[-count:] if len(found) > count else found
        return [row_id for row_id, _ in ranked]

    def _likeness(self, row: Named) -> tuple[float, float, str]:
        """How well the telling part of the name is found and then, to break ties, how well all of it is."""
        row_id, terms = row
        name = terms.partition(" ")[0]
        whole = max(ratio(ours, name) for ours in self._wholes)
        if has_phone(terms, self._phone):
            return 100, 100 + whole, row_id
        return max(whole, *(partial_ratio(ours, terms) for ours in self._cores)), whole, row_id
