"""Drops an address that the writer has struck through and put right."""

import re

from pipelines.pages.layout import BREAK, STRIKE, UNSTRIKE

_STRUCK = f"[^{STRIKE:c}{UNSTRIKE:c}{BREAK}]"
# Another house number must follow on the line. Struck text that ends in a closing or a move is its evidence.
_CORRECTED = re.compile(
    rf"{STRIKE:c}(?={_STRUCK}*號){_STRUCK}*+{UNSTRIKE:c}"
    rf"(?=[^{STRIKE:c}{BREAK}號搬遷移]{{1,60}}(?<!月\d)(?<!月\d\d)號)"
)


def corrected(marked: str) -> str:
    return _CORRECTED.sub("", marked) if chr(STRIKE) in marked else marked
