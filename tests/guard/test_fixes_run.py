"""A call that would work is not held: the fix, the known remedy, and a call that has worked since."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import NO_TARGET, PIP_GUARD, Agent, bad, edit, no_file, no_program, ok, play_runs, red_test, tool

from hotstove import Memory
from hotstove.guard.conditions import Condition
from hotstove.memory import store_of

NO_TIMEOUT = bad("timeout 60 npm test", "(eval):1: command not found: timeout", 127)
TIMED_OUT = "Command timed out after 2m 0s"
BARE = ok("npm test")

# A failure, and a fix that has the same action or the same need.
FIXES = [
    (NO_TIMEOUT, BARE),
    (NO_TIMEOUT, ok("gtimeout 60 npm test")),
    (NO_TIMEOUT, ok("npm test", timeout=60000)),
    (bad("gtimeout 60 npm test", "bash: gtimeout: command not found", 127), ok("timeout 60 npm test")),
    (
        bad("timeout 9 nvm ls", "timeout: failed to run command 'nvm': No such file or directory", 127),
        ok("nvm ls"),
    ),
    (bad("git log | less", "bash: less: command not found", 127), ok("git log")),
    (bad("npm test | tail -5 -q", "tail: option used in invalid context -- 5"), ok("npm test | tail -n 5")),
    (bad("cd /srv/shop && npm test", "cd:1: command not found: __zoxide_z", 127), BARE),
    (bad("git log", TIMED_OUT, 124), ok("git log | cat")),
    (bad("timeout 5 npm test", "", 124, timeout=120000), ok("npm test", timeout=120000)),
    (bad("timeout 5 npm test", "", 124, timeout=120000), ok("timeout 50 npm test", timeout=60000)),
    (
        bad("npm test", "Error: timeout must be at most 600000", timeout=900000),
        ok("npm test", timeout=600000),
    ),
    (bad("npm test", "Error: justification is required"), ok("npm test", justification="It needs a port")),
    (no_program("npm test"), ok("npm test", login=False)),
    (no_program("npm test"), ok("npm test", env={"PATH": "/opt/node/bin"})),
    (no_program("npm test"), ok("PATH=/opt/node/bin npm test")),
    (no_program("sudo npm test"), BARE),
    (no_program("nice npm test"), BARE),
    (bad("npm test > out/log", "bash: out/log: No such file or directory"), BARE),
    (no_file("/etc/app.conf"), ok("cat /etc/app.conf", sandbox_permissions="require_escalated")),
    (bad("gh pr create --json url", "unknown flag: --json"), ok("gh pr view --json url")),
]


@pytest.mark.parametrize(("failure", "fix"), FIXES)
@pytest.mark.parametrize("earlier_runs", [0, 3])
def test_the_fix_is_not_held_even_before_it_has_worked(memory, failure, fix, earlier_runs):
    if earlier_runs:
        play_runs(memory, earlier_runs, failure)
    agent = Agent(memory, "next")
    agent.is_stuck_on(failure)
    assert not agent.check(fix).held


def test_a_call_that_still_has_the_cause_is_held_although_the_fix_has_worked(memory):
    play_runs(memory, 3, NO_TIMEOUT, BARE)
    agent = Agent(memory, "next")
    assert not agent.check(BARE).held
    assert agent.check(NO_TIMEOUT).held
    assert agent.check(ok("timeout 120 npm test | tail", description="Again")).held


def test_a_call_that_an_earlier_run_mended_runs_until_it_fails_again(memory):
    play_runs(memory, 4, no_program("rg x"), ok("apt-get install ripgrep"), ok("rg x"))
    assert not any(Agent(memory, f"next-{number}").check(ok("rg x")).held for number in range(3))
    Agent(memory, "fresh").does(no_program("rg x"))
    assert Agent(memory, "last").check(ok("rg x")).held


def test_a_success_in_another_run_of_the_project_lifts_a_hold(memory):
    agent = Agent(memory)
    agent.is_stuck_on(red_test())
    Agent(memory, "elsewhere", project="blog").does(ok("pytest -q"))
    assert agent.check(red_test()).held
    Agent(memory, "other").does(ok("pytest -q"))
    assert not agent.check(red_test()).held


def test_a_run_that_begins_in_the_folder_of_the_remedy_is_not_held(memory):
    outside = bad("git status", "fatal: not a git repository (or any of the parent directories): .git", 128)
    play_runs(memory, 3, outside, ok("git status") | {"cwd": "/srv/shop/repo"})
    assert Agent(memory, "top").check(outside).held
    assert not Agent(memory, "inside", cwd="/srv/copy/repo").check(outside).held


@pytest.mark.parametrize(
    ("failure", "question"),
    [
        (no_program("rg x"), ok("command -v rg", "/usr/bin/rg")),
        (no_file("conf/a.toml"), ok("test -f conf/a.toml && echo yes || echo no", "yes")),
    ],
)
def test_an_agent_that_has_checked_for_what_earlier_runs_lacked_is_not_held(memory, failure, question):
    play_runs(memory, 3, failure)
    assert Agent(memory, "blind").does(ok("ls config org"), failure).held
    assert not Agent(memory, "careful").does(question, failure).held


PAIRS = [
    *FIXES,
    (no_program("python a.py"), ok("python3 a.py")),
    (PIP_GUARD, ok("source .venv/bin/activate && pip install requests")),
    (NO_TARGET, ok("make all")),
    (red_test(), edit()),
]


@settings(max_examples=60, derandomize=True, deadline=None)
@given(
    st.sampled_from(PAIRS),
    st.lists(st.tuples(st.integers(0, 3), st.sampled_from(["fail", "fix", "pass", "edit"])), max_size=12),
)
def test_the_known_remedy_and_a_call_that_has_worked_since_are_never_held(pair, history):
    failure, fix = pair
    calls = {"fail": failure, "fix": fix, "pass": failure | {"ok": True, "exit_code": 0, "output": ""}}
    with Memory(":memory:", live=False) as memory:
        play_runs(memory, 2, failure, fix, name="earlier", at=1)
        agents = [Agent(memory, f"run-{number}") for number in range(4)]
        has_worked = False
        for at, (number, step) in enumerate(history, 2):
            agents[number].run.record(**calls.get(step, edit("other.py")), cwd="/srv/shop", at=at)
            has_worked = step == "pass" or (has_worked and step != "fail")
        for agent in agents:
            assert not agent.check(fix | {"at": 20}).held
            assert not (has_worked and agent.check(failure | {"at": 20}).held)


@pytest.mark.parametrize(
    ("call", "changes"),
    [
        *((tool(name), True) for name in ("search_replace", "find_replace", "mcp__ide__find-replace")),
        *((tool(name), True) for name in ("searchReplace", "read_write_file", "mark_as_read", "list_append")),
        (tool("search_code", pattern="a", replacement=""), True),
        (tool("search_files", pattern="a", newText="b"), True),
        (tool("find_records", mode="delete"), True),
        (tool("search_code", pattern="replace", replace=False), False),
        (tool("get_commit", include_diff=True), False),
        (tool("list_updates"), False),
    ],
)
def test_a_tool_is_judged_by_its_whole_name_and_its_arguments(memory, call, changes):
    agent = Agent(memory)
    agent.is_stuck_on(red_test())
    assert agent.does(call, red_test()).held != changes


@pytest.mark.parametrize("failure", [bad("curl -f api", "HTTP/1.1 429 Too Many Requests", 22), NO_TARGET])
@pytest.mark.parametrize("set_back", [60, 3600])
def test_a_hold_does_not_last_longer_after_the_clock_is_set_back(memory, failure, set_back):
    agent = Agent(memory)
    agent.is_stuck_on(failure | {"at": 9000})
    assert agent.check(failure | {"at": 8999}).held
    assert not agent.check(failure | {"at": 9031 - set_back}).held


@pytest.mark.parametrize("ok_flag", [False, True])
@pytest.mark.parametrize("refusal", ["The user rejected this call", "hotstove: held (3a3954). It failed."])
def test_a_refused_call_does_not_meet_a_condition_that_asks_for_its_success(memory, refusal, ok_flag):

    agent, store = Agent(memory), store_of(memory)
    held = agent.is_stuck_on(NO_TARGET)
    remembered = store.memories.get(store.decisions.latest(held.id).memory_id)
    store.memories.save(remembered._replace(retry_condition=Condition("tool", "log_in").dump()))
    assert agent.does(tool("log_in", refusal) | {"ok": ok_flag}, NO_TARGET).held
    assert not agent.does(tool("log_in"), NO_TARGET).held
