import re

from hypothesis import given, settings
from hypothesis import strategies as st

from kaimu.console.marking import marked_passages
from kaimu.console.viewport import ZOOMS, Viewport

seeded = settings(derandomize=True, max_examples=100, deadline=None, database=None)
TEXT = st.text("霧鹿 \n（(.*\\ａAİﬁ㈱１1<", max_size=20) | st.text(max_size=20)


@seeded
@given(TEXT, TEXT, TEXT)
def test_marking_changes_no_text(before, name, address):
    excerpt = before + name + address
    stated = {"excerpt": excerpt, "name": name, "address_text": address, "event_sentence": None}
    (passage,) = marked_passages(stated)
    assert "".join(piece.text for piece in passage) == re.sub(r"\n\s+", "\n", excerpt)


@seeded
@given(st.lists(st.tuples(st.floats(21.9, 25.3), st.floats(119.5, 122)), min_size=1, max_size=5))
def test_a_view_around_places_holds_them_after_a_trip_through_a_url(positions):
    view = Viewport.parse(str(Viewport.around(positions)))
    west, south, east, north = view.area
    assert view.zoom in ZOOMS
    assert all(south < lat < north and west < lon < east for lat, lon in positions)
