"""Tables with a header row: delimited text and workbooks."""

import csv
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import IO

from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from pipelines.errors import KaimuError
from store.basemap.columns import Columns, Layout, Record, quoted

SEPARATORS = ",\t;|"
#: Titles, notes and empty rows may stand above the header.
HEADER_REACH = 50
LONGEST_LINE = 1 << 24
#: A sheet is read whole, so this bounds the memory that a workbook takes.
LARGEST_WORKBOOK = 1 << 30

Cells = Sequence[object]


def read_delimited(text: IO[str], columns: Columns) -> Iterator[Record]:
    lines = _lines(text)
    top = list(islice(lines, HEADER_REACH))
    tried = [(*_find_header(_split_each(top, separator), columns), separator) for separator in SEPARATORS]
    header_line, layout, separator = max(tried, key=lambda found: _promise(found[1]))
    if layout.fault:
        raise KaimuError(layout.fault)
    rest = (line for part in (top[header_line:], lines) for line in part)
    reader = csv.reader(rest, delimiter=separator, skipinitialspace=True, strict=True)
    while True:
        line = header_line + reader.line_num + 1
        try:
            yield from _record(f"line {line}", next(reader), layout)
        except StopIteration:
            return
        except csv.Error as error:
            if header_line + reader.line_num > line or "end of data" in str(error):
                raise KaimuError(f"line {line} opens a quotation mark that is never closed") from None
            yield Record(f"line {line}", {}, f"it is not valid CSV ({error})")


def read_workbook(file: IO[bytes], columns: Columns, only: str | None) -> Iterator[Record]:
    """Every visible sheet that has the columns, since some keep a sheet for each county."""
    _refuse_if_huge(file)
    try:
        with CalamineWorkbook.from_filelike(file) as workbook:
            yield from _read_sheets(workbook, columns, only)
    except CalamineError as error:
        raise KaimuError(f"it is not a workbook that can be read ({error})") from None


def _read_sheets(workbook: CalamineWorkbook, columns: Columns, only: str | None) -> Iterator[Record]:
    if only and only not in workbook.sheet_names:
        raise KaimuError(f"there is no sheet {only!r} among {quoted(workbook.sheet_names)}")
    visible = [sheet.name for sheet in workbook.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]
    layouts = []
    for name in [only] if only else visible:
        sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
        if not sheet.height:
            continue
        header_row, layout = _find_header(islice(sheet.iter_rows(), HEADER_REACH), columns)
        layouts.append(layout)
        if not layout.fault:
            for row, cells in islice(enumerate(sheet.iter_rows(), 1), header_row, None):
                yield from _record(f"sheet {name!r}, row {row}", cells, layout)
    if layouts and (fault := max(layouts, key=_promise).fault):
        raise KaimuError(fault)


def _refuse_if_huge(file: IO[bytes]) -> None:
    with suppress(zipfile.BadZipFile), zipfile.ZipFile(file) as archive:
        if sum(member.file_size for member in archive.infolist()) > LARGEST_WORKBOOK:
            raise KaimuError(f"it unpacks to over {LARGEST_WORKBOOK >> 30} GB; save it as CSV")
    file.seek(0)


def _lines(text: IO[str]) -> Iterator[str]:
    while line := text.readline(LONGEST_LINE):
        if len(line) == LONGEST_LINE:
            raise KaimuError(f"it has a line of over {LONGEST_LINE:,} characters, so it is not a table")
        yield line


def _split_each(lines: list[str], separator: str) -> Iterator[Cells]:
    """Line by line, so that a stray quotation mark in a title cannot swallow the header."""
    short_enough = (line[: csv.field_size_limit()] for line in lines)
    return (next(csv.reader([line], delimiter=separator, skipinitialspace=True), []) for line in short_enough)


def _find_header(rows: Iterable[Cells], columns: Columns) -> tuple[int, Layout]:
    """The first row that is a usable header, or else the likeliest, with its number."""
    best = 0, columns.layout(())
    for number, cells in enumerate(rows, 1):
        layout = columns.layout(tuple(str(cell).strip() for cell in cells))
        if not layout.fault:
            return number, layout
        if _promise(layout) > _promise(best[1]):
            best = number, layout
    return best


def _promise(layout: Layout) -> tuple[bool, int, int]:
    return not layout.fault, len(layout.indexes), sum(map(bool, layout.headers))


def _record(where: str, cells: Cells, layout: Layout) -> Iterator[Record]:
    """Nothing for an empty row."""
    width = len(layout.headers)
    if len(cells) > width and any(str(cell).strip() for cell in cells[width:]):
        fault = f"it has {len(cells)} cells under {width} headers; put text that holds a separator in quotes"
        yield Record(where, layout.pick(cells), fault)
    elif fields := layout.pick(cells):
        yield Record(where, fields)
