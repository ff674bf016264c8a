"""Delivery, effect, trials, and what becomes of skills and causes."""

import random
import time
from itertools import count

import pytest
from support import NO_TARGET, PYTHON_THEN_PYTHON3, Agent, no_module, no_program, ok, play, play_runs

from hotstove.maintenance import pruning
from hotstove.memory import store_of
from hotstove.skills.statistics import drop_in_rate, evidence
from hotstove.skills.trials import ENOUGH_EVIDENCE

MISTAKE, RIGHT = PYTHON_THEN_PYTHON3
NUMBERS = count()


@pytest.fixture
def draft(memory, cli):
    play_runs(memory, 4, *PYTHON_THEN_PYTHON3)
    cli("consolidate")
    return cli("skills", "--json")[0]["id"]


def work(memory, errs):
    """One run. `errs` decides from the briefing whether the agent makes the mistake."""
    agent = Agent(memory, f"work-{next(NUMBERS)}")
    briefing = agent.run.briefing().text
    agent.does(*([MISTAKE] if errs(briefing) else []), RIGHT)
    agent.run.end()
    return "\n".join([briefing, *agent.told])


def published(home):
    return [path for folder in (".claude", ".agents") for path in (home / folder).rglob("SKILL.md")]


def skill(cli, skill_id):
    return cli("skills", skill_id, "--json")


def states(cli):
    cli("consolidate")
    return [cause["state"] for cause in cli("causes", "--json")]


def until_verdict(memory, cli, draft, errs):
    cli("review", "approve", draft, "--trial", "--yes")
    while not store_of(memory).skills.get(draft).verdict:
        work(memory, errs)


def test_the_whole_life_of_a_skill(memory, cli, home, draft):
    assert skill(cli, draft)["proof"]["verdict"] == "PASS"
    assert skill(cli, draft)["status"] == "draft"
    cli("review", "approve", draft, "--trial", "--yes")
    heard = []
    while skill(cli, draft)["status"] == "trial":
        assert not published(home)
        heard.append(work(memory, lambda briefing: "python3" not in briefing))
    trial = skill(cli, draft)["effect"]["trial"]
    assert (trial["verdict"], trial["shown_recurrences"]) == ("helps", 0)
    assert sum(not text.strip() for text in heard) == trial["withheld"] == trial["withheld_recurrences"]
    assert len(published(home)) == 2

    for _ in range(25):
        work(memory, lambda _: False)
    assert states(cli) == ["resolved"]
    assert skill(cli, draft)["flag"] is None  # runs that were told are no sign that the cause has gone
    play(memory, "again", MISTAKE)
    assert states(cli) == ["regressed"]
    assert "come back" in cli("status").output

    cli("review", "retire", draft)
    assert not published(home)
    retired = skill(cli, draft)
    assert [review["decision"] for review in retired["reviews"]] == ["trial", "verdict", "retire"]
    assert retired["effect"]["runs_shown"] > 25
    assert "python3" not in work(memory, lambda _: True)  # neither the skill nor its fix
    assert cli("consolidate", "--json")["drafts"] == 0


def test_a_harmful_skill_is_flagged_and_neither_it_nor_its_fix_is_told(memory, cli, home, draft):
    until_verdict(memory, cli, draft, lambda briefing: "approved skill" in briefing)
    assert "harms" in skill(cli, draft)["flag"]
    assert not published(home)
    assert "python3" not in work(memory, lambda _: True)
    cli("review", "approve", draft, "--yes", code=2)


def test_a_skill_that_causes_other_failures_harms(memory, cli, draft):
    cli("review", "approve", draft, "--trial", "--yes")
    while not store_of(memory).skills.get(draft).verdict:
        run = memory.run(f"work-{next(NUMBERS)}", "shop", "laptop")
        run.record(**(NO_TARGET if "approved skill" in run.briefing().text else RIGHT))
        run.end()
    assert skill(cli, draft)["effect"]["trial"]["verdict"] == "harms"


