"""Where else on its page each run of tokens stands. A name is what a page keeps repeating."""

import numpy as np
from numpy.typing import NDArray

from pipelines.compiling import compiled, inlined
from pipelines.learning.chain import Integers
from pipelines.names.characters import Kind
from pipelines.names.lexicon import LONGEST_GRAM, mix
from pipelines.names.sheet import Bytes, Zone

NEAR_ADDRESS = 60  # tokens
# One integer holds four counts: anywhere, in the title, in another zone for names, just before an address.
ANYWHERE, IN_TITLE, SET_OUT, BEFORE_ADDRESS = (1 << 15 * place for place in range(4))
COUNT = 2**15 - 1


@compiled
def find_echoes(
    words: Integers, kinds: Bytes, zones: Bytes, to_address: Integers, page_tokens: Integers, wanted: Bytes
) -> tuple[Bytes, Bytes]:
    """For the n-grams (row `n - 1`) that start and that end at each wanted token, a code for their echoes.

    Spaces and punctuation are passed over, and take the codes of the n-grams that span them.
    """
    starting, ending = (
        np.zeros((LONGEST_GRAM, len(words)), np.uint8),
        np.zeros((LONGEST_GRAM, len(words)), np.uint8),
    )
    letters, slots = np.empty(len(words), np.int32), np.empty(len(words), np.int32)
    hashes, tallies_of = np.empty(len(words), np.int64), np.empty(len(words), np.int64)
    for page in range(len(page_tokens) - 1):
        count = wanted_count = 0
        for token in range(page_tokens[page], page_tokens[page + 1]):
            letters[count] = token
            count += kinds[token] < Kind.SPACE
            wanted_count += wanted[token]
        size = 128
        while size < 8 * wanted_count:
            size *= 2
        for index in range(count):
            hashes[index] = 1
            tallies_of[index] = _own_tally(zones[letters[index]], to_address[letters[index]])
        for extra in range(LONGEST_GRAM):
            # Only the wanted n-grams enter the table. The rest of the page is counted against it.
            keys, tallies = np.zeros(size, np.int64), np.zeros(size, np.int64)
            for index in range(count - extra):
                key = hashes[index] = mix(hashes[index], words[letters[index + extra]])
                if wanted[letters[index]] or wanted[letters[index + extra]]:
                    keys[_slot_of(key, keys)] = key
            for index in range(count - extra):
                slots[index] = _slot_of(hashes[index], keys)
                tallies[slots[index]] += tallies_of[index]
            for index in range(count - extra):
                first, last = letters[index], letters[index + extra]
                if wanted[first] or wanted[last]:
                    code = _code(tallies[slots[index]] - tallies_of[index])
                    for token in range(first, letters[index + 1] if extra else first + 1):
                        starting[extra, token] = code
                    for token in range(letters[index + extra - 1] + 1 if extra else last, last + 1):
                        ending[extra, token] = code
    return starting, ending


@inlined
def _own_tally(zone: int, to_address: int) -> int:
    place = IN_TITLE if zone == Zone.TITLE else SET_OUT if zone >= Zone.HEADING else 0
    return ANYWHERE + (place or BEFORE_ADDRESS * (to_address <= NEAR_ADDRESS))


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
    while keys[slot] != key and keys[slot] != 0:
        slot = (slot + 1) & (len(keys) - 1)
    return slot
