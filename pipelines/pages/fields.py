"""Finds labelled fields, also in tables and in text that has lost its line breaks."""

import re

from pipelines.records import LabelledField
from pipelines.taiwan.field_labels import FIELD_KINDS

MAX_VALUE = 200
# After the label: a few symbols, then a separator. A line break is one, for a label in its own cell.
LABEL = re.compile(
    f"({'|'.join(sorted(FIELD_KINDS, key=len, reverse=True))})"
    r"[^\w\n]{0,3}?[:：︰﹕｜|】\]／/\n][:：\s]{0,3}"
)


def find_fields(text: str) -> list[LabelledField]:
    labels = [label for label in LABEL.finditer(text) if _is_label(text, label)]
    fields = []
    for label, following in zip(labels, [*(label.start() for label in labels[1:]), len(text)], strict=False):
        start = label.end()
        limit = min(following, start + MAX_VALUE)
        line_end = text.find("\n", start, limit)
        value = (start, limit if line_end < 0 else line_end)
        fields.append(LabelledField(FIELD_KINDS[label[1]], label.start(), value))
    return fields


def _is_label(text: str, label: re.Match[str]) -> bool:
    """A word that merely ends a line of prose, or another word, labels nothing."""
    start = label.start()
    if label[1].isascii() and text[start - 1].isascii() and text[start - 1].isalpha():
        return False
    return "\n" not in text[label.end(1) : label.end(1) + 1] or not text[start - 1].isalnum()
