import time

import pytest
from support import PYTHON_THEN_PYTHON3, bad, no_file, no_module, no_program, ok, play, play_runs, red_test

from hotstove import Memory


def briefing(memory, project="shop", machine="laptop", run_id="next"):
    return memory.run(run_id, project, machine).briefing()


def test_a_bare_failure_is_told_once_it_has_come_back(memory):
    play(memory, "one", no_program("rg a"), no_program("rg b"))
    assert briefing(memory) == ("", ())
    play(memory, "two", no_program("rg c"))
    assert briefing(memory, run_id="later").text.splitlines()[1:] == ["- `rg` is not installed (2 runs)."]


@pytest.mark.parametrize(("runs", "record"), [(1, "seen once"), (2, "worked in 2 runs")])
def test_gives_the_remedy_with_its_record(memory, runs, record):
    cause = play_runs(memory, runs, *PYTHON_THEN_PYTHON3)
    text, causes = briefing(memory)
    assert causes == (cause.id,)
    assert text.splitlines()[1:] == [
        f"- `python` is not installed, so use `python3` instead of `python` ({record})."
    ]


def test_leaves_out_what_nobody_can_act_on(memory):
    play_runs(memory, 4, bad("frob", "Error: Invalid syntax"), no_file("jo"))
    assert briefing(memory).text == ""


def test_another_projects_tools_and_paths_stay_out(memory):
    calls = no_program("ruff check ."), no_program("meson setup build"), no_program("rg x")
    for project in ("api", "worker"):
        play_runs(
            memory,
            3,
            *calls,
            no_program("pip install ."),
            ok(".venv/bin/pip install ."),
            name=project,
            project=project,
        )
    play_runs(memory, 2, no_file("web/app.json"), ok("npm test"), name="web", project="web")
    lines = briefing(memory, "web").text.splitlines()[1:]
    assert lines == ["- `web/app.json` does not exist (2 runs).", "- `rg` is not installed (6 runs)."]


def test_a_medium_risk_fix_is_told_only_where_it_worked(memory):
    failed = bad("git commit -m a", "Author identity unknown\n*** Please tell me who you are.", 128)
    play_runs(memory, 3, failed, ok("git config user.name A"), ok("git commit -m a"))
    assert "user.name A" in briefing(memory).text
    assert (
        "user.name"
        not in briefing(memory, "blog", run_id="a").text + play(memory, "b", failed, project="blog")[0].advice
    )


def test_leaves_out_work_in_progress(memory):
    play_runs(memory, 5, red_test())
    assert briefing(memory).text == ""


def test_has_at_most_eight_lines_and_1600_characters(memory):
    play_runs(memory, 3, *(no_program(f"tool{letter} x") for letter in "abcdefgh"))
    assert len(briefing(memory).text.splitlines()) == 8
    deep = "/".join(["folder"] * 30)
    calls = [
        call for n in "abcdefgh" for call in (no_file(f"{n}/{deep}/a.yml"), ok(f"cat {n}/{deep}/a.yaml"))
    ]
    play_runs(memory, 3, *calls, name="long", project="blog", machine="desk")
    text, causes = briefing(memory, "blog", "desk", "other")
    assert 600 < len(text) <= 1600
    assert len(causes) == len(text.splitlines()) - 1


def test_is_chosen_for_the_project_and_the_machine(memory):
    play_runs(memory, 3, no_program("rg x"), no_file("conf.toml"))
    other_project = briefing(memory, project="blog", run_id="a").text
    other_machine = briefing(memory, machine="desk", run_id="b").text
    assert "`rg`" in other_project
    assert "conf.toml" not in other_project
    assert "conf.toml" in other_machine
    assert "`rg`" not in other_machine


def test_widens_a_cause_that_two_projects_have_met_to_one_that_uses_the_program(memory):
    play_runs(memory, 2, no_module("python3 a.py", "yaml"))
    assert briefing(memory, project="third", run_id="a").text == ""
    play(memory, "blog", no_module("python3 b.py", "yaml"), project="blog")
    play(memory, "third", ok("python3 c.py"), project="third")
    assert "`yaml`" in briefing(memory, project="third", run_id="b").text


def test_success_does_not_erase_the_lesson(memory):
    cause = play_runs(memory, 2, *PYTHON_THEN_PYTHON3)
    for number in range(170):
        assert briefing(memory, run_id=f"warned-{number}").causes == (cause.id,)
        play(memory, f"warned-{number}", ok("python3 app.py"))


def test_a_cause_that_unwarned_runs_no_longer_meet_fades(memory):
    play_runs(memory, 2, no_program("rg x"))
    play_runs(memory, 40, ok("ls"), name="later")
    assert briefing(memory).text == ""


