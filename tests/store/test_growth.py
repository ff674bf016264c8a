"""Upkeep takes work in proportion to what it changes. benchmarks/growth.py has the times."""

import time

import pytest
from support import no_program, play_runs, red_test

from hotstove import Memory
from hotstove.maintenance import consolidation, pruning
from hotstove.maintenance.forgetting import RUNS_AT_A_TIME, forget_for_good
from hotstove.memory import store_of
from hotstove.settings import Settings
from hotstove.skills import drafting, stamps
from hotstove.skills.folders import Folders
from hotstove.store.causes import RECENT_FIX_ATTEMPTS, FixAttempt

YEARS = 10 * 365 * 86400


def steps_of(store, work):
    """How many instructions SQLite runs for the work."""
    steps = []
    store.database._connection.set_progress_handler(lambda: steps.append(1), 1)
    work()
    return len(steps)


def with_other_runs(tmp_path, others):
    """A store with one run and one cause to delete, among others that have rows in the same tables."""
    memory = Memory(tmp_path / f"{others}.db", live=False)
    store = store_of(memory)
    play_runs(memory, 1, no_program("jq x"), red_test(), name="gone", project="blog")
    (run_id,) = store.forgetting.runs_of("blog")
    play_runs(memory, others, no_program("rg x"), red_test(), name="other")
    drafting.draft_skills(store, Settings())
    for other in store.forgetting.runs_of("shop"):
        store.runs.mention(other, "another cause", "briefing", 0)
        store.database.execute("INSERT INTO exposures VALUES ('a skill', ?, 'shown', 0, 0)", other)
    return memory, run_id, next(each.id for each in store.causes.met_by(run_id) if each.need == "jq")


@pytest.mark.parametrize(
    "delete",
    [
        lambda forgetting, run_id, cause_id: forgetting.delete_runs([run_id]),
        lambda forgetting, run_id, cause_id: forgetting.prune_run(run_id),
        lambda forgetting, run_id, cause_id: forgetting.delete_cause(cause_id),
        lambda forgetting, run_id, cause_id: forgetting.unused_causes(only=cause_id),
    ],
)
def test_deleting_takes_no_more_steps_among_more_runs(tmp_path, delete):
    def steps_among(others):
        memory, run_id, cause_id = with_other_runs(tmp_path, others)
        with memory:
            store = store_of(memory)
            return steps_of(store, lambda: delete(store.forgetting, run_id, cause_id))

    assert steps_among(60) < steps_among(6) + 54  # a scan takes several steps for each further run


def test_a_project_of_many_runs_loses_its_own_causes_and_no_others(memory):
    store, runs = store_of(memory), 2 * RUNS_AT_A_TIME + 1
    play_runs(memory, runs, no_program("jq x"), no_program("rg x"), name="gone", project="blog")
    play_runs(memory, 1, no_program("rg x"))
    assert forget_for_good(store, Settings(), "project", "blog")[:2] == (runs, 1)
    assert [(each.cause.need, each.failures) for each in store.history.tallies()] == [("rg", 1)]


def test_hurried_pruning_stops_early_and_later_cycles_finish_it(memory, monkeypatch):
    monkeypatch.setattr(pruning, "KEPT_CALLS", 0)
    monkeypatch.setattr(consolidation, "HURRIED_SECONDS", 0)
    store, later = store_of(memory), time.time() + YEARS
    play_runs(memory, 4, red_test())
    assert consolidation.consolidate(store, Settings(), later, in_a_hurry=True).pruned == 1
    assert consolidation.consolidate(store, Settings(), later).pruned == 3
    assert store.runs.count() == 0


@pytest.fixture
def rendered(memory, monkeypatch):
    """For each draft that is rendered from now on: whether the store was locked."""
    locked, write = [], drafting.write_skill
    database = store_of(memory).database
    monkeypatch.setattr(
        drafting, "write_skill", lambda *given: locked.append(database._depth > 0) or write(*given)
    )
    return locked


def test_a_draft_is_rendered_outside_the_lock_and_only_after_a_change(memory, rendered, monkeypatch):
    store = store_of(memory)

    def renders():
        rendered.clear()
        drafting.draft_skills(store, Settings())
        assert not any(rendered)
        return len(rendered)

    play_runs(memory, 3, no_program("rg x"))
    assert (renders(), renders()) == (1, 0)
    play_runs(memory, 1, no_program("rg y"), name="later")
    assert (renders(), renders()) == (1, 0)
    (draft,) = store.skills.all("draft")
    assert "4 failures in 4 runs" in draft.text

    path = Folders(store, Settings()).draft_path(draft)
    path.unlink()
    assert (renders(), renders(), path.read_text()) == (1, 0, draft.text)

    monkeypatch.setattr(stamps, "_installed_code", lambda: "another version")
    assert (renders(), renders()) == (1, 0)


def test_a_change_to_any_installed_file_counts_as_a_new_version(tmp_path, monkeypatch):
    monkeypatch.setattr(stamps, "__file__", str(tmp_path / "package" / "skills" / "stamps.py"))
    module = tmp_path / "package" / "lessons" / "sentences.py"
    module.parent.mkdir(parents=True)
    module.write_text("old")
    old = stamps._installed_code.__wrapped__()
    assert stamps._installed_code.__wrapped__() == old
    module.write_text("newer")
    assert stamps._installed_code.__wrapped__() != old


def test_what_is_forgotten_while_a_draft_is_rendered_is_not_stored(memory, monkeypatch):
    store, write = store_of(memory), drafting.write_skill
    play_runs(memory, 3, no_program("rg x"))

    def forget_meanwhile(name, evidence):
        store.forgetting.delete_cause(evidence.tallies[0].cause.id)
        return write(name, evidence)

    monkeypatch.setattr(drafting, "write_skill", forget_meanwhile)
    assert drafting.draft_skills(store, Settings()) == store.skills.all() == []


def test_a_runs_end_drafts_only_for_its_own_causes(memory):
    store = store_of(memory)
    play_runs(memory, 3, no_program("rg x"))
    play_runs(memory, 3, no_program("jq x"), name="other", project="blog")
    drafting.draft_after_run(store, Settings(), store.forgetting.runs_of("blog")[0])
    assert [store.causes.get(each.cause_id).need for each in store.skills.all()] == ["jq"]


def test_a_hook_reads_only_a_causes_latest_fix_attempts(tmp_path):
    def steps_among(attempts):
        with Memory(tmp_path / f"{attempts}.db", live=False) as memory:
            store, cause = store_of(memory), play_runs(memory, 1, no_program("rg x"))
            with store.transaction():
                for at in range(attempts):
                    store.causes.add_fix_attempt(
                        FixAttempt(cause.id, "fix", f"run-{at}", "", "", at, 1, 1, *[""] * 5)
                    )
            assert store.causes.fix_attempts(cause.id)[0].at == attempts - 1
            return steps_of(store, lambda: store.causes.fix_attempts(cause.id))

    assert steps_among(4 * RECENT_FIX_ATTEMPTS) == steps_among(2 * RECENT_FIX_ATTEMPTS)
