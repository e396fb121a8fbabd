"""The compiled loops behind the tagger's features, against plain statements of what they find."""

import random
from bisect import bisect_left
from itertools import pairwise
from zlib import crc32

import numpy as np
import pytest

from pipelines.names.characters import Kind
from pipelines.names.echoes import NEAR_ADDRESS, find_echoes
from pipelines.names.features import token_features
from pipelines.names.layout import BRACKET_REACH, lay_out
from pipelines.names.lexicon import LEXICON_SIZE, LONGEST_GRAM
from pipelines.names.sheet import ADDRESS_TOKEN, Sheet, Zone
from pipelines.names.stretches import Stretches
from pipelines.records import Page

PIECES = [*"霧鹿麵舖店" * 4, *" ，「」(\n", "電話", "Fog", "12", "好吃" * 15]
SEEDS = range(25)


def random_sheet(seed):
    """Pages with a title, a heading and addresses, and stretches of them."""
    chance, pages, addresses, stretches = random.Random(seed), [], [], []
    for _ in range(chance.randint(1, 4)):
        text = "".join(chance.choices(PIECES, k=chance.choice([0, 1, 3, 30, 120])))

        def spans(count, text=text):
            edges = sorted(chance.choices(range(len(text) + 1), k=2 * count))
            return list(zip(edges[::2], edges[1::2], strict=True))

        pages.append(Page("", text, title=text[:6], headings=[(*span, 2) for span in spans(1)]))
        addresses.append([(start, min(end, start + 5)) for start, end in spans(chance.randint(0, 2))])
        stretches.append(spans(chance.randint(0, 4)))
    sheet = Sheet(pages, addresses)
    return sheet, Stretches.covering(sheet.token_spans(stretches))


def next_address(sheet, token):
    page_end = next(end for end in sheet.page_tokens if end > token)
    return next((at for at in range(token, page_end) if sheet.tokens.words[at] == ADDRESS_TOKEN), None)


@pytest.mark.parametrize("seed", SEEDS)
def test_an_offset_leads_to_the_first_token_from_there(seed):
    sheet, _ = random_sheet(seed)
    offsets = np.arange(len(sheet.text) + 1)
    assert sheet.token_at(offsets).tolist() == sheet.tokens.starts.searchsorted(offsets).tolist()


@pytest.mark.parametrize("seed", SEEDS)
def test_stretches_are_the_runs_of_covered_tokens(seed):
    spans = np.random.default_rng(seed).integers(0, 30, (seed % 7, 2))
    covered = sorted({token for first, end in spans for token in range(first, end)})
    tokens, bounds = Stretches.covering(spans)

    assert tokens.tolist() == covered
    assert bounds.tolist() == [at for at, t in enumerate(covered) if t - 1 not in covered] + [len(covered)]


@pytest.mark.parametrize("seed", SEEDS)
def test_echoes_count_the_other_copies_on_the_page(seed):
    sheet, stretches = random_sheet(seed)
    _, words, kinds, _, zones = sheet.tokens
    wanted = np.isin(np.arange(len(words)), stretches.tokens)
    starting, ending = np.zeros((2, LONGEST_GRAM, len(words)), int)
    for first, end in pairwise(sheet.page_tokens):
        letters = [token for token in range(first, end) if kinds[token] < Kind.SPACE]
        for extra in range(LONGEST_GRAM):
            grams = [letters[at : at + extra + 1] for at in range(len(letters) - extra)]
            spelled = [words[gram].tolist() for gram in grams]
            for gram, spelling in zip(grams, spelled, strict=True):
                if not wanted[gram[0]] and not wanted[gram[-1]]:
                    continue
                copies = [g[0] for g, s in zip(grams, spelled, strict=True) if s == spelling and g != gram]
                places = set()
                for copy in copies:
                    if zones[copy] >= Zone.HEADING:
                        places.add(8 if zones[copy] == Zone.TITLE else 16)
                    elif (address := next_address(sheet, copy)) and address - copy <= NEAR_ADDRESS:
                        places.add(32)
                code = 1 + bisect_left([0, 1, 3, 7], len(copies)) + sum(places)
                starting[extra, gram[0] : gram[1] if extra else gram[0] + 1] = code
                ending[extra, gram[-2] + 1 if extra else gram[0] : gram[-1] + 1] = code

    found = find_echoes(words, kinds, zones, sheet.page_tokens, wanted)
    assert np.array_equal(found, [starting, ending])


@pytest.mark.parametrize("seed", SEEDS)
def test_the_layout_places_each_token(seed):
    sheet, stretches = random_sheet(seed)
    words, kinds = sheet.tokens.words.tolist(), sheet.tokens.kinds.tolist()
    line_ends = [token for token, kind in enumerate(kinds) if kind == Kind.LINE_END]

    def scale(count):
        return bisect_left([0, 1, 3, 7, 15, 40, 99], count)

    def placed(token):
        distance, lines, prose_left, bracket = 1000, 5, 0, 0
        if (address := next_address(sheet, token)) is not None:
            distance, lines = address - token, min(kinds[token:address].count(Kind.LINE_END), 5)
            prose = np.diff(sheet.prose_before)[token + 1 : address].sum()
            prose_left = 1 + bisect_left([0, 1, 2, 3, 4, 5, 9, 15, 40], prose)
        for at in range(max(token - BRACKET_REACH, 0), token + 1):
            if Kind.LINE_END <= kinds[at] <= Kind.CLOSING:
                bracket = 1 + words[at] % 251 if kinds[at] == Kind.OPENING else 0
        line = max(at for at in line_ends if at <= token), min(at for at in line_ends if at >= token)
        return [scale(distance), lines, scale(token - line[0]), scale(line[1] - token), bracket, prose_left]

    assert lay_out(sheet, stretches.tokens).T.tolist() == list(map(placed, stretches.tokens.tolist()))


def test_the_buckets_are_those_that_trained_models_expect():
    text = "霧鹿麵舖 Fog Deer\n來到「霧鹿麵舖」，電話 02-1234\n台北市霧鹿路12號"
    sheet = Sheet([Page("", text, title=text[:13])], [[(len(text) - 9, len(text))]])
    lexicon = (np.arange(LEXICON_SIZE) * 40503).astype(np.uint16)
    features = token_features(sheet, lexicon, Stretches.covering(sheet.token_spans([[(0, 4), (7, 43)]])))

    assert crc32(np.hstack(list(features)).tobytes()) == 3108138426
