"""From raw text to chunks: words, then their parts of speech, then the phrases that they form."""

import re
import unicodedata
from collections.abc import Collection
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from pipelines.activities.languages import Language
from pipelines.activities.records import Chunk
from pipelines.activities.tagger import Rows, Tagger, windows
from pipelines.records import Span

MARKS = {"VV": "B-VP", "NN": "B-NP"}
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

    def mentions_time(self, text: str) -> bool:
        """An activity needs a time, and most sentences can be passed over for having none."""
        return self.language.time_words.search(normalise(text).lower()) is not None

    def chunks(self, text: str, verb: Span | None = None) -> list[Chunk]:
        """`verb`, like each of the language's known words, becomes one word and a chunk of its own."""
        known = self._known_words(text, verb)
        spans = self.words(text, known)
        if not spans:
            return []
        words = [normalise(text[start:end]) for start, end in spans]
        settled = {index: known[span] for index, span in enumerate(spans) if span in known}
        tags = _tag_with(self.word_tagger, word_rows(words), settled)
        marks = _tag_with(
            self.chunker, chunk_rows(words, tags), {i: MARKS[tag] for i, tag in settled.items()}
        )
        starts = [0] + [
            i for i in range(1, len(words)) if marks[i] != f"I{marks[i - 1][1:]}" or i - 1 in settled
        ]
        joiner, chunks = " " * self.language.has_spaces, []
        for first, last in pairwise([*starts, len(words)]):
            lowered = [word.lower() for word in words[first:last]]
            is_time = self.language.time_words.search(joiner.join(lowered)) is not None
            start, end = spans[first][0], spans[last - 1][1]
            chunks.append(Chunk(start, end, marks[first][2:], lowered, tags[first:last], is_time))
        return chunks

    def words(self, text: str, known: Collection[Span] = ()) -> list[Span]:
        units = [found.span() for found in self.language.units.finditer(text)]
        if not units or not self.segmenter:
            return units
        marks = self.segmenter.tag(unit_rows([normalise(text[start:end]) for start, end in units]))
        edges = {edge for span in known for edge in span}
        insides = {inside for start, end in known for inside in range(start + 1, end)}
        spans: list[Span] = []
        for (start, end), mark in zip(units, marks, strict=True):
            if spans and (
                start in insides or (spans[-1][1] == start and start not in edges and mark in "ME")
            ):
                start = spans.pop()[0]
            spans.append((start, end))
        return spans

    def _known_words(self, text: str, verb: Span | None) -> dict[Span, str]:
        patterns = self.language.known_words.items()
        known = {found.span(): tag for tag, pattern in patterns for found in pattern.finditer(text)}
        if not verb:
            return known
        return {span: tag for span, tag in known.items() if span[1] <= verb[0] or span[0] >= verb[1]} | {
            verb: "VV"
        }


def _tag_with(tagger: Tagger, rows: Rows, settled: dict[int, str]) -> list[str]:
    scores = tagger.scores(rows)
    for index, tag in settled.items():
        scores[index, tagger.tags.index(tag)] += CERTAIN
    return tagger.decode(scores)


def normalise(word: str) -> str:
    """The corpora mix full-width and ASCII punctuation."""
    return unicodedata.normalize("NFKC", word).replace("。", ".").replace("’", "'")


@lru_cache(1 << 14)
def shape(word: str) -> str:
    for pattern, sign in SHAPES:
        word = pattern.sub(sign, word)
    return NUMERAL.sub("n", word)[:5] if not word.isalpha() or word.isascii() else f"h{min(len(word), 4)}"


def unit_rows(units: list[str]) -> Rows:
    plain = [shape(unit) if unit.isascii() else unit for unit in units]
    kinds = [NUMERAL.sub("n", unit) if NUMERAL.match(unit) else shape(unit) for unit in units]
    return [
        [
            *("bias", f"a{a}", f"b{b}", f"c{c}", f"d{d}", f"e{e}"),
            *(f"ab{a}{b}", f"bc{b}{c}", f"cd{c}{d}", f"de{d}{e}", f"bd{b}{d}", f"k{kind}"),
        ]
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
