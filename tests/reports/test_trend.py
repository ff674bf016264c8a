import time

import pytest
from support import PYTHON_THEN_PYTHON3, no_program, ok, play, play_runs, red_test
from trends import DAY, MONDAY, play_a_falling_rate, play_day

from hotstove import Memory
from hotstove.maintenance import pruning
from hotstove.memory import store_of
from hotstove.reports import views
from hotstove.reports.trend import SLOTS, axis_of, trend_of
from hotstove.settings import Settings


def trend(memory, project=None):
    return trend_of(store_of(memory), project)


def counts(memory, project=None):
    return [tuple(slot[1:]) for slot in trend(memory, project).slots if slot.calls]


def test_a_rate_falls_from_40_to_5_although_failures_grow_with_use(memory):
    play_a_falling_rate(memory)
    play_day(memory, 0, 50, 0, project="blog")
    found = trend(memory, "shop")
    assert [slot.rate for slot in found.slots if slot.calls] == [40, 20, 10, 5]
    assert counts(memory, "shop") == [(50, 20, 0), (110, 22, 22), (250, 25, 25), (800, 40, 40)]
    assert found.summary == (
        "Failures per 100 calls fell from 40 (2 Mar 2026, 50 calls) to 5 (23 Mar 2026, 800 calls)."
    )
    assert found.left_out == ""
    assert counts(memory)[0] == (100, 20, 0)


@pytest.mark.parametrize(
    ("first", "last", "words"),
    [
        ((3, 3), (4, 0), "no trend yet"),
        ((60, 6), (60, 3), "no clear change: 10 (2 Mar 2026, 60 calls), then 5"),
        ((60, 0), (60, 30), "rose from 0"),
    ],
)
def test_a_change_is_claimed_only_where_the_calls_show_it(memory, first, last, words):
    play_day(memory, 0, *first)
    play_day(memory, 20, *last)
    assert words in trend(memory).summary


def test_one_failed_call_at_the_end_does_not_turn_the_trend(memory):
    play_day(memory, 0, 60, 30)
    play_day(memory, 10, 99, 4)
    play_day(memory, 20, 1, 1)
    assert (
        "fell from 50 (2 Mar 2026, 60 calls) to 5 (12 Mar to 22 Mar 2026, 100 calls)" in trend(memory).summary
    )
    assert trend(memory).slots[-1].has_few_calls


def test_a_period_reaches_no_day_before_the_first_call_or_after_the_last(memory):
    play_day(memory, 2, 60, 30)
    play_day(memory, 282, 60, 3)
    summary = trend(memory).summary
    assert "from 50 (4 Mar to " in summary
    assert summary.endswith(" to 9 Dec 2026, 60 calls).")


def test_status_says_that_it_leaves_out_early_weeks(memory, cli):
    for week in range(10):
        play_day(memory, 7 * week, 2, 1)
    assert "--json adds 2 earlier weeks." in cli("status").output


def test_a_causes_small_chart_falls_with_its_rate(memory):
    play_a_falling_rate(memory)
    (row,) = views.overview(store_of(memory), "shop")["causes"]
    assert list(filter(None, row["spark"])) == [0.4, 0.2, 0.1, 0.05]


def test_a_resumed_run_counts_in_the_hours_of_its_calls(memory):
    play(memory, "long", ok("ls") | {"at": MONDAY + 3599.9}, red_test() | {"at": MONDAY + 3599.9})
    play(memory, "long", red_test() | {"at": MONDAY + 3600})
    assert counts(memory) == [(2, 1, 0), (1, 1, 0)]
    assert trend(memory).slots[0].period == "2 Mar 2026 00:00 to 01:00"


def test_calls_without_times_are_left_out_and_said_to_be(memory):
    play(memory, "mixed", *PYTHON_THEN_PYTHON3)
    assert trend(memory).summary == "There is no trend, since no call has a time."
    play(memory, "mixed", ok("ls") | {"at": MONDAY})
    assert counts(memory) == [(1, 0, 0)]
    assert trend(memory).left_out == "Left out of the trend: 2 calls without a time."
    assert trend(memory).total[1:] == (3, 1, 0)


