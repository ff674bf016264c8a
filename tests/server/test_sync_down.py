"""What a machine receives from the team's server, and what its runs are then told."""

import threading
import time

import pytest
from support import NO_TARGET, PIP_GUARD, bad, no_module, no_program, ok, play, play_runs

from hotstove import Memory
from hotstove.lessons.listing import all_lessons, decide_on
from hotstove.lessons.recall import recall
from hotstove.machine.projects import find_project
from hotstove.maintenance.forgetting import forget_for_good
from hotstove.memory import store_of
from hotstove.server import copies
from hotstove.settings import Settings
from hotstove.skills.drafting import draft_skills
from hotstove.skills.life import conclude_trials
from hotstove.skills.review import Reviewer
from hotstove.store.runs import RunRow
from hotstove.team.connection import Server, ServerError
from hotstove.team.receiving import receive

SHOP = "example.com/team/shop"
MAKE = (NO_TARGET, ok("make dist"))
FROB = (no_program("frob app.py"), ok("frob3 app.py"))
NO_DATABASE = bad("npm test", "Error: connect ECONNREFUSED 127.0.0.1:5432")
NO_URL = bad("npm test", "Error: environment variable DATABASE_URL is not set")
RECIPE = (
    NO_URL,
    NO_DATABASE | {"input": {"command": "DATABASE_URL=db npm test"}},
    ok("docker compose up -d db"),
    ok("DATABASE_URL=db npm test"),
)
RISKY = (PIP_GUARD, ok("pip install --break-system-packages requests"))
WHERE = {"project": SHOP, "machine": "ci"}


class Laptop:
    def __init__(self, path, address, machine):
        self.memory, self.machine = Memory(path, live=False), machine
        self.store, self.server = store_of(self.memory), Server(address, "agent-token")

    def receive(self, **settings):
        return receive(self.store, Settings(**settings), self.server, SHOP, self.machine, 30)

    def briefing(self, run_id="next"):
        self.receive()
        return self.memory.run(run_id, SHOP, self.machine).briefing().text


@pytest.fixture
def team(memory):
    """The server's store."""
    return store_of(memory)


@pytest.fixture
def laptop(address, tmp_path):
    made = []

    def make(machine="ci"):
        made.append(Laptop(tmp_path / f"{len(made)}.db", address, machine))
        return made[-1]

    yield make
    for each in made:
        each.memory.close()


def lesson_with(store, words):
    return next(each for each in all_lessons(store) if words in each.text and each.kind != "skill")


def approve(store, words, trial=False):
    draft_skills(store, Settings())
    skill = next(each for each in store.skills.all("draft") if words in each.text)
    return Reviewer(store, Settings()).approve(skill, [], trial=trial)


def all_that_is_told(memory, run_id, machine, briefed=True):
    run = memory.run(run_id, SHOP, machine)
    told = list(run.briefing()) if briefed else []
    for call in (NO_URL, FROB[0], NO_TARGET, PIP_GUARD, no_module("python3 a.py", "yaml"), ok("npm install")):
        decision = run.check(call["tool"], call["input"], cwd="/srv/shop")
        if decision.held and "rule" not in decision.reason:
            told.append("")  # failure memories stay where they were made
        else:
            told.append(decision.reason)
        told.append(run.record(**call, cwd="/srv/shop").advice)
    return told


@pytest.mark.parametrize("machine", ["ci", "another"])
@pytest.mark.parametrize("skills", ["none", "active", "trial"])
@pytest.mark.parametrize("briefed", [True, False])
def test_a_new_runner_is_told_what_a_run_on_the_servers_store_is(
    memory, team, laptop, machine, skills, briefed
):
    for name, calls in enumerate((MAKE, FROB, RECIPE, RISKY, [no_module("python3 a.py", "yaml")])):
        play_runs(memory, 3, *calls, name=name, **WHERE)
    memory.teach("This repository uses pnpm.", avoid="npm install", use="pnpm install", project=SHOP)
    memory.teach("Push to main.", project=SHOP, by_agent=True)
    if skills != "none":
        approve(team, "make dist", trial=skills == "trial")
        approve(team, "frob3", trial=skills == "trial")
    team.database.execute("DELETE FROM memories")  # holds from failures do not come down
    runner = laptop(machine)
    runner.receive()
    told = all_that_is_told(runner.memory, "first", machine, briefed)
    assert told == all_that_is_told(memory, "first", machine, briefed)
    words = "\n".join(map(str, told))
    assert "docker compose up -d db" in words
    assert "goes against this project's rule" in words
    assert "Push to main" not in words
    assert "break-system-packages" not in words + runner.store.team.copy(SHOP, machine).body
    if skills != "trial":
        assert "make dist" in words
        assert not briefed or ("frob3" in told[0]) == (machine == "ci")


