"""Whole composed pages: posts, lists, tables, shops' own sites, branch lists and news."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from html import unescape

from pipelines.addresses.finder import AddressFinder
from pipelines.pages.reader import read_page
from pipelines.pairs.augmentation.materials import Materials, Shop
from pipelines.pairs.augmentation.news import Reporter
from pipelines.pairs.augmentation.pieces import DetailsStyle, document, each, footer, json_ld, menu, wrap
from pipelines.pairs.augmentation.rewriting import run_together
from pipelines.pairs.examples import Example, TruePlace, example_of
from pipelines.records import RawPage
from pipelines.taiwan import page_phrases as phrases
from pipelines.taiwan.address_roles import BRANCH_ENDINGS

BRANCHED = (*BRANCH_ENDINGS, ")", "）")


class Composer:
    """Writes one page, and notes the truth about it on the way."""

    def __init__(self, materials: Materials) -> None:
        self.materials = materials
        self.pick, self.odds, self.phrase = materials.pick, materials.odds, materials.phrase
        self.places: list[TruePlace] = []
        self.other_names: list[str] = []
        #: The article alone, as a feed or a scraper gives it, with none of the site around it.
        self.bare = False

    def post(self) -> str:
        shop = self._shop()
        style = DetailsStyle(self.materials, "field|field|line|line|line|heading|none|none|none")
        details = style.render(shop)
        if style.naming != "heading" and self.odds(0.4):
            details = wrap(self.pick("h2|h3|p"), self.pick(phrases.INFO_HEADINGS)) + details
        if self.odds(0.12):
            details += wrap("p", self._aside(shop))
        if self.odds(0.25):
            details = each("p", self._other_titles()) + details
        if self.odds(0.15):
            details += wrap("p", self.phrase(phrases.NEARBY_HEADINGS, shop)) + self._bare_entries()
        cut = self.materials.chance.choice([0, 2, len(shop.lines), len(shop.lines)])
        body = each("p", shop.lines[:cut]) + details + each("p", shop.lines[cut:])
        return self._publish(shop.title, body + self._json_ld([shop], 0.12))

    def listicle(self) -> str:
        shops = self._shops()
        headed = self.odds(0.75)
        style = DetailsStyle(self.materials, "none|none|line|field" if headed else "line|field|heading")
        heading, tag = self.pick(phrases.ENTRY_HEADINGS), self.pick("h2|h3|h3|h4|p")
        length, details_first = self.materials.chance.choice([0, 1, 2, 4, 9]), self.odds(0.35)
        parts, branch_odds = [], 0.3 * (headed and style.naming == "none" and self.odds(0.4))
        for number, shop in enumerate(shops, 1):
            entry = [each("p", shop.lines[:length]), style.render(shop)]
            if self.odds(branch_odds) and not shop.names[0].endswith(BRANCHED):
                parts += [wrap(tag, self.phrase(heading, shop, n=number)), wrap("p", shop.words["branch"])]
                parts += [*entry, self._further_branch(shop, style) if self.odds(0.5) else ""]
                continue
            parts += [wrap(tag, self.phrase(heading, shop, n=number)) * headed]
            parts += entry[::-1] if details_first else entry
        title = shops[0].title if self.odds(0.15) else self.phrase(phrases.LIST_TITLES, shops[0])
        return self._publish(title, "".join(parts) + self._json_ld(shops, 0.15))

    def digest(self) -> str:
        """A list with details alone."""
        title = self.phrase(phrases.LIST_TITLES, self.materials.shop())
        return self._publish(title, self._bare_entries())

    def table(self) -> str:
        shops = self._shops()
        columns = [
            *self.materials.some("number|area|food", 2),
            "name",
            "address",
            *self.materials.some("phone", 1),
        ]
        if self.odds(0.2):
            self.materials.chance.shuffle(columns)
        cells = [
            [(shop.words | self._cells(shop, number))[column] for column in columns]
            for number, shop in enumerate(shops, 1)
        ]
        if self.odds(0.5):
            header = wrap("tr", each("th", (phrases.TABLE_HEADERS[column] for column in columns)))
            body = wrap("table", header, each("tr", (each("td", row) for row in cells)))
        else:
            body = each("li", map(self.pick(" | |：|，| - |／|｜").join, cells))
        return self._publish(self.phrase(phrases.LIST_TITLES, shops[0]), body)

    def own_site(self) -> str:
        shop = self._shop()
        details = DetailsStyle(self.materials, "none|none|line|heading").render(shop)
        goods = [
            wrap("h3", self.materials.shop().words["food"])
            for _ in range(self.materials.chance.randint(0, 4))
        ]
        body = each("p", shop.lines[: self.materials.chance.randint(0, 5)]) + "".join(goods)
        if self.odds(0.4):
            body += wrap("h2", self.pick(phrases.SHOP_MENU)) + details
            details *= self.odds(0.4)
        return self._own_page(shop, body + self._json_ld([shop], 0.3), details)

    def branches(self) -> str:
        """A chain's branches, often after a post about one of them, whose name the others must not take."""
        visited = self.materials.shop(branch_odds=0.5)
        self.other_names += visited.names
        brand = [name for name in visited.names if not name.endswith(BRANCHED)]
        chain = replace(visited, names=brand or visited.names, venue="")
        heading, tag = self.pick(phrases.BRANCH_HEADINGS), self.pick("h3|h4|p|p")
        style, inline = DetailsStyle(self.materials, "none"), self.pick("||||：| |-| - |地址：")
        if self.odds(0.5):
            self.places.append(TruePlace(visited.names, unescape(visited.address)))
            parts = [DetailsStyle(self.materials, "field|line|line").render(visited)]
            parts += [wrap("p", self.pick("其他分店|分店資訊：|其它分店：|||"))]
        else:
            parts = [
                wrap("p", self.phrase("{name}|店名：{name}|【{name}】|{name} 分店資訊|分店資訊|", chain))
            ]
            parts += [each("p", self.materials.some(phrases.LINK_LINES, 2))]
        for _ in range(self.materials.chance.randint(1, 5)):
            other = self.materials.shop()
            own_heading = "{name} {branch}" if len(parts) == 2 and self.odds(0.15) else heading
            shown = self.phrase(own_heading, chain, branch=other.words["branch"])
            names = [unescape(shown)] * ("{name}" in own_heading) + chain.names
            self.places.append(TruePlace(names, unescape(other.address)))
            if inline:
                parts.append(
                    wrap("p", shown, inline, other.address, f" {self.materials.phone()}" * self.odds(0.6))
                )
            else:
                parts.append(wrap(tag, shown) + style.render(replace(chain, address=other.address)))
        if self.odds(0.25):
            return self._own_page(chain, "".join(parts), "")
        self.other_names += chain.other_names
        return self._publish(visited.title, each("p", visited.lines) + "".join(parts))

    def news(self) -> str:
        reporter = Reporter(self.materials)
        [write] = self.materials.chance.choices(
            [reporter.opening, reporter.move, reporter.no_shop], [6, 2, 2]
        )
        item = write()
        self.places += item.places
        self.other_names += item.other_names
        return self._publish(item.headline, each("p", item.paragraphs), publisher_odds=0.4)

    def _shop(self) -> Shop:
        shop = self.materials.shop()
        self.places.append(TruePlace(shop.names, unescape(shop.address)))
        self.other_names += shop.other_names
        return shop

    def _shops(self) -> list[Shop]:
        return [self._shop() for _ in range(self.materials.chance.randint(2, 5))]

    def _bare_entries(self) -> str:
        """Shop after shop with no prose between, some of them at a junction or a market, with no number."""
        style, parts = DetailsStyle(self.materials, "line"), []
        for _ in range(self.materials.chance.randint(2, 7)):
            if junction := self.materials.perhaps(self.materials.real.junctions, 0.2):
                shop = replace(self.materials.shop(), address=junction)
                self.other_names += shop.names
            else:
                shop = self._shop()
            parts.append(style.render(shop))
        return "".join(parts)

    def _further_branch(self, chain: Shop, style: DetailsStyle) -> str:
        other = self.materials.shop()
        self.places.append(TruePlace(chain.names, unescape(other.address)))
        return wrap("p", other.words["branch"]) + style.render(replace(chain, address=other.address))

    def _json_ld(self, shops: list[Shop], odds: float) -> str:
        return json_ld(shops) * (not self.bare and self.odds(odds))

    def _other_titles(self) -> list[str]:
        others = [self.materials.shop() for _ in range(3)]
        self.other_names += [name for other in others for name in other.names + other.other_names]
        return [other.title for other in others]

    def _cells(self, shop: Shop, number: int) -> dict[str, str]:
        return {"number": str(number), "name": self.materials.name(shop), "phone": self.materials.phone()}

    def _aside(self, shop: Shop) -> str:
        address = self.materials.shop().address
        self.places.append(TruePlace([], unescape(address), optional=True))
        return self.phrase(phrases.ASIDE_SENTENCES, shop, address=address)

    def _publish(self, title: str, article: str, publisher_odds: float = 0.12) -> str:
        """Set an article in a blog or news site, with links to its other posts."""
        if self.bare:
            return f"<title>{title}</title>{article}"
        site = self.materials.site_name()
        links = wrap("h3", self.pick(phrases.SIDEBAR_HEADINGS)) + each(
            self.pick("li|h4"), self._other_titles()
        )
        links = wrap(self.pick("aside|div|nav"), links) * self.odds(0.7)
        top = wrap(self.pick("h1|div|h2"), site) * self.odds(0.7) + menu(self.materials, phrases.BLOG_MENU)
        headline = wrap(self.pick("h1|h1|h2|h3|div"), title) + wrap("p", "2021-03-14") * self.odds(0.6)
        office = ""
        if self.odds(publisher_odds):
            publisher = replace(self.materials.shop(), names=[site], venue="")
            office = DetailsStyle(self.materials, "none").render(publisher)
            self.places.append(TruePlace([], unescape(publisher.address), optional=True))
        body = links + headline + article if self.odds(0.2) else headline + article + links
        joint = self.pick(" - | ｜ | · | – |｜| @ ")
        full_title = self.materials.chance.choice(
            [title, site, site + joint + title, *[title + joint + site] * 5]
        )
        return document(self.materials, full_title, site, top + body + footer(self.materials, site, office))

    def _own_page(self, shop: Shop, body: str, contact: str) -> str:
        name, section = self.materials.name(shop), self.pick(phrases.SHOP_MENU)
        top = wrap(self.pick("h1|div"), name) * self.odds(0.6) + menu(self.materials, phrases.SHOP_MENU)
        top += wrap(self.pick("h1|h2"), section if self.odds(0.5) else shop.words["slogan"])
        title = self.phrase(phrases.SHOP_TITLES, shop, menu=section)
        return document(
            self.materials, title, unescape(name), top + body + footer(self.materials, name, contact)
        )


LAYOUTS: dict[Callable[[Composer], str], int] = {
    Composer.post: 8,
    Composer.listicle: 4,
    Composer.digest: 2,
    Composer.table: 1,
    Composer.own_site: 3,
    Composer.branches: 3,
    Composer.news: 5,
}


def compose(materials: Materials, finder: AddressFinder, count: int) -> Iterator[Example]:
    for number, layout in enumerate(materials.chance.choices(list(LAYOUTS), list(LAYOUTS.values()), k=count)):
        composer = Composer(materials)
        composer.bare = layout not in (Composer.table, Composer.own_site) and materials.odds(0.45)
        page = read_page(RawPage(f"http://{layout.__name__}.invalid/{number}", layout(composer).encode()))
        page = run_together(page) if composer.bare and materials.odds(0.75) else page
        example = example_of(page, composer.places, composer.other_names, finder)
        example.augmented = True
        if example.truth and all(example.truth):
            yield example
