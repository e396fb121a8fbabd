"""The shops, titles and prose that composed pages are made of."""

import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from html import escape, unescape
from typing import NamedTuple

from pipelines.names.fitting import find_names
from pipelines.pairs.augmentation.fittings import Fittings
from pipelines.pairs.examples import Example
from pipelines.taiwan import page_phrases as phrases
from pipelines.taiwan.address_roles import NAME_AND_BRANCH

NAME_SLOT = "\0"
TWO_SCRIPTS = re.compile(r"([一-鿿]{2,}) ?([A-Za-z][ -~]{3,})|([A-Za-z][ -~]{2,}[A-Za-z]) ?([一-鿿]{2,})")


class Listed(NamedTuple):
    name: str
    address: str


class Story(NamedTuple):
    """A real post about one shop, with a slot wherever it named the shop."""

    names: list[str]
    title: str
    lines: list[str]
    other_names: list[str]


@dataclass(slots=True)
class Shop:
    """All text is HTML-escaped but for `names`."""

    names: list[str]
    address: str
    title: str
    lines: list[str]
    other_names: list[str]
    words: dict[str, str] = field(default_factory=dict)
    #: The mall, hotel or market that houses it.
    venue: str = ""


def stories_in(examples: Sequence[Example]) -> Iterator[Story]:
    for example in examples:
        page, addresses = example.item.page, example.item.address_spans
        if len(example.places) != 1 or example.places[0].optional or not example.places[0].names:
            continue
        names, text = example.places[0].names, page.text
        for start, end in reversed(find_names(text, names)):
            text = text[:start] + NAME_SLOT * (end - start) + text[end:]
        details = {
            text.rfind("\n", 0, start) + 1 for start, *_ in [*addresses, *(f.value for f in page.fields)]
        }
        lines = [
            re.sub(f"{NAME_SLOT}+", NAME_SLOT, line[0])
            for line in re.finditer(r"(?m)^.{6,120}$", text)
            if not line.start() or (line.start() not in details and not re.search("[:：]|URL", line[0]))
        ]
        if len(lines) > 6:
            yield Story(names, lines[0], lines[1:], example.other_names)


class Materials:
    def __init__(
        self, stories: list[Story], listed: Sequence[Listed], foods: Sequence[str], real: Fittings, seed: int
    ) -> None:
        self.chance, self.real = random.Random(seed), real
        self._stories, self._listed, self._foods = stories, listed, foods

    def pick(self, choices: str) -> str:
        return self.chance.choice(choices.split("|"))

    def some(self, choices: str, most: int) -> list[str]:
        return self.chance.sample(choices.split("|"), self.chance.randint(0, most))

    def odds(self, chance: float) -> bool:
        return self.chance.random() < chance

    def perhaps(self, real: Sequence[str], chance: float) -> str:
        """One of the real details, escaped, or nothing."""
        return escape(self.chance.choice(real)) if real and self.odds(chance) else ""

    def phrase(self, choices: str, shop: Shop, **words: object) -> str:
        return self.pick(choices).format_map(shop.words | {"name": self.name(shop), **words})

    def name(self, shop: Shop) -> str:
        return escape(shop.names[0] if self.odds(0.6) else self.chance.choice(shop.names))

    def site_name(self) -> str:
        return self.pick(phrases.BLOG_NAMES).format(self.pick(phrases.BLOGGERS) + self.pick(phrases.BLOGGERS))

    def shop(self, branch_odds: float = 0.15) -> Shop:
        story, listed = self.chance.choice(self._stories), self.chance.choice(self._listed)
        names = (
            story.names
            if self.odds(0.3)
            else forms_of(unescape(self.perhaps(self.real.names, 0.3)) or listed.name)
        )
        names = self.chance.choice(self._stories).names if self.odds(0.15) else names
        shop = Shop(names, self._respell(listed.address), "", [], story.other_names)
        shop.words = {
            "area": self.chance.choice([listed.address[:2], listed.address[3:5], listed.address[:3]]),
            "food": self.chance.choice(self._foods),
            "n": str(self.chance.randint(1, 12)),
            "address": shop.address,
        }
        road = re.search(r"(\w\w)[東西南北]?[路街]", listed.address[5:])
        stems = [
            listed.address[:2],
            listed.address[3:5],
            road[1] if road else "",
            self.pick(phrases.BRANCH_STEMS),
        ]
        stem = "".join(self.chance.sample(stems, self.chance.choice([1, 1, 1, 2])))
        shop.words["branch"] = stem + self.pick(phrases.BRANCH_KINDS)
        shop.words["slogan"] = self.phrase(phrases.SLOGANS, shop)
        if names is not story.names and self.odds(branch_odds) and not names[0].endswith(("店", ")")):
            joined = self.pick("{} {}|{}{}|{}({})|{}-{}|{}（{}）|{}@{}").format(
                names[0], shop.words["branch"]
            )
            shop.names = [joined, *names]
        first = self.chance.randrange(len(story.lines) // 2)
        title, *shop.lines = (
            re.sub(NAME_SLOT, lambda _: self.name(shop), escape(line))
            for line in [story.title, *story.lines[first : first + 14]]
        )
        title = title if self.odds(0.3) else re.sub(r"^\[..\] ?", "", title)
        shop.title = title if self.odds(0.5) else self.phrase(phrases.POST_TITLES, shop)
        if self.odds(0.07):
            shop.venue = self.phrase(phrases.VENUES, shop)
            shop.title = self.phrase(phrases.VENUE_TITLES, shop, title=shop.title, venue=shop.venue)
            shop.other_names = [*shop.other_names, shop.venue]
        return shop

    def phone(self) -> str:
        digits = (self.chance.randint(2, 8), self.chance.randint(2000, 2999), self.chance.randint(1000, 9999))
        return self.pick("0{}-{}-{}|(0{}){}-{}|0{} {} {}|0{}{}{}|+886-{}-{}{}").format(*digits)

    def hours(self) -> str:
        pattern = self.pick("{}:00-{}:00|{}:30 ~ {}:00|週一至週六 {}:00–{}:30|{}:00~{}:00（週三公休）")
        invented = pattern.format(self.chance.randint(6, 12), self.chance.randint(14, 23))
        return self.perhaps(self.real.hours, 0.7) or invented

    def _respell(self, address: str) -> str:
        address = address.replace("臺", "台") if self.odds(0.8) else address
        address = re.sub(r"\d+", r" \g<0> ", address) if self.odds(0.12) else address
        address = address[3:] if self.odds(0.1) else address
        return (f"{self.chance.randint(100, 983)}{self.pick('| |台灣')}" if self.odds(0.2) else "") + escape(
            address
        )


def forms_of(name: str) -> list[str]:
    """A listed name, then what is left without its branch, then each of its languages."""
    forms = [name]
    if branch := NAME_AND_BRANCH.fullmatch(name):
        forms.append(branch[1])
    if scripts := TWO_SCRIPTS.fullmatch(forms[-1]):
        forms += filter(None, scripts.groups())
    return forms
