"""Finds the words that have a class, among them the signs that stand for a page's places and dates."""

from pipelines.taiwan.event_words import CONTEXT_WORDS
from pipelines.word_search import WordSearch

OWN_NAME, OTHER_NAME, OWN_ADDRESS, OTHER_ADDRESS, DATE, DURATION = "\ue000\ue001\ue002\ue003\ue004\ue005"
CLASSES = {
    **{word: name for name, listed in CONTEXT_WORDS.items() for word in listed.split()},
    **dict.fromkeys("，,\n：:~～。！!；;", "break"),
    **dict.fromkeys("「『《", "quote"),
    OWN_NAME: "own",
    OTHER_NAME: "rival",
    OWN_ADDRESS: "own address",
    OTHER_ADDRESS: "rival address",
    DATE: "date",
    DURATION: "duration",
}
SCANNER = WordSearch(list(CLASSES))
