"""What is known of each run of one to three tokens, as bit fields in a hashed table."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from pipelines.compiling import compiled, inlined
from pipelines.learning.chain import Integers

Lexicon = NDArray[np.uint16]
LEXICON_SIZE = 2**22
LONGEST_GRAM = 3
MULTIPLIER = 0x2545F4914F6CDD1D

# The lowest bit of each field. The first four are the paper's lists, counted from labelled text.
BEFORE_NAME, STARTS_NAME, ENDS_NAME, AFTER_NAME = range(4)
STARTS_LISTED = 4  # 2 bits: how regularly it starts a name in the name list
ENDS_LISTED = 6  # 2 bits: how regularly it ends one
NAME_LIKE = 8  # 3 bits: how much commoner it is in the name list than in prose
IN_PROSE = 11  # 2 bits: how common it is in prose
FOOD, REGION, BRANCH = 13, 14, 15


# Models and fingerprints depend on every bit of these two. They multiply unsigned numbers, since the compiler
# may assume that signed ones never overflow.
@inlined
def mix(state: Any, value: Any) -> np.int64:
    """Add a number to a signed 64-bit hash."""
    mixed = np.int64(np.uint64(state ^ value) * np.uint64(MULTIPLIER))
    return mixed ^ (mixed >> 31)


@inlined
def mix_unsigned(state: Any, value: Any) -> np.uint64:
    mixed = (np.uint64(state) ^ np.uint64(value)) * np.uint64(MULTIPLIER)
    return mixed ^ (mixed >> np.uint64(31))


@compiled
def gram_slots(words: Integers) -> Integers:
    """Row `n - 1` holds the table slot of the n-gram that starts at each token."""
    slots = np.zeros((LONGEST_GRAM, len(words)), np.int32)
    for start in range(len(words) - LONGEST_GRAM + 1):
        state = np.int64(0x51ED270B)
        for extra in range(LONGEST_GRAM):
            state = mix(state, words[start + extra])
            slots[extra, start] = state & (LEXICON_SIZE - 1)
    return slots