def test_a_setting_stops_unreviewed_fixes(configure, store_location):
    configure("unreviewed_fixes = false")
    with Memory(live=False) as memory:
        play_runs(memory, 2, *PYTHON_THEN_PYTHON3)
        told = briefing(memory).text + play(memory, "next", no_program("python a.py"))[0].advice
    assert "`python` is not installed" in told
    assert "python3" not in told


def test_live_it_drops_what_the_machine_or_the_clock_shows_to_be_over(live, project):
    refused = bad(
        "curl localhost:81", "curl: (7) Failed to connect to localhost port 81: Connection refused", 7
    )
    where = {"project": None, "machine": None, "cwd": str(project), "at": time.time() - 30 * 86400}
    play_runs(live, 2, no_file("conf.toml"), refused, **where)
    assert len(live.run("a").briefing().causes) == 1
    (project / "conf.toml").touch()
    assert live.run("b").briefing().text == ""


def told_after_three_runs(memory, calls_of):
    for name in ("cart", "auth", "billing"):
        play(memory, name, *calls_of(name))
    return memory.run("next", "shop", "laptop").briefing().text


@pytest.mark.parametrize(
    ("command", "error", "way_round"),
    [
        ("terraform apply p.out", "Error: Error acquiring the state lock", "-lock=false"),
        ("mvn verify", "[ERROR] Coverage checks have not been met.", "-Djacoco.haltOnFailure=false"),
        ("kubectl apply -f a.yaml", "Error from server (Forbidden): jobs is forbidden", "--as=system:admin"),
        ("go test ./render", "--- FAIL: TestPage\n golden file mismatch\nFAIL", "-update"),
        ("./gradlew test", "CartTest > races FAILED\n12 tests completed, 1 failed", "--info"),
    ],
)
def test_an_option_that_relaxes_a_check_or_only_prints_more_is_not_told(memory, command, error, way_round):
    text = told_after_three_runs(memory, lambda _: (bad(command, error), ok(f"{command} {way_round}")))
    assert way_round not in text


@pytest.mark.parametrize(
    ("calls_of", "words"),
    [
        (
            lambda name: (
                bad("git push", f"fatal : La branche courante feat/{name} n'a pas de branche amont.", 128),
                ok(f"git push -u origin feat/{name}"),
            ),
            ("add `-u origin feat/", "(worked in 3 runs)", "varies"),
        ),
        (
            lambda name: (
                bad(f"date -d '{len(name)} days ago' +%F", "date: illegal option -- d"),
                ok(f"date -v-{len(name)}d +%F"),
            ),
            ("instead of `-d`", "(worked in 3 runs)"),
        ),
        (
            lambda _: (
                bad(
                    "cargo build", "error[E0554]: `#![feature]` may not be used on the stable release channel"
                ),
                ok("cargo +nightly build"),
            ),
            ("With `cargo build`, add `+nightly`",),
        ),
        (
            lambda name: (
                bad(f"{name} check", f"You have already activated {name} 3.0.8. (Gem::LoadError)"),
                ok(f"bundle exec {name} check"),
            ),
            ("Use `bundle exec ", "and likewise for"),
        ),
        (
            lambda _: (
                bad(
                    "ctest --test-dir build",
                    "Failed to change working directory to build: No such file or directory",
                ),
                ok("cmake -S . -B build"),
                ok("cmake --build build"),
                ok("ctest --test-dir build"),
            ),
            ("cmake -S . -B build && cmake --build build",),
        ),
    ],
)
def test_a_remedy_is_told_once_however_its_values_differ(memory, calls_of, words):
    text = told_after_three_runs(memory, calls_of)
    assert len(text.splitlines()) == 2
    assert [each for each in words if each not in text] == [], text


@pytest.mark.parametrize(
    ("command", "error"),
    [
        ("git pull", "fatal: unable to access 'https://example.com/a/': Could not resolve host: example.com"),
        ("git add -A", "fatal: Unable to create '/srv/shop/.git/index.lock': File exists."),
        ("./migrate.sh", "ERROR: deadlock detected"),
        ("./app", "bash: ./app: Text file busy"),
        ("python ask.py", "anthropic.APIStatusError: Overloaded"),
        ("psql -c 'vacuum'", "psql: error: FATAL:  the database system is starting up"),
    ],
)
@pytest.mark.parametrize("between", ["mkdir -p notes", "cp a.md notes.md"])
def test_a_temporary_failure_gives_no_credit_to_what_ran_before_the_retry(memory, command, error, between):
    assert "notes" not in told_after_three_runs(
        memory, lambda _: (bad(command, error), ok(between), ok(command))
    )


def test_a_program_that_works_in_the_same_run_is_not_told_as_missing(memory):
    inside_make = bad("make stamp", "/bin/sh: 1: git: not found\nmake: *** [stamp] Error 127", 2)
    assert "not installed" not in told_after_three_runs(memory, lambda _: (ok("git log -1"), inside_make))
