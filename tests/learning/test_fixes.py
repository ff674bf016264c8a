import pytest
from support import (
    PIP_GUARD,
    PYTHON_THEN_PYTHON3,
    bad,
    edit,
    fixes_of,
    no_file,
    no_module,
    no_program,
    ok,
    play,
    play_runs,
    red_test,
    tool,
)

from hotstove.learning.catching_up import CALLS_AT_A_TIME

NOT_A_REPOSITORY = bad(
    "git status", "fatal: not a git repository (or any of the parent directories): .git", 128
)
REFUSED = bad(
    "curl localhost:8000", "curl: (7) Failed to connect to localhost port 8000: Connection refused", 7
)
UNREAD = tool(
    "Write", "File has not been read yet. Read it first before writing to it.", file_path="a.ts", content="x"
)
APT_LOCK = bad(
    "sudo apt-get install -y jq | tail -3 && pip install requests",
    "E: Could not get lock /var/lib/dpkg/lock-frontend. It is held by process 4031 (apt)",
)
NO_HOST = bad(
    "git fetch", "fatal: unable to access 'https://example.com/a/': Could not resolve host: example.com", 128
)
NO_IDENTITY = bad("git commit -am wip", "Author identity unknown\n\n*** Please tell me who you are.", 128)
URL = "https://example.com/Rust_(language)"


@pytest.mark.parametrize(
    ("calls", "text", "risk"),
    [
        (PYTHON_THEN_PYTHON3, "use `python3` instead of `python`", "low"),
        (
            (no_program("rg -n todo src"), ok("ls"), ok("grep -Rn todo src")),
            "use `grep -R` instead of `rg`",
            "low",
        ),
        (
            (no_program("pytest -q"), ok("python3 -m pytest -q")),
            "use `python3 -m pytest` instead of `pytest`",
            "low",
        ),
        ((no_program("yarn build"), ok("npm run build")), "use `npm run` instead of `yarn`", "low"),
        (
            (PIP_GUARD, ok("pip install -q requests --break-system-packages")),
            "add `--break-system-packages`",
            "high",
        ),
        ((NOT_A_REPOSITORY, ok("git -C repo status")), "run it in `repo`, as `git -C repo ...`", "low"),
        ((NOT_A_REPOSITORY, ok("git diff", workdir="repo")), "run it in `repo`, as `git -C repo ...`", "low"),
        (
            (
                no_module("python3 a.py", "yaml"),
                ok("mkdir out"),
                ok("pip install -q rich pyyaml"),
                ok("python3 a.py"),
            ),
            "run `pip install pyyaml` first",
            "low",
        ),
        (
            (no_module("python3 a.py", "shop"), ok("PYTHONPATH=src python3 a.py")),
            "set `PYTHONPATH=src`",
            "low",
        ),
        (
            (bad("./go.sh", "bash: ./go.sh: Permission denied", 126), ok("chmod +x go.sh && ./go.sh")),
            "run `chmod +x go.sh` first",
            "medium",
        ),
        (
            (REFUSED, ok("docker compose up -d"), ok("curl localhost:8000")),
            "run `docker compose up -d` first",
            "medium",
        ),
        (
            (REFUSED, ok("./a.sh"), ok("./b.sh"), ok("curl localhost:8000")),
            "run `./a.sh && ./b.sh` first",
            "medium",
        ),
        (
            (REFUSED, ok("node api.js > log 2>&1 & sleep 1; curl localhost:8000")),
            "start `node api.js` in the background first",
            "medium",
        ),
        (
            (
                NO_IDENTITY,
                ok("git config user.name A && git config user.email a@example.com && git commit -am wip"),
            ),
            "run `git config user.name A && git config user.email a@example.com` first",
            "medium",
        ),
        (
            (bad("yarn add zod", "error This project uses another manager"), ok("pnpm add zod")),
            "use `pnpm` instead of `yarn`",
            "low",
        ),
        (
            (no_program("docker-compose up -d"), ok("docker compose up -d")),
            "use `docker compose` instead of `docker-compose`",
            "medium",
        ),
        (
            (bad("forge gen api", "Fehler: Profil fehlt"), ok("forge gen api --profile dev")),
            "add `--profile dev`",
            "low",
        ),
        (
            (tool("note", "Internal error", body="cache is warm"), tool("note", text="cache is warm")),
            "pass `text` instead of `body`",
            "low",
        ),
        (
            (no_file("app/db/models.py"), ok("cat src/app/db/models.py")),
            "look for paths under `src/`",
            "low",
        ),
        (
            (bad("git push", "! [rejected] main -> main (non-fast-forward)"), ok("git push --force")),
            "add `--force`",
            "high",
        ),
        ((REFUSED, ok("sleep 5"), ok("curl localhost:8000")), "wait, then try again", "low"),
        (
            (no_file("conf/app.yml"), ok("cat conf/app.yaml")),
            "use `conf/app.yaml` instead of `conf/app.yml`",
            "low",
        ),
        (
            (UNREAD, tool("Read", file_path="a.ts"), tool("Write", file_path="a.ts", content="y")),
            "read the file first, with the file-reading tool",
            "low",
        ),
        (
            (bad("shop click --element 4", "error: unknown option '--element'"), ok("shop click --uid 4")),
            "use `--uid` instead of `--element`",
            "low",
        ),
        (
            (bad(f"open {URL}", "zsh: unknown sort specifier"), ok(f"open '{URL}'")),
            "put the URL in quotes",
            "low",
        ),
        (
            (tool("lookup", "Error: id must be a string", id=1), tool("lookup", id="1")),
            "pass `id` as text",
            "low",
        ),
        (
            (bad("make", "Command timed out after 2m 0s", 124, timeout=120), ok("make", timeout=600)),
            "give it a longer time limit",
            "low",
        ),
    ],
)
def test_finds_the_fix_and_reduces_it_to_what_differs(memory, calls, text, risk):
    fix = fixes_of(memory, play_runs(memory, 2, *calls))[0]
    assert (fix.text, fix.risk, fix.worked, fix.tried) == (text, risk, 2, 2)


