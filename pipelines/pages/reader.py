"""Reads a page's text and layout, footers and all."""

import re
from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser, LexborNode
from w3lib.encoding import html_to_unicode

from pipelines.errors import PageRefusedError
from pipelines.pages.dates import byline_moment, parse_moment
from pipelines.pages.fields import find_fields
from pipelines.pages.json_ld import objects_in, place_line
from pipelines.pages.layout import BREAK, CLOSE, LINK, OPEN, UNLINK, kinds_with, lay_out
from pipelines.pages.limits import check_body, check_markup
from pipelines.pages.pruning import prune
from pipelines.records import Page, RawPage

IN_A_LINE, IN_HTML = kinds_with(line_breaks=""), kinds_with(line_breaks="\f")
IN_PLAIN_TEXT = kinds_with(line_breaks="\n\r\v\f\x1c\x1d\x1e\x85\u2028\u2029")

HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
FURNITURE = ("footer", "nav", "aside")
MARKED = f":is({','.join(HEADINGS + FURNITURE)},pre,iframe,a:is([href*=map],[href^=tel]))"
UNSEEN = ("script", "svg", "template", "select", "title", "noscript")
OUTSIDE_TEXT = f":is({','.join(UNSEEN)},meta[content],link[type*=xml],time[datetime])"
PLACE_LINK = re.compile(r"^tel:|//maps\.|/maps\b|openstreetmap\.org")
DATE_KEYS = ("article:published_time", "datepublished", "pubdate", "publishdate", "date", "dc.date")


@dataclass(slots=True)
class _Head:
    """What a page says of itself outside its text."""

    title: str = ""
    meta: dict[str, str] = field(default_factory=dict)
    things: list[dict[str, object]] = field(default_factory=list)
    feeds: list[str] = field(default_factory=list)


def decode(raw: RawPage) -> str:
    check_body(raw)
    return html_to_unicode(raw.content_type, raw.body)[1]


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
    if raw.content_type and raw.content_type.lower().startswith("text/plain"):
        page, head = Page(raw.url, "\n" + lay_out(source, IN_PLAIN_TEXT).text), _Head()
    else:
        page, head = _read_html(raw.url, source)
    page.fields = find_fields(page.text)
    stated = [head.meta.get(key) for key in DATE_KEYS] + [thing.get("datePublished") for thing in head.things]
    moments = (
        parse_moment(text.strip()) for text in [*stated, head.meta.get("time")] if isinstance(text, str)
    )
    heading_ends = [end for _, end, _ in page.headings[:3]]
    if moment := next(filter(None, moments), None) or byline_moment(page.text, heading_ends):
        page.published, page.published_time = moment
    return page


def _read_html(url: str, source: str) -> tuple[Page, _Head]:
    markup = prune(source.encode())
    check_markup(markup)
    tree = LexborHTMLParser(markup, options=LexborDocumentOptions.WO_EVENTS)
    head = _take_head(tree)
    title = _tidy(head.title) or _tidy(head.meta.get("og:title", ""))
    page = Page(url, title, title, site_name=head.meta.get("og:site_name"), feeds=head.feeds)
    if tree.body:
        _read_body(tree.body, page)
    lines, end = [page.text], len(page.text)
    for thing in head.things:
        if line := place_line(thing):
            lines.append(line)
            page.json_ld.append(((end + 1, end := end + 1 + len(line)), thing))
    page.text = "\n".join(lines)
    return page, head


def _take_head(tree: LexborHTMLParser) -> _Head:
    """Also removes what a reader does not see, in the same walk of the tree."""
    head = _Head()
    times = defaultdict(list)
    for node in tree.css(OUTSIDE_TEXT):
        tag = node.tag
        if tag in UNSEEN:
            if tag == "script" and "ld+json" in (node.attrs.get("type") or "").lower():
                head.things += objects_in(node.text())
            elif tag == "title" and not head.title and node.parent and node.parent.tag != "svg":
                head.title = node.text()
            node.remove(recursive=False)
            continue
        given = node.attributes
        if tag == "meta":
            key = given.get("property") or given.get("itemprop") or given.get("name") or ""
            head.meta.setdefault(key.lower(), given["content"] or "")
        elif tag == "time":
            about = f"{given.get('itemprop')} {given.get('class')}".lower()
            times["publish" in about].append(given["datetime"] or "")
        elif given["type"] in ("application/rss+xml", "application/atom+xml") and (link := given.get("href")):
            head.feeds.append(link)
    # The first <time> is the post's own; later ones belong to comments and other posts.
    head.meta["time"] = (times[True] or times[False] or [""])[0]
    return head


def _read_body(body: LexborNode, page: Page) -> None:
    marked = []
    preformatted: set[int] = set()
    for node in body.css(MARKED):
        tag, link = node.tag or "", ""
        if tag in ("a", "iframe"):
            link = node.attrs.get("href") or node.attrs.get("src") or ""
        if tag == "pre":
            if node.mem_id not in preformatted:
                preformatted.update(_keep_line_breaks(node))
        elif tag not in ("a", "iframe") or PLACE_LINK.search(link):
            marked.append((tag, link))
            # A map link leads to no other post, so it ends as a link before its text.
            node.insert_before(UNLINK + OPEN if tag == "a" else OPEN)
            node.insert_after(CLOSE)
        if tag == "iframe":
            node.remove()
    # The last mark ends a link that was left unclosed.
    text, spans, link_edges = lay_out(body.text() + LINK, IN_HTML, len(page.title) + 1)
    page.text, page.link_edges = f"{page.title}\n{text}", array("i", link_edges.tobytes())
    for (tag, link), (start, end) in zip(marked, spans.tolist(), strict=False):
        if tag in FURNITURE:
            page.furniture.append((start, end))
        elif tag not in HEADINGS:
            page.links.append((start, link))
        elif start < end:
            page.headings.append((start, end, int(tag[1])))


def _keep_line_breaks(pre: LexborNode) -> list[int]:
    """Returns the nodes inside, so that a nested <pre> is not walked again."""
    inside = list(pre.traverse(include_text=True))
    for node in inside:
        if node.is_text_node:
            node.replace_with(node.text().replace("\n", BREAK))
    return [node.mem_id for node in inside]


def _tidy(text: str) -> str:
    return lay_out(text, IN_A_LINE).text
