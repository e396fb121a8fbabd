"""Describes each occurrence of a candidate name, and each candidate by all of its occurrences."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pipelines.learning.chain import Indices, Integers
from pipelines.names.characters import Bytes, Kind
from pipelines.names.lexicon import (
    BRANCH,
    ENDS_LISTED,
    FOOD,
    IN_PROSE,
    NAME_LIKE,
    REGION,
    STARTS_LISTED,
    Lexicon,
    gram_slots,
)
from pipelines.names.sheet import Sheet, Zone, runs
from pipelines.names.tagger import NameSpans
from pipelines.pairs.candidates import AddressedPage, Candidates, Letters
from pipelines.taiwan.address_roles import BRANCH_ENDINGS, VENUE_ENDINGS

Columns = dict[str, NDArray[Any]]


class Occurrences:
    def __init__(self, sheet: Sheet, letters: Letters, candidates: Candidates, tagged: NameSpans) -> None:
        first, end = candidates.first_letters, candidates.end_letters
        self.owners = candidates.owners
        self.starts, self.ends = letters.offsets[first], letters.offsets[end - 1] + 1
        line = sheet.line_ends.searchsorted(self.starts)
        line_first, line_end = letters.at(sheet.line_ends[line - 1]), letters.at(sheet.line_ends[line])
        self.columns: Columns = {
            "zone": sheet.zones[self.starts],
            "letters_before": first - line_first,
            "letters_after": line_end - end,
            "kind_before": sheet.kinds[self.starts - 1],
            "kind_after": sheet.kinds[self.ends],
            "code_before": _mark(sheet, self.starts - 1),
            "code_after": sheet.codes[self.ends],
            **_tagger_support(letters, first, end, tagged),
        }


def _mark(sheet: Sheet, offsets: Integers) -> NDArray[Any]:
    """The bullet or punctuation mark at each offset, looking past one space; 0 for a letter."""
    offsets = offsets - (sheet.kinds[offsets] == Kind.SPACE)
    return np.where(sheet.kinds[offsets] < Kind.SPACE, 0, sheet.codes[offsets])


def _tagger_support(letters: Letters, first: Integers, end: Integers, tagged: NameSpans) -> Columns:
    """The chance of a name exactly here, starting here, ending here, and running on past either edge."""
    tagged_first, tagged_end = letters.at(tagged.starts), letters.at(tagged.ends)
    size = np.int64(len(letters.codes) + 1)
    opened, closed = Mass(tagged_first, tagged), Mass(tagged_end, tagged)
    return {
        "exact": Mass(tagged_first * size + tagged_end, tagged).at(first * size + end),
        "starts": opened.at(first),
        "ends": closed.at(end),
        "runs_in": opened.below(first) - closed.below(first + 1),
        "runs_on": opened.below(end) - closed.below(end + 1),
        "names_inside": opened.below(end) - opened.below(first + 1),
    }


class Mass:
    """Sums the chances of tagged spans by some key."""

    def __init__(self, keys: NDArray[Any], tagged: NameSpans) -> None:
        order = np.argsort(keys, kind="stable")
        # Whole numbers keep a page's sums exact, whichever pages share its batch.
        permille = (tagged.chances[order] * 1000).astype(np.int64)
        self._keys, self._totals = keys[order], np.concatenate([[0], permille]).cumsum()

    def below(self, keys: NDArray[Any]) -> NDArray[np.int64]:
        return self._totals[self._keys.searchsorted(keys)]

    def at(self, keys: NDArray[Any]) -> NDArray[np.int64]:
        return self.below(keys + 1) - self.below(keys)


def describe_candidates(
    sheet: Sheet,
    letters: Letters,
    batch: Sequence[AddressedPage],
    candidates: Candidates,
    occurrences: Occurrences,
    lexicon: Lexicon,
) -> Columns:
    seen, owners = occurrences.columns, occurrences.owners
    count, zone = np.bincount(owners), seen["zone"]
    firsts = count.cumsum() - count
    whole_line = (seen["letters_before"] == 0) & (seen["letters_after"] <= 0)
    in_title = zone == Zone.TITLE

    def total(values: NDArray[Any]) -> NDArray[Any]:
        return np.add.reduceat(values, firsts, dtype=np.int64)

    def most(values: NDArray[Any]) -> NDArray[Any]:
        return np.maximum.reduceat(values, firsts)

    def other_than_first(values: NDArray[Any]) -> NDArray[Any]:
        return total(values != values[firsts][owners])

    columns: Columns = {
        "count": count,
        "whole_lines": total(whole_line),
        "whole_set_out": most(np.where(whole_line, zone, 0)),
        "ends_name_field": total((zone == Zone.NAME_FIELD) & (seen["letters_after"] <= 0)),
        "varies_before": other_than_first(sheet.codes[occurrences.starts - 1]),
        "varies_after": other_than_first(sheet.codes[occurrences.ends]),
        "title_lead": most(np.where(in_title, seen["letters_before"], -1)),
        "title_tail": most(np.where(in_title, seen["letters_after"], -1)),
        "title_chance": most(np.where(in_title, seen["exact"], -1)),
        "total_starts": total(seen["starts"]),
        "total_ends": total(seen["ends"]),
        "total_exact": total(seen["exact"]),
        "is_site_name": _is_site_name(batch, candidates, sheet),
    }
    zones = _tally(owners, zone, len(Zone))
    for place in set(Zone) - {Zone.LABEL, Zone.ADDRESS_FIELD}:
        columns[f"in_{place.name.lower()}"] = zones[place]
    for support in ("exact", "starts", "ends", "runs_in", "runs_on", "names_inside"):
        columns[f"most_{support}"] = most(seen[support])
    return columns | _spelling(sheet, candidates, lexicon)


def _tally(groups: Indices, values: Bytes, distinct: int) -> Indices:
    """For each value, how many times each group has it. Groups are numbered in order."""
    size = groups[-1] + 1 if len(groups) else 0
    return np.bincount(values * size + groups, minlength=distinct * size).reshape(distinct, size)


def _is_site_name(batch: Sequence[AddressedPage], candidates: Candidates, sheet: Sheet) -> NDArray[Any]:
    site_names, text = [item.page.site_name or "" for item in batch], sheet.text
    written = zip(candidates.pages.tolist(), *candidates.written.T.tolist(), strict=True)
    return np.array([text[start:end] in site_names[page] for page, start, end in written])


def _spelling(sheet: Sheet, candidates: Candidates, lexicon: Lexicon) -> Columns:
    """What the candidate looks like, apart from its page."""
    first, end = sheet.token_at(candidates.written).T
    sizes = end - first
    begins = sizes.cumsum() - sizes
    tokens = runs(first, sizes)
    kinds = _tally(np.arange(len(sizes)).repeat(sizes), sheet.tokens.kinds[tokens], len(Kind))
    words = np.append(sheet.tokens.words[tokens], np.zeros(2, np.int32))
    pairs, triples = lexicon.take(gram_slots(words)[1:, :-2])
    last_pair, last_triple = (np.maximum(begins + sizes - length, begins) for length in (2, 3))
    inside = np.ones(len(tokens), np.bool_)
    inside[begins + sizes - 1] = False
    opens_triple = inside & np.append(inside[1:], False)
    has_pair, has_triple = sizes > 1, sizes > 2

    def total(values: NDArray[Any]) -> NDArray[Any]:
        return np.add.reduceat(values, begins, dtype=np.int64)

    def mean_of_pairs(values: NDArray[Any]) -> NDArray[Any]:
        return np.asarray(total(values * inside) / np.maximum(sizes - 1, 1))

    def least_of_pairs(values: NDArray[Any]) -> NDArray[Any]:
        return np.minimum.reduceat(np.where(inside, values, 4), begins)

    return {
        "letters": np.array(list(map(len, candidates.keys))),
        "tokens": sizes,
        **{kind.name.lower(): kinds[kind] for kind in Kind},
        "unbalanced": kinds[Kind.OPENING] - kinds[Kind.CLOSING],
        "name_like": mean_of_pairs(pairs >> NAME_LIKE & 7),
        "prose_like": mean_of_pairs(pairs >> IN_PROSE & 3),
        "food_like": mean_of_pairs(pairs >> FOOD & 1),
        "branch_like": mean_of_pairs(pairs >> BRANCH & 1),
        "opens_with_branch": (pairs[begins] >> BRANCH & 1) * has_pair,
        "closes_with_branch": (pairs[last_pair] >> BRANCH & 1) * has_pair,
        "ends_like_branch": np.array([key.endswith(BRANCH_ENDINGS) for key in candidates.keys]),
        "ends_like_venue": np.array([key.endswith(VENUE_ENDINGS) for key in candidates.keys]),
        "rarest_in_prose": least_of_pairs(pairs >> IN_PROSE & 3),
        "unlisted_pairs": total(inside & (pairs >> NAME_LIKE & 7 == 0)),
        "unlisted_triples": total(opens_triple & (triples >> NAME_LIKE & 7 == 0)),
        "rare_triples": total(opens_triple & (triples >> IN_PROSE & 3 == 0)),
        "opening_triple": (triples[begins] >> STARTS_LISTED & 3) * has_triple,
        "opening_listed": (pairs[begins] >> STARTS_LISTED & 3) * has_pair,
        "closes_with_food": (pairs[last_pair] >> FOOD & 1) * has_pair,
        "opening_pair": (pairs[begins] >> IN_PROSE & 3) * has_pair,
        "opens_with_region": (pairs[begins] >> REGION & 1) * has_pair,
        "opens_with_food": (pairs[begins] >> FOOD & 1) * has_pair,
        "closing_pair": (pairs[last_pair] >> ENDS_LISTED & 3) * has_pair,
        "closing_triple": (triples[last_triple] >> ENDS_LISTED & 3) * has_triple,
    }
