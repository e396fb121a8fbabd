"""Reads a page's text and layout, footers and all."""

import re
from collections import defaultdict
from dataclasses import dataclass, field

from selectolax.lexbor import LexborHTMLParser, LexborNode
from w3lib.encoding import html_to_unicode

from pipelines.pages.dates import byline_moment, parse_moment
from pipelines.pages.fields import find_fields
from pipelines.pages.json_ld import objects_in, place_line
from pipelines.pages.limits import check_markup, check_size
from pipelines.records import Page, RawPage

# A form feed is white space to an HTML parser, so it marks each block's edge without changing the tree.
BLOCK_EDGE = re.compile(
    r"<(?=/?(?:div|p|li|br|h[1-6r]|t[drh]|ul|ol|d[dtl]|pre|nav|main|table|section|article|aside|header|footer"
    r"|address|blockquote|button|caption|center|fig(?:ure|caption)|form|legend|option|summary|details"
    r"|DIV|P|LI|BR|H[1-6R]|T[DRH]|D[DT]|PRE|TABLE|CENTER)[\s/>])"
)
# Unicode reserves these for a program's own use: a line break, and the edges of marked elements.
BREAK, OPEN, CLOSE = "\ufdd0", "\ufdd1", "\ufdd2"
BREAKS = re.compile(f"{BREAK}[{BREAK} ]*")
EDGES = re.compile(f"([{OPEN}{CLOSE}])")
INVISIBLE = "\x00\u200b\ufeff"

HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
FURNITURE = ("footer", "nav", "aside")
MARKED = ",".join([*HEADINGS, *FURNITURE, "a[href*=map],a[href^=tel],iframe"])
UNSEEN = ["script", "style", "svg", "template", "select", "textarea", "title", "noscript"]
PLACE_LINK = re.compile(r"^tel:|//maps\.|/maps\b|openstreetmap\.org")
DATE_KEYS = ("article:published_time", "datepublished", "pubdate", "publishdate", "date", "dc.date")


@dataclass(slots=True)
class _Head:
    """What a page says of itself outside its text."""

    meta: dict[str, str] = field(default_factory=dict)
    things: list[dict[str, object]] = field(default_factory=list)
    feeds: list[str] = field(default_factory=list)


def decode(raw: RawPage) -> str:
    check_size(len(raw.body))
    return html_to_unicode(raw.content_type, raw.body)[1]


def read_page(raw: RawPage) -> Page:
    return read_source(raw, decode(raw))


def read_source(raw: RawPage, source: str) -> Page:
    if raw.content_type and raw.content_type.lower().startswith("text/plain"):
        page, head = Page(raw.url, "\n" + _tidy(BREAK.join(source.splitlines()))), _Head()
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
    check_markup(source)
    tree = LexborHTMLParser(BLOCK_EDGE.sub("\f<", source))
    head = _read_head(tree)
    title_node = tree.css_first("title")
    title = _tidy(title_node.text() if title_node else "") or _tidy(head.meta.get("og:title", ""))
    page = Page(url, title, title, site_name=head.meta.get("og:site_name"), feeds=head.feeds)
    if tree.body:
        tree.body.strip_tags(UNSEEN, recursive=True)
        _read_body(tree.body, page)
    lines, end = [page.text], len(page.text)
    for thing in head.things:
        if line := place_line(thing):
            lines.append(line)
            page.json_ld.append(((end + 1, end := end + 1 + len(line)), thing))
    page.text = "\n".join(lines)
    return page, head


def _read_head(tree: LexborHTMLParser) -> _Head:
    head = _Head()
    times = defaultdict(list)
    for node in tree.css("meta[content],link[type*=xml],script[type*=ld],time[datetime]"):
        tag, given = node.tag, node.attributes
        if tag == "meta":
            key = given.get("property") or given.get("itemprop") or given.get("name") or ""
            head.meta.setdefault(key.lower(), given["content"] or "")
        elif tag == "script":
            head.things += objects_in(node.text())
        elif tag == "time":
            about = f"{given.get('itemprop')} {given.get('class')}".lower()
            times["publish" in about].append(given["datetime"] or "")
        elif given["type"] in ("application/rss+xml", "application/atom+xml") and (link := given.get("href")):
            head.feeds.append(link)
    # The first <time> is the post's own; later ones belong to comments and other posts.
    head.meta["time"] = (times[True] or times[False] or [""])[0]
    return head


def _read_body(body: LexborNode, page: Page) -> None:
    for node in body.css("pre"):
        node.replace_with(node.text().replace("\n", BREAK))
    marked = []
    for node in body.css(MARKED):
        link = node.attrs.get("href") or node.attrs.get("src") or ""
        if node.tag not in ("a", "iframe") or PLACE_LINK.search(link):
            marked.append((node.tag or "", link))
            node.insert_before(OPEN)
            node.insert_after(CLOSE)
            if node.tag == "iframe":
                node.remove()
    page.text, spans = _locate_edges(page.title + "\n", _tidy(body.text().replace("\f", BREAK)))
    for (tag, link), (start, end) in zip(marked, spans, strict=False):
        if tag in FURNITURE:
            page.furniture.append((start, end))
        elif tag not in HEADINGS:
            page.links.append((start, link))
        elif start < end:
            page.headings.append((start, end, int(tag[1])))


def _locate_edges(opening: str, marked_text: str) -> tuple[str, list[list[int]]]:
    """Drop the edge marks, and say what each pair of them enclosed, in the order they opened."""
    pieces, length = [opening], len(opening)
    spans: list[list[int]] = []
    unclosed: list[list[int]] = []
    for piece in EDGES.split(marked_text):
        if piece == OPEN:
            spans.append([length, length])
            unclosed.append(spans[-1])
        elif piece == CLOSE:
            if unclosed:
                unclosed.pop()[1] = length - (pieces[-1][-1] in "\n ")
        elif piece := piece.lstrip("\n ") if pieces[-1][-1] == "\n" else piece:
            pieces.append(piece)
            length += len(piece)
    return "".join(pieces), [[start, max(start, end)] for start, end in spans]


def _tidy(text: str) -> str:
    """One space between words, one line break between blocks."""
    for character in INVISIBLE:
        text = text.replace(character, "")
    return BREAKS.sub("\n", " ".join(text.split())).replace(" \n", "\n").strip()
