"""Finds a list's words in a whole page."""

from collections.abc import Iterator

from ahocorasick_rs import AhoCorasick, Implementation, MatchKind


class WordSearch:
    def __init__(self, words: list[str]) -> None:
        self._scanner = AhoCorasick(
            words, MatchKind.LeftmostLongest, store_patterns=True, implementation=Implementation.DFA
        )

    def find(self, text: str) -> Iterator[tuple[str, int, int]]:
        """The longest words that do not overlap, in order, each with its start and end."""
        end = 0
        # Asked for offsets, the scanner would first work out that of every byte in the text.
        for word in self._scanner.find_matches_as_strings(text):
            start = text.index(word, end)
            end = start + len(word)
            yield word, start, end