@pytest.mark.parametrize(
    "calls",
    [
        (no_file("examples/spec.k"), ok("mkdir -p out")),
        (no_file("docs/a/README.md"), ok("cat src/b/README.md")),
        (no_file("orders_2024.csv"), ok("cat orders_2025.csv")),
        (
            bad("git gc", "fatal: unable to read 76f5f8cdeeb6a09361d1e270f2aea72796f2c392"),
            ok("pip install -e ."),
        ),
        (no_program("python app.py"), ok("cat app.py"), ok("git add app.py"), ok("which python")),
        (no_program("yarn build"), no_program("pnpm build")),
        (no_program("rg todo a.py"), ok("sed -n 1,9p a.py")),
        (bad("make release", "make: *** No rule to make target 'release'.  Stop.", 2), ok("make all")),
        (bad("shop --fast", "error: unknown option '--fast'"), ok("shop --help")),
        (no_program("file logo.png"), ok("ls -la logo.png")),
        (no_program("deno test packages/core"), ok("pnpm -C packages/core build")),
        (APT_LOCK, ok("pip install --break-system-packages requests")),
        (bad("npm run test:e2e", "Error: browserType.launch: no browser"), ok("npm run test:unit")),
        (no_module("pytest", "psycopg"), ok("pytest tests/unit")),
        (no_module("pytest", "psycopg"), ok("pytest -k 'not db'")),
        (bad("shop deploy", "shop: error: no target"), ok("shop deploy --dry-run")),
        (NO_HOST, ok("npm run build"), ok("git fetch")),
        (tool("pay", "Error: wrong total", sum=1), tool("add_up", of="1+1"), tool("pay", sum=2)),
        (no_file("spec.k", "sed -n 1,9p"), ok("mkdir -p out"), ok("sed -n 1,9p notes.md")),
        (REFUSED, ok("curl localhost:8000")),
        (red_test(), edit(), ok("pytest -q")),
    ],
)
def test_the_next_success_is_often_not_the_fix(memory, calls):
    assert fixes_of(memory, play_runs(memory, 3, *calls)) == []


def test_a_call_issued_with_the_failure_is_no_fix(memory):
    assert fixes_of(memory, play_runs(memory, 3, *PYTHON_THEN_PYTHON3, turn=1)) == []


def test_runs_count_against_a_fix_until_it_is_no_longer_offered(memory):
    missing = no_module("python3 a.py", "yaml")
    cause = play_runs(memory, 1, missing, ok("pip install pyyaml"), ok("python3 a.py"))
    play(memory, "against-1", missing, ok("pip install pyyaml"), missing)
    assert [(fix.worked, fix.tried) for fix in fixes_of(memory, cause)] == [(1, 2)]
    play(memory, "against-2", missing, ok("pip install pyyaml"), missing)
    assert fixes_of(memory, cause) == []


