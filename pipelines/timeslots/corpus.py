"""The labelled and unlabelled text that the time-slot models learn from."""

import gzip
import random
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path
from zlib import crc32

import orjson

from pipelines.errors import KaimuError
from pipelines.learning.grams import Views
from pipelines.pages.archives import read_pages
from pipelines.pages.reader import readable
from pipelines.records import Page
from pipelines.timeslots.cues import NO_EVENT, SLOTS
from pipelines.timeslots.features import cue_views
from pipelines.timeslots.label_files import attach, attach_cues, rows_about
from pipelines.timeslots.languages import LanguageCode, chinese
from pipelines.timeslots.posts import Post, body_spans, post_of

LABELS = Path(__file__).parent / "labels"
LABEL_NAMES = (*SLOTS, "unknown", "none")
#: The second file holds the answers of a BERT that was tuned on the first and on training posts.
SENTENCE_LABELS = ("zh-sentences.jsonl", "zh-teacher.jsonl")
UNLABELLED_SENTENCES = {"zh": 60_000, "ja": 20_000}
TEST_SHARE = 0.3


@dataclass(frozen=True, slots=True)
class Document:
    post: Post
    offsets: list[int]


@dataclass(frozen=True, slots=True)
class LabelledPost:
    name: str
    document: Document
    labels: list[int]
    #: The sentences whose event, though timed, is not the writer's own outing.
    asides: frozenset[int] = frozenset()
    #: Drawn at random, rather than for having a time word.
    random: bool = False

    @property
    def held_out(self) -> bool:
        return crc32(self.name.encode()) % 10 < 10 * TEST_SHARE


@dataclass(frozen=True, slots=True)
class Corpus:
    posts: list[LabelledPost]
    unlabelled: list[str]
    #: Single sentences and cues from other pages, picked where the classifiers were unsure.
    sentences: list[tuple[str, bool]] = field(default_factory=list)
    cues: list[tuple[Views, bool]] = field(default_factory=list)


def read_corpus(data: Path, language: LanguageCode) -> Corpus:
    if language == "ja":
        return _whole_posts(dict(_diaries(data / "timeslot")), language)
    pages = {page.url: page for page in readable(read_pages(data / "web" / "train.warc.gz"))}
    documents = {url: _document(page) for url, page in pages.items()}
    sentences = [
        (found.post.sentences[index], label == "event")
        for name in SENTENCE_LABELS
        for row, found in rows_about(LABELS / name, documents)
        for index, label in attach(row["labels"], found.offsets, found.post.sentences).items()
    ]
    cues = [
        (cue_views(chinese(), page.text, cue), label == "visit")
        for row, page in rows_about(LABELS / "zh-cues.jsonl", pages)
        for cue, label in attach_cues(row["labels"], page).items()
    ]
    return replace(_whole_posts(documents, language), sentences=sentences, cues=cues)


def _whole_posts(documents: dict[str, Document], language: LanguageCode) -> Corpus:
    posts = read_posts(LABELS / f"{language}-posts.jsonl", documents)
    if not posts:
        raise KaimuError(
            f"the data folder has none of the posts that the {language} time-slot labels describe"
        )
    labelled = {text for found in posts for text in found.document.post.sentences}
    others = sorted({text for found in documents.values() for text in found.post.sentences} - labelled)
    return Corpus(posts, random.Random(0).sample(others, min(len(others), UNLABELLED_SENTENCES[language])))


def read_posts(path: Path, documents: dict[str, Document]) -> list[LabelledPost]:
    """Only events are listed, so a post is left out if one of them is no longer found."""
    posts = []
    for row, found in rows_about(path, documents):
        events = attach(row["labels"], found.offsets, found.post.sentences)
        if len(events) == len(row["labels"]):
            labels = [NO_EVENT] * len(found.offsets)
            for index, label in events.items():
                labels[index] = LABEL_NAMES.index(label.removesuffix(" aside"))
            asides = frozenset(index for index, label in events.items() if label.endswith(" aside"))
            posts.append(LabelledPost(row["document"], found, labels, asides, row["drawn"] == "random"))
    return posts


def _document(page: Page) -> Document:
    return Document(post_of(page), [start for start, _ in body_spans(page)])


def _diaries(folder: Path) -> Iterator[tuple[str, Document]]:
    """These come cut into sentences, so a sentence's offset is its number."""
    for path in sorted(folder.glob("*.jsonl.gz")):
        for row in map(orjson.loads, gzip.decompress(path.read_bytes()).splitlines()):
            posted = datetime.fromisoformat(row["posted"]).time() if "T" in row.get("posted", "") else None
            sentences = [sentence["text"] for sentence in row["sentences"]]
            yield row["id"], Document(Post(sentences, posted), list(range(len(sentences))))
