"""On PostgreSQL, a write that needs no answer is sent with a later statement. Nobody can tell."""

import os
from contextlib import suppress

import pytest

from hotstove import HotstoveError
from hotstove.memory import store_of
from hotstove.store.runs import RunRow

TOO_LONG_TO_INDEX = os.urandom(5000).hex()


def run_row(run_id, state="{}"):
    return RunRow(run_id, "shop", "laptop", "", 0.1 + 0.2, -1e-7, state=state)


@pytest.mark.parametrize("text", ["'; DROP TABLE runs; --", "\\'; COMMIT; %s %(a)s ? $1 $$", "汉字\n\\x00"])
def test_values_stay_as_they_are_and_are_read_back_at_once(text, memory):
    store = store_of(memory)
    with store.transaction("a"):
        store.runs.save(run_row("a", text))
        assert store.runs.get("a") == run_row("a", text)
        store.runs.save(run_row(text))
    assert store.runs.get(text) == run_row(text)


def test_a_write_is_undone_with_its_own_block_only(memory):
    store = store_of(memory)
    with store.transaction("a"):
        store.runs.save(run_row("kept"))
        with suppress(KeyError), store.transaction("b"):
            store.runs.save(run_row("inner"))
            raise KeyError
    with suppress(KeyError), store.transaction("a"):
        store.runs.save(run_row("outer"))
        raise KeyError
    assert store.database.column("SELECT id FROM runs") == ["kept"]


@pytest.mark.engines("postgres")
@pytest.mark.parametrize("goes_on", [False, True], ids=["at the commit", "after a caught error"])
def test_a_write_that_fails_fails_its_transaction(goes_on, memory):
    store = store_of(memory)
    with pytest.raises(HotstoveError), store.transaction("a"):
        store.runs.save(run_row("a"))
        store.runs.save(run_row(TOO_LONG_TO_INDEX))
        if goes_on:
            with suppress(HotstoveError):
                store.runs.get("a")
    assert store.runs.count() == 0
