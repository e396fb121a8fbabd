"""The paper's Table 1: from a predicate's PropBank roles to an activity's slots."""

from typing import NamedTuple

from pipelines.activities.languages import Language
from pipelines.activities.records import Filler, Slot
from pipelines.records import Span

MODIFIER_SLOTS: dict[str, Slot] = {
    "AM-TMP": "time",
    "AM-LOC": "location",
    "AM-MNR": "manner",
    "AM-PRP": "purpose",
    "AM-CAU": "cause",
}
CORE_ROLES = ("A0", "A1", "A2", "A3", "A4", "A5")
UNREAL_ROLES = ("AM-MOD", "AM-NEG")
NOT_STATEMENT = frozenset("?!？！")


class Frame(NamedTuple):
    """One predicate of a sentence."""

    verb: Span
    #: Empty where the roles give no agent. A frame that is no activity may still teach the slots.
    fillers: list[Filler]
    is_activity: bool


def convert(text: str, verb: Span, roles: list[tuple[str, Span]], language: Language) -> Frame:
    core = sorted({role: span for role, span in reversed(roles) if role in CORE_ROLES}.items())
    if not core or core[0][0] not in ("A0", "A1") or len(core) > 4:
        return Frame(verb, [], False)
    agent, *others = (span for _, span in core)
    fillers = [Filler("agent", agent), Filler("activity", verb), *_other_core_fillers(text, others, language)]
    fillers += [Filler(MODIFIER_SLOTS[role], span) for role, span in roles if role in MODIFIER_SLOTS]
    is_activity = (
        NOT_STATEMENT.isdisjoint(text)
        and not any(role in UNREAL_ROLES for role, _ in roles)
        and text[slice(*agent)].lower() not in language.pronouns
        and text[slice(*verb)].lower() not in language.copulas | language.stative_verbs
        and any(filler.slot == "time" for filler in fillers)
    )
    return Frame(verb, fillers, is_activity)


def _other_core_fillers(text: str, spans: list[Span], language: Language) -> list[Filler]:
    """The last argument is the object, and one before it belongs with the verb."""
    if len(spans) == 3:
        source, goal = spans[1:]
        words = (text[slice(*span)].lower() for span in (source, goal))
        is_range = source < goal and all(map(str.startswith, words, language.from_and_to))
        spans = [spans[0], (source[0], goal[1]) if is_range else source]
    return [Filler("activity", span) for span in spans[:-1]] + [Filler("object", span) for span in spans[-1:]]
