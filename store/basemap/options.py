from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True)
class ImportOptions:
    #: The header of each field that Kaimu does not recognise, such as {"name": "招牌"}.
    columns: Mapping[str, str] = field(default_factory=dict)
    #: The one sheet of a workbook to read.
    sheet: str | None = None
    #: The county of addresses that leave it out.
    county: str | None = None
    #: The coordinates' reference system, such as EPSG:3826, unless they are degrees.
    crs: str | None = None
    #: Drop whatever other files brought.
    replace: bool = False
    #: Fail if any row has a problem.
    strict: bool = False
