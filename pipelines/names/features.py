"""The tagger's features: one row of hashed buckets for each token."""

import numpy as np

from pipelines.compiling import compiled, inlined
from pipelines.learning.chain import Integers
from pipelines.names.characters import Kind
from pipelines.names.echoes import find_echoes
from pipelines.names.lexicon import (
    AFTER_NAME,
    BEFORE_NAME,
    ENDS_LISTED,
    ENDS_NAME,
    FOOD,
    IN_PROSE,
    LONGEST_GRAM,
    NAME_LIKE,
    STARTS_LISTED,
    STARTS_NAME,
    Lexicon,
    mix,
)
from pipelines.names.sheet import ADDRESS_TOKEN, Bytes, Sheet

BUCKETS = 2**20
#: The first columns are the paper's: the token itself, its twelve list features, Latin or digit, and symbol.
PAPER_COLUMNS = 15
NEIGHBOUR_COLUMNS = slice(33, 41)
COLUMNS = 67
FAR = 10_000


def token_features(sheet: Sheet, lexicon: Lexicon, chosen: Integers) -> Integers:
    _, words, kinds, shapes, zones = sheet.tokens
    wanted = np.zeros(len(words), np.uint8)
    wanted[chosen] = 1
    to_address, layout = _lay_out(words, kinds, sheet.prose_before, sheet.page_tokens)
    starting, ending = find_echoes(words, kinds, zones, to_address, sheet.page_tokens, wanted)
    return _features(chosen, words, shapes, zones, layout, lexicon, sheet.slots, starting, ending)


@inlined
def _scale(count: int) -> int:
    return (count > 0) + (count > 1) + (count > 3) + (count > 7) + (count > 15) + (count > 40) + (count > 99)


@compiled
def _lay_out(
    words: Integers, kinds: Bytes, prose_before: Integers, page_tokens: Integers
) -> tuple[Integers, Bytes]:
    """Each token's distance to the next address, and its place in its line and its brackets."""
    to_address, layout = np.full(len(words), FAR, np.int32), np.zeros((len(words), 7), np.uint8)
    for page in range(len(page_tokens) - 1):
        distance, lines, to_line_end = FAR, 5, 0
        for token in range(page_tokens[page + 1] - 1, page_tokens[page] - 1, -1):
            line_end = kinds[token] == Kind.LINE_END
            distance, lines = (0, 0) if words[token] == ADDRESS_TOKEN else (distance + 1, lines + line_end)
            to_line_end = 0 if line_end else to_line_end + 1
            to_address[token] = distance
            layout[token, 0], layout[token, 1] = _scale(distance), min(lines, 5)
            layout[token, 2] = _scale(to_line_end)
            if distance < FAR:
                prose = prose_before[token + distance] - prose_before[min(token + 1, token + distance)]
                layout[token, 5] = 1 + min(prose, 6) + (prose > 9) + (prose > 15) + (prose > 40)
            layout[token, 6] = prose_before[token + 1] - prose_before[token]
    from_line_start = bracket = bracket_reach = 0
    for token in range(len(words)):
        from_line_start = 0 if kinds[token] == Kind.LINE_END else from_line_start + 1
        if kinds[token] == Kind.OPENING:
            bracket, bracket_reach = 1 + words[token] % 251, token + 25
        elif kinds[token] == Kind.CLOSING or not from_line_start or token > bracket_reach:
            bracket = 0
        layout[token, 3], layout[token, 4] = _scale(from_line_start), bracket
    return to_address, layout


@inlined
def _pack(a: int, b: int, c: int) -> np.int64:
    return np.int64(a) + (np.int64(b) << 21) + (np.int64(c) << 42)


