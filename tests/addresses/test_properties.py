import random

import pytest

from pipelines.addresses import finder as finder_module
from pipelines.taiwan.numerals import write_numeral

WIDE = str.maketrans("0123456789-", "０１２３４５６７８９－")
PIECES = [
    *"路街段巷弄號号樓之鄰里村區市縣址：-~、,()0123456789一二十百〇FB \n\x00\ud800²٣",
    "台北市",
    "中山路",
    "No.",
]


def generated_addresses(index, generator, count):
    """The parts of an address on a road of the index, in one of the many ways to write them."""
    roads = [road for road in index.roads if road[-1] in "路街" and len(road) > 2 and "號" not in road]
    for road in generator.sample(roads, count):
        stretch = generator.choice(index.stretches(road))
        county, district = index.districts[stretch.district]
        lane, number = generator.choice([0, generator.randint(1, 500)]), generator.randint(1, 999)
        spell = generator.choice([str, write_numeral, lambda value: str(value).translate(WIDE)])
        numbered = ((stretch.section, "段"), (lane, "巷"), (number, "號"))
        parts = [county, district, road, *(f"{spell(value)}{unit}" for value, unit in numbered if value)]
        written = generator.choice(["", "", " "]).join(parts)
        expected = (county, district, road, str(lane) if lane else None, str(number))
        yield written.replace("臺", generator.choice("臺台")), expected


def test_any_road_is_found_in_any_spelling_amid_prose(finder):
    generator = random.Random(1)
    for written, expected in generated_addresses(finder.index, generator, 1500):
        cut = generator.randrange(1, len(written))
        wrapped = f"{written[:cut]}\n{written[cut:]}" if " " not in written else written
        [match] = finder.find(f"今天吃的這家店位在{wrapped}很好找")
        address = match.address
        assert match.text == wrapped
        assert (address.county, address.district, address.road, address.lane, address.number) == expected
        assert finder.parse(str(address)).door == address.door


def test_scrambled_address_pieces_break_nothing(finder):
    generator = random.Random(2)
    for _ in range(6000):
        text = "".join(generator.choices(PIECES, k=generator.randint(1, 30)))
        text = generator.choice(["", "地址：", "台北市大安區通化街"]) + text
        str(finder.parse(text))
        previous_end = 0
        for match in finder.find(text):
            assert previous_end <= match.start < match.end
            assert text[match.start : match.end] == match.text
            assert match.address.number
            previous_end = match.end
        finder.find_grouped(text)


@pytest.mark.parametrize(
    "unit", ["1", "路", "一", "1號", "1-", "中山路1段", "地址：中山路1", "台北市", "1號 "]
)
def test_each_number_is_read_from_a_bounded_window(finder, monkeypatch, unit):
    folded = []
    fold = finder_module.fold
    monkeypatch.setattr(finder_module, "fold", lambda text: folded.append(len(text)) or fold(text))
    text = unit * 3000 + "5號"
    finder.find(text)
    finder.parse(text)
    assert max(folded) <= finder_module.LONGEST_FIELD
    assert len(folded) <= 2 * (text.count("號") + text.count("址")) + 1
