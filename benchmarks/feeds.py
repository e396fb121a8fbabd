"""The feed reader on real feeds and sitemaps: its links against an oracle's, and its speed."""

import argparse
import time
from pathlib import Path

import feedparser
from bs4 import BeautifulSoup

from crawler.settings import CrawlSettings
from crawler.sources.base import Answer
from crawler.sources.feeds import Feed
from store.urls import clean_url

URL = "https://blog.test/feed"


def ours(body):
    listing = Feed(URL, CrawlSettings().max_listing_bytes).read(Answer(URL, body))
    return [link.url for link in listing.pages + listing.listings]


def by_feedparser(body):
    return [entry.get("feedburner_origlink") or entry.get("link") for entry in feedparser.parse(body).entries]


def by_beautifulsoup(body):
    return [loc.text for loc in BeautifulSoup(body, "xml").select("url > loc, sitemap > loc")]


def timed(read, bodies):
    started = time.process_time()
    return [read(body) for body in bodies], time.process_time() - started


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder that holds feeds/")
    bodies = [path.read_bytes() for path in sorted(parser.parse_args().data.glob("feeds/*.xml"))]
    print(f"{'oracle':18}{'files':>6}{'links':>7}{'files that agree':>18}{'times as fast':>15}")
    for oracle, wants_sitemaps in ((by_feedparser, False), (by_beautifulsoup, True)):
        chosen = [body for body in bodies if (b"<loc>" in body) == wants_sitemaps]
        (found, seconds), (expected, oracle_seconds) = timed(ours, chosen), timed(oracle, chosen)
        agreeing = sum(
            links == [clean_url(link, URL) for link in wanted if link]
            for links, wanted in zip(found, expected, strict=True)
        )
        name, links = oracle.__name__.removeprefix("by_"), sum(map(len, found))
        print(f"{name:18}{len(chosen):6}{links:7}{agreeing:18}{oracle_seconds / seconds:15.1f}")


if __name__ == "__main__":
    main()
