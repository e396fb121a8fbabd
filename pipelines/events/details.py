"""Fills in an event from its cues: the sentence, the date, a closing's cause and a move's former address."""

from functools import cached_property
from pathlib import Path

from pipelines.activities.extractor import load_activity_model
from pipelines.activities.languages import CHINESE
from pipelines.activities.records import Filler, Slot
from pipelines.events.bounds import sentence_around
from pipelines.events.classifier import any_of
from pipelines.events.contexts import Context
from pipelines.events.dates import DateMention, find_dates, precision_of
from pipelines.events.layout import Layout
from pipelines.records import Event, EventKind, Span
from pipelines.taiwan import event_words as words
from pipelines.taiwan.date_words import AHEAD

#: One place's cues of one kind, each with the chance that it states the event.
Evidence = list[tuple[float, Context]]

#: Details come from the likeliest few cues, and from none that is less likely than this.
MOST_CUES, CREDIBLE = 8, 0.005
AHEAD_REACH = VISIT_REACH = 16


class CueSentence:
    """A cue in its sentence. Its activity costs far more than all else, so it is read only when needed."""

    def __init__(self, layout: Layout, chance: float, context: Context, models: Path | None) -> None:
        self.layout, self.chance, self.context, self.models = layout, chance, context, models
        self.text, self.cue = layout.page.text, context.cue
        self.start, self.end = sentence_around(self.text, self.cue.start, self.cue.end)

    @cached_property
    def fillers(self) -> list[Filler]:
        model, verb = load_activity_model(self.models, CHINESE), self.cue.start - self.start
        chunks = model.analyser.chunks(self.text[self.start : self.end], (verb, self.cue.end - self.start))
        return model.fillers(chunks, next(index for index, chunk in enumerate(chunks) if chunk.end > verb))

    def slot(self, slot: Slot) -> list[Span]:
        return [(self.start + start, self.start + end) for name, (start, end) in self.fillers if name == slot]

    def fills(self, slot: Slot, start: int, end: int) -> bool:
        return any(first < end and start < last for first, last in self.slot(slot))

    def date(self) -> DateMention | None:
        """The date beside the cue. Among several, or distant ones, the activity's time decides."""
        beside = [found for found in self.context.dates if self._could_date_cue(found)]
        if len({found.iso for found in beside}) == 1:
            return beside[0]
        dates = beside or [
            found
            for found in find_dates(self.text, self.layout.page.published, self.start, self.cue.start)
            if found.is_explicit and self._could_date_cue(found)
        ]
        timed = (found for found in dates if self.fills("time", found.start, found.end))
        return next(timed, beside[0] if beside else None)

    def visit(self) -> DateMention | None:
        """試營運第一天 and its like happened in the month of the visit, which reviews often state."""
        label = words.FIRST_DAYS.match(self.text, self.cue.end) and words.VISIT_LABEL.search(self.text)
        if not label or self.cue.kind != "opened":
            return None
        stated = find_dates(self.text, self.layout.page.published, label.end(), label.end() + VISIT_REACH)
        found = next((found for found in stated if found.start == label.end()), None)
        return found._replace(iso=found.iso[:7], is_explicit=False) if found and found.iso else None

    def _could_date_cue(self, found: DateMention) -> bool:
        between = self.text[found.end : self.cue.start]
        is_taken = words.OTHER_EVENTS[self.cue.kind].search(between) or words.OTHER_DOINGS.search(between)
        return found.iso is not None and not is_taken

    def cause(self) -> str | None:
        """From this sentence or, as notices often give the reason afterwards, the next."""
        if stated := words.STATED_CAUSE.search(self.text, self.start, self.end):
            return stated["cause"]
        if words.COMMON_CAUSES.search(self.text, self.start, self.end):
            for span in self.slot("cause"):
                if words.COMMON_CAUSES.search(self.text, *span):
                    return self.text[slice(*span)]
        _, next_end = sentence_around(self.text, self.end + 1, self.end + 1)
        clause = words.CAUSE_CLAUSE.search(self.text, self.start, next_end)
        stated = clause and (words.STATED_CAUSE.search(clause[0]) or clause)
        return stated["cause"] if stated else None

    def former_address(self) -> str | None:
        """The nearest address that the page marks as left behind, or the one that the move starts from."""
        pairs = self.layout.pairs
        if self.layout.former:
            nearest = min(
                self.layout.former, key=lambda index: abs(pairs[index].address.start - self.cue.start)
            )
            return pairs[nearest].address.text
        for marker in self.layout.within(self.start, self.cue.start):
            is_other_address = marker.is_address and marker.pair != self.context.owner
            if is_other_address and self.fills("location", marker.start, marker.end):
                return pairs[marker.pair].address.text
        return None

    def is_planned(self, when: DateMention | None) -> bool:
        """By its date where that lies wholly on one side of the page's day, and otherwise by its tense."""
        fewest, most = when.days_ago if when and when.days_ago else (0, 0)
        if fewest > 0 or most < 0:
            return most < 0
        is_ahead = AHEAD.search(self.text, max(self.start, self.cue.start - AHEAD_REACH), self.cue.end)
        return is_ahead is not None or (self.cue.family == "last day" and fewest < 0)


def describe(
    layout: Layout, evidence: dict[EventKind, Evidence], kind: EventKind, models: Path | None
) -> Event:
    sentences = _credible_sentences(layout, evidence[kind], models)
    dated = _dated(sentences)
    if not dated and kind == "moved":  # The day on which the new door opened.
        openings = [weighed for weighed in evidence.get("opened", ()) if weighed[0] >= CREDIBLE]
        dated = _dated(_credible_sentences(layout, openings, models)) if openings else None
    when, shown = dated or (None, sentences[0])
    iso = when.iso if when else None
    causes = (sentence.cause() for sentence in sentences if kind == "closed")
    former_addresses = (sentence.former_address() for sentence in sentences if kind == "moved")
    return Event(
        kind,
        round(any_of(chance for chance, _ in evidence[kind]), 3),
        shown.text[shown.start : shown.end].strip(),
        iso,
        precision_of(iso) if iso else None,
        shown.is_planned(when),
        next(filter(None, former_addresses), None),
        next(filter(None, causes), None),
    )


def _credible_sentences(layout: Layout, evidence: Evidence, models: Path | None) -> list[CueSentence]:
    ranked = sorted(evidence, key=lambda weighed: -weighed[0])[:MOST_CUES]
    least = min(CREDIBLE, ranked[0][0])
    return [CueSentence(layout, chance, context, models) for chance, context in ranked if chance >= least]


def _dated(sentences: list[CueSentence]) -> tuple[DateMention, CueSentence] | None:
    """The most definite date that the sentences give; of equals, the one with the most support."""
    dated = [(found, sentence) for sentence in sentences if (found := sentence.date() or sentence.visit())]

    def rank(found: DateMention) -> tuple[bool, int, float]:
        support = sum(sentence.chance for other, sentence in dated if other.iso == found.iso)
        return found.is_explicit, len(found.iso or ""), support

    return max(dated, key=lambda pair: rank(pair[0]), default=None)
