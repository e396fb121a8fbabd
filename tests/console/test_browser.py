"""The main paths in real Chromium."""

from datetime import timedelta

import pytest
from playwright.sync_api import expect, sync_playwright

from store import runs
from store.database import utc_now
from tests.console.serving import MARKUP, markup_pages, serving
from tests.support.evidence import HOME, mention, page
from tests.support.servers import find_program

expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=find_program("chromium", "chromium"))


@pytest.fixture
def open_tab(browser, serve, town):
    """Afterwards, checks that no script failed or ran unbidden, and that all came from the console."""
    address, faults, contexts = serve(town.store).address, [], []

    def open_tab(path, **options):
        contexts.append(browser.new_context(base_url=address, **options))
        tab = contexts[-1].new_page()
        tab.on("pageerror", lambda error: faults.append(error))
        tab.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        tab.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        tab.on("request", lambda request: request.url.startswith(address) or faults.append(request.url))
        tab.goto(path)
        return tab

    yield open_tab
    for context in contexts:
        context.close()
    assert faults == []


def test_a_shop_whose_name_is_markup_is_reviewed_found_and_downloaded(open_tab, town):
    town.add(*markup_pages(0.3)[:1])
    tab = open_tab("/review")
    if tab.locator(".claim").inner_text() != MARKUP:
        tab.keyboard.press("s")
    expect(tab.locator(".claim")).to_have_text(MARKUP)
    tab.keyboard.press("a")
    expect(tab.locator("#news")).to_have_text(f"Accepted: {MARKUP}")

    tab.get_by_role("link", name="Places", exact=True).click()
    tab.wait_for_load_state()
    tab.keyboard.press("/")
    tab.keyboard.type("府前路\n")
    expect(tab.locator("table.places b")).to_have_text([MARKUP])
    with tab.expect_download() as download:
        tab.get_by_role("link", name="CSV").click()
    assert "onerror" in download.value.path().read_text("utf-8-sig")
    tab.locator(".pin").click()
    expect(tab).to_have_title(f"{MARKUP} · Kaimu")
    expect(tab.locator("blockquote mark.name")).to_have_text(MARKUP)
    expect(tab.locator("main img, main script, .evidence a")).to_have_count(0)


def test_reviewing_needs_only_the_keyboard(open_tab, town):
    town.add(page("e", mention("巷口那間", HOME, 0.6)))
    tab = open_tab("/review")
    claim, news = tab.locator(".claim"), tab.locator("#news")

    def press(key, shown, text):
        tab.keyboard.press(key)
        expect(shown).to_contain_text(text)

    expect(claim).to_have_text("巷口那間")
    press("1", news, "Merged into: 霧鹿咖啡")
    press("r", news, "Rejected: 也許小吃")
    press("u", claim, "也許小吃")
    press("u", claim, "巷口那間")
    press("s", claim, "也許小吃")
    tab.keyboard.press("f")
    tab.keyboard.type("Real Bar")
    tab.keyboard.press("Tab")
    tab.keyboard.type("nowhere")
    press("Enter", news, "not a Taiwanese address")
    expect(tab.get_by_label("Name")).to_have_value("Real Bar")
    tab.get_by_label("Address").fill("台北市大安區永康街40號")
    press("Enter", news, "Fixed: Real Bar")
    assert "Real Bar" in town.names() and town.names("doubtful") == ["巷口那間"]


def test_the_map_is_dragged_and_zoomed(open_tab):
    tab = open_tab("/places?q=霧鹿", viewport={"width": 1300, "height": 1000})
    before = tab.locator(".pin").bounding_box()
    x, y = before["x"] + before["width"] / 2, before["y"] + before["height"] / 2
    tab.mouse.move(x, y)
    tab.mouse.down()
    tab.mouse.move(x + 150, y + 40, steps=3)
    tab.mouse.up()
    expect(tab.get_by_role("link", name="Show everywhere")).to_be_visible()
    after = tab.locator(".pin").bounding_box()
    assert (after["x"] - before["x"], after["y"] - before["y"]) == pytest.approx((150, 40), abs=2)
    tab.keyboard.press("+")
    expect(tab.locator(".empty")).to_contain_text("No verified place matches")
    tab.get_by_role("link", name="Show everywhere").click()
    expect(tab.locator("table.places b")).to_have_text(["霧鹿咖啡"])


def test_operations_update_live_and_say_when_they_cannot(browser, sqlite_store):
    with browser.new_context() as context:
        tab = context.new_page()
        tab.clock.install()
        with serving(sqlite_store.location) as visitor:
            tab.goto(visitor.address)
            with sqlite_store.write() as connection:
                run = runs.start_run(connection, utc_now(), utc_now() + timedelta(hours=1))
                runs.add_counts(connection, run.id, {"searches": 1234})
            tab.clock.run_for(3000)
            expect(tab.locator("#funnel b").first).to_have_text("1,234")
            tab.get_by_role("button", name="Pause").click()
            expect(tab.get_by_role("button", name="Resume")).to_be_visible()
        tab.clock.run_for(3000)
        expect(tab.locator("#offline")).to_be_visible()


def test_pages_fit_a_phone_and_work_without_scripts(open_tab, town):
    town.add(*markup_pages())
    tab = open_tab("/", viewport={"width": 360, "height": 700}, locale="zh-TW", java_script_enabled=False)
    for path in ("/", "/places", f"/places/{town.places()[0].id}", "/api", "/review"):
        tab.goto(path)
        assert tab.evaluate("document.documentElement.scrollWidth") == 360, path
    tab.get_by_role("button", name="駁回").click()
    expect(tab.locator("#news")).to_have_text("已駁回：也許小吃")
