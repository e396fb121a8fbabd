"""Turns the text beside a cue into clauses of word classes, and guesses which words name a place."""

import re
from collections.abc import Iterator
from operator import add

from pipelines.events.word_classes import CLASSES, SCANNER
from pipelines.taiwan.event_words import PLAIN_CHARACTERS

Clause = list[str]

#: Blogs part their clauses with these as often as with commas.
PAUSE = re.compile(r"…+|\.{2,}|[☀-➿\U0001F300-\U0001FAFF]|[ 　](?<=[^\0-~].)(?=[^\0-~])")
LETTER = re.compile(r"[^\W\d]")
#: Words that may end a name, or be part of the one that the page is about.
NAME_ENDINGS = ("trade", "branch")
#: After these, a kind of shop is a description, not a name.
POINTERS = ("this", "one", "style")
#: 我家樓下 and 車站對面 tell where the place is, while 對面 alone means its neighbour.
LANDMARKS = ("person", "venue", "unknown", "named")


class Likeness:
    """Tells whether some words repeat part of a place's name or address, or of the page's title."""

    def __init__(self, names: list[str], surroundings: str) -> None:
        self.names = " ".join(names)
        self.openings = {name[:2] for name in names if not name[:2].isascii()}
        self.known = set(_character_pairs(f"{self.names} {surroundings}"))

    def classify(self, words: str) -> str | None:
        if words in self.names:
            return "own part"
        if self.known.isdisjoint(_character_pairs(words)):
            return None
        return "familiar" if self.openings.isdisjoint(_character_pairs(words)) else "own part"


def read_clauses(text: str, likeness: Likeness) -> list[Clause]:
    """Besides the listed classes: `named` for what looks like another name, `unknown` for other words."""
    clauses: list[Clause] = [[]]
    text, run_start, previous = PAUSE.sub("，", text), 0, ""
    for word, start, end in SCANNER.find(text + "\n"):
        name, clause = CLASSES[word], clauses[-1]
        if start - run_start > 1 and LETTER.search(text, run_start, start):
            clause += _classes_of_run(text[run_start:start], previous, name, likeness)
        if name == "break":
            clauses.append([])
        elif name == "trade" and len(word) > 1 and likeness.classify(word):
            clause.append("own trade")
        elif name == "neighbour" and clause and clause[-1] in LANDMARKS:
            clause.append("beside a landmark")
        elif name not in ("plain", "quote", "style"):
            clause.append(name)
        run_start, previous = end, name
    return clauses[:-1]


def _classes_of_run(words: str, previous: str, following: str, likeness: Likeness) -> list[str]:
    """What to call words that no list explains, given the classes on either side."""
    words = words.strip(PLAIN_CHARACTERS)
    is_name = previous == "headline" or (following in NAME_ENDINGS and previous not in POINTERS)
    if len(words) < 2:
        return ["named"] if words and is_name and not previous.startswith("own") else []
    likeness_class = likeness.classify(words)
    if previous == "quote" and likeness_class != "own part":
        return ["named"]
    return [likeness_class or ("named" if is_name else "unknown")]


def _character_pairs(text: str) -> Iterator[str]:
    return map(add, text, text[1:])
