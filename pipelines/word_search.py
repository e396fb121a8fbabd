"""Finds a list's words in a text."""

from collections.abc import Iterator

from ahocorasick_rs import AhoCorasick, Implementation, MatchKind


class WordSearch:
    def __init__(self, words: list[str]) -> None:
        self._scanner = AhoCorasick(
            words, MatchKind.LeftmostLongest, store_patterns=True, implementation=Implementation.DFA
        )

    def words(self, text: str) -> list[str]:
        """The longest words that do not overlap, in order."""
        return self._scanner.find_matches_as_strings(text)

    def find(self, text: str) -> Iterator[tuple[str, int, int]]:
        """The same words, each with its start and end."""
        end = 0
        # Asked for offsets, the scanner would first work out that of every byte in the text.
        for word in self.words(text):
            start = text.index(word, end)
            end = start + len(word)
            yield word, start, end
