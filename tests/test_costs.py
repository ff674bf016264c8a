"""What failures cost in time and tokens, and how causes are ranked by it."""

import json

import pytest
from support import bad, no_module, no_program, ok, play, play_runs, tool

from hotstove.learning.catching_up import catch_up
from hotstove.memory import Memory, store_of
from hotstove.reports import costs
from hotstove.store.spending import Spent, renew_figures

DOOMED = "ERROR: No matching distribution found for torch==0.1"


def took(call, seconds=None, tokens=None):
    return call | {"seconds": seconds, "tokens": tokens}


RECOVERY = (
    took(no_program("python app.py"), 2, 1000),
    took(ok("ls /usr/bin"), 0.5, 200),
    took(ok("python3 app.py"), 30, 5000),
)


def cost_of(causes):
    return [(each["calls_spent"], each["seconds_spent"], each["tokens_spent"]) for each in causes]


def test_a_failure_costs_its_own_call_and_those_before_the_fix(memory, cli):
    cause = play_runs(memory, 2, *RECOVERY)
    assert cost_of(cli("causes", "--json")) == [(4, 5, 2400)]
    assert "It cost 4 calls, 5 s and 2.4k tokens." in (text := cli("causes", cause.id).output)
    assert "cached input" in text


def test_unknown_is_not_zero_and_partly_known_is_at_least(memory, cli):
    (failed,) = play(memory, "one", no_program("rg todo"))
    assert cost_of(cli("causes", "--json")) == [(1, None, None)]
    assert "1 call (time and tokens unknown)" in cli("causes", failed.cause.id).output
    assert "The cost in time and tokens is unknown" in cli("causes").output
    play(memory, "two", took(no_program("rg todo"), 1.99))
    assert "2 calls and at least 1.9 s (tokens unknown)" in cli("causes", failed.cause.id).output


def test_a_narrow_terminal_has_one_column_for_the_cost(memory, cli, monkeypatch):
    play(memory, "one", *RECOVERY)
    monkeypatch.setenv("COLUMNS", "80")
    text = cli("causes").output
    assert [words for words in ("Cost", "2 calls", "2.5 s", "1.2k tokens") if words not in text] == []


def test_a_call_that_served_two_recoveries_counts_once(memory, cli):
    failures = no_program("rg todo"), no_module("python3 app.py", "yaml")
    later = ok("cat README.md"), ok("pip install pyyaml"), ok("python3 app.py"), ok("grep -R todo")
    play(memory, "one", *(took(call, 10**power) for power, call in enumerate((*failures, *later))))
    spent = {each["subject"]: each["seconds_spent"] for each in cli("causes", "--json")}
    assert spent == {"python yaml": 1110, "rg": 10001}


def test_a_subagents_time_is_not_counted_again_in_its_parent(memory, cli):
    play(memory, "one", RECOVERY[0], took(tool("Task", prompt="Find Python"), 60, 200), RECOVERY[2])
    play(memory, "one/helper", took(no_program("python app.py"), 50, 1))
    assert cost_of(cli("causes", "--json")) == [(3, 52, 1201)]


def test_a_slow_failure_outweighs_a_common_typo_except_in_json(memory, cli, tmp_path):
    typo = play_runs(memory, 4, took(no_program("gti status"), 0.01, 30_000), name="typo")
    install = play_runs(memory, 2, took(bad("pip install torch==0.1", DOOMED), 49, 30_000), name="install")
    untimed = play_runs(memory, 3, no_program("rg todo"), name="untimed")
    assert [each["id"] for each in cli("causes", "--json")] == [typo.id, untimed.id, install.id]
    (tmp_path / "calls.jsonl").write_text(json.dumps({"run": "other", **ok("ls")}))
    for command in (["causes"], ["scan", tmp_path / "calls.jsonl"], ["status"]):
        text = cli(*command).output.rpartition("Costliest causes")[2]
        assert text.index(install.id) < text.index(typo.id) < text.index(untimed.id), command


def test_the_cost_outlasts_the_calls(memory, cli):
    play(memory, "one", *RECOVERY)
    store = store_of(memory)
    catch_up(store)
    store.forgetting.delete_calls("one")
    play(memory, "one", took(ok("ls"), 7, 7))
    assert cost_of(cli("causes", "--json")) == [(2, 2.5, 1200)]


def test_figures_that_come_after_learning_are_added(memory, cli):
    play(memory, "one", *(call | {"tokens": None} for call in RECOVERY))
    assert cost_of(cli("causes", "--json")) == [(2, 2.5, None)]
    renew_figures(store_of(memory).database, "one", {1: (None, 10), 2: (None, 20), 3: (None, 40)})
    assert cost_of(cli("causes", "--json")) == [(2, 2.5, 30)]


@pytest.mark.parametrize("known_calls", [0, 1, 3])
def test_an_import_brings_the_cost_once(memory, cli, tmp_path, monkeypatch, known_calls):
    calls = [call | {"call_id": str(number), "at": 1e9 + number} for number, call in enumerate(RECOVERY)]
    other = Memory(tmp_path / "other.db", live=False)
    play(other, "one", *calls)
    other.close()
    with monkeypatch.context() as patch:
        patch.setenv("HOTSTOVE_DB", str(tmp_path / "other.db"))
        cli("causes")
        cli("export", tmp_path / "export.jsonl")
    play(memory, "one", *(call | {"tokens": None} for call in calls[:known_calls]))
    for _ in range(2):
        cli("import", tmp_path / "export.jsonl")
        assert cost_of(cli("causes", "--json")) == [(2, 2.5, 1200)]


@pytest.mark.parametrize(
    ("spent", "words"),
    [
        (Spent(1, 0.0, 0, 1, 1), "1 call, 0 ms and 0 tokens"),
        (Spent(1, 49.2, 999_700, 1, 1), "1 call, 49 s and 1M tokens"),
        (Spent(2, 179.9, 999_700, 1, 1), "2 calls, at least 2.9 min and at least 999k tokens"),
        (Spent(1200, 9000.0, None, 1200, 0), "1,200 calls and 2.5 h (tokens unknown)"),
        (Spent(), "0 calls"),
    ],
)
def test_wording(spent, words):
    assert costs.in_words(costs.figures(spent)) == words


def test_the_review_queue_has_the_slow_cause_first(memory, cli):
    play_runs(memory, 5, took(no_program("python app.py"), 0.01), ok("python3 app.py"), name="quick")
    slow = play_runs(memory, 3, took(no_program("pip list"), 49), ok("pip3 list"), name="slow")
    cli("consolidate")
    queue = cli("review", "--json")
    assert (len(queue), queue[0]["cause"]) == (2, slow.id)


def test_a_skills_effect_has_time_and_tokens(memory, cli):
    play_runs(memory, 4, *RECOVERY)
    cli("consolidate")
    skill = cli("skills", "--json")[0]["id"]
    cli("review", "approve", skill, "--yes")
    for number in range(6):
        memory.run(f"later-{number}", "shop", "laptop").briefing()
        play(memory, f"later-{number}", ok("python3 app.py"))
    effect = cli("skills", skill, "--json")["effect"]
    assert cost_of([effect["before"], effect["after"]]) == [(8, 10, 4800), (0, None, None)]
    assert (effect["prevented"], effect["seconds_saved"], effect["tokens_saved"]) == (6, 15, 7200)
    assert "saved an estimated 15 s and 7.2k tokens" in cli("skills", skill).output
