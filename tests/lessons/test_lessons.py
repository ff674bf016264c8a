import pytest
from support import (
    MONOREPO,
    PIP_GUARD,
    PYTHON_THEN_PYTHON3,
    Agent,
    bad,
    no_module,
    no_program,
    ok,
    play,
    play_runs,
)


def told(memory, run_id="next"):
    agent = Agent(memory, run_id)
    briefing = agent.run.briefing().text
    agent.is_stuck_on(no_program("python b.py"))
    return "\n".join([briefing, *agent.told])


def test_lessons_are_listed_with_their_evidence(memory, cli):
    play_runs(memory, 2, *PYTHON_THEN_PYTHON3)
    (lesson,) = cli("lessons", "--json")
    wanted = {"origin": "observed", "status": "active", "scope": "machine", "project": None, "risk": "low"}
    assert {name: lesson[name] for name in wanted} == wanted
    shown = cli("lessons", lesson["id"][:6]).stdout
    assert all(part in shown for part in ("2 of 2 runs", "run-0", "worked: python3 app.py"))
    assert "no lesson has the id" in cli("lessons", "nothing", code=2).output


def test_striking_a_lesson_does_not_silence_its_cause_and_can_be_undone(memory, cli):
    play_runs(memory, 2, *PYTHON_THEN_PYTHON3)
    (lesson,) = cli("lessons", "--json")
    assert cli("review", "reject", lesson["id"], "--json")["status"] == "rejected"
    heard = told(memory)
    assert "`python` is not installed" in heard
    assert "python3" not in heard
    cli("review", "approve", lesson["id"], "--yes")
    assert "python3" in told(memory, "later")


@pytest.mark.parametrize("decisions", [["reject"], ["approve", "retire"]])
def test_rejecting_or_retiring_a_skill_stops_its_fix(memory, cli, decisions):
    play_runs(memory, 3, *PYTHON_THEN_PYTHON3)
    cli("consolidate")
    for decision in decisions:
        cli("review", decision, "use-python3-instead-of-python", "--yes")
    assert "python3" not in told(memory)


def test_an_approved_skill_is_a_lesson_that_can_be_struck(memory, cli):
    play_runs(memory, 3, *PYTHON_THEN_PYTHON3)
    cli("consolidate")
    cli("review", "approve", "use-python3-instead-of-python", "--yes")
    cli("review", "reject", next(each["id"] for each in cli("lessons", "--json") if each["kind"] == "skill"))
    assert "python3" not in told(memory)


def test_a_struck_recipe_is_not_told_in_parts(cli):
    cli("scan", MONOREPO)
    cli("review", "reject", cli("causes", "--json")[0]["fix"]["lesson"])
    text = cli("brief", "--project", "shop").stdout
    assert "npm run check" in text
    assert not any(part in text for part in ("retail", "bundle", "stg-eu2"))


def test_a_high_risk_lesson_is_told_once_a_person_accepts_the_risk(memory, cli):
    play_runs(memory, 2, PIP_GUARD, ok("pip install requests --break-system-packages"))
    (lesson,) = (each for each in cli("lessons", "--json") if each["risk"] == "high")
    assert lesson["status"] == "draft"
    assert "--accept-risk" in cli("review", "approve", lesson["id"], "--yes", code=2).output
    cli("review", "approve", lesson["id"], "--yes", "--accept-risk")
    assert "--break-system-packages" in memory.run("next", "shop", "laptop").briefing().text


def test_a_fix_gains_from_runs_that_follow_it_and_is_dropped_when_it_is_refused(memory, cli):
    play(memory, "first", bad("shop list --all", "error: unknown option '--all'"), ok("shop list --every"))
    play(memory, "sync", bad("shop sync", "shop: error: no profile"), ok("shop sync --profile dev"))
    play(memory, "follows", ok("shop sync --profile dev"))
    assert "add `--profile dev` (worked in 2 runs)" in cli("brief", "--project", "shop").stdout
    play(memory, "refused", bad("shop sync --profile dev", "error: unknown option '--profile'"))
    assert "--profile dev" not in cli("brief", "--project", "shop").stdout


def test_causes_with_one_remedy_share_a_lesson_and_a_draft(memory, cli):
    for name in ("yaml", "httpx", "jinja2"):
        play(memory, name, no_module(f"python3 {name}_job.py", name), ok(f"poetry run python3 {name}_job.py"))
    cli("consolidate")
    assert [len(each["causes"]) for each in cli("lessons", "--json")] == [3]
    (skill,) = cli("skills", "--json")
    cli("review", "approve", skill["id"], "--yes")
    for name in ("yaml", "jinja2"):
        assert skill["name"] in play(memory, f"later-{name}", no_module("python3 x.py", name))[0].advice


def test_drafts_without_a_remedy_are_listed_apart(memory, cli):
    play_runs(memory, 3, *PYTHON_THEN_PYTHON3, bad("frob sync", "Error: n: this assertion is unnecessary"))
    cli("consolidate")
    assert [(each["name"], each["has_remedy"]) for each in cli("skills", "--json")] == [
        ("use-python3-instead-of-python", True),
        ("frob-sync-fails", False),
    ]
    walked = cli("review", input="s\nn\n").stdout
    assert "Draft 1 of 1" in walked
    assert "1 draft with no known remedy" in walked
    assert "frob" not in walked


def test_forgetting_a_run_takes_its_lessons_along(memory, cli):
    play(memory, "only", *PYTHON_THEN_PYTHON3)
    assert len(cli("lessons", "--json")) == 1
    cli("forget", "--run", "only", "--yes")
    assert cli("lessons", "--json") == []
