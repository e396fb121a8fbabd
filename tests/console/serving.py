"""A real console on loopback, and invented shops for it to show."""

import threading
from contextlib import contextmanager

import httpx
from bs4 import BeautifulSoup

from kaimu.console.server import open_console
from pipelines.records import Position
from tests.support.evidence import HOME, SETTINGS, event, mention, page
from workers.settings import Settings

MARKUP = "<img src=x onerror=alert(1)>\"'</title><script>alert(2)</script>"
ADDRESS_OF_MARKUP = "臺南市中西區府前路一段85號"


class Visitor(httpx.Client):
    """Sends what a browser sends from the console's own pages."""

    def __init__(self, address):
        super().__init__(base_url=address, headers={"Origin": address}, follow_redirects=True, timeout=120)
        self.address = address

    def page(self, path, **query):
        return parsed(self.get(path, params=query or None).raise_for_status())

    def press(self, shown, label, **typed):
        """Send the first form that has a button with this label."""
        button = next(each for each in shown.select("form button") if each.text.strip().startswith(label))
        form = button.find_parent("form")
        fields = {field["name"]: field.get("value", "") for field in form.select("input")}
        fields |= {field["name"]: field.option["value"] for field in form.select("select")}
        return parsed(self.post(form["action"], data=fields | typed))


def parsed(response):
    return BeautifulSoup(response.text, "lxml")


def texts(shown, selector):
    return [" ".join(each.text.split()) for each in shown.select(selector)]


def listed(shown):
    return texts(shown, "table.places b a")


@contextmanager
def serving(location, **settings):
    chosen = Settings.model_validate({"store": location, "threshold": SETTINGS.threshold} | settings)
    with open_console(chosen, 0) as (server, listener):
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            with Visitor(f"http://127.0.0.1:{listener.getsockname()[1]}") as visitor:
                yield visitor
        finally:
            server.should_exit = True
            thread.join()


def markup_pages(confidence=0.9):
    """One shop with markup wherever a page could put it, and with a source that is no web page."""
    pin = Position(22.989, 120.207, "house", "page")
    shop = mention(MARKUP, ADDRESS_OF_MARKUP, confidence, position=pin, event=event("closed", cause=MARKUP))
    return [page("javascript://x.example/%0Aalert(3)", shop), page(f"https://y.example/{MARKUP}", shop)]


def street_of_shops(count):
    return [page(f"shop{n}", mention(f"第{n}號麵館", HOME.replace("12", str(100 + n)))) for n in range(count)]
