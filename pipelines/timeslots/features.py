"""Turns posts into what the sentence classifiers read."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from pipelines.learning.chain import Integers, bounds_of
from pipelines.learning.grams import Grams, Views, hash_grams
from pipelines.timeslots.cues import FULL_STOP, SLOT_OF_HOUR, SLOTS, UNKNOWN, Cue
from pipelines.timeslots.day_order import in_day_order
from pipelines.timeslots.languages import Language
from pipelines.timeslots.posts import Post

#: How far either side of a cue is read. Line breaks do not stop it, since forums wrap mid-sentence.
CUE_REACH = 24
CUE_NEIGHBOURS = 3
#: Naive Bayes counts an explicit expression as this many words.
CUE_WORDS = 3
CLAUSE = re.compile("[^，,、…；; ]+[，,、…；; ]*")

Mask = NDArray[np.bool]


@dataclass(frozen=True, slots=True)
class Batch:
    """Posts laid end to end: post `k` has sentences `bounds[k]` to `bounds[k + 1]`."""

    bounds: Integers
    #: The slot in which each post was published.
    posted: list[int]
    grams: Grams
    words: list[list[str]]
    cues: list[Cue]
    cue_sentences: Integers
    cue_grams: Grams
    clause_sentences: Integers
    clause_grams: Grams
    diaries: bool

    @property
    def posts(self) -> list[slice]:
        return [slice(start, end) for start, end in pairwise(self.bounds.tolist())]


def read_batch(language: Language, posts: Sequence[Post]) -> Batch:
    sentences = [sentence for post in posts for sentence in post.sentences]
    cues, cue_sentences, contexts = [], [], []
    own_cues: list[list[Cue]] = [[] for _ in sentences]
    bounds = bounds_of([len(post.sentences) for post in posts])
    for post, first in zip(posts, bounds.tolist(), strict=False):
        text, starts = "\n".join(post.sentences), bounds_of([len(line) + 1 for line in post.sentences])
        found = language.cues.find(text)
        for cue in in_day_order(found, len(text)) if language.diaries else found:
            cues.append(cue)
            cue_sentences.append(first + int(starts.searchsorted(cue.start, "right")) - 1)
            contexts.append(cue_views(language, text, cue))
            own_cues[cue_sentences[-1]].append(cue)
    pairs = list(zip(sentences, own_cues, strict=True))
    clauses = [(at, clause) for at, text in enumerate(sentences) for clause in CLAUSE.findall(text) or [text]]
    return Batch(
        bounds,
        [SLOT_OF_HOUR[post.posted.hour] if post.posted else UNKNOWN for post in posts],
        hash_grams([sentence_views(language, *pair) for pair in pairs]),
        [bag_of_words(language, *pair) for pair in pairs],
        cues,
        np.array(cue_sentences, np.int32),
        hash_grams(contexts),
        np.array([at for at, _ in clauses], np.int32),
        hash_grams([sentence_views(language, text, language.cues.find(text)) for _, text in clauses]),
        language.diaries,
    )


def sentence_views(language: Language, sentence: str, cues: list[Cue]) -> Views:
    return language.words(sentence), language.grammar(sentence), "".join(cue.kind[0] for cue in cues)


def bag_of_words(language: Language, sentence: str, cues: list[Cue]) -> list[str]:
    return language.content_words(sentence) + [f"<{SLOTS[cue.slot]} {cue.kind}>" for cue in cues] * CUE_WORDS


def cue_views(language: Language, text: str, cue: Cue) -> Views:
    before = FULL_STOP.split(text[max(cue.start - CUE_REACH, 0) : cue.start])[-1]
    after = FULL_STOP.split(text[cue.end : cue.end + CUE_REACH], maxsplit=1)[0]
    near = before[-CUE_NEIGHBOURS:] + text[cue.start : cue.end] + after[:CUE_NEIGHBOURS]
    return before, after, near, language.grammar(before) + cue.kind + language.grammar(after)
