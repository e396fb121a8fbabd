"""RSS, Atom and sitemaps, and pages that advertise them.

Only links and dates are read, which lxml does in a small part of feedparser's time.
"""

import gzip
import io
import re
import zlib
from collections.abc import Iterator
from datetime import MAXYEAR, datetime, timedelta
from email.utils import parsedate_to_datetime

from lxml import etree

from crawler.failures import FetchError
from crawler.sources.base import Answer, Listing, Source
from crawler.sources.html import parse_html, select_links
from pipelines.pages.dates import TAIWAN
from pipelines.pages.decoding import decode_body
from store.frontier import Link

#: The sitemap protocol's own limit.
MAX_LINKS = 50_000
MAX_TAGS = 1_000_000
#: Nobody chose a learned feed, so it may not flood the frontier with a whole archive.
LEARNED_LINKS = 100
LEARNED_LISTINGS = 2
LEARNED = "learned feeds"

_ENTRY_TAGS = {"rss": "item", "RDF": "item", "feed": "entry", "urlset": "url", "sitemapindex": "sitemap"}
# FeedBurner's <link> is its own redirector, and <origLink> the page.
_LINK_TAGS = ("origLink", "link", "loc")
_DATE_TAGS = ("updated", "modified", "lastmod", "pubDate", "published", "issued", "date")
_ADVERTISED = 'link[rel~="alternate" i]:is([type*="rss" i], [type*="atom" i]), link[rel~="sitemap" i]'
# Not surrogates, in which some blogs write emoji: lxml would make text of them that it cannot give back.
_CHARACTER = r"#(?!0*5[5-7][0-9]{3};)[0-9]{1,7}|#x(?i:(?!0*d[89a-f]..;)[0-9a-f]{1,6})"
_CDATA_OR_STRAY_AMPERSAND = re.compile(
    rf"(<!\[CDATA\[.*?(?:\]\]>|\Z))|&(?!(?:amp|lt|gt|quot|apos|{_CHARACTER});)", re.DOTALL
)
_XML_DECLARATION = re.compile(r"\A\s*<\?xml[^>]{0,200}>")


class Feed(Source):
    # A page that advertises an index, the index, and its sitemaps.
    max_pages = 3

    def __init__(self, url: str, max_bytes: int, *, named: bool = True) -> None:
        super().__init__(url if named else LEARNED, url, named=named)
        self._max_bytes = max_bytes
        self._max_links, self._max_listings = (MAX_LINKS,) * 2 if named else (LEARNED_LINKS, LEARNED_LISTINGS)

    def read(self, answer: Answer) -> Listing:
        listing = _read_any(answer._replace(body=self._unzip(answer.body)))
        listing.pages = _newest(listing.pages, self._max_links)
        listing.listings = _newest(listing.listings, self._max_listings)
        return listing

    def _unzip(self, body: bytes) -> bytes:
        """A sitemap may be a gzip file, whatever its transfer encoding."""
        if not body.startswith(b"\x1f\x8b"):
            return body
        try:
            unzipped = gzip.GzipFile(fileobj=io.BytesIO(body)).read(self._max_bytes + 1)
        except (OSError, EOFError, zlib.error) as error:
            raise FetchError("truncated or corrupt reply", "bad gzip file") from error
        if len(unzipped) > self._max_bytes:
            raise FetchError("too large", f"over {self._max_bytes} bytes")
        return unzipped


def _read_any(answer: Answer) -> Listing:
    text = decode_body(answer.headers.get("content-type"), answer.body)[1].strip()
    if text.startswith(("http://", "https://")):
        return Listing.of((line, None) for line in text.split(maxsplit=MAX_LINKS)[:MAX_LINKS])
    root = _parse_xml(text)
    if root is None or (kind := _local_name(root)) not in _ENTRY_TAGS:
        return _advertised_feeds(answer)
    listing = Listing.of(_entries(root, _ENTRY_TAGS[kind]), answer.url)
    if kind == "sitemapindex":
        # A date may have no time, and a sitemap may have grown later on the day that it was read.
        listing.listings = [
            Link(url, changed and changed + timedelta(days=1)) for url, changed in listing.pages
        ]
        listing.pages = []
    return listing


def _parse_xml(text: str) -> etree._Element | None:
    if text.count("<") > MAX_TAGS:
        raise FetchError("too large", f"over {MAX_TAGS} tags")
    # Escaping every unknown & mends the commonest fault in feeds, and leaves no entity to expand.
    text = _CDATA_OR_STRAY_AMPERSAND.sub(lambda match: match[1] or "&amp;", _XML_DECLARATION.sub("", text))
    # Without `huge_tree`, reading would end in silence at a post with 10 MB of inline pictures.
    parser = etree.XMLParser(
        recover=True, huge_tree=True, resolve_entities=False, no_network=True, remove_comments=True
    )
    try:
        return etree.fromstring(text.replace("\0", "").encode(errors="replace"), parser)
    except etree.XMLSyntaxError:
        return None


def _local_name(element: etree._Element) -> str:
    return str(element.tag).rpartition("}")[2].rpartition(":")[2]


def _entries(root: etree._Element, tag: str) -> Iterator[tuple[str, datetime | None]]:
    for entry in root.iter(f"{{*}}{tag}"):
        fields = _fields(entry)
        # An id is a link only if it looks like one.
        permalinks = (fields[name] for name in ("guid", "id") if fields.get(name, "").startswith("http"))
        links = (fields[name] for name in _LINK_TAGS if name in fields)
        dates = (_read_date(fields[name]) for name in _DATE_TAGS if name in fields)
        if link := next(links, None) or next(permalinks, None):
            yield link, next(filter(None, dates), None)


def _fields(entry: etree._Element) -> dict[str, str]:
    """The first value under each name, leaving out links to comments, enclosures and the like."""
    fields: dict[str, str] = {}
    for child in entry.iterchildren("{*}*"):
        is_own = child.get("rel", "alternate") == "alternate" and child.get("isPermaLink") != "false"
        if is_own and (value := (child.get("href") or child.text or "").strip()):
            fields.setdefault(_local_name(child), value)
    return fields


def _read_date(text: str) -> datetime | None:
    """RSS dates are as in e-mail, and the others' are ISO."""
    try:
        moment = datetime.fromisoformat(text) if text[:4].isdigit() else parsedate_to_datetime(text)
    except (ValueError, OverflowError):
        return None
    return moment.replace(tzinfo=moment.tzinfo or TAIWAN) if moment.year < MAXYEAR else None


def _advertised_feeds(answer: Answer) -> Listing:
    soup, base = parse_html(answer)
    links = Listing.of(((link, None) for link in select_links(soup, _ADVERTISED)), base).pages
    if not (feeds := [link for link in links if not is_comments_feed(link.url)]):
        raise FetchError("not a feed or sitemap")
    return Listing(listings=feeds)


def is_comments_feed(url: str) -> bool:
    return "/comments/" in url or "comments-rss" in url


def _newest(links: list[Link], limit: int) -> list[Link]:
    if len(links) <= limit:
        return links
    return sorted(links, key=lambda link: -link.changed_at.timestamp() if link.changed_at else 0)[:limit]
