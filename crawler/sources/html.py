"""Links in HTML. BeautifulSoup is imported on first use, since most crawls of feeds never need it."""

from typing import TYPE_CHECKING

from crawler.failures import FetchError
from crawler.sources.base import Answer
from pipelines.errors import KaimuError
from pipelines.pages.decoding import decode_body
from store.urls import clean_url

if TYPE_CHECKING:
    from bs4 import BeautifulSoup

#: BeautifulSoup takes seconds and hundreds of megabytes past this.
MAX_TAGS = 100_000


def parse_html(answer: Answer) -> tuple["BeautifulSoup", str]:
    """The page, and the URL that its links are relative to."""
    from bs4 import BeautifulSoup

    if answer.body.count(b"<") > MAX_TAGS:
        raise FetchError("too large", f"over {MAX_TAGS} tags")
    text = decode_body(answer.headers.get("content-type"), answer.body)[1]
    soup = BeautifulSoup(f"<!DOCTYPE html>{text}", "lxml")
    bases = (clean_url(link, answer.url) for link in select_links(soup, "base"))
    return soup, next(bases, None) or answer.url


def select_links(soup: "BeautifulSoup", selector: str) -> list[str]:
    return [str(element["href"]) for element in soup.select(selector) if element.has_attr("href")]


def check_selector(selector: str, source: str) -> None:
    import soupsieve

    try:
        soupsieve.compile(selector)
    except (soupsieve.SelectorSyntaxError, NotImplementedError) as error:
        problem = str(error).splitlines()[0]
        raise KaimuError(f"site {source}: {selector!r} is no CSS selector: {problem}") from error
