"""What a mention keeps of its page: an excerpt for people, and a fingerprint that gives reposts away."""

import numpy as np

from pipelines.compiling import compiled
from pipelines.names.characters import KINDS, Codes, Kind, code_points, fold
from pipelines.names.lexicon import mix
from pipelines.names.sheet import Bytes
from pipelines.records import Page, Pair

MARGIN = 40
NAME_REACH = 160
FINGERPRINT_REACH = 250
SHINGLE = 3


def excerpt(page: Page, pair: Pair) -> str:
    """The address with the nearest occurrence of the name: one passage if they are close, else two."""
    address = (pair.address.start, pair.address.end)
    name = min(pair.name_spans, key=lambda span: abs(span[0] - address[0]), default=address)
    first, second = sorted([name, address])
    passages = (
        [(first[0], max(first[1], second[1]))] if second[0] - first[1] <= NAME_REACH else [first, second]
    )
    return " … ".join(page.text[max(start - MARGIN, 0) : end + MARGIN].strip() for start, end in passages)


def fingerprint(page: Page, pair: Pair) -> int:
    """A SimHash of the text around the address, which a repost keeps whatever site it is set in."""
    start = max(pair.address.start - FINGERPRINT_REACH, len(page.title))
    return int(_simhash(fold(code_points(page.text[start : pair.address.end + FINGERPRINT_REACH])), KINDS))


@compiled
def _simhash(codes: Codes, kinds: Bytes) -> int:
    votes, shingle, count = np.zeros(64, np.int64), 0, 0
    for code in codes:
        if kinds[code] < Kind.SPACE:
            shingle = (shingle << 16 | code) & (2 ** (16 * SHINGLE) - 1)
            hashed = mix(mix(shingle, 1), 2)
            for bit in range(64):
                votes[bit] += hashed >> bit & 1
            count += 1
    bits = 0
    for bit in range(64):
        bits |= (2 * votes[bit] > count) << bit
    return bits