def test_without_a_clear_effect_a_person_decides(memory, cli, home, draft, monkeypatch):
    monkeypatch.setattr("hotstove.skills.trials.MAX_RUNS", 4)
    until_verdict(memory, cli, draft, lambda _: True)  # a held call counts as a recurrence too
    trial = skill(cli, draft)["effect"]["trial"]
    assert (trial["verdict"], trial["shown_recurrences"] + trial["withheld_recurrences"]) == (
        "no clear effect",
        4,
    )
    assert not published(home)
    cli("review", "approve", draft, "--yes")
    assert len(published(home)) == 2


def test_a_trial_publishes_where_the_reviewer_said(memory, cli, draft, tmp_path):
    cli("review", "approve", draft, "--trial", "--yes", "--to", tmp_path)
    while not list(tmp_path.iterdir()):
        work(memory, lambda briefing: not briefing)
    assert skill(cli, draft)["path"].startswith(str(tmp_path))


def test_the_test_stays_valid_however_often_it_is_looked_at():
    chance, alarms = random.Random(0), 0
    for _ in range(300):
        arms = [0, 0]
        for _ in range(200):
            arms[chance.random() < 0.5] += 1
            if evidence(*arms) >= ENOUGH_EVIDENCE:
                alarms += 1
                break
    assert 0 < alarms <= 300 * 0.05


def test_the_interval_is_newcombes():
    """The first example of Newcombe (1998): 56/70 against 48/80."""
    assert drop_in_rate((56, 70), (48, 80)) == pytest.approx((0.2, 0.0524, 0.3339), abs=1e-4)


def test_an_active_skill_comes_with_the_briefing_the_failure_and_the_hold(memory, cli, draft, configure):
    configure("unreviewed_fixes = false")
    name = cli("review", "approve", draft, "--yes", "--json")["name"]
    agent = Agent(memory)
    words = f"The approved skill `{name}` says: Use `python3` instead of `python`"
    assert words in agent.run.briefing().text
    assert words in agent.does(MISTAKE).reason
    assert words in play(memory, "unchecked", MISTAKE)[0].advice
    assert memory.run("elsewhere", "shop", "server").briefing().text == ""


def test_the_effect_is_estimated_once_there_is_enough_data(memory, cli, draft):
    cli("review", "approve", draft, "--yes")
    work(memory, lambda _: True)
    effect = skill(cli, draft)["effect"]
    assert (effect["prevented"], effect["interval"]) == (None, None)
    assert "too little data" in effect["summary"]
    for number in range(11):
        work(memory, lambda _, number=number: number < 2)
    effect = skill(cli, draft)["effect"]
    assert [effect[name] for name in ("runs_shown", "times_followed", "recurrences", "prevented")] == [
        12,
        12,
        3,
        9,
    ]
    assert effect["interval"][0] < 9 < effect["interval"][1]
    assert "Shown in 12 runs, about 9 failures prevented" in effect["summary"]
    assert "observational" in effect["summary"]


def test_a_skill_after_which_runs_fail_more_is_flagged(memory, cli):
    for number in range(30):
        play(memory, f"before-{number}", *([MISTAKE] if number % 10 == 0 else []), RIGHT)
    cli("consolidate")
    (draft,) = cli("skills", "--json")
    cli("review", "approve", draft["id"], "--yes")
    for _ in range(20):
        work(memory, lambda _: True)
    assert cli("consolidate", "--json")["flagged"] == [draft["id"]]
    assert "more often" in skill(cli, draft["id"])["flag"]


def test_a_skill_whose_cause_has_gone_is_flagged(memory, cli, draft):
    cli("review", "approve", draft, "--yes")
    play(memory, "later", ok("python app.py"))
    assert states(cli) == ["resolved"]
    assert "has gone" in skill(cli, draft)["flag"]


def test_new_evidence_proposes_a_revision_that_needs_its_own_approval(memory, cli, home):
    play_runs(memory, 3, MISTAKE)
    cli("consolidate")
    old = cli("review", "approve", cli("skills", "--json")[0]["id"], "--yes", "--json")
    play_runs(memory, 2, *PYTHON_THEN_PYTHON3, name="later")
    assert [cli("consolidate", "--json")["drafts"] for _ in range(2)] == [1, 0]
    _, new = cli("skills", "--json")
    assert (new["status"], new["revises"]) == ("draft", old["id"])
    assert "python3" not in published(home)[0].read_text()
    cli("review", "approve", new["id"], "--yes")
    assert ["python3" in path.read_text() for path in published(home)] == [True, True]
    assert skill(cli, old["id"])["status"] == "retired"


