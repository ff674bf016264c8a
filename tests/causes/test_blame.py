"""A cause names only what the call itself did: not text that it printed, a log, or another machine."""

import pytest
from support import Agent, bad, ok, play, play_runs

from hotstove.calls.action import read_action
from hotstove.calls.records import Outcome
from hotstove.causes.diagnose import diagnose

NO_REMOTE = "fatal: 'origin' does not appear to be a git repository"
NO_GIT = "bash: git: command not found"
NO_RG = "bash: rg: command not found"
REFUSED = "Error: connect ECONNREFUSED 127.0.0.1:6379"
RED = "FAILED tests/test_a.py::test_x - assert 1 == 2\n1 failed in 0.1s"
PRINTERS = [
    "git log -3 --format=%B | head",
    "psql -Atc 'select msg from errors' | head",
    "python -c \"print(open('ci.log').read())\" | tail",
    "tmux capture-pane -p | tail",
    "unzip -p logs.zip a.txt | tail",
    "aws s3 cp s3://b/ci.log - | tail",
    "pdftotext a.pdf - | head",
    "npm view foo readme | head",
]


def kind(command, output, code):
    found = diagnose(read_action("Bash", {"command": command}, "/p"), Outcome(code == 0, code, output))
    return found and found.kind


def briefing(memory, project="shop"):
    return memory.run(f"briefed-{project}", project, "laptop").briefing().text


@pytest.mark.parametrize("command", PRINTERS)
@pytest.mark.parametrize("text", [NO_REMOTE, NO_RG, f"{NO_REMOTE}\n{NO_RG}", f"{REFUSED}\n{NO_RG}"])
def test_printed_text_is_no_failure(command, text):
    assert kind(command, text, 0) is None


@pytest.mark.parametrize(
    ("command", "output", "expected"),
    [
        ("git push | tail", NO_REMOTE, "config"),
        ("make release | tail", NO_REMOTE, "config"),
        ("./release.sh | tail", NO_RG, "missing-command"),
        ("rg todo | head", NO_RG, "missing-command"),
        ("shipit deploy | tail", REFUSED, "unreachable"),
        ("git log | head", "fatal: not a git repository (or any of the parent directories): .git", "config"),
    ],
)
def test_an_error_of_the_call_itself_still_counts(command, output, expected):
    assert kind(command, output, 0) == expected


@pytest.mark.parametrize(
    "noise",
    [
        "/home/u/.zshenv:3: command not found: pyenv",
        "/home/u/.bashrc: line 4: pyenv: command not found",
        "/home/u/.zshrc:source:9: no such file or directory: /home/u/.cargo/env",
        "/etc/profile.d/tools.sh: line 2: pyenv: command not found",
    ],
)
def test_a_start_up_file_is_not_the_call(noise):
    assert kind("npm run build 2>&1 | tail -3", f"{noise}\nbuilt in 2s", 0) is None
    assert kind("pytest", f"{noise}\n{RED}", 1) == "test-failure"
    assert kind("rg todo", f"{noise}\n{NO_RG}", 127) == "missing-command"


def test_a_start_up_file_counts_if_the_call_runs_it():
    output = "/home/u/.bashrc: line 4: pyenv: command not found"
    assert kind("source ~/.bashrc", output, 127) == "missing-command"


@pytest.mark.parametrize(
    ("command", "output"),
    [
        (
            "vendor/bin/phpunit",
            f"{NO_REMOTE}\nThere was 1 failure:\n1) ATest::testX\nFailed asserting that 2 is identical to 3.",
        ),
        (
            "mix test",
            f"{NO_REMOTE}\n  1) test resets (ATest)\n     Assertion with == failed\n2 tests, 1 failure",
        ),
        ("lein test", f"{NO_REMOTE}\nFAIL in (resets)\n2 is not 3\n1 failures, 0 errors."),
        ("bats t", f"not ok 1 reports a missing tool\n# expected: {NO_GIT}\n# actual: ok"),
    ],
)
def test_the_log_of_a_failed_test_is_not_its_cause(memory, command, output):
    assert play_runs(memory, 2, bad(command, output)).kind == "test-failure"
    assert not Agent(memory, "next").does(ok(command)).held


@pytest.mark.parametrize(
    ("command", "launcher"),
    [
        ("k exec api -- bash -c 'git status'", "k"),
        ("./vendor/bin/sail shell -c 'git status'", "sail"),
        ("sudo chroot /mnt/root bash -c 'git status'", "chroot"),
        ("act -j test", "act"),
        ("aws ecs execute-command --task t --command 'git status'", "aws"),
        ("bundle exec cap production deploy", "cap"),
    ],
)
def test_an_unfamiliar_launcher_says_nothing_about_this_machine(memory, command, launcher):
    assert play_runs(memory, 3, bad(command, NO_GIT, 127)).scope == "project"
    assert f"`{launcher}` cannot find `git` where it runs commands" in briefing(memory)
    assert briefing(memory, "blog") == ""
    assert Agent(memory, "here").does(ok("git status")).action == "allow"
    assert not Agent(memory, "mended").does(ok("apt-get install git"), ok(command)).held


@pytest.mark.parametrize(
    ("command", "output"),
    [
        ("shipit build && git status", NO_GIT),
        ("shipit tag `git describe`", NO_GIT),
        ("make version", NO_GIT),
        ("npm run release", "sh: 1: git: not found"),
        ("./release.sh", "./release.sh: line 3: git: command not found"),
    ],
)
def test_a_program_that_is_missing_here(memory, command, output):
    cause = play(memory, "run", bad(command, output, 127))[0].cause
    assert (cause.subject, cause.scope) == ("git", "machine")


@pytest.mark.parametrize(
    ("command", "slow"),
    [
        ("node -r dotenv/config a.js", "`a.js`"),
        ("pytest -x && git status", "`pytest`"),
        ("git diff; pytest; docker ps", "`pytest`"),
        ("make && pytest", "A script that includes `pytest`"),
        ("sleep 300; git status", "A script that includes `git status`"),
    ],
)
def test_a_timeout_blames_only_what_was_slow(memory, command, slow):
    play_runs(memory, 2, bad(command, "Command timed out after 2m 0.0s", 124))
    assert f"- {slow} runs past its time limit" in briefing(memory)
