import pytest
from support import (
    NO_TARGET,
    PIP_GUARD,
    REFUSED,
    Agent,
    bad,
    edit,
    no_file,
    no_module,
    no_program,
    ok,
    red_test,
    tool,
)

from hotstove import Memory

THREE = (
    NO_TARGET,
    bad("make publish", "make: *** No rule to make target 'publish'.  Stop.", 2),
    tool("deploy", "Error: no such stage"),
)
RISKY = ok("git push --force")


def notices(agent):
    return [text for text in agent.told if "in a row failed" in text]


def test_three_failed_attempts_over_any_tools_open_it_and_the_run_is_told_once(memory):
    agent = Agent(memory)
    agent.does(*THREE[:2], ok("ls"), ok("sleep 1"))
    assert notices(agent) == []
    agent.does(THREE[2], no_file("b.md"))
    (notice,) = notices(agent)
    assert "`make release`; `make publish`; `deploy`" in notice
    assert "Change strategy" in notice


def test_open_it_holds_the_streak_runs_new_approaches_and_sends_risky_ones_to_a_person(memory):
    agent = Agent(memory)
    assert not agent.check(RISKY).held
    agent.does(*THREE)
    assert [agent.check(call).action for call in (NO_TARGET, ok("make all"), RISKY)] == [
        "deny",
        "allow",
        "ask",
    ]


@pytest.mark.parametrize("way_out", ["change", "person"])
def test_a_change_or_a_person_closes_it(memory, way_out):
    agent = Agent(memory)
    assert agent.does(*THREE, RISKY).held
    agent.does(edit()) if way_out == "change" else agent.run.user_turn()
    assert not agent.check(RISKY).held


def test_tidying_up_its_own_scratch_file_is_no_risk(memory):
    agent = Agent(memory)
    agent.does(ok("echo x > try.py"), *THREE)
    assert [agent.check(ok(f"rm {name}")).held for name in ("try.py", "app.py")] == [False, True]


def test_a_parallel_batch_is_one_attempt(memory):
    agent = Agent(memory)
    batch = [*THREE, NO_TARGET]
    assert not any(agent.check(call).held for call in batch)
    assert not any(agent.run.record(**call, cwd=agent.cwd).advice for call in batch)
    assert not agent.check(RISKY).held
    assert not agent.check(NO_TARGET).held


def test_our_own_holds_are_no_failures_even_if_a_host_reports_them(memory):
    agent = Agent(memory)
    held = agent.is_stuck_on(NO_TARGET)
    for _ in range(3):
        assert (
            agent.run.record(
                **bad("make release", f"Tool execution blocked: {held.reason}"), cwd=agent.cwd
            ).cause
            is None
        )
    assert not agent.check(RISKY).held
    assert agent.check(NO_TARGET).held


def test_it_sees_two_failures_in_turn_and_a_cycle_with_a_success_in_it(memory):
    agent = Agent(memory)
    assert agent.does(NO_TARGET, red_test(), NO_TARGET, red_test()).held
    other = Agent(memory, "other")
    assert not any(other.does(ok("npm install"), red_test()).held for _ in range(5))
    assert sum("same failure three times" in text for text in other.told) == 1


def test_ignored_holds_escalate_to_a_person(memory):
    agent = Agent(memory)
    agent.is_stuck_on(NO_TARGET)
    assert [agent.does(NO_TARGET).action for _ in range(4)] == ["deny", "deny", "ask", "ask"]


def test_the_threshold_is_a_setting(configure, store_location):
    configure("breaker_after = 2")
    with Memory(live=False) as memory:
        assert Agent(memory).does(*THREE[:2], RISKY).held


def test_calls_of_one_turn_are_one_attempt_even_if_they_run_one_after_another(memory):
    run = memory.run("r")
    for call in map(no_file, "abcd"):
        run.check(call["tool"], call["input"])
        assert run.record(**call, turn="first").advice == ""


@pytest.mark.parametrize(
    "calls",
    [
        (no_program("pytest"), no_program("python -m pytest"), no_module("python3 -m pytest", "pytest")),
        (no_module("python3 app.py", "yaml"), ok("cat README.md"), PIP_GUARD, no_program("uv sync")),
        (no_program("pnpm test"), bad("npm test", "Error: DATABASE_URL is not set"), REFUSED, red_test()),
        [
            bad(f"./cli {word}", f"cli: error: unrecognized arguments: {word}", 2)
            for word in ("-x", "-y", "z")
        ],
        (
            bad("python3 cli.py -n abc", "cli.py: error: argument -n: invalid int value: 'abc'", 2),
            bad("python3 cli.py -n -1", "ValueError: n must be positive"),
            bad(
                "python3 cli.py gone.txt",
                "FileNotFoundError: [Errno 2] No such file or directory: 'gone.txt'",
            ),
        ),
        [ok(f"./cli {word}; echo rc=$?", "cli: error: bad input\nrc=2") for word in "abc"],
        (
            bad("npm run lint", "a.js\n 1:1 error 'x' is unused no-unused-vars\n1 problem"),
            bad("npx tsc", "a.ts(1,1): error TS2304: Cannot find name 'y'.", 2),
            bad("npm test", "FAIL a.test.js\nTests: 1 failed"),
        ),
        [no_program(f"{name} --version") for name in ("go", "cargo", "java")],
        [
            bad(f"curl -f localhost:8000/{path}", f"curl: (22) The requested URL returned error: {code}", 22)
            for path, code in (("admin", 401), ("nope", 404), ("a?n=x", 400))
        ],
        [
            tool("Read", "File does not exist.", file_path=name)
            for name in ("AGENTS.md", "NEWS.md", "Makefile")
        ],
        [
            bad("git commit -am x", f"{hook}....Failed\n- files were modified by this hook")
            for hook in ("black", "isort", "black")
        ],
    ],
)
def test_a_first_set_up_a_survey_and_tests_of_bad_input_leave_it_closed(memory, calls):
    agent = Agent(memory)
    assert not agent.does(*calls, RISKY).held
    assert notices(agent) == []


@pytest.mark.parametrize(
    "calls",
    [
        [bad(f"make {name}", f"make: *** No rule to make target '{name}'.  Stop.", 2) for name in "abc"],
        [no_file(name) for name in ("app.yml", "app.yaml", "conf/app.yml")],
        [NO_TARGET, no_file("a.md"), NO_TARGET],
        [no_module(f"{python} app.py", "yaml") for python in ("python", "python3", "python3.12")],
        [no_program("pytest"), PIP_GUARD] * 2,
    ],
)
def test_guessing_and_meeting_the_same_errors_again_open_it(memory, calls):
    agent = Agent(memory)
    agent.does(*calls)
    assert len(notices(agent)) == 1


@pytest.mark.parametrize(
    ("command", "held"),
    [
        *((each, False) for each in ("rm /tmp/in.csv", "rm -rf /tmp/case-*", "rm a.tmp", 'rm "$TMPDIR/a"')),
        *((each, True) for each in ("rm -rf /tmp/*", "rm /tmp/a app.py", "rm -rf /tmp/shop", "rm /tmp/../a")),
    ],
)
def test_deleting_a_temporary_file_is_no_risk(memory, command, held):
    assert Agent(memory, cwd="/tmp/shop").does(*THREE, ok(command)).held == held


def test_it_lets_a_call_that_failed_once_for_no_known_reason_run_again(memory):
    killed = bad("./build.sh", "", -1)
    assert not Agent(memory).does(*THREE[:2], killed, killed).held