def test_a_cause_is_new_then_ongoing_or_ignored(memory, cli):
    (result,) = play(memory, "one", MISTAKE)
    assert states(cli) == ["new"]
    play(memory, "two", MISTAKE)
    assert states(cli) == ["ongoing"]
    cli("ignore", result.cause.id)
    assert states(cli) == ["ignored"]


def test_a_merge_covers_later_failures_and_can_be_undone(memory, cli):
    python = play_runs(memory, 2, *PYTHON_THEN_PYTHON3)
    pip = play_runs(memory, 1, no_program("pip list"), name="pip")
    cli("merge", python.id, pip.id)
    assert play(memory, "later", *PYTHON_THEN_PYTHON3)[0].cause.id == pip.id
    ((cause_id, failures, fix),) = [(c["id"], c["failures"], c["fix"]) for c in cli("causes", "--json")]
    assert (cause_id, failures, fix["worked"]) == (pip.id, 4, 3)
    cli("merge", pip.id, python.id, code=2)
    cli("merge", python.id, "--undo")
    apart = [(c["id"], c["failures"], c["fix"] and c["fix"]["worked"]) for c in cli("causes", "--json")]
    assert apart == [(python.id, 3, 3), (pip.id, 1, None)]


def test_two_cycles_never_run_at_once(memory, cli):
    lock = store_of(memory).database.try_lock("consolidation")
    assert cli("consolidate", "--json") == {"ran": False}
    assert play(memory, "meanwhile", MISTAKE)[0].cause
    lock.close()
    assert cli("consolidate", "--json")["ran"]


def test_a_runs_end_consolidates_only_when_that_is_due(live, cli):
    for name, left in (("first", 0), ("second", 2)):
        play(live, name, no_program(name), at=time.time() - 40 * 86400)
        live.run(name).end()
        assert cli("consolidate", "--json")["expired"] == left


def test_old_calls_are_pruned_and_a_scan_does_not_bring_them_back(memory, cli, tmp_path, monkeypatch):
    monkeypatch.setattr(pruning, "KEPT_CALLS", 1)
    line = '{"run": "%s", "tool": "bash", "input": {"command": "rg"}, "ok": false, "at": %d, "output": "rg: command not found"}\n'
    text = "".join(line % (f"{days} days", time.time() - days * 86400) for days in (400, 100, 1))
    (tmp_path / "a.jsonl").write_text(text)
    cli("scan", tmp_path)
    assert [cli("consolidate", "--json")["pruned"] for _ in range(2)] == [2, 0]
    assert [len(store_of(memory).runs.calls_after(f"{days} days", 0)) for days in (400, 100, 1)] == [0, 0, 1]
    (tmp_path / "a.jsonl").write_text(text + "\n")
    assert cli("scan", tmp_path, "--json")["calls"] == 0
    assert cli("causes", "--json")[0]["failures"] == 2


def test_sync_brings_another_users_folders_in_line(cli, draft, tmp_path, monkeypatch):
    def sync_elsewhere():
        with monkeypatch.context() as other:
            for name in ("HOME", "USERPROFILE"):
                other.setenv(name, str(tmp_path))
            return cli("skills", "sync", "--json")

    assert sync_elsewhere()["written"] == []
    cli("review", "approve", draft, "--yes")
    assert [len(sync_elsewhere()["written"]) for _ in range(2)] == [2, 0]
    edited, _ = published(tmp_path)
    edited.write_text("mine")
    cli("review", "retire", draft)
    assert len(sync_elsewhere()["removed"]) == 1
    assert published(tmp_path) == [edited]


def test_a_skill_reaches_a_new_project_once_two_have_met_its_cause(memory, cli):
    for project in ("shop", "blog"):
        play_runs(memory, 2, no_module("python3 a.py", "yaml"), name=project, project=project)
    cli("consolidate")
    cli("review", "approve", "python-cannot-import-yaml", "--yes")
    assert "approved skill" in memory.run("new", "wiki", "laptop").briefing().text
