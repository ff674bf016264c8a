"""A real server and three homes, through real hook processes."""

import re

import httpx
import pytest
from support import no_program, play_runs
from team.machines import PROJECT, Machine, clone, server_process

from hotstove import Memory
from hotstove.memory import store_of
from hotstove.settings import Settings
from hotstove.team import connection, exchange

FAILS, WORKS = "npm run tests", "npm run check"
ERROR = 'npm error Missing script: "tests"'
SKILLS = "/api/autonomy/failure-skills"


@pytest.fixture
def address(store_location):
    with server_process() as address:
        assert httpx.get(f"{address}/health", trust_env=False, timeout=60).is_success
        yield address


def briefing_of(machine, session):
    """A busy test machine can miss the second that a start waits, so a missed exchange is made up for."""
    text = machine.start(session)
    if any("in time" in each.read_text() for each in machine.data.glob("exchanges/*")):
        machine.command("sync")
        return machine.start(f"{session}-again")
    return text


def test_what_one_learns_and_a_reviewer_approves_briefs_the_others_until_it_is_retired(
    address, memory, tmp_path
):
    ada, bo, runner = (Machine(tmp_path.resolve() / name, address) for name in ("ada", "bo", "runner"))
    (runner.data / "settings.toml").unlink()
    runner.env |= {
        "HOTSTOVE_SERVER": address,
        "HOTSTOVE_AGENT_TOKEN": "agent-token",
        "HOTSTOVE_SEND_PROJECTS": "*",
    }

    def review(route, **body):
        headers = {"Authorization": "Bearer review-token"}
        reply = httpx.post(address + SKILLS + route, json=body, headers=headers, trust_env=False, timeout=60)
        assert reply.is_success, reply.text
        return reply.json()

    assert briefing_of(bo, "too-early") == ""
    for session in ("one", "two", "three"):
        ada.call(session, FAILS, ERROR)
        ada.call(session, WORKS)
    ada.end("three")
    ada.command("sync")
    assert ada.command("sync", "--json")["sent"]["calls"] == 0
    assert [store_of(memory).runs.get(f"claude-code:{each}").calls for each in ("one", "two", "three")] == [
        2
    ] * 3
    assert WORKS in briefing_of(bo, "learnt")

    (draft,) = review("/run")["drafts"]
    assert list(bo.folder.rglob("SKILL.md")) == []
    review("/review", id=draft["id"], decision="approve")
    for machine in (bo, runner):
        assert WORKS in briefing_of(machine, f"approved-{machine.home.name}")
        assert [WORKS in each.read_text() for each in machine.folder.glob(".claude/skills/*/SKILL.md")] == [
            True
        ]

    review("/review", id=draft["id"], decision="retire")
    for machine in (ada, bo, runner):
        assert WORKS not in briefing_of(machine, f"retired-{machine.home.name}")
        assert list(machine.folder.rglob("SKILL.md")) == []


def test_a_wrong_token_is_explained_and_loses_nothing_and_a_private_project_stays(address, memory, tmp_path):
    ada = Machine(tmp_path.resolve() / "ada", address, token="swordfish")
    shop, ada.folder = ada.folder, clone(ada.home / "diary", "git.example/ada/diary")
    assert ada.hook("private", "SessionStart") == {}
    ada.call("private", FAILS, ERROR)
    ada.end("private")
    assert not (ada.data / "exchanges").exists()

    ada.folder = shop
    ada.call("work", FAILS, ERROR)
    ada.end("work")
    assert "refused the token" in ada.command("sync", code=1)
    assert "refused the token" in ada.hook("next", "SessionStart")["systemMessage"]
    assert "systemMessage" not in ada.hook("told-once", "SessionStart")
    report = " ".join(ada.command("doctor", code=1).split())
    assert report.count("refused the token") == 1
    assert "still to send: 1 call of 1 run" in report
    assert "swordfish" not in report

    ada.connect(address)
    result = ada.command("sync", "--json")
    assert (result["sent"]["calls"], result["waiting"]) == (1, {"runs": 0, "calls": 0})
    assert list(result["received"]) == store_of(memory).runs.projects() == [PROJECT]
    report = " ".join(ada.command("doctor").split())
    assert report.count("last worked") == 2
    assert "no run waits" in report


def test_a_full_disk_on_the_laptop_is_explained_and_loses_nothing(address, memory, tmp_path):
    settings = Settings(server=address, agent_token="agent-token", send_projects=("*",))
    with Memory(tmp_path / "laptop.db", live=False) as laptop:
        play_runs(laptop, 40, no_program("rg todo"), name="long" * 100)
        store = store_of(laptop)
        store.database.rows("PRAGMA max_page_count = 1")  # it may not grow past its present size
        assert "its disk is full" in exchange.sync(store, settings, [], "laptop")[0].attempt.problem
        store.database.rows("PRAGMA max_page_count = 100000")
        assert exchange.sync(store, settings, [], "laptop")[0].attempt.problem == ""
    assert store_of(memory).database.rows("SELECT COUNT(*) FROM calls") == [(40,)]


@pytest.mark.engines("postgres")
def test_a_full_disk_on_the_server_is_explained_and_loses_nothing(address, memory, tmp_path):
    database, ada = store_of(memory).database, Machine(tmp_path.resolve() / "ada", address)
    database.execute(
        "CREATE FUNCTION no_space() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN "
        "RAISE disk_full USING MESSAGE = 'could not extend file: No space left on device'; END $$"
    )
    database.execute("CREATE TRIGGER no_space BEFORE INSERT ON calls EXECUTE FUNCTION no_space()")
    ada.call("work", FAILS, ERROR)
    report = " ".join(ada.command("sync", code=1).split())
    assert re.search("The server at .* No space left on device", report)
    assert "Still to send: 1 call" in report
    database.execute("DROP TRIGGER no_space ON calls")
    assert ada.command("sync", "--json")["sent"]["calls"] == 1


def test_the_server_turns_away_another_protocol(address, monkeypatch):
    monkeypatch.setattr(connection, "PROTOCOL", connection.PROTOCOL + 1)
    with pytest.raises(connection.ServerError, match="an older hotstove") as raised:
        connection.Server(address, "agent-token").post("/api/v1/sync/up", {}, 60)
    assert raised.value.status == 409