def test_a_change_that_the_error_does_not_point_to_needs_two_runs(memory):
    calls = bad("npm run lint", 'npm error Missing script: "lint"'), ok("npm run check")
    assert fixes_of(memory, play_runs(memory, 1, *calls)) == []
    assert (
        fixes_of(memory, play_runs(memory, 2, *calls, name="later"))[0].text
        == "use `npm run check` instead of `npm run lint`"
    )


def test_a_known_fix_comes_as_advice_once_a_run(memory):
    assert play(memory, "first", *PYTHON_THEN_PYTHON3)[0].advice == ""
    first, second = play(memory, "second", no_program("python b.py"), no_program("python c.py"))
    assert "use `python3` instead of `python`" in first.advice
    assert second.advice == ""


def test_a_risky_fix_is_never_passed_on(memory):
    play_runs(memory, 3, PIP_GUARD, ok("pip install requests --break-system-packages"))
    run = memory.run("next", "shop", "laptop")
    assert "externally managed" in run.briefing().text
    assert "--break" not in run.briefing().text + run.record(**PIP_GUARD).advice


def test_a_second_override_is_high_risk_although_the_failed_command_had_one(memory):
    install = "pip install --break-system-packages shop"
    failed = bad(install, "ERROR: ResolutionImpossible: the requested versions conflict")
    assert fixes_of(memory, play_runs(memory, 2, failed, ok(f"{install} --no-deps")))[0].risk == "high"


def test_a_failure_that_also_passes_on_a_plain_retry_is_not_credited_to_a_step(memory):
    flaky = bad("shop sync", "shop: error: the index is busy")
    play_runs(memory, 2, flaky, ok("shop sync"), name="plain")
    assert fixes_of(memory, play_runs(memory, 2, flaky, ok("make docs"), ok("shop sync"))) == []


def test_a_change_that_only_led_to_another_error_is_never_shown_as_working(memory):
    calls = no_program("python a.py"), no_module("python3 a.py", "yaml")
    assert [fix.worked_call for fix in fixes_of(memory, play_runs(memory, 2, *calls))] == [""]


def test_a_recurring_red_test_that_a_change_of_command_mends_is_no_work_in_progress(memory, cli):
    play_runs(memory, 2, red_test(), ok("TZ=UTC pytest -q"))
    (cause,) = cli("causes", "--json")
    assert (cause["scope"], cause["fix"]["text"]) == ("project", "set `TZ=UTC`")


def test_a_remedy_is_found_across_the_pieces_in_which_a_long_run_is_learnt(memory):
    filler = [ok(f"cat {number}.txt") for number in range(CALLS_AT_A_TIME - 2)]
    results = play(memory, "long", *filler, no_program("python app.py"), ok("ls"), ok("python3 app.py"))
    assert [fix.worked for fix in fixes_of(memory, results[-3].cause)] == [1]


def told_after_two_runs(memory, *calls):
    return [fix.text for fix in fixes_of(memory, play_runs(memory, 2, *calls))]


def test_waiting_is_not_credited_for_a_killed_process(memory):
    locked = bad("sudo apt-get install -y jq", APT_LOCK["output"], 100)
    assert (
        told_after_two_runs(memory, locked, ok("sudo kill -9 4031; sleep 2; sudo apt-get install -y jq"))
        == []
    )


def test_steps_of_one_call_are_told_together(memory):
    refused = bad(
        "shop sync", "shop: error: accept the terms first, with: shop accept main; shop accept extra"
    )
    told = told_after_two_runs(memory, refused, ok("shop accept main; shop accept extra"), ok("shop sync"))
    assert "shop accept main && shop accept extra" in told[0]


def test_a_program_that_had_to_be_installed_is_told_with_its_install(memory):
    calls = no_program("python3.6 a.py"), ok("apt-get install -y python3.7"), ok("python3.7 a.py")
    assert all("apt-get install -y python3.7" in each for each in told_after_two_runs(memory, *calls) or [""])


def test_an_error_that_another_error_hides_is_not_mended(memory):
    hidden = bad("python setup.py develop", "AttributeError: module 'pkgutil' has no attribute 'ImpImporter'")
    calls = (
        no_module("python setup.py develop", "numpy.distutils"),
        ok("pip install 'numpy<2' 'setuptools<60'"),
        hidden,
    )
    assert told_after_two_runs(memory, *calls) == []


def test_going_to_another_target_is_no_fix(memory):
    stuck = bad(
        "helm upgrade api ./chart -n staging", "Error: UPGRADE FAILED: another operation is in progress"
    )
    assert told_after_two_runs(memory, stuck, ok("helm upgrade api ./chart -n dev")) == []
