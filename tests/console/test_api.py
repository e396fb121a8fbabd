import io
import json

from pydantic import TypeAdapter

from kaimu.console.api import router
from store.exports.files import export_places
from tests.console.serving import street_of_shops, texts
from tests.support.evidence import mention, page


def every_page(visitor, path):
    pages = []
    while path:
        pages.append(visitor.get(path).raise_for_status().json())
        path = pages[-1]["next"]
    return pages


def items(visitor, path):
    return [item for answer in every_page(visitor, path) for item in answer["items"]]


def test_places_are_paged_and_equal_the_export(serve, table):
    table.add(*street_of_shops(3))
    visitor = serve(table.store)
    assert [len(each["items"]) for each in every_page(visitor, "/api/v1/places?limit=2")] == [2, 2, 2]
    export_places(table.store, out := io.BytesIO())
    by_id = sorted(items(visitor, "/api/v1/places?limit=4"), key=lambda place: place["id"])
    assert by_id == [json.loads(line) for line in out.getvalue().splitlines()]
    assert len(items(visitor, "/api/v1/places?q=麵館&limit=1")) == 3
    assert [each["name"] for each in items(visitor, "/api/v1/places?bbox=121,25.05,122,26")] == ["石階拉麵"]


def test_a_copy_stays_true_by_following_the_changes(serve, table):
    visitor = serve(table.store)
    first = visitor.get("/api/v1/places").json()
    copy = {place["id"]: place["name"] for place in first["items"]}
    visitor.post("/decisions/verdict", data={"place_id": min(copy), "verdict": "reject"})
    table.add(*street_of_shops(2))
    feed = every_page(visitor, f"/api/v1/changes?after={first['cursor']}&limit=2")
    for change in (change for answer in feed for change in answer["items"]):
        copy[change["id"]] = change["listed"] and change["name"]
    assert sorted(filter(None, copy.values())) == table.names()
    cursor = feed[-1]["cursor"]
    assert every_page(visitor, f"/api/v1/changes?after={cursor}") == [
        {"items": [], "next": None, "cursor": cursor}
    ]


def test_evidence_is_paged(serve, table):
    cafe = table.add(*(page(site, mention("霧鹿咖啡", "台北市大安區永康街12號2樓")) for site in "xy"))[-1]
    found = items(serve(table.store), f"/api/v1/places/{cafe.id}/evidence?limit=2")
    assert [row["site"] for row in found] == ["a.example", "x.example", "y.example"]


def test_faults_are_json(serve, town):
    visitor = serve(town.store)
    for path, status, words in (
        ("places?contry=台北", 400, "contry"),
        ("places?limit=1001", 400, "limit"),
        ("places?bbox=25,121,26,122", 400, "longitude first"),
        ("changes?after=99", 400, "not in this store's feed"),
        (f"places/{town.places('doubtful')[0].id}", 404, "no verified place"),
    ):
        answer = visitor.get(f"/api/v1/{path}")
        assert (answer.status_code, words in answer.json()["detail"]) == (status, True), path


def test_openapi_describes_what_is_served(serve, town):
    visitor = serve(town.store)
    openapi, place = visitor.get("/openapi.json").json(), visitor.get("/api/v1/places").json()["items"][0]
    assert list(openapi["components"]["schemas"]["Place"]["properties"]) == list(place)
    assert texts(visitor.page("/api"), "h2 code") == list(openapi["paths"])
    answers = {path: visitor.get(path.format(place_id=place["id"])) for path in openapi["paths"]}
    assert all(answer.is_success for answer in answers.values())
    for route in router.routes:
        if route.include_in_schema:
            TypeAdapter(route.response_model).validate_json(answers[route.path].content)
