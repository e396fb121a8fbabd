"""The headline and paragraphs of a composed news item or notice."""

from html import escape, unescape
from typing import NamedTuple

from pipelines.pairs.augmentation.materials import Materials, Shop
from pipelines.pairs.examples import TruePlace
from pipelines.taiwan import news_phrases as phrases


class Item(NamedTuple):
    headline: str
    paragraphs: list[str]
    places: list[TruePlace]
    other_names: list[str]


class Reporter:
    def __init__(self, materials: Materials) -> None:
        self._materials, self._other_names = materials, list[str]()

    def opening(self) -> Item:
        """One shop or several, each named in a sentence that its address may follow only later."""
        materials = self._materials
        shops = [materials.shop() for _ in range(materials.chance.choice([1, 1, 1, 1, 2, 3]))]
        paragraphs = [self._say(phrases.BYLINES, shops[0])]
        for shop in shops:
            lead, aside = self._say(phrases.LEADS, shop), self._reporting(shop, 1)
            if materials.odds(0.6):
                paragraphs += [lead + self._say(phrases.WHERE_CLAUSES, shop) + "。"]
            elif materials.odds(0.7):
                paragraphs += [lead + "。", *aside, self._say(phrases.WHERE_SENTENCES, shop)]
            else:
                paragraphs += [self._say(phrases.WHERE_SENTENCES, shop)]
            paragraphs += self._reporting(shop, 2)
        places = [TruePlace(shop.names, unescape(shop.address)) for shop in shops]
        return Item(self._say(phrases.HEADLINES, shops[0]), paragraphs, places, self._other_names)

    def move(self) -> Item:
        shop, former = self._materials.shop(), self._materials.shop().address
        paragraphs = [self._say(phrases.MOVES, shop, former=former), *self._reporting(shop, 1)]
        places = [TruePlace(shop.names, unescape(shop.address)), TruePlace([], unescape(former))]
        return Item(self._say(phrases.MOVE_HEADLINES, shop), paragraphs, places, self._other_names)

    def no_shop(self) -> Item:
        filler = self._materials.shop()
        paragraphs, headline = [], self._say(phrases.NO_SHOP_HEADLINES, filler)
        if self._materials.odds(0.4):
            paragraphs, headline = filler.lines[:3], filler.title
        paragraphs += [self._say(phrases.NO_SHOP_SENTENCES, filler)]
        names = [*self._other_names, *filler.names, *filler.other_names]
        return Item(headline, paragraphs, [TruePlace([], unescape(filler.address))], names)

    def _reporting(self, shop: Shop, most: int) -> list[str]:
        return [self._say(phrases.REPORTING, shop) for _ in range(self._materials.chance.randint(0, most))]

    def _say(self, choices: str, shop: Shop, **words: str) -> str:
        materials, template = self._materials, self._materials.pick(choices)
        if "{other}" in template:
            self._other_names.append(other := materials.shop().names[0])
            words["other"] = materials.pick(phrases.QUOTED).format(escape(other))
        month, day = materials.chance.randint(1, 12), materials.chance.randint(1, 28)
        return materials.phrase(
            template,
            shop,
            shown=materials.pick(phrases.QUOTED).format(materials.name(shop)),
            trade=materials.phrase(phrases.TRADES, shop),
            boast=materials.phrase(phrases.BOASTS, shop),
            day=materials.pick(f"{month}月{day}日|{month}/{day}|{day}日|本月|下週|明天"),
            site=materials.site_name()[:3],
            **words,
        )
