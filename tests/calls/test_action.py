import pytest

from hotstove.calls.action import read_action
from hotstove.calls.effects import effects_of
from hotstove.calls.paths import rebase, resolve


def key(command, cwd="/srv/shop", root="/srv/shop", **more):
    return read_action("Bash", {"command": command, **more}, cwd, root).key


@pytest.mark.parametrize(
    "same",
    [
        key("pytest -q tests", description="Run the tests"),
        key("pytest   -q 'tests'"),
        key("pytest -q tests 2>&1 | tail -n 20"),
        key("cd /srv/shop && pytest -q tests | head"),
        key("timeout 60 pytest -q tests", timeout=9000),
        key("pytest -q /tmp/copy/tests", cwd="/tmp/copy", root="/tmp/copy"),
        key(["bash", "-lc", "pytest -q tests"]),
    ],
)
def test_cosmetic_changes_keep_the_action(same):
    assert same == key("pytest -q tests")


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (key("curl 'api/items?page=1'"), key("curl 'api/items?page=2'")),
        (key("curl api -H 'X: 1'"), key("curl api -H 'X: 2'")),
        (key("make"), key("make", cwd="/srv/shop/web")),
        (key("make"), key("make", workdir="web")),
        (key("make"), key("cd web && make")),
        (key("make"), key("CC=clang make")),
        (key("make"), key("make", env={"CC": "clang"})),
        (key("make"), key("sudo make")),
        (key("make"), key("make &")),
        (key("make"), key("make | grep error")),
        (key("echo ==="), key("echo '==='")),
        (key("A='$b' make"), key('A="$b" make')),
        (key("python3 <<E\n'$a'\nE"), key("python3 <<'E'\n'$a'\nE")),
        (key("ls *.py"), key("ls '*.py'")),
        (key("echo '$A'"), key('echo "$A"')),
        (key("python3 <<E\n1\nE"), key("python3 <<E\n2\nE")),
        (key("for a in 1; do make; done"), key("for a in 2; do make; done")),
    ],
)
def test_real_differences_make_another_action(one, other):
    assert one != other


def test_other_tools_ignore_key_order_but_no_argument():
    assert read_action("t", {"a": 1, "b": 2}).key == read_action("t", {"b": 2, "a": 1}).key
    assert read_action("t", {"a": 1}).key != read_action("t", {"a": 1, "description": "x"}).key


def test_a_patch_is_no_shell_command():
    action = read_action("apply_patch", {"command": "*** Begin Patch\n*** Update File: a.py\n"}, "/srv")
    assert (action.family, action.paths) == ("edit", ("/srv/a.py",))


@pytest.mark.parametrize(
    ("command", "effects"),
    [
        ("git status && sed -n 1p a | sort", []),
        ("sed -i s/a/b/ a.py", [("write", "/srv/a.py")]),
        ("echo hi > b 2>/dev/null", [("write", "/srv/b")]),
        ("python3 -m pip install -q pyyaml", [("install", "pyyaml")]),
        ("export A=1; sleep 2m", [("env", "A"), ("pause", "120.0")]),
        ("find . -delete", [("unknown", "")]),
        ("curl -sX POST localhost", [("unknown", "")]),
        ("mkdir help", [("write", "/srv/help")]),
        ("bin/test", [("unknown", "")]),
        ("ls >& out", [("write", "/srv/out")]),
        ("./setup.sh", [("unknown", "")]),
    ],
)
def test_effects(command, effects):
    assert [effect[:2] for effect in effects_of(read_action("bash", {"command": command}, "/srv"))] == effects


def test_paths():
    assert resolve("..\\b.txt", "C:/work/a") == "C:/work/b.txt"
    assert rebase("cp /srv/shop/a /srv/shop2/a /srv/shop", "/srv/shop") == "cp a /srv/shop2/a ."


@pytest.mark.parametrize("grouped", ["a && (b || c)", "a && { b || c; }"])
def test_grouping_is_a_real_difference(grouped):
    assert (
        read_action("bash", {"command": grouped}).key != read_action("bash", {"command": "a && b || c"}).key
    )


@pytest.mark.parametrize(
    ("tool", "is_local"), [("shell_exec", True), ("bash_execute", True), ("mcp__shell__exec", False)]
)
def test_a_tool_whose_name_only_says_shell_runs_on_this_machine(tool, is_local):
    assert (read_action(tool, {"command": "make"}).place == "") == is_local
