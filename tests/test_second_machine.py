"""What a person approved on one machine is told on the machine that imports it."""

import json
import os
import platform
import time

import pytest
from support import NO_TARGET, no_program, ok, play_runs

from hotstove import Memory
from hotstove.lessons.teaching import new_lesson
from hotstove.memory import store_of
from hotstove.skills.document import render
from hotstove.store.skills import Skill

pytestmark = [
    pytest.mark.engines("sqlite"),
    pytest.mark.skipif(not hasattr(os, "uname"), reason="renames the machine through os.uname"),
]

BELIEF = "The staging database is read-only."
OF_THE_MACHINE = ("`frob3`", "Keep answers short.")
OF_THE_PROJECT = ("make dist", BELIEF, "This repository uses pnpm.")


@pytest.fixture
def go_to(tmp_path, monkeypatch):
    """Changes the machine's name, its home folder and the path of the repository."""

    def go(machine, folder="shop"):
        home = tmp_path.resolve() / machine
        (home / folder / ".git").mkdir(parents=True, exist_ok=True)
        monkeypatch.setattr(os, "uname", lambda: os.uname_result((platform.system(), machine, "", "", "")))
        monkeypatch.setenv("HOME", str(home))
        monkeypatch.setenv("HOTSTOVE_HOME", str(home / "hotstove"))
        monkeypatch.chdir(home / folder)
        return str(home / folder)

    platform.system()  # it is cached, and reads the real name
    return go


@pytest.fixture
def first(go_to, cli):
    folder = go_to("adas-laptop")
    with Memory() as memory:
        where = {"project": None, "machine": None, "cwd": folder}
        play_runs(memory, 3, no_program("frob app.py"), ok("frob3 app.py"), **where)
        play_runs(memory, 3, NO_TARGET, ok("make dist"), name="make", **where)
        text = render("belief-staging", "A belief about the project shop.", {}, f"## Belief\n\n{BELIEF}")
        belief = Skill("b" * 10, "", "belief-staging", "draft", text, 1, "low", "reads", "", time.time())
        store_of(memory).skills.add(belief._replace(kind="belief", project=folder))
        store_of(memory).taught.save(new_lesson("From a file.", project=folder)._replace(source="/a/file"))
    cli("teach", "This repository uses pnpm.", "--avoid", "npm install", "--use", "pnpm install", "--yes")
    cli("teach", "Keep answers short.", "--scope", "machine", "--yes")
    cli("consolidate")
    for draft in cli("skills", "--json"):
        cli("review", "approve", draft["id"], "--yes")
    assert told(cli) == {*OF_THE_MACHINE, *OF_THE_PROJECT}
    return folder


def told(cli):
    text = cli("brief", "--json")["text"]
    return {each for each in (*OF_THE_MACHINE, *OF_THE_PROJECT) if each in text}


def is_held(command):
    with Memory() as memory:
        return memory.run(os.urandom(4).hex()).check("bash", {"command": command}, cwd=os.getcwd()).held


def test_an_approved_belief_is_listed_as_a_lesson(first, cli):
    (lesson,) = [each for each in cli("lessons", "--json") if each["kind"] == "belief"]
    assert (lesson["text"], lesson["status"], lesson["project"]) == (BELIEF, "active", first)


def test_a_public_export_is_told_once_it_is_approved(first, go_to, cli):
    text = cli("export", "--public").stdout
    assert not any(private in text for private in ("adas", "shop", "From a file"))
    folder = go_to("desk", "code/store")
    assert [cli("import", "-", "--json", input=text)["drafts"] for _ in range(2)] == [5, 0]
    assert (told(cli), is_held("npm i x")) == (set(), False)
    for lesson in cli("lessons", "--json"):
        cli("review", "approve", lesson["id"], "--yes")
    assert (told(cli), is_held("npm i x")) == ({*OF_THE_MACHINE, *OF_THE_PROJECT}, True)
    assert len(os.listdir(f"{folder}/.claude/skills")) == 1
    go_to("desk", "blog")
    assert (told(cli), is_held("npm i x")) == (set(OF_THE_MACHINE), False)


def test_a_public_export_can_leave_out_other_projects(first, go_to, cli):
    blog = go_to("adas-laptop", "blog")
    records = map(json.loads, cli("export", "--public", "--project", blog).stdout.splitlines()[1:-1])
    assert [each["scope"] for each in records] == ["machine"] * 2


@pytest.mark.parametrize("folder", ["code/shop", "code/store"])
def test_a_whole_store_is_told_at_once(folder, first, go_to, cli):
    text = cli("export").stdout
    assert "From a file" not in text
    go_to("desk", folder)
    cli("import", "-", input=text)
    if folder == "code/store":
        assert told(cli) == set(OF_THE_MACHINE)
        assert "no project `typo`" in cli("import", "-", "--same-as", "typo", input=text, code=2).output
        cli("import", "-", "--same-as", first, input=text)
    assert (told(cli), is_held("npm i x")) == ({*OF_THE_MACHINE, *OF_THE_PROJECT}, True)
    go_to("desk", "blog")
    assert (told(cli), is_held("npm i x")) == (set(OF_THE_MACHINE), False)


def test_importing_again_from_the_right_folder_moves_the_drafts(first, go_to, cli, tmp_path, monkeypatch):
    text = cli("export", "--public").stdout
    folder = go_to("desk")
    monkeypatch.chdir(tmp_path)
    assert cli("import", "-", input=text).stdout.count("(for every project)") == 3
    monkeypatch.chdir(folder)
    assert cli("import", "-", input=text).stdout.count(f"(for the project {folder})") == 3
