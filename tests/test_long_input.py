"""A large input is cut before it is searched for secrets, and no call is analysed while the store is locked."""

import sqlite3
from contextlib import closing

import pytest
from support import PYTHON_THEN_PYTHON3, play_runs

from hotstove import Memory
from hotstove.hosts.session import Session
from hotstove.learning import catching_up
from hotstove.memory import store_of
from hotstove.pipeline import analysing
from hotstove.pipeline.analysing import analyse_action
from hotstove.pipeline.long_input import KEPT, MARGIN, MAX_ARGUMENT
from hotstove.store.runs import RunRow

ROW = RunRow("r", "shop", "", "/srv/shop", 0, 0)
FILLER = "some plain words\n" * 20_000
VALUE = "Zx81Qw73Er64Ty55Ui46Op37As28Df19Gh00"


@pytest.mark.parametrize(
    "input",
    [
        {"content": FILLER, "file_path": "a.txt"},
        {"rows": [{"text": line} for line in FILLER.splitlines()], "file_path": "a.txt"},
        {"file_path": "a.txt", FILLER: 1},
    ],
    ids=["text", "list", "name"],
)
def test_only_the_start_is_looked_at_and_the_path_stays(input):
    action = analyse_action(ROW, "Write", input, "")
    assert len(repr(action.arguments)) < 2 * MAX_ARGUMENT < len(repr(input))
    assert action.paths == ("/srv/shop/a.txt",)


def test_two_inputs_that_differ_only_in_the_middle_are_two_actions():
    one, again, other = (
        analyse_action(ROW, "Write", {"file_path": "a", "content": FILLER + middle + FILLER}, "").key
        for middle in "aab"
    )
    assert one == again != other


@pytest.mark.parametrize(
    "secret", [f"ghp_{VALUE}", f"postgres://ana:{VALUE}@db/shop", f'password = "{VALUE}"']
)
@pytest.mark.parametrize("cut", [KEPT, KEPT + MARGIN])
def test_no_piece_of_a_secret_stays_at_the_cut(secret, cut):
    for shift in range(0, len(secret), 3):
        text = f"{FILLER[: cut - shift - 1]} {secret} {FILLER}"
        assert VALUE[:4] not in analyse_action(ROW, "upload", {"body": text}, "").arguments["body"]


def test_a_secret_at_the_end_of_a_long_script_is_removed_from_its_error(memory):
    script = f"cat <<E\n{FILLER}E\nPGPASSWORD={VALUE} psql"
    memory.run("r").record("Bash", {"command": script}, ok=False, output=f"error: nobody has {VALUE}")
    (stored,) = store_of(memory).database.column("SELECT excerpt FROM failures")
    assert "nobody has" in stored and VALUE not in stored


def test_the_start_of_a_script_or_a_patch_is_not_taken_for_the_whole():
    assert analyse_action(ROW, "Bash", {"command": "ls\n" + " " * 200_000 + "rm a"}, "").commands == ()
    patch = f"*** Begin Patch\n*** Add File: a\n{FILLER}*** Add File: b\n+b\n*** End Patch"
    assert analyse_action(ROW, "apply_patch", {"input": patch}, "").paths == ("/srv/shop/a", "/srv/shop/b")


def test_a_call_is_analysed_once_and_while_others_can_write(project, home, monkeypatch):
    redact_value, analysed = analysing.redact_value, []

    def write_meanwhile(value):
        with closing(sqlite3.connect(home / "hotstove" / "hotstove.db", timeout=0)) as other:
            other.execute("BEGIN IMMEDIATE")
        analysed.append(value)
        return redact_value(value)

    monkeypatch.setattr(analysing, "redact_value", write_meanwhile)
    for number in "12":
        with Session("opencode", "s", "", str(project)) as session:
            session.before("bash", {"command": "rg x"}, number, time_it=True)
            session.stopped("bash", {"command": "rg y"}, f"y{number}", "refused")
        with Memory() as memory:
            memory.run("r").record("bash", {"command": "rg x"}, ok=False, output="rg: command not found")
    assert len(analysed) == 6


def test_a_failure_gets_its_remedy_without_learning_under_the_lock(memory, monkeypatch):
    learn, learnt = catching_up.learn, []

    def write_meanwhile(piece):
        with Memory(live=False) as other, store_of(other).transaction():  # which excludes every other writer
            learnt.append(piece.run.id)
        return learn(piece)

    monkeypatch.setattr(catching_up, "learn", write_meanwhile)
    play_runs(memory, 3, *PYTHON_THEN_PYTHON3, project="shop")
    assert "python3" in memory.run("last", "shop", "laptop").record(**PYTHON_THEN_PYTHON3[0]).advice
    assert len(learnt) == 3 and store_of(memory).runs.get("last").calls == 1
