import random
import re

import numpy as np
import pytest

from pipelines.names.characters import letters_of
from pipelines.names.tagger import NameSpans
from pipelines.pairs.candidates import MOST_OCCURRENCES, AddressedPage, Letters, gather, sheet_of
from pipelines.pairs.offers import leading_in
from pipelines.records import Page


@pytest.mark.parametrize("seed", range(25))
def test_a_candidate_is_found_wherever_its_letters_stand_on_its_page(seed):
    chance = random.Random(seed)
    texts = ["".join(chance.choices("霧鹿台臺 、\n", k=chance.randint(1, 80))) for _ in range(3)]
    batch = [AddressedPage(Page("", text), []) for text in texts]
    sheet = sheet_of(batch)
    starts = [sorted(chance.choices(range(len(text)), k=4)) for text in texts]
    spans = [
        [(at, min(at + chance.randint(1, 5), len(t))) for at in s] for s, t in zip(starts, texts, strict=True)
    ]
    letters = Letters(sheet)
    found = gather(sheet, letters, batch, NameSpans(*sheet.placed(spans).T, np.ones(12)))

    keys = [(page, letters_of(texts[page][a:b])) for page in range(3) for a, b in spans[page]]
    expected = [(page, key) for page, key in dict.fromkeys(keys) if key]
    assert list(zip(found.pages.tolist(), found.keys, strict=True)) == expected
    for owner, (page, key) in enumerate(expected):
        copies = [copy.start() for copy in re.finditer(key, letters_of(texts[page]))][:MOST_OCCURRENCES]
        assert (
            found.first_letters[found.owners == owner] - letters.at(sheet.offsets[page])
        ).tolist() == copies


@pytest.mark.parametrize(
    ("before", "phrases"),
    [
        ("霧鹿麵舖\n", ["霧鹿麵舖"]),
        ("好吃！ 12 Fog Deer 2店】：\n", ["Fog Deer 2店"]),
        ("霧鹿麵舖～～～～～", []),
        ("電話：1234 ", []),
        ("前言。" + "很長" * 25, []),
        ("", []),
    ],
)
def test_the_phrase_before_an_address_is_offered(before, phrases):
    text = before + "台北市霧鹿路1號"
    assert [
        text[start:end] for start, end in leading_in(Page("", text), [(len(before), len(text))])
    ] == phrases
