"""A long job lets other writers in."""

import time
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest

from hotstove import Memory
from hotstove.errors import StoreError
from hotstove.memory import store_of
from hotstove.store.database import TURN_SECONDS


def one_transaction(store, began, done):
    with store.transaction() as turn:
        while not done.is_set():
            began.set()
            time.sleep(0.02)
            turn.give_way()


def many_transactions(store, began, done):
    while not done.is_set():
        with store.transaction():
            began.set()
            time.sleep(0.25)


@pytest.mark.parametrize("job", [one_transaction, many_transactions])
@pytest.mark.parametrize("jobs", [1, 2])
def test_jobs_that_never_rest_let_a_call_in(memory, job, jobs):
    began, done = Event(), Event()
    with ThreadPoolExecutor() as pool, Memory(live=False, wait=3) as hook:
        running = [pool.submit(job, store_of(Memory(live=False)), began, done) for _ in range(jobs)]
        began.wait()
        try:
            for number in range(4):
                hook.run("r").record("Bash", {"command": "ls"}, ok=True, call_id=str(number))
                assert store_of(hook).claim(f"chore {number}", 1.0, 1.0)  # a write outside a transaction
        finally:
            done.set()
        [each.result() for each in running]
    assert store_of(memory).runs.get("r").calls == 4


def test_what_came_before_a_turns_end_stays_when_the_rest_fails(memory):
    store = store_of(memory)
    with pytest.raises(KeyError), store.transaction() as turn:
        store.claim("first", 1.0, 1.0)
        time.sleep(TURN_SECONDS * 1.2)
        assert turn.give_way()
        store.claim("second", 1.0, 1.0)
        raise KeyError
    assert store.database.column("SELECT name FROM chores WHERE at = 1.0") == ["first"]


def test_a_job_inside_another_transaction_commits_nothing(memory):
    store = store_of(memory)
    with pytest.raises(KeyError), store.transaction(), store.transaction() as turn:
        store.claim("first", 1.0, 1.0)
        time.sleep(TURN_SECONDS * 1.2)
        assert not turn.give_way()
        raise KeyError
    assert store.database.column("SELECT name FROM chores WHERE at = 1.0") == []


def test_a_writer_that_never_gives_way_is_reported(memory):
    locked = pytest.raises(StoreError, match="locked by another process")
    with Memory(live=False, wait=0.05) as hook, store_of(memory).transaction(), locked:
        hook.run("r").user_turn()
