import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from numba import njit

from pipelines.pages.code_points import codes_of
from pipelines.pages.layout import BREAK, KINDS, MARKS, PRE, _lay_out, lay_out

ALL_MARKS = "".join(map(chr, MARKS))
PLAIN = f"麵a😀 \t\n\u3000\0\u200b{BREAK}"
checked = njit(_lay_out.py_func, boundscheck=True)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.text(PLAIN + ALL_MARKS.replace(chr(PRE), ""), max_size=20))
def test_marks_leave_no_trace_in_the_text(marked):
    plain = marked.translate(dict.fromkeys([*MARKS, 0, 0x200B]))
    first, *others = (" ".join(line.split()) for line in plain.split(BREAK))
    assert lay_out(marked).text == "\n".join([first, *filter(None, others)])


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.text(PLAIN + ALL_MARKS, max_size=20))
def test_no_marks_lead_outside_the_buffers_or_the_text(marked):
    size = len(marked)
    checked(codes_of(marked), KINDS, np.empty((size, 4), np.int32), np.empty(size, np.int32))
    text, spans, link_edges = lay_out(marked)
    assert all(0 <= start <= end <= len(text) for _, start, end in spans)
    assert [0, *link_edges, len(text)] == sorted([0, *link_edges, len(text)])
