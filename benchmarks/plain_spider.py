"""The baseline for a whole run: a stock Scrapy spider that calls the reference recipe and writes SQLite.

Usage: python -m benchmarks.plain_spider TOOLS DATABASE|- FEED...; with `-` it only fetches.
"""

import sqlite3
import sys

import scrapy
from scrapy.crawler import AsyncCrawlerProcess

SETTINGS = {
    "ROBOTSTXT_OBEY": True,
    "LOG_LEVEL": "WARNING",
    "TELNETCONSOLE_ENABLED": False,
    "REMOTE_CONTROL_ENABLED": False,
    "HTTPPROXY_ENABLED": False,
}


class FeedSpider(scrapy.Spider):
    name = "feeds"
    pages = 0

    def parse(self, response):
        for link in response.xpath("//item/link/text()").getall():
            yield scrapy.Request(link, self.read_page)

    def read_page(self, response):
        self.pages += 1

    def closed(self, reason):
        print(self.pages)


class RecipeSpider(FeedSpider):
    def __init__(self, recipe, database, **options):
        super().__init__(**options)
        self.recipe, self.tagger, self.database = recipe, recipe.load_tagger(), sqlite3.connect(database)
        self.database.execute("CREATE TABLE places (url, name, address_text, county, event, verified)")

    def read_page(self, response):
        super().read_page(response)
        rows = [tuple(row.values()) for row in self.recipe.mine(self.tagger, response.url, response.body)]
        self.database.executemany("INSERT INTO places VALUES (?, ?, ?, ?, ?, ?)", rows)

    def closed(self, reason):
        self.database.commit()
        super().closed(reason)


def main(tools, database, *feeds):
    process = AsyncCrawlerProcess(SETTINGS)
    if database == "-":
        process.crawl(FeedSpider, start_urls=feeds)
    else:
        sys.path.insert(0, tools)
        import reference_recipe

        process.crawl(RecipeSpider, reference_recipe, database, start_urls=feeds)
    process.start()


if __name__ == "__main__":
    main(*sys.argv[1:])
