"""A remedy is credited only with what it did, and keeps every step that it needed."""

import pytest
from support import PIP_GUARD, bad, fixes_of, no_module, ok, play, play_runs

OLD_PART = "Traceback (most recent call last):\nAttributeError: module 'numpy' has no attribute 'float'"
NOT_SET_UP = (
    'Traceback (most recent call last):\n  File "shop.py", line 3, in total\n    shop.load()\n'
    "RuntimeError: nothing is loaded yet. You must call shop.setup() first."
)
NO_FOLDER = bad("cd vendor/lib && make", "bash: line 1: cd: vendor/lib: No such file or directory")
CLONE = "git clone https://example.com/lib.git vendor/lib"


def told(memory, *calls, times=2):
    return [fix.text for fix in fixes_of(memory, play_runs(memory, times, *calls))]


@pytest.mark.parametrize(
    ("calls", "text"),
    [
        pytest.param(
            (NO_FOLDER, ok(f"if [ ! -d vendor/lib ]; then {CLONE}; fi"), ok("cd vendor/lib && make")),
            f"run `{CLONE}` first",
            id="a step inside a condition",
        ),
        pytest.param(
            (
                bad("env/bin/pip install rich", "bash: env/bin/pip: No such file or directory", 127),
                ok("env/bin/python -m ensurepip && env/bin/python -m pip install rich"),
            ),
            "run `env/bin/python -m ensurepip`, then use `env/bin/python -m pip` instead of `env/bin/pip`",
            id="a step that leads up to the command",
        ),
        pytest.param(
            (
                bad("python3 a.py", "KeyError: 'SHOP_SETTINGS'\nSHOP_SETTINGS is not set"),
                ok("SHOP_SETTINGS=local PYTHONPATH=conf COLUMNS=80 python3 a.py"),
            ),
            "set `SHOP_SETTINGS=local` and `PYTHONPATH=conf`",
            id="a search path beside the variable",
        ),
        pytest.param(
            (
                no_module("python3 a.py", "yaml"),
                ok("python3 -m venv env && source env/bin/activate && pip install pyyaml rich"),
                ok("source env/bin/activate && python3 a.py"),
            ),
            "run `python3 -m venv env && source env/bin/activate && pip install pyyaml rich` first",
            id="a new environment, filled after it is activated",
        ),
        pytest.param(
            (PIP_GUARD, ok("python3 -m venv env"), ok("source env/bin/activate && pip install requests")),
            "run `python3 -m venv env && source env/bin/activate` first",
            id="the making of what is activated",
        ),
        pytest.param(
            (
                bad("python3 a.py", OLD_PART),
                ok("pip install 'numpy<1.24' 'scipy<1.10' rich"),
                ok("python3 a.py"),
            ),
            "run `pip install 'numpy<1.24' 'scipy<1.10'` first",
            id="versions that go together",
        ),
        pytest.param(
            (
                no_module("pip install -e .", "setuptools.dep_util"),
                ok("pip install 'setuptools<70'"),
                ok("pip install -e . --no-build-isolation"),
            ),
            "run `pip install 'setuptools<70'`, then add `--no-build-isolation`",
            id="an option that lets the version be used",
        ),
        pytest.param(
            (
                bad("python3 a.py", OLD_PART),
                ok("pip install numpy==1.11"),
                no_module("python3 a.py", "numpy.typing"),
                ok("pip install numpy==1.23"),
                ok("python3 a.py"),
            ),
            "run `pip install numpy==1.23` first",
            id="the version that served in the end",
        ),
        pytest.param(
            (
                bad("rg -- -x src -g*.py", "rg: -g*.py: No such file or directory (os error 2)", 2),
                ok("rg -g '*.py' -- -x src"),
            ),
            "put the options before `--`",
            id="an option that was only moved",
        ),
        pytest.param(
            (
                bad("pip install -e .", PIP_GUARD["output"]),
                ok("pip install rich --break-system-packages"),
            ),
            "add `--break-system-packages`",
            id="an option beside other work",
        ),
        pytest.param(
            (
                bad("python3 -c 'import shop; shop.total()'", NOT_SET_UP),
                ok("python3 -c 'import shop; shop.setup(); shop.total()'"),
            ),
            "call `shop.setup()` in the code",
            id="a function that the error says to call",
        ),
    ],
)
def test_the_remedy_is_whole(memory, calls, text):
    remedies = fixes_of(memory, play_runs(memory, 2, *calls))
    assert [each.text for each in remedies if each.kind == "fix"] == [text]