def test_status_has_the_same_figures_by_week(memory, cli):
    play(memory, "untimed", *PYTHON_THEN_PYTHON3)
    assert "Week of" not in cli("status").output
    play_day(memory, 6, 10, 4)
    play_day(memory, 7, 20, 1)
    play(memory, "shop-6", ok("ls"), at=MONDAY + 21 * DAY)
    status = cli("status", "--json")
    assert [tuple(week.values()) for week in status["weeks"]] == [
        ("2026-03-02", 1, 10, 4, 0),
        ("2026-03-09", 1, 20, 1, 1),
        ("2026-03-23", 0, 1, 0, 0),
    ]
    assert [status[each] for each in ("runs", "calls", "failures", "repeats")] == [3, 33, 6, 1]
    assert "2 calls without a time" in status["trend"]


def test_pruning_calls_changes_nothing_and_pruning_runs_shortens_the_trend(memory, monkeypatch):
    monkeypatch.setattr(pruning, "KEPT_CALLS", 0)
    store, kept = store_of(memory), Settings().keep_days * DAY
    for day in range(5):
        play_day(memory, day, 20, 10 if day < 3 else 0)
    play_day(memory, 20, 20, 1)
    before = trend(memory)
    assert pruning.prune(store, Settings(), MONDAY + 30 * DAY + kept) == 6
    assert not store.runs.calls_after("shop-0", 0)
    assert trend(memory) == before
    store.runs.mention("shop-20", store.history.tallies()[0].cause.id, "briefing", 0)
    pruning.prune(store, Settings(), MONDAY + 10 * DAY + pruning.RUN_LIFETIMES * kept)
    assert store.runs.get("shop-2"), "it stays as evidence, while the healthy runs of its time are gone"
    assert counts(memory) == [(20, 1, 1)]
    assert "40 calls from a time whose other runs were pruned" in trend(memory).left_out


def test_an_import_counts_each_call_once(memory, cli, tmp_path, monkeypatch):
    with Memory(tmp_path / "other.db", live=False) as other:
        for call in (ok("ls") | {"at": MONDAY}, no_program("rg x") | {"at": MONDAY + 60}, ok("pwd")):
            play(other, "grows", call)
            export = tmp_path / "export.jsonl"
            with monkeypatch.context() as patch:
                patch.setenv("HOTSTOVE_DB", str(tmp_path / "other.db"))
                export.write_text(cli("export").stdout)
            cli("import", export)
            assert trend(memory) == trend(other)
    assert counts(memory) == [(2, 1, 0)]


def test_an_older_store_gets_its_counts_even_for_pruned_calls(memory):
    store = store_of(memory)
    play_day(memory, 0, 5, 1)
    for name in ("whole", "pruned"):
        play(memory, name, ok("ls") | {"at": MONDAY + DAY}, red_test() | {"at": MONDAY + 3 * DAY})
    store.forgetting.delete_calls("pruned")
    before = trend(memory)
    store.database.execute("DELETE FROM hourly_calls")
    for _ in range(2):
        store.tables.convert_old_rows()
        assert trend(memory) == before


def test_marks_are_the_projects_own_lessons_skills_and_first_briefing(memory, cli):
    play_runs(memory, 3, *PYTHON_THEN_PYTHON3, at=time.time() - 60)
    play(memory, "elsewhere", ok("ls"), project="blog", at=time.time())
    memory.run("next", "shop", "laptop").briefing()
    memory.teach("Use pnpm.", project="shop")
    memory.teach("Nobody has approved this.", project="shop", by_agent=True)
    cli("consolidate")
    cli("review", "approve", cli("review", "--json")[0]["id"], "--yes")
    assert [mark.text for mark in trend(memory, "shop").marks] == [
        "First briefing",
        "Lesson taught: Use pnpm.",
        "Skill approved: use-python3-instead-of-python",
    ]
    assert trend(memory, "blog").marks == []


@pytest.mark.parametrize("hours", [0, 1, 35, 36, 500, 2000, 9000, 500_000])
def test_an_axis_holds_every_call_in_few_slots(hours):
    calls = {1: 30, 1 + hours // 2: 30, 1 + hours: 30}
    axis = axis_of(calls)
    assert axis.slots <= SLOTS
    assert sum(axis.values(calls)) == sum(calls.values())
