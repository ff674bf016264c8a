"""Pruning, import, drafting and resolving keep what is true, and state nothing else."""

import json
import time

import pytest
from support import PYTHON_THEN_PYTHON3, Agent, bad, no_file, no_module, no_program, ok, play, play_runs, tool

from hotstove.maintenance import pruning
from hotstove.memory import store_of
from hotstove.settings import Settings
from hotstove.skills import document
from hotstove.skills.foreign import add_foreign_drafts, foreign_draft

MISTAKE, RIGHT = PYTHON_THEN_PYTHON3
YAML = no_module("python3 a.py", "yaml")


def days_ago(days):
    return time.time() - days * 86400


def states(cli):
    cli("consolidate")
    return [cause["state"] for cause in cli("causes", "--json")]


@pytest.fixture
def prunes(monkeypatch):
    monkeypatch.setattr(pruning, "KEPT_CALLS", 1)


@pytest.fixture
def elsewhere(cli, monkeypatch, tmp_path):
    """Runs a command on a second store."""

    def run(*arguments, **more):
        with monkeypatch.context() as other:
            other.setenv("HOTSTOVE_DB", str(tmp_path / "other.db"))
            return cli(*arguments, **more)

    return run


def test_pruning_keeps_a_memory_that_newer_runs_confirmed(memory, cli, prunes):
    play(memory, "old", no_program("rg x"), at=days_ago(400))
    play_runs(memory, 3, no_program("rg x"), at=days_ago(1))
    cli("consolidate")
    assert store_of(memory).runs.get("old") is None
    assert Agent(memory, "next").check(no_program("rg x")).held


@pytest.mark.parametrize("approved", [False, True])
def test_pruning_keeps_the_evidence_of_what_is_still_told(approved, memory, cli, prunes):
    for number in range(6):
        play(memory, f"old-{number}", *PYTHON_THEN_PYTHON3, at=days_ago(410 - number))
    if approved:
        cli("consolidate")
        cli("review", "approve", cli("skills", "--json")[0]["id"], "--yes")
    play_runs(memory, 2, RIGHT, at=days_ago(1))
    cli("consolidate")
    assert "python3" in memory.run("next", "shop", "laptop").briefing().text
    assert store_of(memory).runs.get("old-0") is None


def test_pruning_keeps_a_cause_ignored_and_lets_its_run_go_on(memory, cli, prunes, tmp_path):
    cause = play(memory, "old", no_file("a.toml"), at=days_ago(400))[0].cause
    play(memory, "new", ok("ls"))
    cli("ignore", cause.id)
    assert cli("consolidate", "--json")["pruned"] == 1
    call = no_file("a.toml") | {"run": "old", "project": "shop", "cwd": "/srv/shop", "at": days_ago(0)}
    (tmp_path / "a.jsonl").write_text(json.dumps(call))
    assert cli("scan", tmp_path / "a.jsonl", "--json")["calls"] == 1
    assert states(cli) == ["ignored"]


@pytest.mark.parametrize("rejected", [False, True])
def test_an_agents_proposal_does_not_stop_drafting(rejected, memory, cli):
    cause = play(memory, "first", MISTAKE)[0].cause
    text = document.render("give-up", "Stop.", {"source": "agent"}, "## Remediation\n\nGive up.")
    (proposal,) = add_foreign_drafts(store_of(memory), Settings(), [foreign_draft(text, cause.id, "it")])
    if rejected:
        cli("review", "reject", proposal.id)
    play_runs(memory, 3, *PYTHON_THEN_PYTHON3)
    assert [cli("consolidate", "--json")["drafts"] for _ in range(2)] == [1, 0]


def test_a_rejected_draft_stops_only_its_own_remedy(memory, cli):
    play_runs(memory, 3, MISTAKE)
    cli("consolidate")
    for name, drafts in (("found", 1), ("again", 0)):
        cli("review", "reject", cli("review", "--json")[0]["id"])
        play_runs(memory, 3, *PYTHON_THEN_PYTHON3, name=name)
        assert cli("consolidate", "--json")["drafts"] == drafts


