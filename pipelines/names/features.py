"""The tagger's features: one row of hashed buckets for each token."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pipelines.compiling import compiled
from pipelines.learning.chain import Indices, Integers
from pipelines.names.characters import Kind
from pipelines.names.echoes import find_echoes
from pipelines.names.layout import lay_out
from pipelines.names.lexicon import (
    AFTER_NAME,
    BEFORE_NAME,
    ENDS_LISTED,
    ENDS_NAME,
    FOOD,
    IN_PROSE,
    NAME_LIKE,
    STARTS_LISTED,
    STARTS_NAME,
    Lexicon,
    gram_slots,
    mix,
    mix_unsigned,
)
from pipelines.names.sheet import Sheet
from pipelines.names.stretches import Stretches

BUCKETS = 2**20
#: The first columns are the paper's: the token itself, its twelve list features, Latin or digit, and symbol.
PAPER_COLUMNS = 15
NEIGHBOUR_COLUMNS = slice(33, 41)
COLUMNS = 67  # As many as `_features` yields.
BLOCK_SIZE = 300_000
REACH = 3  # Features look this many tokens to either side.


def token_features(sheet: Sheet, lexicon: Lexicon, stretches: Stretches) -> Iterator[Integers]:
    """A few columns at a time, so that a batch needs little memory. Each block is stored by column."""
    wanted = np.zeros(len(sheet.tokens.words), np.bool_)
    wanted[stretches.tokens] = True
    spans = stretches.spans()
    near = Stretches.covering(spans + np.array([-REACH, REACH])).tokens
    firsts, nothing = near.searchsorted(spans[:, 0]) - REACH, np.zeros(len(near), np.int32)
    features = _features(sheet, lexicon, near, wanted)
    size = len(stretches.tokens)
    at_once = 1 + BLOCK_SIZE // max(size, 1)
    for first in range(0, COLUMNS, at_once):
        block = np.empty((min(COLUMNS - first, at_once), size), np.int32)
        for column, buckets in enumerate(block, first):
            a, b, c = (*next(features), nothing, nothing)[:3]
            _hash(column, a, b, c, firsts, stretches.bounds, buckets)
        yield block.T


def _shifted(values: NDArray[Any]) -> dict[int, Integers]:
    """Entry `k` has, for each token, the value of the token `k` further on."""
    values, size = values.astype(np.int32, copy=False), max(len(values) - 2 * REACH, 0)
    return {shift: values[REACH + shift : REACH + shift + size] for shift in range(-REACH, REACH + 1)}


def _features(
    sheet: Sheet, lexicon: Lexicon, near: Indices, wanted: NDArray[np.bool_]
) -> Iterator[tuple[Integers, ...]]:
    """Each feature is one to three numbers, given for all of `near` but its margins."""
    distance, lines, from_line_start, to_line_end, bracket, prose_left = lay_out(sheet, near[REACH:-REACH])
    _, words, kinds, shapes, zones = sheet.tokens
    starting, ending = (
        list(map(_shifted, codes.take(near, axis=1)))
        for codes in find_echoes(words, kinds, zones, sheet.page_tokens, wanted)
    )
    word, kind, shape, zone = (_shifted(values[near]) for values in (words, kinds, shapes, zones))
    slots = gram_slots(words[near])
    pair, triple, known = _shifted(slots[1]), _shifted(slots[2]), list(map(_shifted, lexicon.take(slots)))
    # The n-grams that end just before the token, start on it, end on it, and start just after.
    grams = [(gram[-extra - 1], gram[0], gram[-extra], gram[1]) for extra, gram in enumerate(known)]
    one, place = np.ones_like(word[0]), zone[0] + 1

    yield (word[0],)
    for before, opens, closes, after in grams:
        yield (before >> BEFORE_NAME & 1,)
        yield (opens >> STARTS_NAME & 1,)
        yield (closes >> ENDS_NAME & 1,)
        yield (after >> AFTER_NAME & 1,)
    yield (one * ((kind[0] == Kind.LATIN.value) | (kind[0] == Kind.DIGIT.value)),)
    yield (one * (kind[0] > Kind.SPACE.value),)

    for extra, (before, opens, closes, after) in enumerate(grams):
        yield opens >> STARTS_LISTED & 3, opens >> NAME_LIKE & 31, shape[0]
        yield closes >> ENDS_LISTED & 3, closes >> NAME_LIKE & 31, shape[0]
        yield before >> ENDS_LISTED & 3, before >> IN_PROSE, one
        yield after >> NAME_LIKE & 31, after >> FOOD, one
        yield opens >> FOOD, closes >> FOOD, one
        yield starting[extra][0], ending[extra][0], kind[0]

    yield from ((word[shift],) for shift in (-2, -1, 1, 2))
    yield from ((pair[shift],) for shift in (-2, -1, 0, 1))
    yield from ((triple[shift],) for shift in (-2, -3, 0, 1))

    yield shape[-1], shape[0], shape[1]
    yield shape[-2], shape[-1], shape[0]
    yield shape[0], shape[1], shape[2]
    yield word[0], zone[0]
    yield zone[-1], zone[0], zone[1]
    yield word[-1], zone[0]
    yield word[1], zone[0]

    yield from_line_start, to_line_end, place
    yield from_line_start + 8 * to_line_end, lines + 1, zone[0]
    yield distance, lines + 1, zone[0]
    yield bracket, place

    into, onward = ending[1][0], starting[1][0]
    yield into, place, kind[-1]
    yield onward, place, kind[1]
    yield starting[2][0], starting[2][-1], one
    yield ending[2][0], ending[2][1], one
    yield starting[2][0], place
    yield ending[2][0], place
    yield into, known[1][-1] >> IN_PROSE, one
    yield onward, known[1][0] >> IN_PROSE, one

    # A name is often the last thing said before a run of details that leads to an address.
    is_prose = _shifted(sheet.prose_before[1:][near] - sheet.prose_before[near])
    yield prose_left, is_prose[0] + 2 * is_prose[1], kind[1]
    yield prose_left, is_prose[0] + 2 * is_prose[-1], shape[-1]
    yield prose_left, is_prose[0], place


@compiled
def _hash(
    column: int,
    a: Integers,
    b: Integers,
    c: Integers,
    firsts: Indices,
    bounds: Integers,
    buckets: Integers,
) -> None:
    """Fills a column. Each stretch's numbers begin at its entry of `firsts`."""
    salt = np.int64(mix_unsigned(column + 1, 7))
    for stretch in range(len(firsts)):
        first, row = firsts[stretch], bounds[stretch]
        for step in range(bounds[stretch + 1] - row):
            at = np.uint64(first + step)
            value = np.int64(a[at]) + (np.int64(b[at]) << 21) + (np.int64(c[at]) << 42)
            buckets[np.uint64(row + step)] = mix(salt, value) >> 20 & (BUCKETS - 1) if value else 0
