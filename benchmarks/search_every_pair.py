"""The POI paper's strategy: search for a city's openings, then search three times for each candidate pair.

It is given every advantage that keeps it the paper's: our address finder and name tagger, no search made
twice, and only the three names nearest to each address, where the paper tried 3.4.
"""

import json
from contextlib import suppress
from typing import NamedTuple
from urllib.parse import urlencode
from urllib.request import ProxyHandler, build_opener

from pipelines.addresses.finder import AddressFinder
from pipelines.names.characters import tidy_name
from pipelines.names.tagger import NameTagger
from pipelines.pages.reader import read_page
from pipelines.pairs.candidates import AddressedPage, sheet_of, stretches_to_tag
from pipelines.records import RawPage

NAMES_AN_ADDRESS = 3


class QuotaSpentError(Exception):
    pass


class Candidate(NamedTuple):
    """A pair with the results of its three searches."""

    name: str
    address: str
    for_name: list
    for_address: list
    for_both: list


class SearchEveryPair:
    def __init__(self, engine_url):
        self._engine_url = engine_url
        self._opener = build_opener(ProxyHandler({}))
        self._finder, self._tagger = AddressFinder(None), NameTagger.load(None)

    def run(self, cities, searches):
        """For each address whose searches all fitted in the quota, its candidates."""
        answers, searched = {}, {}

        def search(query):
            if query not in answers:
                if len(answers) == searches:
                    raise QuotaSpentError
                url = f"{self._engine_url}/search?{urlencode({'q': query, 'format': 'json'})}"
                answers[query] = json.loads(self._get(url))["results"]
            return answers[query]

        with suppress(QuotaSpentError):
            for result in (result for city in cities for result in search(f"{city} 新開幕")):
                for address, names in self._names_by_address(result["url"]):
                    if names and address not in searched:
                        searched[address] = [
                            Candidate(
                                name, address, search(name), search(address), search(f"{address} {name}")
                            )
                            for name in names
                        ]
        return list(searched.values())

    def _get(self, url):
        with self._opener.open(url) as answer:
            return answer.read()

    def _names_by_address(self, url):
        page = read_page(RawPage(url, self._get(url)))
        batch = [AddressedPage(page, self._finder.find_grouped(page.text))]
        if not batch[0].groups:
            return
        sheet = sheet_of(batch)
        spans = self._tagger.best_names(sheet, stretches_to_tag(sheet, batch)).tolist()
        for _, match in batch[0].groups:
            nearest = sorted(spans, key=lambda span: abs(span[0] - sheet.offsets[0] - match.start))
            names = dict.fromkeys(tidy_name(sheet.text[start:end]) for start, end in nearest)
            yield page.text[match.start : match.end], list(filter(None, names))[:NAMES_AN_ADDRESS]
