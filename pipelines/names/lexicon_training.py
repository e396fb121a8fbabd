"""Counts the lexicon from a list of names, running prose and labelled text."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pipelines.learning.chain import Indices, Integers
from pipelines.names import lexicon as fields
from pipelines.names.characters import Kind
from pipelines.names.lexicon import LEXICON_SIZE, LONGEST_GRAM, Lexicon, gram_slots
from pipelines.names.sheet import sheet_of_lines
from pipelines.taiwan.address_roles import NAME_AND_BRANCH

# Rarer n-grams are left out, so that the table holds habits of naming and no single name or sentence.
FEWEST_NAMES, FEWEST_IN_PROSE, FEWEST_LABELLED = 4, 12, 20
LINES_AT_ONCE = 200_000


class GramCounts:
    """For each slot, how often its n-gram stands inside, starts and ends one of the lines."""

    def __init__(self, lines: Sequence[str]) -> None:
        self.inside, self.starts, self.ends = np.zeros((3, LEXICON_SIZE), np.int32)
        for first in range(0, len(lines), LINES_AT_ONCE):
            sheet = sheet_of_lines(lines[first : first + LINES_AT_ONCE])
            edge = sheet.tokens.kinds == Kind.LINE_END
            within = ~edge
            for extra, slots in enumerate(gram_slots(sheet.tokens.words)):
                within &= ~np.roll(edge, -extra)
                self.inside += _count(slots[within])
                self.starts += _count(slots[within & np.roll(edge, 1)])
                self.ends += _count(slots[within & np.roll(edge, -extra - 1)])


def count_lexicon(
    names: Sequence[str], prose: Sequence[str], foods: Sequence[str], regions: Iterable[str]
) -> Lexicon:
    listed, running = GramCounts(names), GramCounts(prose)
    known = listed.inside >= FEWEST_NAMES
    # An n-gram's rate among names, against its rate in prose, in bits.
    preference = np.log2(
        (listed.inside + 0.5) / (running.inside + 2) * running.inside.sum() / listed.inside.sum()
    )
    chances = listed.inside + running.inside / 10 + 3
    place_words = GramCounts(list(regions))
    branches = GramCounts([found[2] for name in names if (found := NAME_AND_BRANCH.fullmatch(name))])
    levels = {
        fields.STARTS_LISTED: np.digitize(listed.starts / chances, [0.05, 0.25, 0.6]) * known,
        fields.ENDS_LISTED: np.digitize(listed.ends / chances, [0.05, 0.25, 0.6]) * known,
        fields.NAME_LIKE: (1 + np.digitize(preference, [-3, -1, 1, 2.5, 4, 6])) * known,
        fields.IN_PROSE: np.digitize(running.inside, [FEWEST_IN_PROSE, 80, 700]),
        fields.FOOD: GramCounts(foods).ends >= 3,
        fields.REGION: place_words.starts > 0,
        fields.BRANCH: (branches.inside >= FEWEST_NAMES) & (branches.inside * 25 >= listed.inside),
    }
    lexicon = np.zeros(LEXICON_SIZE, np.uint16)
    for shift, level in levels.items():
        lexicon |= level.astype(np.uint16) << shift
    return lexicon


def with_context_lists(lexicon: Lexicon, labelled: Iterable[tuple[Integers, Indices, Integers]]) -> Lexicon:
    """Add the paper's twelve lists, from (words, the tokens that were labelled, names as token spans)."""
    seen = np.zeros(LEXICON_SIZE, np.int32)
    found: dict[int, list[Integers]] = {field: [] for field in range(4)}
    for words, tokens, names in labelled:
        slots, (first, end) = gram_slots(words), names.T
        seen += _count(slots[:, tokens].ravel())
        for extra in range(LONGEST_GRAM):
            found[fields.BEFORE_NAME].append(slots[extra, first - extra - 1])
            found[fields.STARTS_NAME].append(slots[extra, first])
            found[fields.ENDS_NAME].append(slots[extra, end - extra - 1])
            found[fields.AFTER_NAME].append(slots[extra, end])
    listed = lexicon.copy()
    for field, parts in found.items():
        count = _count(np.concatenate(parts))
        listed |= ((count >= FEWEST_LABELLED) & (count * 8 >= seen)).astype(np.uint16) << field
    return listed


def _count(slots: Integers) -> NDArray[Any]:
    return np.bincount(slots, minlength=LEXICON_SIZE).astype(np.int32)
