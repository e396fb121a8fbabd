"""How far a day's work got, and where the rest was lost."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from workers.summary import FUNNEL, Drop, RunSummary

#: The step of the funnel that falls short by what each kind of work drops.
_SHORT_BY = {"search": "searches", "listing": "urls", "fetch": "pages", "mine": "mined"}
_SHORT_FOR = {"no address on the page": "addresses", "in doubt": "verified"}


@dataclass(frozen=True, slots=True)
class Step:
    label: str
    count: int
    #: The commonest reasons first.
    dropped: list[tuple[str, int]]


def funnel_of(runs: Sequence[RunSummary]) -> list[Step]:
    dropped: dict[str, Counter[str]] = {name: Counter() for name in FUNNEL}
    for run in runs:
        for drop in run.dropped:
            dropped[_step_of(drop)][drop.reason] += drop.count
    steps = [
        Step(label, sum(run.counts[name] for run in runs), dropped[name].most_common())
        for name, label in FUNNEL.items()
    ]
    return [*steps, Step("new places", sum(run.new_places for run in runs), [])]


def _step_of(drop: Drop) -> str:
    return _SHORT_FOR.get(drop.reason) or _SHORT_BY.get(drop.step, "pairs")


def why_no_yield(run: RunSummary) -> str:
    """Names the first step that came to nothing. A run needs searches or listings, but not both."""
    searches, listings, *steps, _ = funnel_of([run])
    sources = Step("searches or listings", searches.count + listings.count, searches.dropped)
    empty = next((step for step in (sources, *steps) if not step.count), None)
    if not empty:
        return "Every place that it verified was known already."
    if not empty.dropped:
        return f"It came to nothing at “{empty.label}”."
    return f"It came to nothing at “{empty.label}”, mostly for this reason: {empty.dropped[0][0]}."
