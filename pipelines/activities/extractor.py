"""Reads activities from raw English or Traditional Chinese text."""

import re
from collections.abc import Collection
from functools import cache
from pathlib import Path

from pipelines.activities.languages import Language, language_of
from pipelines.activities.model import ActivityModel
from pipelines.activities.records import REQUIRED_SLOTS, Activity, Chunk, Filler, Phrase, Slot
from pipelines.activities.verb_features import around
from pipelines.records import Span

#: A longer sentence is cut into pieces of this many characters.
MAX_SENTENCE = 600
ABBREVIATIONS = ("[A-Z]", "Mr|Ms|Dr|St|Co", "Mrs|Inc|Ltd|Jan|Feb|Aug|Sep|Oct|Nov|Dec", "Corp|Sept")
NOT_ABBREVIATED = "".join(rf"(?<!\b(?:{words}))" for words in ABBREVIATIONS)
SENTENCE_END = rf"[。！？]+[」』]?|(?:{NOT_ABBREVIATED}\.|[!?])[\"”']?(?=\s{{1,9}}[^a-z\s])|$"
SENTENCE = re.compile(
    rf"\S[^\n]{{0,{MAX_SENTENCE - 1}}}?(?:{SENTENCE_END})"
    rf"|\S[^\n]{{0,{MAX_SENTENCE - 1}}}",
    re.MULTILINE,
)
WRAP = re.compile(r"(?<=[\w,])\r?\n(?=[a-z])")

load_activity_model = cache(ActivityModel.load)


def extract_activities(
    text: str, entities: Collection[str] = (), models: Path | None = None
) -> list[Activity]:
    """Every activity in a text, or those whose agent holds one of `entities`, in any letter case."""
    wanted = [entity.casefold() for entity in ([entities] if isinstance(entities, str) else entities)]
    activities = []
    for found in SENTENCE.finditer(WRAP.sub(lambda wrap: " " * len(wrap[0]), text)):
        if _mentions(found[0], wanted):
            sentence, language = (
                Phrase(text[found.start() : found.end()], *found.span()),
                language_of(found[0]),
            )
            stated = _activities(sentence, language, load_activity_model(models, language))
            activities += [activity for activity in stated if _mentions(activity.agent.text, wanted)]
    return activities


def _mentions(text: str, wanted: list[str]) -> bool:
    return not wanted or any(entity in text.casefold() for entity in wanted)


def _activities(sentence: Phrase, language: Language, model: ActivityModel) -> list[Activity]:
    if not model.analyser.mentions_time(sentence.text):
        return []
    chunks, activities = model.analyser.chunks(sentence.text), []
    for verb, chunk in enumerate(chunks):
        if chunk.kind != "VP" or model.verb_filter.margin(*around(chunks, verb)) < 0:
            continue
        slots = nearest_fillers(model.fillers(chunks, verb), chunk)
        if all(slot in slots for slot in REQUIRED_SLOTS):
            phrases = {
                str(slot): Phrase(sentence.text[start:end], sentence.start + start, sentence.start + end)
                for slot, (start, end) in slots.items()
            }
            activities.append(Activity(sentence, language.code, **phrases))
    return [one for one in activities if not any(_is_cause_of(one, other) for other in activities)]


def _is_cause_of(one: Activity, other: Activity) -> bool:
    """In 甲因租約到期關閉, 到期 tells why 甲 closed, and is nothing that 甲 did."""
    inside = range(other.cause.start, other.cause.end) if other.cause else ()
    return one.activity.start in inside and one.agent.start not in inside


def nearest_fillers(fillers: list[Filler], verb: Chunk) -> dict[Slot, Span]:
    """One span for each slot: fillers that touch are joined, and then the nearest to the verb is kept."""
    joined: list[Filler] = []
    for slot, (start, end) in fillers:
        if joined and joined[-1].slot == slot and start - joined[-1].span[1] <= 1:
            start = joined.pop().span[0]
        joined.append(Filler(slot, (start, end)))
    joined.sort(key=lambda filler: max(filler.span[0] - verb.end, verb.start - filler.span[1]), reverse=True)
    return dict(joined)
