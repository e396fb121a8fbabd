import random

import pytest

from pipelines.names.fitting import MarkedPage, find_names, fit_paper_tagger, marked_sheets
from pipelines.names.scoring import partial_match
from pipelines.names.seeds import Dictionary, by_surname, filtered_seeds, label_distantly, unfiltered_seeds
from pipelines.records import Page


def texts(text, spans):
    return [text[start:end] for start, end in spans]


def test_seeds_keep_only_chinese_characters_and_brackets():
    names = ["霧鹿麵舖", "霧鹿(中央店)", "Fog Deer", "霧鹿2號", "麵", "霧" * 16]
    assert unfiltered_seeds(names) == ["霧鹿(中央店)", "霧鹿麵舖"]


def test_common_words_and_short_personal_names_are_no_seeds():
    names = ["牛肉麵", "大安區", "陳小鹿", "陳家霧鹿麵舖", "霧鹿亭"]
    seeds = filtered_seeds(names, {"牛肉麵", "大安區"}, by_surname(["陳"]))
    assert seeds == ["陳家霧鹿麵舖", "霧鹿亭"]


def test_the_longest_seed_is_labelled_first_and_never_nested():
    text = "霧鹿麵舖二店比霧鹿麵舖大"
    assert texts(text, Dictionary(["霧鹿麵舖", "霧鹿麵舖二店", "麵舖二"]).names_in(text)) == [
        "霧鹿麵舖二店",
        "霧鹿麵舖",
    ]


def test_a_name_is_found_however_it_is_spaced_but_not_inside_a_word():
    text = "fog  bar、Fog\nDeer 臺北店，FOGDEER台北店，fogdeers"
    assert texts(text, find_names(text, ["Fog Deer 台北店", "Fog Deer"])) == [
        "Fog\nDeer 臺北店",
        "FOGDEER台北店",
    ]


def test_distant_labelling_drops_sentences_with_no_seed_and_limits_each_seeds_pages():
    pages = [Page("", "天氣很好，我們去霧鹿亭吃麵。然後回家")] * 3
    marked = list(label_distantly(pages, ["霧鹿亭"], pages_a_short_seed=2))
    assert len(marked) == 2
    assert texts(pages[0].text, marked[0].labelled) == ["我們去霧鹿亭吃麵"]
    assert texts(pages[0].text, marked[0].names) == ["霧鹿亭"]


def test_partial_match_gives_the_papers_example_half_its_recall():
    score = partial_match([([(3, 6)], [(0, 6)])])
    assert (score.precision, score.recall) == (1, 0.5)
    assert score.f1 == pytest.approx(2 / 3)


def test_the_papers_features_find_a_name_that_was_no_seed():
    chance = random.Random(0)

    def sentence(name):
        text = chance.choice(["今天來到", "朋友推薦", "昨晚去了"]) + name + chance.choice(["吃晚餐", "聚會"])
        return MarkedPage(Page("", text), [], [(0, len(text))], [(4, 4 + len(name))])

    stems = ("".join(chance.sample("霧鹿星月山海松竹雲石", chance.randint(2, 3))) for _ in range(300))
    tagger = fit_paper_tagger([sentence(stem + chance.choice(["麵舖", "食堂"])) for stem in stems])
    [(sheet, stretches, _)] = marked_sheets([sentence("鯨泡麵舖")])
    assert texts(sheet.text, tagger.best_names(sheet, stretches)) == ["鯨泡麵舖"]