def test_a_trial_has_the_same_arms_everywhere_and_only_the_server_ends_it(memory, team, laptop):
    play_runs(memory, 3, *MAKE, **WHERE)
    skill, runner = approve(team, "make dist", trial=True), laptop()
    for number in range(24):
        assert runner.briefing(f"r{number}") == memory.run(f"r{number}", SHOP, "ci").briefing().text
    arms = [each for each, _ in runner.store.exposures.of_skill(skill.id)]
    assert sorted(arms) == sorted(each for each, _ in team.exposures.of_skill(skill.id))
    assert {each.arm for each in arms} == {"shown", "withheld"}
    for each in arms:
        play(runner.memory, each.run_id, NO_TARGET if each.arm == "withheld" else ok("make dist"), **WHERE)
    assert conclude_trials(runner.store, Settings()) == []


@pytest.mark.parametrize("how", ["retire", "cause", "project", "run"])
@pytest.mark.parametrize(
    "calls", [MAKE, RECIPE, [no_module("python3 a.py", "yaml")]], ids=["fix", "recipe", "warning"]
)
def test_what_the_server_withdraws_goes_although_the_laptop_learnt_it_too(memory, team, laptop, how, calls):
    ada = laptop()
    for each in (memory, ada.memory):
        play_runs(each, 3, *calls, **WHERE)
    assert ada.briefing("before").count("\n- ") == 1
    if how == "retire":
        for lesson in all_lessons(team):
            decide_on(team, lesson, "retired", "")
        for lesson in all_lessons(team):  # the warning that takes a remedy's place
            decide_on(team, lesson, "retired", "")
    names = {
        "cause": [each.id for each in team.causes.met_by("run-0")],
        "project": [SHOP],
        "run": ["run-0", "run-1", "run-2"],
    }
    for name in names.get(how, []):
        forget_for_good(team, Settings(), how, name)
    assert ada.briefing("after") == ""
    assert not [each for each in all_lessons(ada.store) if each.status == "active"]
    assert play(ada.memory, "after", calls[0], **WHERE)[0].advice == ""


def test_the_laptops_runs_count_once_and_its_unsent_lessons_are_told_too(memory, laptop):
    ada = laptop()
    play_runs(memory, 5, *MAKE, **WHERE)
    play_runs(ada.memory, 2, *MAKE, **WHERE)
    play_runs(ada.memory, 2, *FROB, name="unsent", **WHERE)
    text = ada.briefing()
    assert (text.count("make dist"), text.count("frob3")) == (1, 1)
    assert (lesson_with(ada.store, "make dist").worked, lesson_with(ada.store, "frob3").team) == (5, "")


def test_the_laptops_own_rejection_and_settings_count(memory, team, laptop, configure, tmp_path):
    for name, calls in enumerate((MAKE, FROB, RECIPE, RISKY)):
        play_runs(memory, 3, *calls, name=name, **WHERE)
    for words in ("frob3", "break-system"):
        decide_on(team, lesson_with(team, words), "active", "")
    ada = laptop()
    assert "--break-system-packages" in ada.briefing("a")
    decide_on(
        ada.store, next(each for each in all_lessons(ada.store) if each.kind == "recipe"), "rejected", ""
    )
    text = ada.briefing("b")
    assert "docker" not in text
    assert "make dist" in text
    configure("unreviewed_fixes = false")
    with Memory(ada.store.database.name, live=False) as strict:
        text = strict.run("c", SHOP, "ci").briefing().text
    assert "frob3" in text
    assert "make dist" not in text


def test_nothing_is_sent_again_until_something_changes(memory, team, laptop, monkeypatch):
    now = time.time()
    monkeypatch.setattr("hotstove.team.copying.SECONDS_OF_A_VERSION", 2 * now)
    play_runs(memory, 3, *MAKE, **WHERE)
    ada, replies = laptop(), []
    post = ada.server.post
    ada.server.post = lambda *given: replies.append(post(*given)) or replies[-1]
    assert [ada.receive().changed, ada.receive().changed] == [True, False]
    assert list(replies[-1]) == ["version"]
    memory.teach("Keep answers short.", project=SHOP)
    assert "Keep answers short." in ada.briefing("a")
    decide_on(team, lesson_with(team, "Keep answers"), "retired", "")
    ada.memory.teach("Keep answers short.", project=SHOP)
    assert "Keep answers short." not in ada.briefing("b")


def test_a_slow_server_answers_without_its_newest_runs_but_never_without_a_decision(
    memory, team, laptop, monkeypatch
):
    play_runs(memory, 3, *MAKE, **WHERE)
    laptop().receive()
    may_go_on, make_copy = threading.Event(), copies.make_copy
    monkeypatch.setattr(copies, "make_copy", lambda *given: may_go_on.wait(30) and make_copy(*given))
    monkeypatch.setattr("hotstove.team.receiving.SHARE_TO_WAIT", 0)
    play_runs(memory, 3, *FROB, name="frob", **WHERE)
    runner = laptop()
    text = runner.briefing("a")
    assert ("make dist" in text, "frob3" in text) == (True, False)
    decide_on(team, lesson_with(team, "make dist"), "retired", "")
    threading.Timer(0.2, may_go_on.set).start()
    text = runner.briefing("b")
    assert ("make dist" in text, "frob3" in text) == (False, True)


