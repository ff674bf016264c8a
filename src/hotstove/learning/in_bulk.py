"""Learns from many runs with the help of a worker. It stores just what `catch_up` would."""

from collections.abc import Iterator
from functools import partial

from hotstove._support.worker import Worker
from hotstove.learning.catching_up import (
    CALLS_AT_A_TIME,
    Learnt,
    Piece,
    catch_up,
    learn,
    read_piece,
    store_learnt,
)
from hotstove.store.store import Store


def catch_up_in_bulk(store: Store, worker: Worker) -> None:
    for pieces in _batches(store):
        size = sum(len(each.calls) for each in pieces)
        worker.add(partial(_learn_each, pieces), partial(_store_each, store, pieces), size)
    worker.finish()


def _batches(store: Store) -> Iterator[list[Piece]]:
    """Most runs are too short to be worth a task and a transaction of their own."""
    batch, size = [], 0
    for run in filter(None, map(store.runs.get, store.goals.unlearnt())):
        for done in range(store.goals.calls_learnt(run.id), run.calls, CALLS_AT_A_TIME):
            batch.append(read_piece(store, run, done))
            size += len(batch[-1].calls)
            if size >= CALLS_AT_A_TIME:
                yield batch
                batch, size = [], 0
    if batch:
        yield batch


def _learn_each(pieces: list[Piece]) -> list[Learnt]:
    return list(map(learn, pieces))


def _store_each(store: Store, pieces: list[Piece], results: list[Learnt]) -> None:
    """A run whose piece has gone out of date is learnt again at once, so that the runs keep their order."""
    left = zip(pieces, results, strict=True)
    while True:
        with store.transaction("lessons"):
            stale = next((piece for piece, learnt in left if not store_learnt(store, piece, learnt)), None)
        if stale is None:
            return
        catch_up(store, [stale.run.id])
