"""What becomes of each HTML tag in pruning. One that is not named here is dropped, and its content stays."""

from itertools import count

import numpy as np
from numpy.typing import NDArray

from pipelines.pages import layout
from pipelines.pages.scanning import key_of

#: Both of its tags break the line.
BLOCK = 1
#: Its end tag also ends whatever was left open inside it.
NESTS = 2
#: It ends at the start of the next of its family, and at the end tag of any.
TAKES_TURNS = 4
#: Its content is dropped.
UNSEEN = 8
#: A block ends it, so one that is left open hides little.
INLINE = 16
#: Its content is text, whatever tags that seems to hold.
RAW = 32
#: It goes to the parser, with any raw content, if its attributes hold one of its `HINTS` or it has none.
PARSED = 64
#: Its text stands between marks if it leads to a page.
ANCHOR = 128
#: It takes its turn whatever was left open in the one before.
CUTS_IN = 256
#: No tag inside it ends an element around it, unless that one is unseen.
WALL = 512
#: Each of its tags leaves a mark, and no more.
MARKED = 1024

HEADINGS = "h1 h2 h3 h4 h5 h6"
FAMILIES = (HEADINGS, "dd dt li", "td th tr", "rb rp rt", "select input")
ROLES = {
    BLOCK: "br fieldset form hgroup hr option p search",
    BLOCK | NESTS: "address article aside blockquote button caption center details dialog dir div dl "
    "figcaption figure footer header legend main menu nav ol pre section summary ul",
    BLOCK | NESTS | TAKES_TURNS: f"{HEADINGS} dd dt li",
    BLOCK | NESTS | WALL: "table",
    BLOCK | NESTS | CUTS_IN: "td th",
    BLOCK | CUTS_IN: "tr",
    CUTS_IN: "input",
    NESTS: "head ruby",
    NESTS | TAKES_TURNS: "rb",
    NESTS | UNSEEN: "datalist noscript",
    NESTS | UNSEEN | WALL: "template",
    NESTS | UNSEEN | TAKES_TURNS: "select",
    NESTS | UNSEEN | INLINE: "audio canvas svg video",
    NESTS | UNSEEN | INLINE | TAKES_TURNS: "rp rt",
    RAW: "noembed style textarea",
    RAW | PARSED: "iframe script title",
    PARSED: "amp-iframe link meta time",
    PARSED | ANCHOR: "a",
    MARKED: "del s strike",
}
#: Four characters of each thing that the reader looks for. A tag that has them by chance does no harm.
HINTS = {
    "a": "maps tmap tel:",
    "amp-iframe": "maps tmap",
    "iframe": "maps tmap",
    "link": "+xml",
    "meta": "date publ og:t og:s",
    "script": "ld+j",
}
HINT_LENGTH = 4
#: The marks that stand for an element's start and end.
MARKS = {
    "pre": (layout.PRE, layout.END_PRE),
    **dict.fromkeys(("del", "s", "strike"), (layout.STRIKE, layout.UNSTRIKE)),
    **dict.fromkeys(("aside", "footer", "nav"), (layout.FURNITURE, layout.CLOSE)),
    **{name: (mark, layout.CLOSE) for name, mark in zip(HEADINGS.split(), layout.HEADINGS, strict=True)},
}

# The columns of `TAG_TABLE`. Hints fill the last four.
KEY, ROLE, FAMILY, START_MARK, END_MARK, HINT, COLUMNS = 0, 1, 2, 3, 4, 5, 9


def _tag_table() -> NDArray[np.int64]:
    """Each tag is in the row that its key alone falls on. Row 0 is left empty."""
    roles = {name: role for role, names in ROLES.items() for name in names.split()}
    keys = [0, *map(key_of, roles)]
    size = next(size for size in count(len(keys)) if len({key % size for key in keys}) == len(keys))
    eldest = {name: family.split()[0] for family in FAMILIES for name in family.split()}
    table = np.zeros((size, COLUMNS), np.int64)
    for name, role in roles.items():
        hints = [int.from_bytes(hint.encode()) for hint in HINTS.get(name, "").split()]
        row = [key_of(name), role, key_of(eldest.get(name, name)) % size, *MARKS.get(name, (0, 0)), *hints]
        table[key_of(name) % size, : len(row)] = row
    return table


TAG_TABLE = _tag_table()
