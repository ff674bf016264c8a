"""What is cut from huge calls. `benchmarks/long_calls.py` measures why."""

import pytest

from hotstove import Memory
from hotstove.calls.action import MAX_PATCHED, read_action
from hotstove.calls.effects import MAX_STORED, effects_of
from hotstove.calls.parsed_shell import MAX_MARKS
from hotstove.calls.paths import MAX_PATH, MAX_REBASED, rebase, resolve
from hotstove.calls.shell import MAX_COMMANDS, MAX_SCRIPT
from hotstove.guard.triggers import MAX_TRIGGER, MAX_TRIGGERS, triggers_of
from hotstove.store.runs import RunRow

RUN = RunRow("r", "shop", "m", "/srv", 0, 0)


@pytest.mark.parametrize(
    ("tool", "script"),
    [
        ("Bash", "ls " + "a" * MAX_SCRIPT),
        ("Bash", "ls;" * (MAX_COMMANDS + 1)),
        ("Bash", "ls\nls" + " $a" * (MAX_MARKS + 1)),
        ("Bash", "( " * 5000 + "ls" + " )" * 5000),
        ("PowerShell", "ls " + "a" * MAX_SCRIPT),
        ("PowerShell", "ls;" * (MAX_COMMANDS + 1)),
    ],
    ids=["long", "commands", "marks", "deep", "long-powershell", "commands-powershell"],
)
def test_a_huge_script_is_opaque_text_that_may_change_anything(tool, script):
    action = read_action(tool, {"command": script})
    assert not action.commands
    assert [effect.kind for effect in effects_of(action)] == ["unknown"]
    assert action.key != read_action(tool, {"command": script + " b"}).key


def test_paths_that_are_too_long_stay_apart():
    one, other = (resolve("a" * MAX_PATH + end, "/srv") for end in "bc")
    assert one != other
    assert len(one) < 100


def test_huge_text_is_not_rebased():
    text = "/srv/a " * MAX_REBASED
    assert rebase(text, "/srv") is text


def test_too_many_files_count_as_any_file():
    patch = "*** Begin Patch" + "\n*** Add File: a" * (MAX_PATCHED + 1)
    assert [effect[:2] for effect in effects_of(read_action("apply_patch", patch))] == [("write", "")]
    removal = read_action("Bash", {"command": "rm" + " a" * (MAX_STORED + 1)})
    assert [effect.kind for effect in effects_of(removal)] == ["unknown"]


def test_triggers_are_few_and_short():
    options = read_action("Bash", {"command": "app " + " ".join(f"--a{n}" for n in range(2000))})
    triggers = triggers_of(options, RUN)
    assert len(triggers) == MAX_TRIGGERS
    assert f"action {options.key}" in triggers
    assert len(triggers_of(read_action("Read", {"path": "a" * MAX_TRIGGER}), RUN)) == 1


def test_a_time_limit_may_be_any_number():
    assert read_action("Bash", {"command": "ls", "timeout": 10**400}).limit > 1e9


def test_both_ends_of_huge_output_are_read(tmp_path):
    error, filler = "bash: rg: command not found", "a" * 1_000_000
    with Memory(tmp_path / "long.db", live=False) as memory:
        for output in (f"{error}\n{filler}", f"{filler}\n{error}"):
            assert (
                memory.run("r").record("Bash", {"command": "rg a"}, ok=False, output=output).cause.subject
                == "rg"
            )


def test_arguments_too_deep_to_compare_are_never_held(tmp_path):
    deep = []
    for _ in range(50_000):
        deep = [deep]
    with Memory(tmp_path / "deep.db", live=False) as memory:
        run = memory.run("r")
        for _ in range(2):
            assert run.record("fetch", {"a": deep}, ok=False, output="error: it broke").cause
        assert not run.check("fetch", {"a": deep}).held
