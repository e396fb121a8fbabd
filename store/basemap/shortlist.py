"""Picks, by name alone and cheaply, the rows at a site that are worth the matcher's time.

Scoring all the hundreds of shops in a mall would be slow, and would find one that passes by chance.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple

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


class _Sought(NamedTuple):
    wholes: set[str]
    cores: set[str]
    needles: set[str]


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
        self._place, self._brand, self._models = place, brand, models

    def best(self, rows: str, count: int) -> list[str]:
        """`rows` has a line `terms<TAB>id` for each row: one text is far cheaper to fetch and to search."""
        found = {line for needle in self._sought.needles for line in _lines_with(needle, rows)}
        if rows.count("\n") < CROWD:
            found |= {line for line in rows.split("\n") if line not in found and self._is_like(line)}
        ranked = sorted(found, key=self._likeness)[-count:] if len(found) > count else found
        return [line.partition("\t")[2] for line in ranked]

    @cached_property
    def _sought(self) -> _Sought:
        place = self._place
        names = [parse_name(name) for name in (*names_within(place.name), *place.aliases)]
        chain_names = _chains(self._models).get(fold(self._brand) if self._brand else names[0].core, [])
        starts = {start for name in names for start in (name.stem, name.han[:2], name.latin[:4]) if start}
        return _Sought(
            wholes={name.whole for name in names},
            cores={name.core for name in names}.union(chain_names),
            needles=starts.union(chain_names, [place.phone[-_PHONE_DIGITS:]] if place.phone else []),
        )

    def _is_like(self, line: str) -> bool:
        return self._likeness(line)[0] >= LEAST_LIKENESS

    def _likeness(self, line: str) -> tuple[float, float, str]:
        """How well the telling part of the name is found and then, to break ties, how well all of it is."""
        terms, _, row_id = line.partition("\t")
        name = terms.partition(" ")[0]
        whole = max([ratio(ours, name) for ours in self._sought.wholes])
        if has_phone(terms, self._place.phone):
            return 100, 100 + whole, row_id
        return max(whole, *[partial_ratio(ours, terms) for ours in self._sought.cores]), whole, row_id


def _lines_with(needle: str, rows: str) -> Iterator[str]:
    """The lines whose terms hold it."""
    at = rows.find(needle)
    while at >= 0:
        start, end = rows.rfind("\n", 0, at) + 1, rows.find("\n", at) + 1 or len(rows) + 1
        if "\t" not in rows[start:at]:
            yield rows[start : end - 1]
        at = rows.find(needle, end)