@pytest.mark.parametrize("copy", ["[]", "{", '{"=":"Other"}', 7])
def test_the_last_copy_serves_when_a_reply_cannot_be_read(memory, laptop, copy):
    play_runs(memory, 3, *MAKE, **WHERE)
    ada = laptop()
    ada.receive()
    ada.server.post = lambda *_: {"version": "new", "copy": copy}
    with pytest.raises(ServerError, match="cannot read"):
        ada.receive()
    assert "make dist" in ada.memory.run("next", SHOP, "ci").briefing().text


def test_an_agent_that_asks_hears_of_the_teams_lessons(memory, laptop):
    play_runs(memory, 3, *MAKE, **WHERE)
    play_runs(memory, 3, *FROB, name="frob", **WHERE)
    bob = laptop("bob")
    bob.receive()
    run = RunRow("", SHOP, "bob", "", 0, 0)
    assert ["make dist" in line for line in recall(bob.store, Settings(), run, "make release")] == [True]
    assert recall(bob.store, Settings(), run, "frob") == []


def test_forgetting_a_project_on_the_laptop_deletes_its_copy(memory, team, laptop):
    play_runs(memory, 3, *MAKE, **WHERE)
    play_runs(memory, 3, *FROB, name="frob", **WHERE)
    memory.teach("Keep answers short.", project=SHOP)
    approve(team, "make dist")
    ada = laptop()
    assert {each.kind for each in all_lessons(ada.store)} == set()
    ada.receive()
    assert {each.kind for each in all_lessons(ada.store)} == {"fix", "rule", "skill"}
    forget_for_good(ada.store, Settings(), "project", SHOP)
    assert all_lessons(ada.store) == []


def clone(folder, url):
    (folder / ".git").mkdir(parents=True)
    (folder / ".git/config").write_text(f'[remote "origin"]\n\turl = {url}\n')
    return folder.resolve()


@pytest.mark.parametrize(
    "url",
    [
        "git@example.com:team/shop.git",
        "ssh://git@example.com:2222/Team/shop.git",
        "https://example.com/team/shop/",
        "https://gitlab-ci-token:abc@example.com/team/shop.git",
    ],
)
def test_clones_of_one_repository_are_one_project(tmp_path, url):
    assert find_project(str(clone(tmp_path / "any", url))).name == SHOP


@pytest.mark.parametrize("how", ["retire", "forget", "retire here"])
def test_a_skill_is_written_marked_as_the_teams_and_removed(
    memory, team, laptop, cli, tmp_path, monkeypatch, how
):
    cause = play_runs(memory, 3, *MAKE, **WHERE)
    play_runs(memory, 3, *FROB, name="frob", **WHERE)
    skill, ada = approve(team, "make dist"), laptop()
    ada.receive()
    assert not ada.store.database.rows(
        "SELECT path FROM skill_files"
    )  # the project's folder is not known yet
    folder = clone(tmp_path / "work", "git@example.com:team/shop.git")
    monkeypatch.chdir(folder)
    monkeypatch.setenv("HOTSTOVE_DB", ada.store.database.name)
    monkeypatch.setenv("HOTSTOVE_MACHINE", " ci\r\n")
    assert ada.receive().left == []
    assert (folder / ".claude/skills" / skill.name / "SKILL.md").read_text() == skill.text

    url, lesson = ada.server.url, lesson_with(team, "frob3")
    brief = cli("brief")
    assert skill.name in brief.stdout
    assert "frob3" in brief.stdout
    assert url in brief.stderr
    assert [each["team"] for each in cli("lessons", "--json")] == [url] * 3
    assert [each["team"] for each in cli("skills", "--json", "--project", SHOP)] == [url]
    assert f"{url}/lessons" in cli("review", "approve", lesson.id, "--yes", code=2).output
    assert f"{url}/review/{skill.id}" in cli("review", "approve", skill.id, "--yes", code=2).output
    assert f"{url}/lessons" in cli("review", "reject", lesson.id).output
    assert "frob3" not in cli("brief").stdout
    cli("consolidate")
    assert skill.name not in cli("export").stdout.replace(f"{skill.name}/SKILL.md", "")
    assert skill.name in cli("brief").stdout

    if how == "retire":
        Reviewer(team, Settings()).retire(skill)
    elif how == "retire here":
        assert f"{url}/review/{skill.id}" in cli("review", "retire", skill.id).output
    else:
        forget_for_good(team, Settings(), "cause", cause.id)
    assert "make dist" not in ada.briefing()
    assert not list(folder.rglob("SKILL.md"))


def test_another_projects_skill_is_not_counted_for_this_one(memory, team, laptop):
    play_runs(memory, 3, *MAKE, **WHERE)
    approve(team, "make")
    here = laptop()
    assert here.receive().skills == 1
    assert receive(here.store, Settings(), here.server, "example.com/team/blog", "ci", 30).skills == 0
