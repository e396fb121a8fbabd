from hypothesis import given, settings
from hypothesis import strategies as st

from pipelines.pages.fields import LABEL, _is_label, _labels_in
from pipelines.taiwan.field_labels import FIELD_KINDS


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from(sorted(FIELD_KINDS)) | st.sampled_from("：\n 】a店😀")).map("".join))
def test_the_labels_are_those_that_a_search_finds(text):
    searched = [label.span() for label in LABEL.finditer(text) if _is_label(text, label)]
    assert [label.span() for label in _labels_in(text)] == searched
