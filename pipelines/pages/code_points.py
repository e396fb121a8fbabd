"""Text as an array, for compiled loops. NumPy converts it several times faster than a codec does."""

import numpy as np
from numpy.typing import NDArray

Codes = NDArray[np.int32]
#: NUL, the soft hyphen, zero-width spaces and the direction marks of pasted text. U+200D joins emoji.
NO_WIDTH = [0, 0xAD, 0x200B, 0x200C, 0x200E, 0x200F, *range(0x202A, 0x202F), *range(0x2060, 0x206A), 0xFEFF]


def codes_of(text: str) -> Codes:
    return np.ndarray(len(text), np.int32, np.array(text))


def text_of(codes: Codes, length: int) -> str:
    """The first `length` characters, less any NULs at their end."""
    return str(np.ndarray((), (np.str_, length), codes).item())
