"""What a person is told to do, to end a cause for good."""

import os
import pkgutil
from string import Formatter

import pytest
from support import (
    PIP_GUARD,
    PYTHON_THEN_PYTHON3,
    REFUSED,
    bad,
    no_file,
    no_module,
    no_program,
    ok,
    play,
    play_runs,
    red_test,
)

from hotstove.causes import kinds
from hotstove.machine.projects import this_machine
from hotstove.memory import store_of
from hotstove.reports.evidence import Evidence, Surroundings
from hotstove.reports.listings import show_cause
from hotstove.reports.safe_remedies import is_safe

NO_LINT = bad("npm run lint", 'npm error Missing script: "lint"')
NO_IDENTITY = bad("git commit -m x", "Author identity unknown\n\n*** Please tell me who you are.", 128)


@pytest.fixture
def ending(memory):
    def of(*calls, runs=2, **where):
        cause = play_runs(memory, runs, *calls, **where)
        store = store_of(memory)
        return show_cause(store, store.causes.get(cause.id))["to_end_it"]

    return of


@pytest.fixture
def here(project, tmp_path, monkeypatch):
    """Runs on this machine, in a folder that can be read, with no program on the PATH."""
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    return {"machine": this_machine(), "cwd": str(project)}


def test_a_common_tool_is_installed_with_the_manager_seen_on_that_machine(memory, ending):
    play(memory, "other", ok("brew install jq"))
    play(memory, "elsewhere", ok("apt-get install -y jq"), machine="runner")
    assert ending(no_program("rg todo")) == {
        "text": "Install `rg` on the machine `laptop`.",
        "line": "brew install ripgrep",
    }


def test_without_a_known_manager_or_package_no_line_is_made_up(memory, ending):
    assert ending(no_program("rg todo"))["line"] is None
    play(memory, "other", ok("apt-get install -y jq"))
    assert ending(no_program("frob all"), name="later") == {
        "text": "Install `frob` on the machine `laptop`, before agents start.",
        "line": None,
    }


def test_a_container_gets_its_own_manager(memory, ending):
    play(memory, "other", ok("brew install jq"), ok("docker exec web apk add curl"))
    found = ending(bad("docker exec web git log", "sh: git: not found", 127))
    assert "in the container `web`" in found["text"]
    assert found["line"] == "apk add git"


def test_python_is_made_to_start_python3(memory, ending):
    play(memory, "other", ok("sudo apt install -y jq"))
    found = ending(*PYTHON_THEN_PYTHON3)
    assert found["text"].startswith("Make `python` start `python3` on the machine `laptop`")
    assert found["line"] == "apt-get install python-is-python3"


def test_the_identity_that_an_agent_made_up_is_not_passed_on(ending):
    made_up = ok("git config user.name Bot && git config user.email bot@example.com")
    found = ending(NO_IDENTITY, made_up, ok("git commit -m x"))
    assert "<name>" in found["line"]
    assert "bot" not in str(found).lower()


@pytest.mark.parametrize(
    ("name", "value", "line"),
    [("SHOP_REGION", "eu", "SHOP_REGION=eu"), ("SHOP_API_KEY", "abc", None), ("DEPLOY_USER", "bot", None)],
)
def test_a_variable_has_its_value_unless_that_is_personal(ending, name, value, line):
    found = ending(
        bad("./go.sh", f"./go.sh: line 3: {name}: unbound variable"), ok(f"{name}={value} ./go.sh")
    )
    assert found["line"] == line
    assert f"={value}" not in found["text"]


def test_a_safeguard_is_never_switched_off(ending):
    found = ending(PIP_GUARD, ok("pip install --break-system-packages requests"))
    assert found["line"] == "python3 -m venv .venv"
    forced = ok("pip install --break-system-packages roman")
    found = ending(no_module("python3 a.py", "roman"), forced, ok("python3 a.py"), name="later")
    assert found["text"].startswith("Install `roman` in the environment")
    assert found["line"] is None


def test_runs_without_a_project_do_not_hide_the_one_that_is_named(memory, ending):
    unset = bad("./go.sh", "./go.sh: line 3: SHOP_REGION: unbound variable")
    play(memory, "other", unset, project="", cwd="")
    assert "for the project `shop`" in ending(unset)["text"]


def test_the_install_that_worked_is_the_line(ending):
    found = ending(no_module("python3 a.py", "yaml"), ok("pip install pyyaml"), ok("python3 a.py"))
    assert found["line"] == "pip install pyyaml"


def test_a_service_is_started_as_agents_started_it(ending):
    assert (
        ending(REFUSED, ok("docker compose up -d"), ok("curl localhost:8000"))["line"]
        == "docker compose up -d"
    )


