"""Text as an array, for compiled loops. NumPy converts it several times faster than a codec does."""

import numpy as np
from numpy.typing import NDArray

Codes = NDArray[np.int32]


def codes_of(text: str) -> Codes:
    return np.ndarray(len(text), np.int32, np.array(text))


def text_of(codes: Codes, length: int) -> str:
    """The first `length` characters, less any NULs at their end."""
    return str(np.ndarray((), (np.str_, length), codes).item())
