"""Where else on its page each run of tokens stands. A name is what a page keeps repeating."""

import numpy as np
from numpy.typing import NDArray

from pipelines.compiling import compiled, inlined
from pipelines.learning.chain import Integers
from pipelines.names.characters import Bytes, Kind
from pipelines.names.lexicon import LONGEST_GRAM, mix
from pipelines.names.sheet import ADDRESS_TOKEN, Zone

NEAR_ADDRESS = 60  # tokens
# One integer holds four counts: anywhere, in the title, in another zone for names, just before an address.
ANYWHERE, IN_TITLE, SET_OUT, BEFORE_ADDRESS = (1 << 15 * place for place in range(4))
COUNT = 2**15 - 1

Places = NDArray[np.uint32]


@compiled
def find_echoes(
    words: Integers, kinds: Bytes, zones: Bytes, page_tokens: Integers, wanted: NDArray[np.bool_]
) -> tuple[Bytes, Bytes]:
    """For the n-grams (row `n - 1`) that start and that end at each wanted token, a code for their echoes.

    Spaces and punctuation are passed over, and take the codes of the n-grams that span them.
    """
    starting = np.zeros((LONGEST_GRAM, len(words)), np.uint8)
    ending = np.zeros((LONGEST_GRAM, len(words)), np.uint8)
    for page in range(len(page_tokens) - 1):
        gap, end = page_tokens[page], page_tokens[page + 1]
        letters, own, echoing, asked = _survey(words, kinds, zones, wanted, gap, end)
        count, size = len(echoing), 128
        while size < 8 * len(asked):
            size *= 2
        hashes, slots = np.ones(len(letters), np.int64), np.empty(len(letters), np.uint32)
        for extra in range(LONGEST_GRAM):
            # Only the n-grams asked for enter the table. The rest of the page is counted against it.
            keys, tallies = np.zeros(size, np.int64), np.zeros(size, np.int64)
            for index in echoing[:count]:
                hashes[index] = mix(hashes[index], words[letters[index + extra]])
            for index in asked:
                slots[index] = _slot_of(hashes[index], keys)
                keys[slots[index]] = hashes[index]
            tried, count = echoing[:count], 0
            for index in tried:
                slot = _slot_of(hashes[index], keys)
                tallies[slot] += own[index]
                # A longer n-gram can be an echo only where this one is.
                echoing[count] = index
                count += keys[slot] != 0
            for index in asked:
                first, last = letters[index], letters[index + extra]
                if last != gap and wanted[first] | wanted[last]:
                    code = _code(tallies[slots[index]] - own[index])
                    starting[extra, first] = ending[extra, last] = code
                    if last - first > extra:
                        for token in range(first + 1, letters[index + 1]):
                            starting[extra, token] = code
                        for token in range(letters[index + extra - 1] + 1, last):
                            ending[extra, token] = code
    return starting, ending


@inlined
def _survey(
    words: Integers, kinds: Bytes, zones: Bytes, wanted: NDArray[np.bool_], gap: int, end: int
) -> tuple[Places, NDArray[np.int64], Places, Places]:
    """A page's letters and their own tallies, the indices of all, and of those that start a wanted trigram.

    The arrays fill from the back. The token `gap`, just before the page, ends the n-grams that run off it.
    """
    size = end - gap + LONGEST_GRAM
    letters, own = np.empty(size, np.uint32), np.empty(size, np.int64)
    every, asked = np.empty(size, np.uint32), np.empty(size, np.uint32)
    letters[-1] = letters[-2] = gap
    index, asked_count, to_address, to_wanted = size - LONGEST_GRAM, 0, NEAR_ADDRESS, LONGEST_GRAM
    for step in range(end - gap):
        token, at = np.uint32(end - 1 - step), np.uint32(index)
        is_letter, zone = kinds[token] < Kind.SPACE, zones[token]
        to_address = 0 if words[token] == ADDRESS_TOKEN else to_address + 1
        to_wanted = 0 if wanted[token] & is_letter else to_wanted + is_letter
        place = IN_TITLE if zone == Zone.TITLE else SET_OUT if zone >= Zone.HEADING else 0
        letters[at], own[at] = token, ANYWHERE + (place or BEFORE_ADDRESS * (to_address <= NEAR_ADDRESS))
        every[at] = asked[asked_count] = at
        asked_count += is_letter & (to_wanted < LONGEST_GRAM)
        index -= is_letter
    return letters, own, every[index + 1 : size - LONGEST_GRAM + 1], asked[:asked_count]


@inlined
def _code(tally: int) -> int:
    """Three bits for how often, and one each for the three places."""
    others = tally & COUNT
    often = 1 + (others > 0) + (others > 1) + (others > 3) + (others > 7)
    places = (tally // IN_TITLE & COUNT > 0) + 2 * (tally // SET_OUT & COUNT > 0)
    return often + 8 * (places + 4 * (tally >= BEFORE_ADDRESS))


@inlined
def _slot_of(key: int, keys: NDArray[np.int64]) -> int:
    """The key's own slot, or else an empty one."""
    slot = key & (len(keys) - 1)
    while (keys[slot] != key) & (keys[slot] != 0):
        slot = (slot + 1) & (len(keys) - 1)
    return slot