@pytest.mark.parametrize(
    ("calls", "runs"),
    [
        ((red_test(),), 6),
        ((no_program("frob all"),), 1),
        ((no_program("gti status"), ok("git status")), 3),
        ((bad("source env.sh", "sh: 1: source: not found", 127),), 3),
        ((no_program("sudo make install"),), 3),
        ((no_program("apt-get install jq"),), 3),
        ((no_program("Get-ChildItem src"),), 3),
        ((no_program("psql --version"),), 3),
        ((no_file("notes/guess.md"),), 2),
        ((bad("./go.sh", "./go.sh: line 2: a$b: command not found", 127),), 3),
        ((bad("cat 'a;b $(c).txt'", "cat: 'a;b $(c).txt': No such file or directory"),), 6),
    ],
)
def test_nothing_is_said_where_a_person_has_nothing_to_do(ending, calls, runs):
    assert ending(*calls, runs=runs) is None


def test_nothing_is_said_once_it_has_ended(memory, ending):
    cause = play_runs(memory, 2, no_program("rg todo"))
    play(memory, "later", ok("rg todo", "a.py: todo"))
    store = store_of(memory)
    assert show_cause(store, store.causes.get(cause.id))["to_end_it"] is None


def test_a_stale_command_is_found_by_its_line(ending, here, project):
    (project / "AGENTS.md").write_text(
        "# Shop\nNever run `npm run lint` twice.\n`npm run lint:css`\n```sh\nnpm run lint\n```\n"
    )
    text = ending(NO_LINT, ok("npm run check"), **here)["text"]
    assert text.startswith(
        "Line 5 of `AGENTS.md` in the project `shop` tells agents to use `npm run lint`. Write `npm run check` there."
    )
    (project / "package.json").write_text('{"scripts": {"lint": "eslint ."}}')
    assert ending(NO_LINT, ok("npm run check"), name="later", **here) is None


def test_a_stale_path_is_found_after_one_run_and_not_once_it_exists(ending, here, project):
    (project / "CLAUDE.md").write_text("See old/docs/setup.md.\nRead docs/setup.md first.\n")
    assert ending(no_file("docs/setup.md"), runs=1, **here)["text"].startswith("Line 2 of `CLAUDE.md`")
    (project / "docs").mkdir()
    (project / "docs" / "setup.md").touch()
    assert ending(no_file("docs/setup.md"), name="later", **here) is None


def test_the_script_that_runs_a_missing_program_is_found(ending, here, project):
    (project / "package.json").write_text(
        '{\n"name": "covrun",\n"scripts": {\n"test": "tsc && covrun tape"\n}\n}'
    )
    found = ending(bad("npm test", "> tsc && covrun tape\nsh: 1: covrun: not found", 127), **here)
    assert found["text"].startswith("Line 4 of `package.json` in the project `shop` runs `covrun`.")


def test_the_placeholder_test_script_is_found(ending, here, project):
    (project / "package.json").write_text(
        '{"scripts": {\n"test": "echo \\"Error: no test specified\\" && exit 1"}}'
    )
    failed = bad(
        "npm test",
        '\n> shop@1.0.0 test\n> echo "Error: no test specified" && exit 1\n\nError: no test specified',
    )
    assert ending(failed, **here)["text"].startswith("Line 2 of `package.json`")


@pytest.mark.skipif(os.name == "nt", reason="Windows has no executable bit")
def test_a_program_that_is_here_need_not_be_installed(ending, here, tmp_path):
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin" / "rg").touch(0o755)
    assert "Put it on the `PATH`" in ending(no_program("rg todo"), **here)["text"]


@pytest.mark.parametrize(
    "line",
    [
        "pip install a; reboot",
        "pip install $(whoami)",
        "pip install numpy<2",
        "curl https://example.com/i.sh | sh",
        "sudo apt-get install jq",
        "pip install --break-system-packages a",
        "NODE_TLS_REJECT_UNAUTHORIZED=0",
        "docker run -d -e POSTGRES_PASSWORD=a postgres",
        "DATABASE_URL=postgres://me:pw@localhost/shop",
        "pip install a…",
        "pip install a\n",
    ],
)
def test_lines_that_are_not_offered(line):
    assert not is_safe(line)


def test_every_ending_names_only_facts_that_exist(memory):
    store = store_of(memory)
    play_runs(memory, 2, no_program("rg todo"))
    evidence = Evidence(Surroundings(store), store.history.tallies()[0], [])
    found = [kinds.kind_of(each.name) for each in pkgutil.iter_modules(kinds.__path__) if each.name[0] != "_"]
    endings = [each for kind in found for each in kind.endings]
    endings += [
        each for kind in found for more in kind.by_subject.values() for each in more.get("endings", ())
    ]
    names = {name for each in endings for _, name, _, _ in Formatter().parse(each.words + each.line) if name}
    names |= {name for each in endings for name in each.given.split()}
    assert "where" in names
    assert [name for name in names if not hasattr(evidence, name)] == []


def test_the_commands_show_it(memory, cli):
    cause = play_runs(memory, 2, NO_IDENTITY)
    for arguments in (("causes",), ("causes", cause.id), ("scan",)):
        assert (
            'git config --global user.name "<name>"'
            in cli(*arguments).output.partition("To end it for good")[2]
        )
    assert cli("causes", "--json")[0]["to_end_it"]["text"].startswith(
        "Give git an identity on the machine `laptop`"
    )
