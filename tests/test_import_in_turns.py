"""An import writes in short transactions. It can be cut short anywhere, and a bad export changes nothing."""

import io
import json

import pytest
from support import EXAMPLES, no_file, play

from hotstove import Memory
from hotstove.errors import InputError, StoreError
from hotstove.maintenance.export_file import write_export
from hotstove.maintenance.merging import Merger
from hotstove.maintenance.store_export import add_records, all_records
from hotstove.memory import store_of
from hotstove.store import staging


def records_of(memory):
    return json.loads(json.dumps(list(all_records(store_of(memory)))))


def after_each_piece(monkeypatch, act):
    """Every run is then a piece of its own. `act` gets the number of the piece, inside its transaction."""
    add, done = Merger.add, []

    def add_and_act(merger, tables):
        add(merger, tables)
        done.append(tables)
        act(len(done))

    monkeypatch.setattr(staging, "CALLS_AT_A_TIME", 1)
    monkeypatch.setattr(Merger, "add", add_and_act)


def cut_short_at(piece):
    def act(number):
        if number == piece:
            raise StoreError("the disk is full")

    return act


@pytest.fixture
def exported(tmp_path, monkeypatch, cli):
    with monkeypatch.context() as elsewhere:
        elsewhere.setenv("HOTSTOVE_DB", str(tmp_path / "first.db"))
        cli("scan", EXAMPLES)
        cli("consolidate")
        with Memory(live=False) as first:
            store_of(first).forgetting.mark(
                "run", store_of(first).database.column("SELECT MAX(id) FROM runs")[0], 1
            )
            store_of(first).database.execute(
                "INSERT INTO former_names (name, machine, project) VALUES ('/old', '', 'shop')"
            )
            return records_of(first)


def test_an_import_that_is_cut_short_again_and_again_ends_as_a_whole_one(
    exported, memory, monkeypatch, tmp_path
):
    with Memory(tmp_path / "whole.db", live=False) as whole:
        add_records(store_of(whole), exported, is_old=False)
        assert records_of(whole) == exported
    counts = set()
    for piece in (1, 2, 3, 4, 9, 15):
        with monkeypatch.context() as patch, pytest.raises(StoreError, match="disk is full"):
            after_each_piece(patch, cut_short_at(piece))
            add_records(store_of(memory), exported, is_old=False)
        database = store_of(memory).database
        counts.add(store_of(memory).runs.count())
        assert database.row("SELECT COALESCE(SUM(calls), 0) FROM runs") == database.row(
            "SELECT COUNT(*) FROM calls"
        )
    add_records(store_of(memory), exported, is_old=False)
    assert len(counts) > 2
    assert sorted(map(repr, records_of(memory))) == sorted(map(repr, exported))


def test_a_repeat_still_finds_the_project_that_the_export_brought(
    memory, cli, project, tmp_path, monkeypatch
):
    with Memory(tmp_path / "first.db", live=False) as first:
        for run in "ab":
            play(first, run, no_file("x"), project="/gone/shop", cwd="/gone/shop")
        write_export("store", records_of(first), export := io.BytesIO())
    with monkeypatch.context() as patch:
        after_each_piece(patch, cut_short_at(3))
        cli("import", "-", input=export.getvalue(), code=1)
    assert store_of(memory).projects.names() == ["/gone/shop"]
    assert "/gone/shop is now" in cli("import", "-", input=export.getvalue()).output
    assert store_of(memory).runs.count() == 2


@pytest.mark.parametrize(
    ("table", "column", "value"),
    [
        ("calls", "at", "noon"),
        ("calls", "tool", None),
        ("calls", "seq", 10**30),
        ("runs", "state", "[]"),
        ("memories", "evidence_refs", "{"),
    ],
)
def test_a_wrong_value_in_the_last_row_changes_nothing(exported, memory, table, column, value):
    headings = [index for index, each in enumerate(exported) if isinstance(each, dict)]
    (at,) = (index for index in headings if exported[index]["table"] == table)
    exported[headings[headings.index(at) + 1] - 1][exported[at]["columns"].index(column)] = value
    before = records_of(memory)
    with pytest.raises(InputError, match="Nothing was imported"):
        add_records(store_of(memory), exported, is_old=False)
    assert records_of(memory) == before
