"""Finds labelled fields, also in tables and in text that has lost its line breaks."""

import re

import numpy as np
from numpy.typing import NDArray

from pipelines.compiling import compiled
from pipelines.pages.code_points import Codes, codes_of
from pipelines.records import LabelledField
from pipelines.taiwan.field_labels import FIELD_KINDS

MAX_VALUE = 200
# After the label: a few symbols, then a separator. A line break is one, for a label in its own cell.
LABEL = re.compile(
    f"({'|'.join(sorted(FIELD_KINDS, key=len, reverse=True))})"
    r"[^\w\n]{0,3}?[:：︰﹕｜|】\]／/\n][:：\s]{0,3}"
)
ROWS, BITS = 2048, 32


def _opening_pairs() -> NDArray[np.uint32]:
    """A bit for each label's second character, in the row of its first."""
    pairs = np.zeros(ROWS, np.uint32)
    for label in FIELD_KINDS:
        pairs[ord(label[0]) % ROWS] |= 1 << (ord(label[1]) % BITS)
    return pairs


OPENING_PAIRS = _opening_pairs()


def find_fields(text: str) -> list[LabelledField]:
    labels = _labels_in(text)
    fields = []
    for label, following in zip(labels, [*(label.start() for label in labels[1:]), len(text)], strict=False):
        start = label.end()
        limit = min(following, start + MAX_VALUE)
        line_end = text.find("\n", start, limit)
        value = (start, limit if line_end < 0 else line_end)
        fields.append(LabelledField(FIELD_KINDS[label[1]], label.start(), value))
    return fields


def _labels_in(text: str) -> list[re.Match[str]]:
    """Trying the pattern only where a label may start is several times quicker than searching with it."""
    codes, labels, passed = codes_of(text), [], 0
    for start in codes[: _keep_openings(codes, OPENING_PAIRS)].tolist():
        if start >= passed and (label := LABEL.match(text, start)):
            passed = label.end()
            if _is_label(text, label):
                labels.append(label)
    return labels


@compiled
def _keep_openings(codes: Codes, pairs: NDArray[np.uint32]) -> int:
    """Overwrites the first codes with the offsets of what may be opening pairs, and returns how many."""
    count = 0
    for at in range(len(codes) - 1):
        if pairs[codes[at] % ROWS] >> (codes[at + 1] % BITS) & 1:
            codes[count], count = at, count + 1
    return count


def _is_label(text: str, label: re.Match[str]) -> bool:
    """A word that merely ends a line of prose, or another word, labels nothing."""
    start, end = label.span(1)
    before = text[start - 1 : start]
    if before.isalpha() and before.isascii() and label[1].isascii():
        return False
    return text[end] != "\n" or not before.isalnum()
