"""Reads the role-labelled corpora, and the written sentences that add shop news to the Chinese one."""

import gzip
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import orjson

from pipelines.activities.conversion import Frame, convert
from pipelines.activities.languages import Language
from pipelines.activities.phrases import Grammar
from pipelines.activities.records import SLOTS, Chunk, Filler
from pipelines.records import Span

SENTENCES = Path(__file__).with_name("sentences.toml")
COPIES = 50
MARKED = re.compile(r"<(\w+) ([^>]*)>|[^<]+")
#: Rare tags are folded into common ones, since training time grows with the square of their number.
FOLDED_TAGS = {
    tag: folded
    for folded, tags in {
        "X": "FW LS SYM ADD GW XX AFX UH NFP $ ... VERB",
        "''": '`` " ( ) -LRB- -RRB-',
        ",": ": / HYPH",
        "JJ": "JJR JJS SFA",
        "RB": "RBR RBS",
        "NNP": "NNPS",
        "DT": "PDT",
        "WP": "WP$ WDT",
        "PRP": "EX PRD",
        "PFA": "PFN",
        "VV": "SFV",
    }.items()
    for tag in tags.split()
}
#: A word with one of these relations joins the chunk of its head, if nothing else stands between them.
CHUNK_RELATIONS = re.compile(
    "det.*|amod|compound.*|nummod|flat.*|fixed|goeswith|nmod:poss|clf|case:(suff|pref)|foreign"
)
CHUNK_KINDS = {
    **dict.fromkeys(("NN", "NNS", "NNP", "PRP", "CD", "DT", "WP", "NNB", "SFN", "X"), "NP"),
    **dict.fromkeys(("VB", "VBD", "VBG", "VBN", "VBP", "VBZ", "VV", "VC"), "VP"),
    **dict.fromkeys(("IN", "TO", "BB"), "PP"),
    **{"MD": "AUX", "JJ": "ADJ", "RB": "ADV", "WRB": "ADV"},
}


@dataclass(frozen=True, slots=True)
class Sentence:
    text: str
    frames: list[Frame]
    #: The corpus's words, tags and chunk marks. Written sentences have none.
    words: list[Span] = field(default_factory=list)
    tags: list[str] = field(default_factory=list)
    marks: list[str] = field(default_factory=list)

    def has_verb(self, chunk: Chunk) -> bool:
        tagged = zip(self.words, self.tags, strict=True)
        return any(tag[0] == "V" and start < chunk.end and chunk.start < end for (start, end), tag in tagged)


def read_corpus(data: Path, language: Language, split: str) -> list[Sentence]:
    with gzip.open(data / "activity" / f"{language.corpus}-srl-{split}.jsonl.gz") as file:
        return [_sentence(orjson.loads(line), language) for line in file]


def _sentence(record: dict[str, Any], language: Language) -> Sentence:
    text, spans = _lay_out(record["words"], record.get("text", ""), language)
    frames = []
    for prop in record["props"]:
        if record["xpos"][prop["pred"]].startswith("V"):
            roles = [
                (role.replace("ARG", "A"), (spans[i][0], spans[j - 1][1])) for role, i, j in prop["args"]
            ]
            frames.append(
                convert(text, (spans[prop["v"][0]][0], spans[prop["v"][1] - 1][1]), roles, language)
            )
    tags = [FOLDED_TAGS.get(tag, tag) for tag in record["xpos"]]
    return Sentence(text, frames, spans, tags, chunk_marks(tags, record["heads"], record["deprels"]))


def _lay_out(words: list[str], text: str, language: Language) -> tuple[str, list[Span]]:
    """The sentence as it was written, where the corpus has that, and each word's place in it."""
    if "".join(text.split()) != "".join(words):
        text = (" " * language.has_spaces).join(words)
    spans, end = [], 0
    for word in words:
        start = text.index(word, end)
        spans.append((start, end := start + len(word)))
    return text, spans


def chunk_marks(tags: list[str], heads: list[int], relations: list[str]) -> list[str]:
    """Chunks from dependencies, which the two corpora have in common."""

    def chunk_head(word: int) -> int:
        head = heads[word]
        is_noun_run = relations[word] == "nmod" and head == word + 1
        is_possessive = tags[word] == "POS"
        return (
            chunk_head(head)
            if CHUNK_RELATIONS.fullmatch(relations[word]) or is_noun_run or is_possessive
            else word
        )

    owners, marks = [chunk_head(word) for word in range(len(tags))], []
    for word, owner in enumerate(owners):
        kind = "AUX" if relations[owner].startswith("aux") else CHUNK_KINDS.get(tags[owner], "O")
        marks.append(f"{'I' if word and owners[word - 1] == owner else 'B'}-{kind}")
    return marks


def written_sentences(data: Path, language: Language) -> Iterator[Sentence]:
    grammar = Grammar(SENTENCES)
    # Real chains' names split into odd words, some of which pass for verbs.
    brands = (data / "registry" / "wordlists" / "brands_tw.tsv").read_text(encoding="utf-8").splitlines()
    grammar.rules["chain"] = [name for line in brands if (name := line.partition("\t")[0]).isalpha()]
    for rule, is_activity in ((f"{language.code}_activities", True), (f"{language.code}_others", False)):
        for pattern in grammar.rules[rule] * COPIES:
            text, fillers = "", []
            for part in MARKED.finditer(grammar.expand(pattern)):
                start, text = len(text), text + (part[2] if part[1] else part[0])
                fillers += [Filler(slot, (start, len(text))) for slot in SLOTS if slot == part[1] and part[2]]
            verb = next(filler.span for filler in fillers if filler.slot == "activity")
            yield Sentence(text, [Frame(verb, fillers, is_activity)])
