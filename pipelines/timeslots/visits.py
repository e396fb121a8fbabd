"""The mining stage: at what times of day the writer was at each place on a page."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from math import log
from pathlib import Path

import numpy as np

from pipelines.learning.grams import hash_grams
from pipelines.model_files import load_model
from pipelines.records import PairedPage, TimeSlot
from pipelines.timeslots.cues import SLOTS, Cue
from pipelines.timeslots.features import cue_views
from pipelines.timeslots.languages import chinese
from pipelines.timeslots.model import model_name

#: Log odds from which a cue dates a visit, and from which it dates a second visit to the same place.
VISIT, ANOTHER_VISIT = log(0.75 / 0.25), log(0.95 / 0.05)
#: Only the first cues of a page are read; real posts have a handful.
MOST_CUES = 200


class VisitReader:
    """Reads only the words around explicit cues: the sentences that inherit a time add nothing to a place."""

    def __init__(self, models: Path | None) -> None:
        self._language = chinese()
        self._weights = load_model(models, model_name("zh")).arrays["cue"].astype(np.float32)

    def __call__(self, pages: Sequence[PairedPage]) -> list[list[tuple[TimeSlot, ...]]]:
        slots: list[list[tuple[TimeSlot, ...]]] = [[()] * len(paired.pairs) for paired in pages]
        for (page, pair), cues in self.visit_cues(pages).items():
            slots[page][pair] = tuple(SLOTS[slot] for slot in sorted({cue.slot for cue in cues}))
        return slots

    def visit_cues(self, pages: Sequence[PairedPage]) -> dict[tuple[int, int], list[Cue]]:
        """The cues that date a visit, under the positions of their page and pair."""
        found = [(page, pair, cue) for page, paired in enumerate(pages) for pair, cue in self._owned(paired)]
        if not found:
            return {}
        views = [cue_views(self._language, pages[page].page.text, cue) for page, _, cue in found]
        scored = defaultdict(list)
        for (page, pair, cue), score in zip(
            found, hash_grams(views).scores(self._weights).tolist(), strict=True
        ):
            if score >= VISIT:
                scored[page, pair].append((score, cue))
        return {place: _distinct_visits(cues) for place, cues in scored.items()}

    def _owned(self, paired: PairedPage) -> Iterator[tuple[int, Cue]]:
        """Each cue goes to one place: the likeliest whose section holds it."""
        page = paired.page
        cues = self._language.cues.find(page.text) if any(pair.name for pair in paired.pairs) else None
        if not cues:
            return
        named = sorted(
            (-pair.confidence, at, pair.section) for at, pair in enumerate(paired.pairs) if pair.name
        )
        for cue in cues[:MOST_CUES]:
            if cue.start < len(page.title) or any(start <= cue.start < end for start, end in page.furniture):
                continue
            for _, at, (start, end) in named:
                if start <= cue.start < end:
                    yield at, cue
                    break


def _distinct_visits(scored: list[tuple[float, Cue]]) -> list[Cue]:
    """Most posts tell of one visit. A clock time outranks a meal, since dinner at five is in the evening."""
    _, main = max(scored, key=lambda entry: (entry[1].kind == "clock", entry[1].kind != "meal", entry[0]))
    return [main, *(cue for score, cue in scored if score >= ANOTHER_VISIT and cue.kind in ("part", "clock"))]
