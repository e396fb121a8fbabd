"""Real labelled pages made harder: other names, no line breaks, no label before the name."""

from collections.abc import Iterator, Sequence
from html import escape

from pipelines.addresses.finder import AddressFinder
from pipelines.names.fitting import find_names
from pipelines.pages.reader import read_page
from pipelines.pairs.augmentation.materials import Materials
from pipelines.pairs.examples import Example, example_of
from pipelines.records import Page, RawPage


def run_together(page: Page) -> Page:
    """The page as a careless scraper or editor leaves it, with every line break lost."""
    return _plain_page(page.url, page.title, page.text[len(page.title) :].replace("\n", ""))


def rewrite(examples: Sequence[Example], materials: Materials, finder: AddressFinder) -> Iterator[Example]:
    for example in examples:
        page = example.item.page
        if not example.truth or page.headings or not any(p.names and not p.optional for p in example.places):
            continue
        text, places = page.text, example.places
        for field in reversed(page.fields):
            if field.kind == "name" and materials.odds(0.8):
                text = text[: field.start] + text[field.value[0] :]
        if len(places) == 1 and materials.odds(0.5):
            names = materials.shop().names
            for start, end in reversed(find_names(text, places[0].names)):
                text = text[:start] + materials.chance.choice([names[0], *names]) + text[end:]
            places = [places[0]._replace(names=names)]
        title, _, body = text.partition("\n")
        page = _plain_page(page.url, title, body)
        rewritten = example_of(
            run_together(page) if materials.odds(0.7) else page, places, example.other_names, finder
        )
        rewritten.augmented = True
        yield rewritten


def _plain_page(url: str, title: str, body: str) -> Page:
    return read_page(RawPage(url, f"<title>{escape(title)}</title><pre>{escape(body)}</pre>".encode()))
