"""The views, the exports and the manual say the same."""

import re
from datetime import timedelta
from pathlib import Path

import pytest
from pyarrow import parquet
from sqlalchemy import inspect, text
from typer.main import get_command

from kaimu.cli import app
from store.basemap.importing import import_base_map
from store.days import today_in_taiwan
from store.exports.files import export_places
from store.exports.filters import PlaceFilter
from store.exports.queries import select_changes, select_evidence, select_places
from tests.support.evidence import ELSEWHERE, event, mention, page
from tests.support.shop_web import shop
from tests.support.tables import TOWN

MANUAL = (Path(__file__).parents[2] / "docs" / "tables.md").read_text(encoding="utf-8")
VIEWS = {"v1_places": select_places, "v1_evidence": select_evidence, "v1_changes": select_changes}


def documented(heading):
    """The names in the first column of the tables under a heading."""
    section = re.search(rf"^#+ {heading}\n(.*?)^#", MANUAL, re.MULTILINE | re.DOTALL)[1]
    return {
        name
        for cell in re.findall(r"^\|([^|]*)\|", section, re.MULTILINE)
        for name in re.findall(r"`(\w+)`", cell)
    }


def columns(select):
    return set(select(PlaceFilter()).selected_columns.keys())


def opened(number, days_ago):
    day = today_in_taiwan() - timedelta(days=days_ago)
    return page(
        f"site{number}", mention(*shop(number), event=event("opened", str(day), planned=days_ago < 0))
    )


def test_each_view_holds_what_its_export_does(table, save):
    move = mention("山嵐茶屋", "臺北市士林區文林路5號", event=event("moved", former_address=ELSEWHERE))
    table.add(
        *TOWN, page("e", move), *(opened(number, days) for number, days in enumerate((-400, 1, 88, 92)))
    )
    import_base_map(
        table.store, save(f"id,name,address\n1,山嵐茶屋,{ELSEWHERE}\n2,稻浪米食,花蓮縣富里鄉無名路5號")
    )

    with table.store.read() as connection:
        for view, select in VIEWS.items():
            query = select(PlaceFilter())
            names = [column["name"] for column in inspect(connection).get_columns(view)]
            from_view = connection.execute(
                text(f"SELECT * FROM {view} ORDER BY 1").columns(*query.subquery().c)
            )

            assert names == query.selected_columns.keys()
            assert from_view.all() == connection.execute(query.order_by(text("1"))).all()
        kinds = connection.execute(text("SELECT DISTINCT novelty, base_change FROM v1_places")).all()

    assert set(kinds) == {("newly_opened", None), ("missing", None), ("known", "moved"), ("known", "closed")}


def test_the_redirects_view_leads_from_a_merged_id_to_the_current_one(table):
    before = {
        place.id for place in table.add(page("a", mention("霧鹿珈琲")), page("b", mention("Misty Deer")))
    }

    (survivor,) = table.add(page("c", mention("霧鹿珈琲 Misty Deer")))

    assert table.rows(text("SELECT id, current_id FROM v1_redirects")) == [
        (*before - {survivor.id}, survivor.id)
    ]


def test_the_manual_describes_every_column_and_no_other(sqlite_store, tmp_path):
    export_places(sqlite_store, path := tmp_path / "places.parquet")

    assert documented("Places") == columns(select_places)
    assert documented("Evidence") == columns(select_evidence)
    assert documented("Changes") == columns(select_changes) - columns(select_places)
    assert documented("GeoParquet") - {"brand"} == set(parquet.read_schema(path).names) - columns(
        select_places
    )
    assert documented("SQL views") == set(inspect(sqlite_store.engine).get_view_names())


@pytest.mark.parametrize("name", ["export", "changes", "import"])
def test_the_manual_names_every_option(name):
    options = {flag for parameter in get_command(app).commands[name].params for flag in parameter.opts}

    assert {flag for flag in options if flag.startswith("--") and flag not in MANUAL} == set()
