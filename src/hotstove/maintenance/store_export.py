"""Exports and imports every row, for a backup or a move. Each table is a heading, then its rows as lists."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

from hotstove.errors import InputError
from hotstove.machine.projects import this_machine
from hotstove.maintenance.merging import Merger
from hotstove.pipeline.projects import unite_projects
from hotstove.store.store import Store
from hotstove.store.tables import KEYS

BATCH = 200


def all_records(store: Store) -> Iterator[object]:
    with store.tables.snapshot():
        for table in KEYS:
            names = store.tables.columns(table)
            yield {"table": table, "columns": names}
            rows = store.tables.rows(table)
            if table == "taught_lessons":  # a row with a source is only a copy of a project's shared file
                rows = (row for row in rows if not row[names.index("source")])
            yield from rows


def add_records(store: Store, records: Iterable[Any], is_old: bool = True) -> Counter[str]:
    """Import all the records or none.

    A run that the store has gains the calls that it lacks. What was forgotten here stays forgotten.
    `is_old` says that an earlier release may have written the records.
    """
    with store.transaction():
        merger = Merger(store)
        try:
            for table, names, rows in _batches(store, records):
                merger.add(table, [dict(zip(names, row, strict=True)) for row in rows])
            merger.finish()
        except (KeyError, TypeError, ValueError) as error:
            if isinstance(error, InputError):
                raise
            raise InputError("the export holds a record that fits no table. Nothing was imported.") from error
        if is_old:
            store.tables.convert_old_rows()
    unite_projects(store, this_machine())
    return merger.added


def _batches(store: Store, records: Iterable[Any]) -> Iterator[tuple[str, list[str], list[list[Any]]]]:
    table = ""
    names: list[str] = []
    rows: list[list[Any]] = []
    for record in records:
        if (
            isinstance(record, list)
            and names
            and len(record) == len(names)
            and not any(isinstance(each, list | dict) for each in record)
        ):
            rows.append(record)
            if len(rows) < BATCH:
                continue
        elif not _is_heading(store, record):
            raise InputError("the export holds a record that fits no table. Nothing was imported.")
        if rows:
            yield table, names, rows
        rows = []
        if isinstance(record, dict):
            table, names = record["table"], record["columns"]


def _is_heading(store: Store, record: Any) -> bool:
    if not (
        isinstance(record, dict)
        and str(record.get("table")) in KEYS
        and isinstance(record.get("columns"), list)
    ):
        return False
    return (
        set(KEYS[record["table"]])
        <= set(map(str, record["columns"]))
        <= set(store.tables.columns(record["table"]))
    )
