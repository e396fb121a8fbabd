import pytest

from kaimu.console.guesses import MOST_GUESSES
from kaimu.console.server import open_console
from pipelines.errors import KaimuError
from store.database import open_store
from tests.console.serving import listed, parsed, texts
from workers.settings import Settings

PASSWORD, TOKEN = "correct horse", "a-token-of-some-length"


@pytest.mark.parametrize(
    "exposed", [{"console_host": "0.0.0.0"}, {"console_allowed_hosts": ["kaimu.example"]}]
)
def test_it_goes_beyond_loopback_only_with_a_secret(tmp_path, exposed):
    settings = Settings(store=str(tmp_path / "kaimu.db"), **exposed)
    with pytest.raises(KaimuError, match="KAIMU_CONSOLE_PASSWORD"), open_console(settings, 0):
        pass
    assert not list(tmp_path.iterdir())


def test_it_listens_on_loopback_and_says_when_the_port_is_taken(sqlite_store):
    settings = Settings(store=sqlite_store.location)
    with open_console(settings, 0) as (_, listener):
        address, port = listener.getsockname()
        assert address == "127.0.0.1"
        with pytest.raises(KaimuError, match="another --host or --port"), open_console(settings, port):
            pass


def test_it_makes_the_default_store_on_first_use_and_says_so(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    with open_console(Settings(), 0):
        assert (tmp_path / "kaimu.db").exists() and "an empty store" in capsys.readouterr().err


def test_in_a_cluster_it_may_start_before_the_workers(store_location):
    with open_console(Settings(store=store_location, broker="redis://127.0.0.1:1"), 0):
        open_store(store_location).close()


def test_a_foreign_host_is_refused(serve, town):
    visitor = serve(town.store, console_allowed_hosts=["kaimu.example"], console_token=TOKEN)
    hosts = {"localhost:1": 200, "KAIMU.example": 200, "[::1]": 200}
    hosts |= dict.fromkeys(["other.example", "localhost.other.example", "192.0.2.1", "["], 400)
    assert {host: visitor.get("/health", headers={"Host": host}).status_code for host in hosts} == hosts


def test_another_site_can_neither_post_nor_embed(serve, town):
    visitor = serve(town.store)
    rejection = {"place_id": town.places()[0].id, "verdict": "reject"}
    for foreign in (
        {"Origin": "http://other.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Origin": ""},
        {"Sec-Fetch-Site": "same-site"},
    ):
        assert visitor.post("/decisions/verdict", data=rejection, headers=foreign).status_code == 403
    assert town.names("rejected") == []
    for destination, status in (("script", 403), ("document", 200)):
        headers = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": destination}
        assert visitor.get("/api/v1/places", headers=headers).status_code == status


def test_every_answer_has_a_strict_policy(serve, town):
    visitor = serve(town.store)
    for path in ("/", "/nowhere", "/static/icon.svg", "/download/csv", "/api/v1/places"):
        policy = visitor.get(path).headers["Content-Security-Policy"]
        assert "default-src 'none'" in policy and "unsafe" not in policy and "http" not in policy


def test_a_password_closes_all_but_the_health_check(serve, town):
    visitor = serve(town.store, console_password=PASSWORD)
    place_id = town.places()[0].id
    assert visitor.get("/health").json() == {"status": "ok"}
    for path in ("/", "/review", "/download/csv", f"/places/{place_id}", "/backdrop.svg"):
        assert visitor.get(path).url.path == "/sign-in"
    for path in ("/metrics", "/api/v1/places", "/openapi.json"):
        assert visitor.get(path).status_code == 401
    visitor.post("/decisions/verdict", data={"place_id": place_id, "verdict": "reject"})
    assert town.names("rejected") == []

    refused = visitor.press(visitor.page("/places", q="拉麵"), "Sign in", name="Mei", password="wrong")
    assert texts(refused, ".card .notice") == ["That is not the password."]
    assert listed(visitor.press(refused, "Sign in", password=PASSWORD)) == ["石階拉麵"]
    judged = visitor.press(visitor.page(f"/places/{place_id}"), "Accept")
    assert "accept · Mei" in texts(judged, "#history td")
    visitor.press(judged, "Sign out")
    assert visitor.get("/places").url.path == "/sign-in"


def test_a_token_reads_the_api_and_no_more(serve, town):
    visitor = serve(town.store, console_token=TOKEN)
    visitor.headers["Authorization"] = f"Bearer {TOKEN}"
    assert len(visitor.get("/api/v1/places").json()["items"]) == 3
    assert "kaimu_store_up 1" in visitor.get("/metrics").text
    assert visitor.post("/run/stop", data={"run_id": 1}).url.path == "/sign-in"
    assert visitor.post("/sign-in", data={"name": "Mei", "password": TOKEN}).status_code == 403


def test_guessing_is_cut_off(serve, town):
    visitor = serve(town.store, console_password=PASSWORD)
    guesses = ["wrong"] * MOST_GUESSES + [PASSWORD]
    answers = [visitor.post("/sign-in", data={"name": "Mei", "password": each}) for each in guesses]
    assert [answer.status_code for answer in answers] == [403] * MOST_GUESSES + [429]


def test_a_form_leads_back_to_the_console_only(serve, town):
    visitor = serve(town.store)
    for back in ("https://other.example/", "//other.example", "/\\other.example", "/\t/other.example"):
        accepted = {"place_id": town.places()[0].id, "verdict": "accept", "back": back}
        answer = visitor.post("/decisions/verdict", data=accepted, follow_redirects=False)
        assert answer.headers["Location"] == "/"


def test_bad_input_is_explained(serve, table):
    visitor = serve(table.store)
    for path, status, words in (
        ("/places?county=台比", 400, "did you mean"),
        ("/places?found_since=soon", 400, "write the year first"),
        ("/places?min_confidence=nan", 400, "min confidence"),
        ("/places?view=99,nan,1", 400, "not a view"),
        ("/places?after=" + "9" * 30 + "-x", 400, "next page"),
        ("/places/%00", 404, "no place"),
        ("/download/xls", 400, "choose from csv"),
        ("/review?skip=-1", 400, "skip"),
        ("/?run=" + "9" * 30, 404, "no such run"),
    ):
        answer = visitor.get(path)
        assert (answer.status_code, words in parsed(answer).select_one("#fault").text) == (status, True), path
    assert listed(visitor.page("/places", q="%_\\'\0")) == []
    assert visitor.post("/decisions/fix", data={"name": "x" * 70_000}).status_code == 413
