"""What the rest of a post says about each of its sentences."""

from typing import get_args

import numpy as np

from pipelines.learning.chain import Probabilities, Scores
from pipelines.timeslots.classifiers import Opinions, logistic
from pipelines.timeslots.cues import SLOTS, Kind
from pipelines.timeslots.features import Batch
from pipelines.timeslots.flow import flow_evidence

KINDS = get_args(Kind)
#: Turns an SVM's margin into rough log odds.
MARGIN_SCALE = 3
#: How much of its force evidence keeps from one sentence to the next.
CUE_CARRY, WORD_CARRY, MARGIN_CARRY = 0.8, 0.6, 0.7
#: A cue this strong sets the time for the sentences after it, until the next such cue.
SETS_THE_TIME = 0.25
#: `slot_evidence` starts with this many kinds of support for the slot, then the same for its best rival.
#: The first is that the sentence itself names the slot.
SUPPORTS = 13


def event_evidence(batch: Batch, opinions: Opinions) -> Scores:
    """A row for each sentence, for the CRF that finds events."""
    chances = logistic(MARGIN_SCALE * opinions.event)
    anchors = _anchors(batch, opinions).max(axis=1)
    around = []
    for post in batch.posts:
        own = chances[post, None]
        others = (own.sum() - own) / (len(own) + 2)
        around.append(np.hstack([others, _carried(own, WORD_CARRY), _carried(own[::-1], WORD_CARRY)[::-1]]))
    columns = [np.ones(len(chances)), opinions.event, opinions.clause, chances, anchors, np.vstack(around)]
    return np.column_stack(columns).astype(np.float32)


def slot_evidence(batch: Batch, opinions: Opinions) -> Scores:
    """Sentence, slot, feature. One model weighs the case for any slot, so rare slots learn from the rest."""
    anchors, kinds = _anchors(batch, opinions), _cue_kinds(batch)
    posts = [
        _post_evidence(opinions, post, anchors[post], kinds[post], posted)
        for post, posted in zip(batch.posts, batch.posted, strict=True)
    ]
    if not batch.diaries:
        return np.vstack(posts).astype(np.float32)
    flow = flow_evidence(batch, opinions.cues, logistic(MARGIN_SCALE * opinions.event))
    timed = np.broadcast_to(opinions.timed[:, None], opinions.slot_margins.shape)
    svms = [_here_and_around(batch, margins) for margins in (opinions.slot_margins, timed)]
    return np.dstack([np.vstack(posts), flow, *svms]).astype(np.float32)


def _here_and_around(batch: Batch, margins: Probabilities) -> Probabilities:
    """An SVM's verdict on each sentence, on those before it, on those after it and on the whole post."""
    posts = []
    for post in batch.posts:
        own = logistic(MARGIN_SCALE * margins[post])
        sides = [_carried(own[::step], MARGIN_CARRY)[::step] for step in (1, -1)]
        posts.append(np.dstack([own, *sides, _throughout(own, np.add) / max(len(own), 1)]))
    return np.vstack(posts)


def _post_evidence(
    opinions: Opinions, post: slice, anchors: Probabilities, kinds: Probabilities, posted: int
) -> Probabilities:
    event, timed, slots = opinions.event[post], opinions.timed[post], opinions.slots[post]
    named = kinds.max(axis=2)
    happened = logistic(MARGIN_SCALE * event)[:, None]
    stated = anchors * happened
    implied = slots**2 * happened * logistic(MARGIN_SCALE * timed)[:, None]
    last, upcoming = _last_stated(stated), _last_stated(stated[::-1])[::-1]
    whole_post = [
        _throughout(anchors, np.maximum),
        _throughout(stated, np.maximum),
        _throughout(implied, np.add),
    ]
    nearby = [
        _carried(evidence[::step], carry)[::step]
        for evidence, carry in ((stated, CUE_CARRY), (implied, WORD_CARRY))
        for step in (1, -1)
    ]
    support = np.dstack([named, anchors, stated, slots, last, upcoming, *whole_post, *nearby])
    rivals = np.stack([np.delete(support, slot, axis=1).max(axis=1) for slot in range(len(SLOTS))], axis=1)
    # A day runs one way, so it matters whether the times stated around a sentence are earlier or later.
    earlier = [side.cumsum(axis=1) - side for side in (last, upcoming)]
    later = [side[:, ::-1].cumsum(axis=1)[:, ::-1] - side for side in (last, upcoming)]
    mentions = _throughout(named, np.add)
    slot, progress = np.arange(len(SLOTS)), (np.arange(len(event))[:, None] + 0.5) / max(len(event), 1)
    plain = (slot, slot == posted, progress, progress - slot / len(SLOTS), event[:, None], timed[:, None])
    return np.dstack([support, rivals, *earlier, *later, *np.broadcast_arrays(*plain), kinds, mentions])


def _anchors(batch: Batch, opinions: Opinions) -> Probabilities:
    """Sentence, slot: the chance that a cue in the sentence dates an outing to that slot."""
    anchors = np.zeros_like(opinions.slots)
    for cue, sentence, chance in zip(batch.cues, batch.cue_sentences, opinions.cues, strict=True):
        anchors[sentence, cue.slot] = max(anchors[sentence, cue.slot], chance)
    return anchors


def _cue_kinds(batch: Batch) -> Probabilities:
    """Sentence, slot, kind of cue. The last kind is the less likely reading of a bare hour."""
    kinds = np.zeros((len(batch.words), len(SLOTS), len(KINDS) + 1))
    for cue, sentence in zip(batch.cues, batch.cue_sentences, strict=True):
        kinds[sentence, cue.slot, KINDS.index(cue.kind)] = 1
        kinds[sentence, cue.other_slot, -1] = cue.other_slot != cue.slot
    return kinds


def _throughout(evidence: Probabilities, how: np.ufunc) -> Probabilities:
    return np.broadcast_to(how.reduce(evidence, initial=0), evidence.shape)


def _carried(evidence: Probabilities, carry: float) -> Probabilities:
    """The strongest evidence among the sentences before each one, faded by distance."""
    fading = np.log(carry) * np.arange(len(evidence))[:, None]
    strongest = np.maximum.accumulate(np.log(evidence + 1e-9) - fading)
    carried = np.zeros_like(evidence)
    carried[1:] = np.exp(strongest[:-1] + fading[1:])
    return carried


def _last_stated(stated: Probabilities) -> Probabilities:
    """The row of the nearest earlier sentence that sets the time, or zeros."""
    shifted = np.vstack([np.zeros((1, len(SLOTS))), stated])
    setters = np.flatnonzero(shifted.max(axis=1) >= SETS_THE_TIME)
    return shifted.take(np.append(0, setters)[setters.searchsorted(np.arange(len(stated)), "right")], axis=0)
