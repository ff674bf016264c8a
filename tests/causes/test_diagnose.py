"""What must hold for any output: grouping, bounded work, and isolation of a faulty rule."""

import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.causes import SETS, load, record_all, score
from hotstove.calls.action import read_action
from hotstove.calls.records import Outcome
from hotstove.causes import matching
from hotstove.causes.diagnose import diagnose
from hotstove.causes.index import TIERS
from hotstove.causes.kinds import headline, kind_of
from hotstove.causes.rules import Rule
from hotstove.messages.fault_log import recent_faults

KEYS = [
    key
    for tier in TIERS
    for family in tier
    for rule in matching.rules_of(family)
    for key in rule.keys.split("|")
]


def fail(command, output, code=1, cwd="/p"):
    return diagnose(read_action("bash", {"command": command}, cwd), Outcome(code == 0, code, output))


@pytest.mark.parametrize("path", SETS, ids=lambda path: path.name)
def test_labelled_calls(path):
    if not path.is_file():
        pytest.skip(f"{path.name} is not here")
    rows = load(path)
    result = score(rows, record_all(rows))
    assert result.f1 >= 0.95
    assert result.accuracy >= 0.97


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("10:00:01 [41] error: gave up after 30ms", "11:20:09 [977] error: gave up after 1200ms"),
        ("error: cannot stage /tmp/tmpa8x_k2q1/a", "error: cannot stage /tmp/tmpzzk1m0qp/a"),
        ("error: job 4f9c2ab1 was dropped", "error: job 77e0d3c9 was dropped"),
        ("error: cannot index data/a.csv", "error: cannot index /p/data/a.csv"),
        ("error: rules.cfg:12: bad rule", "\x1b[31merror:\x1b[0m rules.cfg:40: bad rule"),
    ],
)
def test_an_unknown_error_keeps_its_subject_when_volatile_parts_change(one, other):
    assert fail("./tool", one).subject == fail("./tool", other).subject


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("error: no heartbeat on port 7010", "error: no heartbeat on port 7020"),
        ("error: db:5432 is draining", "error: db:5433 is draining"),
        ("error: cannot index data/y2024", "error: cannot index data/y2025"),
        ("error: needs schema 1.2.0", "error: needs schema 1.3.0"),
    ],
)
def test_unknown_errors_about_different_things_stay_apart(one, other):
    assert fail("./tool", one).subject != fail("./tool", other).subject


def test_need_and_position():
    diagnosis = fail("cd web && ls && cat a.txt", "cat: a.txt: No such file or directory")
    assert (diagnosis.need, diagnosis.position, diagnosis.local) == ("/p/web/a.txt", 2, True)


def test_paths_stay_relative_where_the_directory_is_unknown():
    assert fail("cd web && cat a", "cat: a: No such file or directory", cwd="").subject == "web/a"
    assert fail("git log", "fatal: not a git repository", 128, cwd="").subject == "git repository at ."


@pytest.mark.parametrize(
    ("wait", "seconds"),
    [("Retry-After: 30", 30), ("Try again in 2 minutes", 120), ("try again in 500ms", 0.5)],
)
def test_retry_after(wait, seconds):
    diagnosis = fail("curl -i https://a.test/x", f"HTTP/1.1 429 Too Many Requests\n{wait}", 0)
    assert (diagnosis.kind, diagnosis.need, diagnosis.retry_after) == ("rate-limit", "a.test:443", seconds)


@pytest.mark.parametrize(
    ("kind", "subject", "text"),
    [
        ("missing-command", "rg", "`rg` is not installed"),
        ("missing-module", "python yaml", "Python cannot import `yaml`"),
        ("bad-argument", "git status --oneline", "`git status` rejects `--oneline`"),
        ("unreachable", "localhost:8000", "nothing answers at `localhost:8000`"),
        ("unreachable", "of pytest", "`pytest` gets no answer from a service"),
        ("bad-argument", "tool: needs --out", "`tool` needs the option `--out`"),
        (
            "missing-package",
            "pip numpy in that version",
            "`pip` cannot find the version of `numpy` that was asked for",
        ),
        (
            "unknown",
            "script ending in make: exit status 2",
            "a script that ends in `make` fails with `exit status 2`",
        ),
        ("unknown", "a` b {0}\nc", "a call fails with `a' b {0} c`"),
        ("from-a-later-version", "x", "a call fails with `x`"),
    ],
)
def test_headline(kind, subject, text):
    assert headline(kind, subject) == text


