"""Where each sentence stands between the explicit times of its post."""

import numpy as np

from pipelines.learning.chain import Integers, Probabilities
from pipelines.timeslots.cues import SLOTS
from pipelines.timeslots.features import Batch

#: A cue less likely than this to date an outing is no landmark.
LANDMARK = 0.15
#: What `_since_landmark` says of a sentence that has none on that side.
NO_SLOT, FAR = 9, 40


def flow_evidence(batch: Batch, cue_chances: Probabilities, happened: Probabilities) -> Probabilities:
    """Sentence, slot, feature. `happened` is each sentence's chance of being an event."""
    # A sentence may open in one slot and close in another: what follows it goes on from its last cue.
    opening, closing = np.full((2, len(happened)), -1, np.int32)
    opening_chance, closing_chance = np.zeros((2, len(happened)))
    for cue, sentence, chance in zip(batch.cues, batch.cue_sentences, cue_chances, strict=True):
        if opening[sentence] < 0:
            opening[sentence], opening_chance[sentence] = cue.slot, chance
        closing[sentence], closing_chance[sentence] = cue.slot, chance

    posts, slot = [], np.arange(len(SLOTS))
    for post in batch.posts:
        behind = _since_landmark(closing[post], closing_chance[post], happened[post])
        ahead = _since_landmark(opening[post][::-1], opening_chance[post][::-1], happened[post][::-1])[::-1]
        since, until = behind[:, :, 0], ahead[:, :, 0]
        length = post.stop - post.start
        plain = np.broadcast_arrays(
            length,
            np.sum(closing[post] >= 0) / max(length, 1),
            (since == 0) & (until == 0),
            np.where(np.maximum(since, until) < NO_SLOT, since - until, NO_SLOT),
            opening[post, None] == slot,
            closing[post, None] == slot,
        )
        posts.append(np.dstack([behind, ahead, *plain]))
    return np.vstack(posts)


def _since_landmark(slots: Integers, chances: Probabilities, happened: Probabilities) -> Probabilities:
    """From the nearest earlier landmark: the slots, sentences and events since, and how sure it is."""
    at = np.arange(len(slots))
    marks = np.flatnonzero(chances > LANDMARK)
    mark = np.append(-1, marks)[marks.searchsorted(at)]
    events_before = happened.cumsum() - happened
    between = events_before - events_before[mark] - happened[mark]
    columns = np.broadcast_arrays(
        np.arange(len(SLOTS)) - slots[mark, None],
        *(column[:, None] for column in (at - mark, between, chances[mark], happened[mark])),
    )
    return np.where(mark[:, None, None] >= 0, np.dstack(columns), [NO_SLOT, FAR, FAR, 0, 0])
