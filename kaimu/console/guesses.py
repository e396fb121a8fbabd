"""Limits how fast a password can be guessed."""

import time
from collections import Counter

MOST_GUESSES = 10
WINDOW_SECONDS = 60


class Guesses:
    """Wrong secrets by client. All are forgotten a minute after the first, which also bounds the memory."""

    def __init__(self) -> None:
        self._counts: Counter[str] = Counter()
        self._window_ends = 0.0

    def count(self, client: str) -> None:
        if time.monotonic() >= self._window_ends:
            self._counts.clear()
            self._window_ends = time.monotonic() + WINDOW_SECONDS
        self._counts[client] += 1

    def are_spent(self, client: str) -> bool:
        return self._counts[client] >= MOST_GUESSES and time.monotonic() < self._window_ends
