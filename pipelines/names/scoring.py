"""The paper's partial-match score: 紀念館 found for 蔣中正紀念館 earns half of its recall."""

from collections.abc import Iterable
from typing import NamedTuple

from pipelines.records import Span


class Score(NamedTuple):
    precision: float
    recall: float
    f1: float

    @classmethod
    def of(cls, precision: float, recall: float) -> "Score":
        return cls(precision, recall, 2 * precision * recall / (precision + recall or 1))


def partial_match(sentences: Iterable[tuple[list[Span], list[Span]]]) -> Score:
    """From the names found and the true names of each sentence."""
    precisions, recalls = [], []
    for found, true in sentences:
        precisions += [_share_covered(span, true) for span in found]
        recalls += [_share_covered(span, found) for span in true]
    return Score.of(sum(precisions) / (len(precisions) or 1), sum(recalls) / (len(recalls) or 1))


def _share_covered(span: Span, others: list[Span]) -> float:
    start, end = span
    return sum(max(min(end, last) - max(start, first), 0) for first, last in others) / (end - start)
