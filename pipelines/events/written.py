"""Pages made from written sentence patterns and passages, for what real pages seldom show."""

from collections.abc import Iterator
from datetime import date
from pathlib import Path
from typing import TypeVar, get_args

from pipelines.activities.phrases import Grammar
from pipelines.addresses.finder import AddressFinder
from pipelines.events.examples import Example, PlaceLabel, pair_up
from pipelines.records import EventKind, Page

SENTENCES = Path(__file__).with_name("sentences.toml")
PASSAGES = Path(__file__).with_name("passages")
WRITTEN_ON = date(2024, 10, 14)
KINDS: dict[str, EventKind] = {kind: kind for kind in get_args(EventKind)}
PAGES_PER_PATTERN, PAGES_PER_PASSAGE = 24, 4

Source = TypeVar("Source")


def read_passages(path: Path) -> Iterator[tuple[EventKind | None, str, str]]:
    """Each line's event, place and text."""
    for line in path.read_text(encoding="utf-8").splitlines():
        if not line.startswith("#"):
            label, name, text = line.split("|", 2)
            yield KINDS.get(label), name, text


def title_and_body(text: str) -> tuple[str, str]:
    text = text.replace("⏎", "\n")
    if not text.startswith("T:"):
        return "", text
    title, _, body = text.removeprefix("T:").partition("\n")
    return title, body


def written_examples(finder: AddressFinder) -> Iterator[Example]:
    grammar = Grammar(SENTENCES)

    def example(kind: EventKind | None, name: str, address: str, text: str, group: str) -> Example:
        places = [PlaceLabel(names=[name], address=address, event=kind, date=None)]
        return Example(pair_up(_page(grammar, text, name, address), places, finder), places, group)

    for rule in (*KINDS, *(f"not_{kind}" for kind in KINDS)):
        for pattern in _seeded(grammar, grammar.rules[rule], PAGES_PER_PATTERN):
            name, road, former = map(grammar.expand, ("{own_shop}", "{road}", "{street_address}"))
            address = grammar.expand(f"台北市中山區{road}(9|47|152)號")
            text = grammar.expand(pattern).format(name=name, own_road=road, address=address, former=former)
            yield example(KINDS.get(rule), name, address, text, pattern)
    passages = [passage for path in sorted(PASSAGES.glob("*.txt")) for passage in read_passages(path)]
    for kind, name, text in _seeded(grammar, passages, PAGES_PER_PASSAGE):
        yield example(kind, name, grammar.expand("{street_address}"), text, text)


def _seeded(grammar: Grammar, sources: list[Source], copies: int) -> Iterator[Source]:
    """Each source has a seed of its own, so that adding one leaves the others' pages as they were."""
    for source in sources:
        grammar.random.seed(repr(source))
        yield from [source] * copies


def _page(grammar: Grammar, text: str, name: str, address: str) -> Page:
    """The text among stock lines, laid out in varied ways so that its position says nothing."""
    chance, (title, body) = grammar.random, title_and_body(text)
    title = title or grammar.expand(f"{name}|{{city}}美食 {name}|[食記] {{city}} {name}|{{city}}散步筆記|")
    lines = [grammar.expand("{filler}(。|)") for _ in range(chance.choice((0, 1, 3, 10, 40, 90)))]
    lines.insert(chance.choice((0, len(lines))), grammar.expand(f"(店名：|){name}\n地址：{address}"))
    if body:
        lines.insert(chance.randint(0, len(lines)), body.removesuffix("。") + grammar.expand("。|。|！|"))
    published = WRITTEN_ON if chance.random() < 0.75 else None
    return Page("written:", "\n".join([title, *lines]), title, published=published)
