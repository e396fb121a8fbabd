"""Loads the user's base map in one transaction, so that a failed import changes nothing."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from datetime import datetime
from itertools import islice
from pathlib import Path

from sqlalchemy import Connection, func, select

from pipelines.errors import KaimuError
from store.basemap.columns import ADDRESS, NAME, POSITION, quoted
from store.basemap.entries import BATCH_ROWS, Entries, Entry, Report, naming_the_file
from store.basemap.matching import match_all_places
from store.basemap.options import ImportOptions
from store.basemap.rows import BaseRow, base_row, fault_of, id_of, is_another_place, warnings_of
from store.batches import for_keys, for_rows, has_key
from store.database import Store, lock, upsert, utc_now
from store.places.entries import PLACES_LOCK
from store.schema.basemap import base_imports, base_places

#: A file at the same path may always lose this many rows.
FEW_ROWS = 10

_CONTENT = ("name", "aliases", "address", "phone", "lat", "lon")
_STORED = select(*base_places.c[("id", "import_id", "county", *_CONTENT)]).where(has_key(base_places.c.id))


@dataclass(slots=True)
class Imported:
    added: int = 0
    updated: int = 0
    unchanged: int = 0
    removed: int = 0
    skipped: int = 0
    #: The files that the removed rows came from.
    removed_from: list[str] = field(default_factory=list)
    #: Rows of earlier imports that this file lacks, and that stay.
    kept: int = 0
    #: Verified places that are in the base map now.
    known: int = 0
    #: The headers that each field was read from.
    columns: dict[str, list[str]] = field(default_factory=dict)


def import_base_map(
    store: Store,
    path: Path,
    options: ImportOptions | None = None,
    models: Path | None = None,
    report: Report | None = None,
    now: datetime | None = None,
) -> Imported:
    """Add and update rows by id, and drop those that only an earlier version of this file held."""
    options = options or ImportOptions()
    with naming_the_file(path), store.write() as connection:
        entries = Entries(path, (NAME, ADDRESS + POSITION), options, models, report)
        lock(connection, "base map")
        loader = _Loader(connection, entries, path.parent.resolve() / path.name, now or utc_now())
        loader.load(options.replace)
        # Only now, so that on PostgreSQL mining goes on while the file is read.
        lock(connection, PLACES_LOCK)
        loader.drop_absent_rows(options.replace)
        loader.imported.known = match_all_places(connection, models)
    return loader.imported


class _Loader:
    def __init__(self, connection: Connection, entries: Entries, file: Path, now: datetime) -> None:
        self._connection, self._entries = connection, entries
        self._import_id = (connection.scalar(select(func.max(base_imports.c.id))) or 0) + 1
        connection.execute(base_imports.insert().values(id=self._import_id, file=str(file), imported_at=now))
        self._files: dict[int, str] = dict(
            connection.execute(select(base_imports.c.id, base_imports.c.file)).all()
        )
        self._file = self._files[self._import_id]
        #: For each earlier file, how many of its ids this one gives to the same place, and to another.
        self._shared: Counter[str] = Counter()
        self._clashing: Counter[str] = Counter()
        self._turned_bad: set[str] = set()
        self.imported = Imported()

    def load(self, replace: bool) -> None:
        entries = iter(self._entries)
        while batch := list(islice(entries, BATCH_ROWS)):
            self._save(batch)
        self._entries.check()
        self.imported.skipped, self.imported.columns = self._entries.skipped, self._entries.columns
        for file, count in self._clashing.items():
            if not replace and file != self._file and count >= self._shared[file]:
                raise KaimuError(
                    f"{count:,} of its ids belong to other places in {file}. "
                    "Give ids that are unique across files, or --replace to make this file the whole base map"
                )

    def drop_absent_rows(self, replace: bool) -> None:
        is_absent = base_places.c.import_id != self._import_id
        counts = (
            select(base_places.c.import_id, func.count()).where(is_absent).group_by(base_places.c.import_id)
        )
        absent: Counter[str] = Counter()
        for import_id, count in self._connection.execute(counts):
            absent[self._files[import_id]] += count
        # A row that has turned bad is not absent: it keeps its last good version.
        spared = defaultdict(list)
        turned_bad = select(base_places.c.id, base_places.c.import_id).where(
            has_key(base_places.c.id), is_absent
        )
        for row_id, import_id in for_keys(self._connection, turned_bad, self._turned_bad):
            spared[self._files[import_id]].append(row_id)
            absent[self._files[import_id]] -= 1
        dropped = {file for file, count in absent.items() if replace or self._is_update_of(file, count)}
        spare = base_places.update().where(has_key(base_places.c.id)).values(import_id=self._import_id)
        for_keys(self._connection, spare, [row_id for file in dropped for row_id in spared[file]])
        imports = [key for key, file in self._files.items() if file in dropped and key != self._import_id]
        for_keys(self._connection, base_places.delete().where(has_key(base_places.c.import_id)), imports)
        self.imported.removed = sum(absent[file] for file in dropped)
        self.imported.removed_from = sorted(file for file in dropped if absent[file])
        self.imported.kept = absent.total() - self.imported.removed

    def _is_update_of(self, file: str, absent: int) -> bool:
        """A file that lacks most of its namesake's rows was cut short, or is another county's."""
        if file == self._file:
            return absent <= max(self._shared[file] + self._clashing[file], FEW_ROWS)
        shared = self._shared[file]
        return Path(file).name == Path(self._file).name and shared > 0 and absent <= shared

    def _save(self, batch: list[Entry]) -> None:
        ids = [id_of(entry) for entry in batch]
        stored = {row.id: row._asdict() for row in for_keys(self._connection, _STORED, set(ids))}
        rows: dict[str, BaseRow] = {}
        for row_id, entry in zip(ids, batch, strict=True):
            if fault := fault_of(entry, row_id):
                self._entries.complain(entry.where, fault)
                self._turned_bad |= {row_id} & stored.keys()
                continue
            row = base_row(entry) | {"id": row_id, "import_id": self._import_id}
            if self._admit(entry, row, stored.get(row_id)):
                rows[row_id] = stored[row_id] = row
        self._write(list(rows.values()))

    def _admit(self, entry: Entry, row: BaseRow, earlier: BaseRow | None) -> bool:
        """Count the row, and say whether it is to be written."""
        same = earlier is not None and all(row[name] == earlier[name] for name in _CONTENT)
        if earlier and earlier["import_id"] == self._import_id:
            if "id" in entry.fields and not same:
                self._entries.complain(entry.where, f"an earlier row has the id {quoted([row['id']])}")
            return False
        for warning in warnings_of(entry):
            self._entries.complain(entry.where, warning, skipped=False)
        if earlier:
            tally = self._clashing if is_another_place(row, earlier) else self._shared
            tally[self._files[earlier["import_id"]]] += 1
        self.imported.added += not earlier
        self.imported.unchanged += same
        self.imported.updated += bool(earlier) and not same
        return True

    def _write(self, rows: list[BaseRow]) -> None:
        if rows:
            insert = upsert(self._connection, base_places)
            changed = {name: insert.excluded[name] for name in rows[0] if name != "id"}
            for_rows(
                self._connection, insert.on_conflict_do_update(index_elements=["id"], set_=changed), rows
            )
