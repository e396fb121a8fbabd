"""Reads a page's text and layout, footers and all."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser, LexborNode

from pipelines.errors import PageRefusedError
from pipelines.pages.corrections import corrected
from pipelines.pages.dates import byline_moment, parse_moment
from pipelines.pages.decoding import decode_body
from pipelines.pages.fields import find_fields
from pipelines.pages.json_ld import objects_in, place_line
from pipelines.pages.layout import BREAK, CLOSE, FURNITURE, HEADINGS, LINK, PLACE, UNLINK, lay_out
from pipelines.pages.limits import check_body
from pipelines.pages.misreading import check_reading
from pipelines.pages.pruning import prune
from pipelines.records import Page, RawPage

# What the reader looks for in attributes must have a hint in `tags.HINTS`, or pruning drops it.
PLACE_LINK = re.compile(r"^tel:|//maps\.|/maps\b|openstreetmap\.org")
DATE_KEYS = ("article:published_time", "datepublished", "pubdate", "publishdate", "date", "dc.date")
FEED_TYPES = ("application/rss+xml", "application/atom+xml")
#: What stands for each element that points to a place. A map is no other post, so an empty link takes the
#: place of the one that pruning began.
PLACE_MARKS = {
    **dict.fromkeys(("iframe", "amp-iframe"), f"{PLACE:c}{CLOSE:c}"),
    "a": f"{LINK:c}{UNLINK:c}{PLACE:c}{CLOSE:c}",
}


@dataclass(slots=True)
class _Tagged:
    """What a page says in its tags, outside its text."""

    title: str = ""
    meta: dict[str, str] = field(default_factory=dict)
    #: The first <time> is the post's own; later ones belong to comments and other posts. The key says
    #: whether it claims to be the time of publishing.
    times: dict[bool, str] = field(default_factory=dict)
    things: list[dict[str, Any]] = field(default_factory=list)
    feeds: list[str] = field(default_factory=list)
    place_links: list[str] = field(default_factory=list)

    def dates(self) -> list[object]:
        """What may give the moment of publishing, the likeliest first."""
        in_json_ld = [thing.get("datePublished") for thing in self.things]
        return [*map(self.meta.get, DATE_KEYS), *in_json_ld, self.times.get(True, self.times.get(False))]


def decode(raw: RawPage) -> str:
    check_body(raw)
    encoding, source = decode_body(raw.content_type, raw.body)
    check_reading(raw.body, encoding, source)
    return source


def read_page(raw: RawPage) -> Page:
    return read_source(raw, decode(raw))


def readable(
    raw_pages: Iterable[RawPage], refused: Callable[[str, str], None] | None = None
) -> Iterator[Page]:
    """`refused` hears the URL and the reason of each page that is left out."""
    for raw in raw_pages:
        try:
            yield read_page(raw)
        except PageRefusedError as error:
            if refused:
                refused(raw.url, str(error))


def read_source(raw: RawPage, source: str) -> Page:
    tagged = _Tagged()
    if raw.content_type and raw.content_type.lower().startswith("text/plain"):
        body = BREAK.join(source.splitlines())
    else:
        body = _read_html(source, tagged)
    page = _page_of(raw.url, body, tagged)
    page.fields = find_fields(page.text)
    for stated in tagged.dates():
        if isinstance(stated, str) and (moment := parse_moment(stated.strip())):
            break
    else:
        moment = byline_moment(page.text, [end for _, end, _ in page.headings[:3]])
    if moment:
        page.published, page.published_time = moment
    return page


def _read_html(source: str, tagged: _Tagged) -> str:
    """Fills `tagged`, and returns the marked text."""
    tree = LexborHTMLParser(prune(source), options=LexborDocumentOptions.WO_EVENTS)
    for part in (tree.head, tree.body):
        for node in part.iter() if part else ():
            _take(node, tagged)
    return corrected(tree.body.text()) if tree.body else ""


def _take(node: LexborNode, tagged: _Tagged) -> None:
    """Leaves no text of the element in the tree, but marks where a link to a place stands."""
    tag, given = node.tag, node.attributes
    if tag == "meta":
        if "content" in given:
            key = given.get("property") or given.get("itemprop") or given.get("name") or ""
            tagged.meta.setdefault(key.lower(), given["content"] or "")
        return
    if tag == "title":
        tagged.title = tagged.title or node.text()
    elif tag == "script":
        if "ld+json" in (given.get("type") or "").lower():
            tagged.things += objects_in(node.text())
    elif tag == "time":
        if "datetime" in given:
            about = f"{given.get('itemprop')} {given.get('class')}".lower()
            tagged.times.setdefault("publish" in about, given["datetime"] or "")
    elif link := given.get("href") or given.get("src"):
        if tag == "link":
            tagged.feeds += [link] if given.get("type") in FEED_TYPES else []
        elif tag in PLACE_MARKS and PLACE_LINK.search(link):
            tagged.place_links.append(link)
            node.insert_before(PLACE_MARKS[tag])
    node.remove(recursive=False)


def _page_of(url: str, body: str, tagged: _Tagged) -> Page:
    title = " ".join(tagged.title.split() or tagged.meta.get("og:title", "").split())
    text, spans, link_edges = lay_out(f"{title}{BREAK}{body}")
    text = text if "\n" in text else f"{text}\n"
    page = Page(url, text, text[: text.index("\n")], tagged.meta.get("og:site_name"))
    page.feeds, page.link_edges = tagged.feeds, link_edges
    places = []
    for mark, start, end in spans:
        if mark == FURNITURE:
            page.furniture.append((start, end))
        elif mark == PLACE:
            places.append(start)
        elif start < end:
            page.headings.append((start, end, HEADINGS.index(mark) + 1))
    page.links = list(zip(places, tagged.place_links, strict=False))
    lines, end = [page.text], len(page.text)
    for thing in tagged.things:
        if line := place_line(thing):
            lines.append(line)
            page.json_ld.append(((end + 1, end := end + 1 + len(line)), thing))
    page.text = "\n".join(lines)
    return page
