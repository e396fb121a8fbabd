"""Decides whether each bare hour in a diary is before or after noon."""

from pipelines.timeslots.cues import MORNING, NIGHT, Cue

#: How far through a day's entry each slot tends to be told.
PLACE_IN_DAY = (0.1, 0.35, 0.55, 0.8)
#: The costs of a step back in time, and of being a whole entry away from a slot's usual place.
STEP_BACK, OUT_OF_PLACE = 2.0, 3.0
#: The cost of an hour's less likely reading. Eight in the morning is nearly as common as eight at night.
UNLIKELY, NEARLY_EVEN = 1.0, 0.3


def in_day_order(cues: list[Cue], text_length: int) -> list[Cue]:
    """The readings that best tell one day from morning to night, found by Viterbi's algorithm."""
    costs, steps = {MORNING: 0.0}, []
    for cue in cues:
        step = {
            slot: min((cost + STEP_BACK * (slot < before), before) for before, cost in costs.items())
            for slot in (cue.slot, cue.other_slot)
        }
        costs = {slot: cost + _cost(cue, slot, text_length) for slot, (cost, _) in step.items()}
        steps.append(step)
    slot, ordered = min(costs, key=costs.__getitem__), []
    for cue, step in zip(reversed(cues), reversed(steps), strict=True):
        ordered.append(cue if slot == cue.slot else cue._replace(slot=slot, other_slot=cue.slot))
        slot = step[slot][1]
    return ordered[::-1]


def _cost(cue: Cue, slot: int, text_length: int) -> float:
    unlikely = NEARLY_EVEN if {cue.slot, cue.other_slot} == {MORNING, NIGHT} else UNLIKELY
    return unlikely * (slot != cue.slot) + OUT_OF_PLACE * abs(PLACE_IN_DAY[slot] - cue.start / text_length)
