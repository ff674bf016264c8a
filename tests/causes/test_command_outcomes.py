import pytest

from hotstove.calls.action import read_action
from hotstove.calls.records import Outcome
from hotstove.causes.command_outcomes import command_verdicts
from hotstove.causes.diagnose import diagnose

NO_MODULE = "Traceback (most recent call last):\nModuleNotFoundError: No module named 'yaml'"


@pytest.mark.parametrize(
    ("script", "code", "output", "verdicts"),
    [
        ("ship it; echo rc=$?; git status", 0, "kaputt\nrc=3\nclean", {"ship": "failed", "git": "worked"}),
        ("ship it; echo rc=$?; git status", 0, "error: expected\nrc=0\nclean", {"ship": "worked"}),
        ('ship it; rc=$?; echo "exit $rc"', 0, "kaputt\nexit 1", {"ship": "failed"}),
        ("ship it; echo $?", 0, "kaputt\n2\n", {"ship": "failed"}),
        ('ship it || echo "failed: $?"', 0, "kaputt\nfailed: 2", {"ship": "failed"}),
        ('ship it | tail -3; echo "rc=${PIPESTATUS[0]}"', 0, "kaputt\nrc=1", {"ship": "failed"}),
        ("grep -q x a; echo rc=$?", 0, "rc=1", {"grep": "quiet"}),
        ("a1; echo a=$?; b1; echo b=$?", 0, "a=0\nkaputt\nb=1", {"a1": "worked", "b1": "failed"}),
        ("cat log; ship it; git status", 0, "old\nship: E12 no target\nclean", {"ship": "failed"}),
        ("cat log; ship it; git status", 0, "ship: kein Ziel", {"ship": "unknown"}),
        ("ship it | tail -3", 0, "shipped", {"ship": "quiet"}),
        ("make && python3 a.py && ship it", 1, NO_MODULE, {"make": "worked", "python3": "failed"}),
        ("make && ship it", 1, "kaputt und weg", {"make": "suspect", "ship": "suspect"}),
        ("make && frob x && ship it", 127, "sh: frob: command not found", {"make": "worked", "frob": "failed", "ship": "not run"}),
        ("cd web && npm test", 1, "bash: line 1: cd: web: No such file or directory", {"cd": "failed", "npm": "not run"}),
        ("ship it; ship status", 0, "ship: error: no target\nnothing", {"ship it": "failed"}),
    ],
)  # fmt: skip
def test_each_command_of_a_call_has_its_own_outcome(script, code, output, verdicts):
    action, outcome = read_action("bash", {"command": script}), Outcome(code == 0, code, output)
    found = command_verdicts(action, outcome, diagnose(action, outcome))
    by_start = {
        start: next(
            verdict
            for each, verdict in zip(action.commands, found, strict=True)
            if " ".join(each.argv).startswith(start)
        )
        for start in verdicts
    }
    assert by_start == verdicts