def test_a_faulty_rule_does_not_stop_the_others(monkeypatch):
    broken = Rule("broken", "not found", "", lambda hit: 1 / 0)
    working = [(key, rule) for rule in matching.rules_of("commands") for key in rule.keys.split("|")]
    monkeypatch.setitem(matching._keyed, "commands", [("not found", broken), *working])
    assert fail("rg x", "bash: rg: command not found", 127).subject == "rg"
    assert [where for where, _ in recent_faults(0)] == ["the rule `broken`"]


PIECES = st.sampled_from(
    [*KEYS, "\n", ": ", " ", "'a'", "/x/y.json", "http://a:1/b", "Error: ", "404", "İ", "\ud800"]
)
COMMANDS = st.sampled_from(["./tool", "a | b; c", "", "if", "curl x", "grep a b", "A=1", "make &", "git -C"])


@settings(max_examples=300, deadline=None)
@given(
    COMMANDS,
    st.lists(PIECES | st.text(max_size=5), max_size=12).map("".join),
    st.sampled_from([0, 1, 2, 127]),
)
def test_any_output_is_diagnosed(command, output, code):
    diagnosis = fail(command, output, code)
    assert not recent_faults(0)
    if diagnosis:
        assert diagnosis.kind == "unknown" or kind_of(diagnosis.kind) is not kind_of("unknown")
        assert diagnosis.scope in ("run", "project", "machine")
        assert diagnosis.subject
        assert len(diagnosis.line) <= 300
        assert "\n" not in diagnosis.line + diagnosis.subject + headline(diagnosis.kind, diagnosis.subject)


def test_a_success_loads_no_rules():
    code = (
        "import sys\n"
        "from hotstove.calls.action import read_action\n"
        "from hotstove.calls.records import Outcome\n"
        "from hotstove.causes.diagnose import diagnose\n"
        "diagnose(read_action('bash', {'command': 'make | tail'}), Outcome(True, 0, 'done'))\n"
        "print(*sys.modules)"
    )
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert "hotstove.causes.matching" not in loaded.split()


@pytest.mark.parametrize(
    ("command", "output", "path"),
    [
        ("cat 'my notes.txt'", "cat: my notes.txt: No such file or directory", "my notes.txt"),
        ("./build", "Error: File not found: /srv/my shop/a.toml", "a.toml"),
        ("sh x.sh", "cat: /srv/my shop/a.toml: No such file or directory", "a.toml"),
    ],
)
def test_a_path_keeps_its_spaces(command, output, path):
    found = diagnose(read_action("bash", {"command": command}, "/srv/my shop"), Outcome(False, 1, output))
    assert (found.kind, found.subject) == ("missing-path", f"/srv/my shop/{path}")


@pytest.mark.parametrize(
    ("command", "output", "advice"),
    [
        (
            "git add dist",
            "The following paths are ignored by one of your .gitignore files:\ndist",
            "check-ignore",
        ),
        ("git merge a", "CONFLICT (content): Merge conflict in a.py", "resolve them"),
        ("git stash pop", "No stash entries found.", "git stash list"),
        ("ssh me@a.test", "Host key verification failed.", "host's key"),
        ("psql -f a.sql", "ERROR:  permission denied for table orders", "database role"),
        ("npm ci", "npm error package.json and package-lock.json are in sync", "update the lock file"),
        ("status=1", "zsh: read-only variable: status", "another name"),
        ("echo ${a,,}", "zsh: bad substitution", "`${…}`"),
    ],
)
def test_guidance_fits_the_subject(command, output, advice):
    found = fail(command, output)
    assert advice in kind_of(found.kind, found.subject).guidance.format(need=found.need)


def test_one_missing_item_is_not_told_as_a_missing_route():
    found = fail(
        "curl -f https://api.test/issues/999", "curl: (22) The requested URL returned error: 404", 22
    )
    assert headline(found.kind, found.subject) == "the server finds nothing at a URL like `api.test/issues`"
