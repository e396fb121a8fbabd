"""Pairs places on a written page by their known names, so that later stages are tested without the pairer."""

import re
from functools import cache

from pipelines.addresses.finder import AddressFinder
from pipelines.pages.reader import read_page
from pipelines.pairs.sections import assign_sections
from pipelines.records import Pair, PairedPage, RawPage

shared_finder = cache(AddressFinder)


def paired_page(html, *names, url="https://blog.example/post"):
    """`names` has a name, or None, for each address in page order."""
    page = read_page(RawPage(url, f"<meta charset=utf-8>{html}".encode()))
    pairs = []
    for name, (statements, fullest) in zip(names, shared_finder().find_grouped(page.text), strict=True):
        spans = [found.span() for found in re.finditer(re.escape(name), page.text)] if name else []
        pairs.append(Pair(statements, fullest, name, [], 1.0, spans, (0, 0)))
    assign_sections(page, pairs, [(pair.statements[0].start, pair.statements[0].end) for pair in pairs])
    return PairedPage(page, pairs)
