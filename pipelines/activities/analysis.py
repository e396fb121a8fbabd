"""From raw text to chunks: words, then their parts of speech, then the phrases that they form."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from pipelines.activities.languages import Language
from pipelines.activities.records import Chunk
from pipelines.activities.tagger import Rows, Tagger, windows
from pipelines.records import Span

VERB_TAG = "VV"
#: A score that settles a tag whatever the features say.
CERTAIN = 1000
SHAPES = [(re.compile(pattern), sign) for pattern, sign in (("[A-Z]+", "X"), ("[a-z]+", "x"), (r"\d+", "9"))]
NUMERAL = re.compile("[〇一二兩三四五六七八九十百千萬]")


@dataclass(frozen=True, slots=True)
class Analyser:
    language: Language
    segmenter: Tagger | None
    word_tagger: Tagger
    chunker: Tagger

    def chunks(self, text: str, verbs: Sequence[Span] = ()) -> list[Chunk]:
        """Each span in `verbs` becomes one word, and a verb chunk of its own."""
        if not verbs and self.language.known_verbs:
            verbs = [found.span() for found in self.language.known_verbs.finditer(text)]
        spans = self.words(text, verbs)
        if not spans:
            return []
        words = [normalise(text[start:end]) for start, end in spans]
        forced = [index for index, span in enumerate(spans) if span in verbs]
        tags = _tag_with(self.word_tagger, word_rows(words), forced, VERB_TAG)
        marks = _tag_with(self.chunker, chunk_rows(words, tags), forced, "B-VP")
        starts = [
            i for i, mark in enumerate(marks) if i == 0 or mark != f"I{marks[i - 1][1:]}" or i - 1 in forced
        ]
        joiner, chunks = " " * self.language.has_spaces, []
        for first, last in pairwise([*starts, len(words)]):
            lowered = [word.lower() for word in words[first:last]]
            is_time = self.language.time_words.search(joiner.join(lowered)) is not None
            chunks.append(
                Chunk(
                    spans[first][0], spans[last - 1][1], marks[first][2:], lowered, tags[first:last], is_time
                )
            )
        return chunks

    def words(self, text: str, verbs: Sequence[Span] = ()) -> list[Span]:
        units = [found.span() for found in self.language.units.finditer(text)]
        if not units or not self.segmenter:
            return units
        marks = self.segmenter.tag(unit_rows([normalise(text[start:end]) for start, end in units]))
        edges = {edge for verb in verbs for edge in verb}
        spans: list[Span] = []
        for (start, end), mark in zip(units, marks, strict=True):
            continues = bool(spans) and spans[-1][1] == start and start not in edges and mark in "ME"
            if continues or any(first < start < last for first, last in verbs):
                start = spans.pop()[0]
            spans.append((start, end))
        return spans


def _tag_with(tagger: Tagger, rows: Rows, forced: list[int], tag: str) -> list[str]:
    scores = tagger.scores(rows)
    if forced:
        scores[forced, tagger.tags.index(tag)] += CERTAIN
    return tagger.decode(scores)


def normalise(word: str) -> str:
    """The corpora mix full-width and ASCII punctuation."""
    return unicodedata.normalize("NFKC", word).replace("。", ".").replace("’", "'")


def shape(word: str) -> str:
    for pattern, sign in SHAPES:
        word = pattern.sub(sign, word)
    return NUMERAL.sub("n", word)[:5] if not word.isalpha() or word.isascii() else f"h{min(len(word), 4)}"


def unit_rows(units: list[str]) -> Rows:
    plain = [shape(unit) if unit.isascii() else unit for unit in units]
    kinds = [NUMERAL.sub("n", unit) if NUMERAL.match(unit) else shape(unit) for unit in units]
    return [
        [
            "bias",
            f"a{a}",
            f"b{b}",
            f"c{c}",
            f"d{d}",
            f"e{e}",
            f"ab{a}{b}",
            f"bc{b}{c}",
            f"cd{c}{d}",
            f"de{d}{e}",
        ]
        + [f"bd{b}{d}", f"k{kind}"]
        for (a, b, c, d, e), kind in zip(windows(plain, 2), windows(kinds, 1), strict=True)
    ]


def word_rows(words: list[str]) -> Rows:
    lowered, shapes = [word.lower() for word in words], [shape(word) for word in words]
    return [
        [
            *("bias", f"a {a}", f"b {b}", f"c {c}", f"d {d}", f"e {e}", f"bc {b} {c}", f"cd {c} {d}"),
            *(f"first {c[0]}", f"start {c[:3]}", f"last {c[-1]}", f"end {c[-2:]}", f"ending {c[-3:]}"),
            *(
                f"b ends {b[-2:]}",
                f"d starts {d[0]}",
                f"d ends {d[-2:]}",
                f"shape {around[1]}",
                f"shapes {around}",
            ),
        ]
        for (a, b, c, d, e), around in zip(windows(lowered, 2), windows(shapes, 1), strict=True)
    ]


def chunk_rows(words: list[str], tags: list[str]) -> Rows:
    return [
        [
            *("bias", f"before {before}", f"word {word}", f"after {after}", f"word+b {word} {b}"),
            *(
                f"c {c}",
                f"bc {b} {c}",
                f"cd {c} {d}",
                f"abc {a} {b} {c}",
                f"bcd {b} {c} {d}",
                f"cde {c} {d} {e}",
            ),
        ]
        for (before, word, after), (a, b, c, d, e) in zip(
            windows([word.lower() for word in words], 1), windows(tags, 2), strict=True
        )
    ]
