from datetime import date, timedelta

import pytest

from tests.support.evidence import ELSEWHERE, HOME, NOW, event, mention, page


def post(site, published=None, *happening, address=HOME, confidence=0.9, visit_slots=(), **details):
    news = event(*happening, **details) if happening else None
    said = mention("霧鹿石階咖啡", address, confidence, published, event=news, visit_slots=visit_slots)
    return page(site, said)


CLOSED = post("closing", "2025-06-02", "closed", "2025-05")
CASES = {
    "no news": ([post("a", "2026-10-01")], "open", None, None),
    "opened on a stated day": (
        [post("a", "2026-10-09", "opened"), post("b", "2026-10-12", "opened", "2026-10-05")],
        *("open", "2026-10-05", date(2026, 10, 5)),
    ),
    "an old post is old news": ([post("a", "2019-03-04", "opened")], "open", None, date(2019, 3, 4)),
    "the fetch date is no date": ([post("a", None, "opened")], "open", None, None),
    "a reopening is not new": (
        [post("a", "2020-01-01"), post("b", "2026-10-01", "opened")],
        "open",
        None,
        None,
    ),
    "the first opening counts": (
        [post("a", "2020-01-09", "opened", "2020-01"), post("b", "2026-10-01", "opened", "2026-10")],
        *("open", "2020-01", date(2020, 1, 9)),
    ),
    "planned": (
        [post("a", "2026-10-01", "opened", "2026-11-08", planned=True)],
        *("opening_soon", "2026-11-08", date(2026, 11, 8)),
    ),
    "postponed": (
        [
            post("a", "2026-08-01", "opened", "2026-09-01", planned=True),
            post("b", "2026-10-01", "opened", "2026-12-01", planned=True),
        ],
        *("opening_soon", "2026-12-01", date(2026, 12, 1)),
    ),
    "visited before the planned day": (
        [
            post("a", "2026-10-01", "opened", "2026-11", planned=True),
            post("b", "2026-10-15", visit_slots=("night",)),
        ],
        *("open", "2026-11", date(2026, 11, 1)),
    ),
    "planned long ago": ([post("a", "2021-04-01", "opened", planned=True)], "open", None, date(2021, 4, 1)),
    "an old post does not reopen": (
        [CLOSED, post("a", "2022-01-05", "opened"), post("b", "2024-01-01"), post("c")],
        *("closed", None, date(2022, 1, 5)),
    ),
    "nor does one late post": ([CLOSED, post("a", "2026-09-01")], "closed", None, None),
    "two later voices do": ([CLOSED, post("a", "2026-09-01"), post("b", "2026-08-01")], "open", None, None),
    "so does a later opening": ([CLOSED, post("a", "2026-09-01", "opened")], "open", None, None),
    "an undated closing follows the opening": (
        [post("a", "2026-03-01", "opened"), post("b", None, "closed")],
        *("closed", None, date(2026, 3, 1)),
    ),
    "a doubtful closing": (
        [post("a"), post("b", "2026-10-01", "closed", confidence=0.4)],
        "open",
        None,
        None,
    ),
    "an announced closing": (
        [post("a", "2026-10-01", "closed", "2026-10-31", planned=True)],
        "open",
        None,
        None,
    ),
    "closing the old shop to move": (
        [
            post("a", "2026-07-01", "closed"),
            post("b", "2026-06-20", "moved", address=ELSEWHERE, former_address=HOME),
        ],
        *("moved", None, None),
    ),
    "closed after moving": (
        [
            post("a", "2026-06-20", "moved", address=ELSEWHERE),
            post("b", "2026-08-01", "closed", address=ELSEWHERE),
        ],
        *("closed", None, None),
    ),
}


@pytest.mark.parametrize("order", [list, reversed])
@pytest.mark.parametrize("case", CASES)
def test_status_follows_the_dates_and_not_the_arrival(quick_table, case, order):
    pages, *expected = CASES[case]
    for one in order(pages):
        (place,) = quick_table.add(one) or [None]

    assert [place.status, place.opened_on, place.opened_about] == expected


@pytest.mark.parametrize(
    ("kind", "address", "before", "after", "logged"),
    [
        ("opened", HOME, ("opening_soon", HOME), ("open", HOME), "updated"),
        ("closed", HOME, ("open", HOME), ("closed", HOME), "closed"),
        ("moved", ELSEWHERE, ("open", HOME), ("moved", ELSEWHERE), "moved"),
    ],
)
def test_a_plan_takes_effect_when_its_day_comes(table, kind, address, before, after, logged):
    plan = post("b", "2026-10-10", kind, "2026-10-25", address=address, planned=True)
    (place,) = table.add(post("a", "2026-10-01"), plan)
    assert (place.status, place.address) == before

    (place,) = table.add(now=NOW + timedelta(days=7))
    assert (place.status, place.address) == after
    assert table.kinds() == ["added", logged]


def test_an_undated_plan_lapses_and_never_gives_a_date(quick_table):
    (before,) = quick_table.add(post("a", None, "opened", planned=True))
    (after,) = quick_table.add(now=NOW + timedelta(days=90))

    assert [(one.status, one.opened_about) for one in (before, after)] == [
        ("opening_soon", None),
        ("open", None),
    ]


def test_a_doubtful_page_does_not_move_the_pin(quick_table):
    move = post("b", "2026-10-01", "moved", address=ELSEWHERE, confidence=0.5, former_address=HOME)
    (place,) = quick_table.add(post("a"), move)

    assert (place.status, place.address) == ("open", HOME)


def test_undated_moves_are_ordered_by_their_former_addresses(quick_table):
    last = "臺北市信義區松仁路88號"
    (place,) = quick_table.add(
        post("a", None, "moved", address=ELSEWHERE, former_address=HOME, confidence=0.99),
        post("b", None, "moved", address=last, former_address=ELSEWHERE),
    )

    assert place.address == last