def test_import_adds_the_new_calls_of_a_known_run(memory, cli, elsewhere, tmp_path):
    play(memory, "r", ok("ls"))
    elsewhere("import", "-", input=cli("export").stdout)
    (tmp_path / "a.jsonl").write_text(json.dumps(no_file("a.toml") | {"run": "r", "at": time.time()}))
    elsewhere("scan", tmp_path / "a.jsonl")
    play(memory, "r", *PYTHON_THEN_PYTHON3)
    text = cli("export").stdout
    assert [elsewhere("import", "-", "--json", input=text)["calls"] for _ in range(2)] == [2, 0]
    status = elsewhere("status", "--json")
    assert (status["calls"], status["failures"]) == (4, 2)
    fixes = {each["subject"]: each["fix"] for each in elsewhere("causes", "--json")}
    assert "python3" in fixes["python"]["text"]


@pytest.mark.parametrize("kind", ["run", "project", "cause"])
def test_import_does_not_bring_back_what_was_forgotten(kind, memory, cli):
    cause = play(memory, "private", *[no_file("salaries.csv")] * 3, project="payroll")[0].cause
    play(memory, "other", no_program("rg x"))
    cli("consolidate")
    text = cli("export").stdout
    cli(
        "forget",
        *{"run": ("--run", "private"), "project": ("--project", "payroll"), "cause": (cause.id,)}[kind],
        "--yes",
    )
    before = cli("status", "--json")
    cli("import", "-", input=text)
    assert "salaries" not in cli("export").stdout
    assert cli("status", "--json") == before


@pytest.mark.parametrize(
    ("call", "where"),
    [
        (ok("ls"), {"project": "wiki"}),
        (ok("ls"), {"project": "shop"}),
        (tool("Read", file_path="a"), {"project": "blog"}),
    ],
)
def test_only_runs_that_could_have_met_a_cause_resolve_it(call, where, memory, cli):
    for project in ("shop", "blog"):
        play_runs(memory, 3, YAML, name=project, project=project)
    play_runs(memory, 12, call, name="quiet", **where)
    assert states(cli) == ["ongoing"]
    for project in ("shop", "blog"):
        play_runs(memory, 12, ok("ls"), name=f"later-{project}", project=project)
    assert states(cli) == ["resolved"]


def test_another_machine_does_not_resolve_a_missing_program(memory, cli):
    play_runs(memory, 3, MISTAKE)
    play_runs(memory, 12, ok("python app.py"), name="ci", machine="server")
    assert states(cli) == ["ongoing"]


@pytest.mark.parametrize("later", [ok("ls"), ok("python3 a.py")])
def test_the_order_of_reading_resolves_nothing(later, cli, tmp_path):
    calls = [each | {"run": f"r{n}", "project": "shop"} for n, each in enumerate([YAML] * 3 + [later] * 12)]
    (tmp_path / "a.jsonl").write_text("\n".join(map(json.dumps, calls)))
    cli("scan", tmp_path / "a.jsonl")
    assert states(cli) == ["ongoing"]


def test_a_warning_counts_runs_as_the_list_of_causes_does(memory, cli):
    play_runs(memory, 9, YAML, name="blog", project="blog")
    play_runs(memory, 2, YAML)
    assert [cli("causes", *only, "--json")[0]["runs"] for only in (("--project", "shop"), ())] == [2, 11]
    assert "(2 runs here, 11 in all)" in memory.run("next", "shop", "laptop").briefing().text


def test_a_cause_shows_the_count_that_a_briefing_gives_for_its_fix(memory, cli):
    cause = play_runs(memory, 2, *PYTHON_THEN_PYTHON3)
    play_runs(memory, 9, RIGHT, name="later")
    assert "worked in 11 runs" in memory.run("next", "shop", "laptop").briefing().text
    assert "worked in 11 of 11 runs" in cli("causes", cause.id).output


def test_a_shared_draft_is_proved_and_measured_against_all_its_causes(memory, cli):
    def needs_uv(module):
        return bad("python a.py", no_module("", module)["output"]), ok("uv run python a.py")

    for module in ("yaml", "httpx"):
        play_runs(memory, 2, *needs_uv(module), name=module)
    cli("consolidate")
    (draft,) = cli("skills", "--json")
    backtest = cli("skills", draft["id"], "--json")["proof"]["backtest"]
    assert (backtest["failures_met"], backtest["independent_runs"], backtest["fix_worked"]) == (4, 4, 4)
    cli("review", "approve", draft["id"], "--yes")
    for module in ("yaml", "httpx"):
        memory.run(f"told-{module}", "shop", "laptop").briefing()
        play(memory, f"told-{module}", *needs_uv(module))
    effect = cli("skills", draft["id"], "--json")["effect"]
    assert (effect["before"]["recurrences"], effect["recurrences"]) == (4, 2)
