import json

import pytest
from support import EXAMPLES, PYTHON_THEN_PYTHON3, no_file, play, play_runs

from hotstove import Memory
from hotstove.memory import store_of
from hotstove.store.tables import KEYS

REPORTS = ("causes", "score", "runs")


@pytest.fixture
def move(monkeypatch, tmp_path):
    """From here on, commands use an empty store."""
    return lambda: monkeypatch.setenv("HOTSTOVE_DB", str(tmp_path / "other.db"))


def test_every_table_is_exported(home):
    with Memory(":memory:") as memory:
        tables = store_of(memory).database.column("SELECT name FROM sqlite_master WHERE type = 'table'")
    assert set(tables) - set(KEYS) == {
        "migrations",
        "sent_runs",
        "chores",
        "team_copies",
        "team_skills",
        "draft_stamps",
        "tokens",
        "sign_ins",
    }


@pytest.mark.parametrize("name", ["all.jsonl", "all.jsonl.gz"])
def test_a_store_arrives_whole_and_only_once(name, cli, move, tmp_path, monkeypatch):
    monkeypatch.setattr("hotstove.store.tables.PAGE", 7)
    scanned = cli("scan", EXAMPLES, "--json")
    cli("review", "approve", "use-python3-instead-of-python", "--yes")
    before = [cli(report, "--json") for report in (*REPORTS, "skills")]
    cli("export", tmp_path / name)
    move()
    assert [cli("import", tmp_path / name, "--json")["calls"] for _ in range(2)] == [scanned["calls"], 0]
    assert [cli(report, "--json") for report in (*REPORTS, "skills")] == before
    assert cli("scan", EXAMPLES, "--json")["calls"] == 0


def test_an_export_saved_by_powershell_is_read(memory, cli, move):
    play(memory, "r", no_file("é"))
    text = cli("export").stdout
    move()
    assert cli("import", "-", "--json", input=text.replace("\n", "\r\n").encode("utf-16"))["failures"] == 1


@pytest.mark.parametrize(
    ("spoil", "problem"),
    [
        (lambda text: text[: text.rindex("{")], "cut short"),
        (lambda text: text[:-200], "not part of an export"),
        (lambda text: text.replace("laptop", "server"), "has changed"),
        (lambda text: text.replace('"format": ', '"format": 9'), "newer hotstove"),
        (
            lambda text: text.replace('"calls","columns":["', '"calls","columns":["x); DROP TABLE runs; --'),
            "fits no table",
        ),
        (lambda text: "{}", "not written by"),
    ],
)
def test_a_spoilt_export_imports_nothing(spoil, problem, memory, cli, move):
    play(memory, "r", *PYTHON_THEN_PYTHON3)
    text = cli("export").stdout
    move()
    assert problem in cli("import", "-", input=spoil(text), code=2).output
    assert cli("status", "--json")["calls"] == 0


def test_shared_lessons_are_public_and_arrive_as_drafts(memory, cli, move):
    calls = (no_file("/home/ada/conf.toml"), *PYTHON_THEN_PYTHON3)
    play_runs(memory, 3, *calls, project="secret-shop", machine="adas-laptop", cwd="/home/ada/secret-shop")
    cli("consolidate")
    for draft in cli("skills", "--json"):
        cli("review", "approve", draft["id"], "--yes")
    text = cli("export", "--public").stdout
    assert not any(private in text for private in ("/ada", "adas", "secret-shop", "run-1"))
    move()
    assert [cli("import", "-", "--json", input=text)["drafts"] for _ in range(2)] == [2, 0]
    assert [(each["status"], each["proof"]["verdict"]) for each in cli("review", "--json")] == [
        ("draft", "FLAG")
    ] * 2


def test_a_lesson_cannot_choose_its_own_path_or_risk(cli):
    def lessons(name):
        text = f"---\nname: {name}\ndescription: x\n---\nRun `sudo make`."
        return "\n".join(
            map(
                json.dumps,
                ({"hotstove": "lessons", "format": 1}, {"text": text, "risk": "low"}, {"sha256": ""}),
            )
        )

    assert "`name` must be" in cli("import", "-", input=lessons("../../out"), code=2).output
    cli("import", "-", input=lessons("make"))
    assert cli("skills", "--json")[0]["risk"] == "high"