@pytest.mark.parametrize(
    "calls",
    [
        pytest.param(
            (
                bad(
                    "pip install --user numpy==1.11 --only-binary=:all:",
                    "ERROR: No matching distribution found for numpy==1.11",
                ),
                ok("pip install --user rich"),
            ),
            id="another package was installed",
        ),
        pytest.param(
            (no_module("pip install -e .", "numpy"), ok("pip install numpy"), ok("pip uninstall -y shop")),
            id="the install was never tried again",
        ),
        pytest.param(
            (
                no_module("python3 -c 'import numpy.distutils.core'", "numpy.distutils"),
                ok("pip install 'numpy<2'"),
                ok("python3 -c 'import numpy; print(numpy.__version__, numpy.__file__)'"),
            ),
            id="the missing part was not asked for again",
        ),
        pytest.param(
            (
                bad("python3 a.py", OLD_PART),
                ok("pip install numpy==1.11"),
                no_module("python3 a.py", "distutils"),
            ),
            id="another version only failed sooner",
        ),
        pytest.param(
            (
                no_module("python3 -c 'import shop'", "shop.compiled"),
                ok("pip install shop"),
                ok("cd /var/empty && python3 -c 'import shop'"),
            ),
            id="another copy of the package was used",
        ),
        pytest.param(
            (
                bad("python3 a.py", "KeyError: 'SHOP_SETTINGS'\nSHOP_SETTINGS is not set"),
                no_module("SHOP_SETTINGS=local python3 a.py", "local"),
            ),
            id="the next error is about the new value",
        ),
        pytest.param(
            (
                bad("python3 -c 'import shop; shop.total()'", NOT_SET_UP),
                ok("python3 -c 'import shop; shop.load(); print(1)'"),
            ),
            id="a function that only the traceback names",
        ),
        pytest.param(
            (
                bad(
                    "cat > /tmp/probe.py <<E\nprint(1)\nE\npython3 probe.py",
                    "python3: can't open file '/srv/shop/probe.py': [Errno 2] No such file or directory",
                    2,
                ),
                ok("python3 /tmp/probe.py"),
            ),
            id="the run's own file",
        ),
    ],
)
def test_other_work_proves_no_remedy(memory, calls):
    assert told(memory, *calls) == []


@pytest.mark.parametrize(
    "calls",
    [
        pytest.param(
            (bad("grep -n '-.x' a.txt", "grep: invalid option -- '.'", 2), ok("grep -Fn @ a.txt")),
            id="another pattern",
        ),
        pytest.param(
            (
                bad("shop build --cached", "shop: the backend is unusable"),
                ok("$PYTHON -m pip install backend"),
                ok("shop build"),
            ),
            id="a step that cannot be repeated",
        ),
        pytest.param(
            (
                bad(
                    "pytest repro/loop",
                    "E   OSError: [Errno 40] Too many levels of symbolic links: 'repro/loop'",
                ),
                ok("rm -r repro/loop"),
                ok("pytest repro"),
            ),
            id="the run's own folder",
        ),
    ],
)
def test_one_run_proves_nothing_if_more_was_changed(memory, calls):
    assert told(memory, *calls, times=1) == []


def test_each_version_keeps_its_own_score(memory):
    failed = bad("python3 a.py", OLD_PART)
    cause = play_runs(memory, 2, failed, ok("pip install numpy==1.23"), ok("python3 a.py"))
    play(memory, "other", failed, ok("pip install 'numpy<2'"), failed)
    assert [(fix.text, fix.worked, fix.tried) for fix in fixes_of(memory, cause)] == [
        ("run `pip install numpy==1.23` first", 2, 2)
    ]


def test_a_folder_option_that_was_there_is_not_credited(memory):
    failed = bad(
        "git -C repo diff", "fatal: cannot change to 'repo': No such file or directory", 128, workdir="repo"
    )
    assert told(memory, failed, ok("git -C repo diff")) == ["run it in the project's top folder"]


def test_a_step_is_not_confirmed_by_another_step_of_the_same_program(memory):
    def mended(name, error, package):
        calls = (
            bad("shop check", error),
            ok(f"box exec pip install {package}"),
            ok("./warm.sh"),
            ok("shop check"),
        )
        return play(memory, name, *calls)[0].cause

    cause = mended("first", "shop: the parser is broken", "rich")
    mended("second", "shop: the cache is corrupt", "attrs")
    assert fixes_of(memory, cause) == []


def test_a_recipe_makes_the_environment_that_it_activates(memory):
    for name, making in (
        ("first", "virtualenv env"),
        ("second", "python3 -m venv env"),
        ("third", "uv venv env"),
    ):
        steps = ok(making), ok("source env/bin/activate"), ok(f"pip install {name}-plugin"), ok("./seed.sh")
        play(memory, name, *steps, ok("pytest"))
    text = memory.run("next", "shop", "laptop").briefing().text
    assert "uv venv env && source env/bin/activate && pip install third-plugin && ./seed.sh && pytest" in text
