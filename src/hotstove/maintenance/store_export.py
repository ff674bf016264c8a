"""Exports and imports every row, for a backup or a move. Each table is a heading, then its rows as lists."""

import json
import time
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from itertools import islice
from typing import Any

from hotstove.errors import InputError, StoreError
from hotstove.machine.projects import this_machine
from hotstove.maintenance.merging import Merger
from hotstove.pipeline.projects import unite_projects
from hotstove.runs.active_run import RunState
from hotstove.store.sqlite import TEMPORARY
from hotstove.store.staging import Row, Staging
from hotstove.store.store import Store
from hotstove.store.tables import KEYS

BATCH = 200
# These say that a transcript was read, or that rows are to be refused. So they must wait until the runs are in.
_LAST = ("transcripts", "former_names", "forgotten")
_NO_FIT = "the export holds a record that fits no table. Nothing was imported."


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
    """Import the records. `is_old` says that an earlier release may have written them."""
    with staged(records, is_old) as export:
        return add_export(store, export, is_old)


@contextmanager
def staged(records: Iterable[Any], is_old: bool) -> Iterator[Store]:
    """Put the records in a temporary store, in today's format. So a bad export fails before it changes anything."""
    with closing(Store(TEMPORARY, 0)) as export:
        try:
            with export.transaction():
                for table, names, rows in _batches(export, records):
                    export.tables.add(table, names, rows)
                _check_values(Staging(export))
                if is_old:
                    export.tables.convert_old_rows()
        except (AttributeError, TypeError, ValueError, OverflowError, RecursionError, StoreError) as error:
            if isinstance(error, InputError) or (isinstance(error, StoreError) and not error.is_of_the_data):
                raise
            raise InputError(_NO_FIT) from error
        yield export


def _check_values(staging: Staging) -> None:
    if staging.has_a_wrong_value():
        raise InputError(_NO_FIT)
    for row in staging.rows("runs"):
        RunState.load(row["state"])
    for row in staging.rows("memories"):
        list(json.loads(row["evidence_refs"]))


def add_export(store: Store, export: Store, is_old: bool) -> Counter[str]:
    """Add a staged export in short transactions. If that is cut short, doing it again adds the rest.

    A run that the store has gains the calls that it lacks. What was forgotten here stays forgotten.
    """
    staging, merger = Staging(export), Merger(store)
    # A consolidation would take a cause or a skill whose runs have not yet arrived for unused.
    with _without_consolidation(store):
        merger.foresee(staging.rows("runs"), staging.rows("failures"))
        for tables in _pieces(staging, merger):
            if any(tables.values()):
                with store.transaction():
                    merger.add(tables)
                    if is_old:
                        store.tables.note_rows_to_redact()
    unite_projects(store, this_machine())
    return merger.added


def _pieces(staging: Staging, merger: Merger) -> Iterator[dict[str, list[Row]]]:
    """The rows for each transaction. Skills come before runs, or a run that ends meanwhile would draft them anew."""
    yield from _in_pieces("causes", merger.causes_to_add(list(staging.rows("causes"))))
    rest = [table for table in KEYS if table not in ("causes", *staging.tables_of_runs, *_LAST)]
    yield {table: list(staging.rows(table)) for table in rest}
    yield from staging.groups_of_runs()
    for table in _LAST:
        yield from _in_pieces(table, staging.rows(table))


def _in_pieces(table: str, rows: Iterable[Row]) -> Iterator[dict[str, list[Row]]]:
    rest = iter(rows)
    while piece := list(islice(rest, 5 * BATCH)):
        yield {table: piece}


@contextmanager
def _without_consolidation(store: Store) -> Iterator[None]:
    while (lock := store.database.try_lock("consolidation")) is None:
        time.sleep(0.2)
    with closing(lock):
        yield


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
            raise InputError(_NO_FIT)
        if rows:
            yield table, names, rows
        rows = []
        if isinstance(record, dict):
            table, names = record["table"], record["columns"]
    if rows:
        yield table, names, rows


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
