"""What a mention keeps of its page: an excerpt for people, and a fingerprint that gives reposts away."""

import numpy as np

from pipelines.compiling import compiled
from pipelines.names.characters import Bytes, Codes, Kind, fold
from pipelines.names.lexicon import mix_unsigned
from pipelines.pages.code_points import codes_of
from pipelines.records import Page, Pair

MARGIN = 40
NAME_REACH = 160
FINGERPRINT_REACH = 250
#: The lowest bit of each byte. Summing under it counts eight bits at once, each up to 255.
LANES, FULL_LANE = 0x0101010101010101, 255


def excerpt(page: Page, pair: Pair) -> str:
    """The address with the nearest occurrence of the name: one passage if they are close, else two."""
    address = pair.address.start, pair.address.end
    name = min(pair.name_spans, key=lambda span: abs(span[0] - address[0]), default=address)
    first, second = (name, address) if name < address else (address, name)
    if second[0] - first[1] <= NAME_REACH:
        return _passage(page, first[0], max(first[1], second[1]))
    return f"{_passage(page, *first)} … {_passage(page, *second)}"


def _passage(page: Page, start: int, end: int) -> str:
    return page.text[max(start - MARGIN, 0) : end + MARGIN].strip()


def fingerprint(page: Page, pair: Pair) -> int:
    """A SimHash of the text around the address, which a repost keeps whatever site it is set in."""
    start = max(pair.address.start - FINGERPRINT_REACH, len(page.title))
    return int(_simhash(*fold(codes_of(page.text[start : pair.address.end + FINGERPRINT_REACH]))))


@compiled
def _simhash(codes: Codes, kinds: Bytes) -> int:
    """Each letter votes with a hash of itself and the two before it."""
    letters, count = np.zeros(len(codes) + 3, np.uint16), 0
    for at in range(len(codes)):
        letters[np.uint64(count + 2)] = codes[at]
        count += kinds[at] < Kind.SPACE
    hashes = np.empty(count, np.int64)
    for at in range(count):
        shingle = np.int64(letters[at]) << 32 | np.int64(letters[at + 1]) << 16 | letters[at + 2]
        hashes[at] = mix_unsigned(mix_unsigned(shingle, 1), 2)
    votes = np.zeros(64, np.int64)
    for first in range(0, count, FULL_LANE):
        block = hashes[first : first + FULL_LANE]
        for bit in range(8):
            lanes = np.uint64(0)
            for at in range(len(block)):
                lanes += np.uint64(block[at] >> bit & LANES)
            for lane in range(8):
                votes[8 * lane + bit] += np.int64(lanes) >> 8 * lane & FULL_LANE
    bits = 0
    for bit in range(64):
        bits |= (2 * votes[bit] > count) << bit
    return bits