@compiled
def _features(
    chosen: Integers,
    words: Integers,
    shapes: Bytes,
    zones: Bytes,
    layout: Bytes,
    lexicon: Lexicon,
    slots: Integers,
    starting: Bytes,
    ending: Bytes,
) -> Integers:
    buckets, values = np.empty((len(chosen), COLUMNS), np.int32), np.zeros(COLUMNS, np.int64)
    salts = np.empty(COLUMNS, np.int64)
    for column in range(COLUMNS):
        salts[column] = mix(column + 1, 7)
    for row, at in enumerate(chosen):
        word, shape, zone = words[at], shapes[at], zones[at]
        values[0] = word
        values[13], values[14] = Kind.LATIN <= shape & 15 <= Kind.DIGIT, shape & 15 > Kind.SPACE
        for extra in range(LONGEST_GRAM):
            # The n-grams that end just before the token, start on it, end on it, and start just after.
            before, opens = lexicon[slots[extra, at - extra - 1]], lexicon[slots[extra, at]]
            closes, after = lexicon[slots[extra, at - extra]], lexicon[slots[extra, at + 1]]
            column = 1 + 4 * extra
            values[column], values[column + 1] = before >> BEFORE_NAME & 1, opens >> STARTS_NAME & 1
            values[column + 2], values[column + 3] = closes >> ENDS_NAME & 1, after >> AFTER_NAME & 1
            column = PAPER_COLUMNS + 6 * extra
            values[column] = _pack(opens >> STARTS_LISTED & 3, opens >> NAME_LIKE & 31, shape)
            values[column + 1] = _pack(closes >> ENDS_LISTED & 3, closes >> NAME_LIKE & 31, shape)
            values[column + 2] = _pack(before >> ENDS_LISTED & 3, before >> IN_PROSE, 1)
            values[column + 3] = _pack(after >> NAME_LIKE & 31, after >> FOOD, 1)
            values[column + 4] = _pack(opens >> FOOD, closes >> FOOD, 1)
            values[column + 5] = _pack(starting[extra, at], ending[extra, at], shape & 15)

        for shift in range(4):
            values[33 + shift] = words[at + shift - 2 + (shift > 1)]
            values[37 + shift] = slots[1, at + shift - 2]
        values[41], values[42] = slots[2, at - 2], slots[2, at - 3]
        values[43], values[44] = slots[2, at], slots[2, at + 1]

        left, right = shapes[at - 1], shapes[at + 1]
        values[45] = _pack(left, shape, right)
        values[46], values[47] = _pack(shapes[at - 2], left, shape), _pack(shape, right, shapes[at + 2])
        values[48], values[49] = _pack(word, zone, 0), _pack(zones[at - 1], zone, zones[at + 1])
        values[50], values[51] = _pack(words[at - 1], zone, 0), _pack(words[at + 1], zone, 0)

        distance, lines, to_line_end = layout[at, 0], layout[at, 1], layout[at, 2]
        from_line_start, bracket = layout[at, 3], layout[at, 4]
        values[52] = _pack(from_line_start, to_line_end, zone + 1)
        values[53] = _pack(from_line_start + 8 * to_line_end, lines + 1, zone)
        values[54], values[55] = _pack(distance, lines + 1, zone), _pack(bracket, zone + 1, 0)

        into, onward = ending[1, at], starting[1, at]
        values[56], values[57] = _pack(into, zone + 1, left & 15), _pack(onward, zone + 1, right & 15)
        values[58] = _pack(starting[2, at], starting[2, at - 1], 1)
        values[59] = _pack(ending[2, at], ending[2, at + 1], 1)
        values[60], values[61] = _pack(starting[2, at], zone + 1, 0), _pack(ending[2, at], zone + 1, 0)
        values[62] = _pack(into, lexicon[slots[1, at - 1]] >> IN_PROSE, 1)
        values[63] = _pack(onward, lexicon[slots[1, at]] >> IN_PROSE, 1)

        # A name is often the last thing said before a run of details that leads to an address.
        prose_left, is_prose = layout[at, 5], layout[at, 6]
        values[64] = _pack(prose_left, is_prose + 2 * layout[at + 1, 6], right & 15)
        values[65] = _pack(prose_left, is_prose + 2 * layout[at - 1, 6], left)
        values[66] = _pack(prose_left, is_prose, zone + 1)

        for column in range(COLUMNS):
            bucket = mix(salts[column], values[column]) >> 20 & (BUCKETS - 1)
            buckets[row, column] = bucket if values[column] else 0
    return buckets
