"""Where each token stands: in its line, in brackets, and on the way to its page's next address."""

import numpy as np

from pipelines.compiling import compiled, inlined
from pipelines.learning.chain import Indices, Integers
from pipelines.names.characters import Bytes, Kind
from pipelines.names.sheet import ADDRESS_TOKEN, Sheet

FAR, MOST_LINES = 10_000, 5
BRACKET_REACH = 25


def lay_out(sheet: Sheet, tokens: Indices) -> Integers:
    """Six rows of small codes for `tokens`, which ascend.

    They are the tokens and the lines to the address, the tokens from the line's start and to its end, the
    open bracket, and the prose left before the address.
    """
    words, kinds = sheet.tokens.words, sheet.tokens.kinds
    line_ends = np.flatnonzero(kinds == Kind.LINE_END.value)
    addresses = np.append(np.flatnonzero(words == ADDRESS_TOKEN), len(words))
    page_ends = np.append(sheet.page_tokens[1:], len(words))
    return _lay_out(tokens, words, kinds, sheet.prose_before, line_ends, addresses, page_ends)


@inlined
def _scale(count: int) -> int:
    return (count > 0) + (count > 1) + (count > 3) + (count > 7) + (count > 15) + (count > 40) + (count > 99)


@compiled
def _lay_out(
    tokens: Indices,
    words: Integers,
    kinds: Bytes,
    prose_before: Integers,
    line_ends: Indices,
    addresses: Indices,
    page_ends: Indices,
) -> Integers:
    layout = np.zeros((6, len(tokens)), np.int32)
    line = address = page = passed = bracket = opened = 0
    for row, token in enumerate(tokens):
        while line_ends[line] < token:
            line += 1
        while addresses[address] < token:
            address += 1
        while page_ends[page] <= token:
            page += 1
        distance, lines = FAR, MOST_LINES
        if addresses[address] < page_ends[page]:
            distance, lines = addresses[address] - token, 0
            while lines < MOST_LINES and line_ends[line + lines] < addresses[address]:
                lines += 1
        if distance < FAR:
            prose = prose_before[token + distance] - prose_before[token + min(distance, 1)]
            layout[5, row] = 1 + min(prose, 6) + (prose > 9) + (prose > 15) + (prose > 40)
        for earlier in range(max(passed, token - BRACKET_REACH), token + 1):
            if kinds[earlier] == Kind.OPENING:
                bracket, opened = 1 + words[earlier] % 251, earlier
            elif kinds[earlier] == Kind.CLOSING or kinds[earlier] == Kind.LINE_END:
                bracket = 0
        passed, to_line_end = token + 1, line_ends[line] - token
        layout[0, row], layout[1, row] = _scale(distance), lines
        layout[2, row] = _scale(token - line_ends[line - 1]) if to_line_end else 0
        layout[3, row], layout[4, row] = _scale(to_line_end), bracket * (token <= opened + BRACKET_REACH)
    return layout
