import random

import pytest

from pipelines.addresses.finder import AddressFinder
from pipelines.names.characters import letters_of
from pipelines.pairs.evidence import FINGERPRINT_REACH, excerpt, fingerprint
from pipelines.records import Page, Pair

ADDRESS = "台北市大安區復興南路一段12號"


@pytest.fixture(scope="module")
def paired():
    finder = AddressFinder(None)

    def pair_in(text, name_spans=()):
        ((statements, fullest),) = finder.find_grouped(text)
        return Page("", text), Pair(statements, fullest, None, [], 0.0, list(name_spans), (0, len(text)))

    return pair_in


def simhash(letters):
    """Stores hold these numbers, so they may never change."""
    hashes = []
    for end in range(1, len(letters) + 1):
        state = int.from_bytes(letters[max(end - 3, 0) : end].encode("utf-16-be"))
        for value in (1, 2):
            state = (state ^ value) * 0x2545F4914F6CDD1D % 2**64
            state ^= state >> 31
        hashes.append(state)
    bits = sum(1 << bit for bit in range(64) if 2 * sum(h >> bit & 1 for h in hashes) > len(hashes))
    return int.from_bytes(bits.to_bytes(8), signed=True)


@pytest.mark.parametrize("seed", range(12))
def test_a_fingerprint_is_the_simhash_of_the_letters_around_the_address(paired, seed):
    chance, alphabet = random.Random(seed), "麵" if seed < 3 else "霧鹿麵舖臺ＦFog ，😀\n"
    before, after = ("".join(chance.choices(alphabet, k=chance.choice([0, 9, 300]))) + "。" for _ in "ab")
    near = before[-FINGERPRINT_REACH:] + ADDRESS + ("。" + after)[:FINGERPRINT_REACH]

    assert fingerprint(*paired(f"{before}{ADDRESS}。{after}")) == simhash(letters_of(near))


def test_an_excerpt_shows_the_nearest_copy_of_the_name(paired):
    text = f"霧鹿{'。' * 400}{ADDRESS}{'！' * 200}霧鹿"
    first, last = (0, 2), (len(text) - 2, len(text))
    address = f"{'。' * 40}{ADDRESS}{'！' * 40}"

    assert excerpt(*paired(text)) == address
    assert excerpt(*paired(text, [first])) == f"霧鹿{'。' * 40} … {address}"
    assert excerpt(*paired(text, [first, last])) == f"{address} … {'！' * 40}霧鹿"
