import os

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import (
    NO_TARGET,
    PIP_GUARD,
    PYTHON_THEN_PYTHON3,
    REFUSED,
    Agent,
    bad,
    edit,
    no_file,
    no_module,
    no_program,
    ok,
    play_runs,
    red_test,
    tool,
)

from hotstove import HotstoveError, Memory
from hotstove.memory import store_of

RATE_LIMIT = bad("curl -if localhost:9000", "HTTP/1.1 429 Too Many Requests\nRetry-After: 60\n", 22)
TIMEOUT = bad("make", "Command timed out after 2m 0s", 124, timeout=120)
UNREAD = tool(
    "Write", "File has not been read yet. Read it first before writing to it.", file_path="a.ts", content="x"
)
READS = [ok("ls src"), ok("git status"), tool("Read", file_path="other.py"), ok("hotstove why")]

# A failure, the way out that its hold names, the step that takes that way, and a step that does not.
WAYS_OUT = [
    (red_test(), "change something", edit(), ok("sleep 5")),
    (NO_TARGET, "change something", edit("Makefile"), ok("cat Makefile")),
    (
        tool("book", "Error: seat 4A is taken", seat="4A"),
        "change something",
        tool("cancel", seat="4A"),
        tool("get_seats"),
    ),
    (no_program("rg x"), "`rg` is installed", ok("apt-get install ripgrep"), edit()),
    (no_file("a.toml"), "`a.toml` exists", ok("echo x > a.toml"), ok("touch b.toml")),
    (no_module("python3 a.py", "yaml"), "install something", ok("pip install pyyaml"), edit("README.md")),
    (
        bad("./go.sh", "bash: ./go.sh: Permission denied", 126),
        "permissions change",
        ok("chmod +x go.sh"),
        edit(),
    ),
    (
        bad("./up.sh", "./up.sh: line 2: API_URL: unbound variable"),
        "`API_URL` is set",
        ok("export API_URL=x"),
        ok("export B=1"),
    ),
    (PIP_GUARD, "change the environment", ok("source .venv/bin/activate"), edit()),
    (REFUSED, "wait", ok("sleep 1"), ok("ls")),
    (RATE_LIMIT, "60 s have passed", ok("sleep 60"), ok("sleep 5")),
    (UNREAD, "read `a.ts`", tool("Read", file_path="a.ts"), tool("Read", file_path="b.ts")),
]


@pytest.mark.parametrize(("failure", "way_out", "step", "useless"), WAYS_OUT)
def test_each_cause_has_its_own_condition(memory, failure, way_out, step, useless):
    agent = Agent(memory)
    held = agent.is_stuck_on(failure)
    assert (held.action, way_out in held.reason, held.id in held.reason) == ("deny", True, True)
    assert agent.does(useless, failure).held
    assert not agent.does(step, failure).held
    assert store_of(memory).decisions.latest(held.id).kind == "met"


anything = st.sampled_from([call for row in WAYS_OUT for call in (row[0], *row[2:])] + READS)


@given(
    st.text(min_size=1).filter(str.isprintable),
    st.recursive(
        st.none() | st.text() | st.integers(),
        lambda inner: st.dictionaries(st.sampled_from(["command", "path", "x"]), inner),
    ),
)
def test_the_first_call_in_an_empty_memory_always_runs(name, arguments):
    with Memory(":memory:") as memory:
        assert memory.run("run").check(name, arguments).action == "allow"


@settings(max_examples=150)
@given(
    st.lists(st.lists(anything, max_size=6), max_size=4),
    st.sampled_from(WAYS_OUT),
    st.sampled_from(["step", "person", "retry"]),
)
def test_every_hold_names_a_way_out_and_taking_it_lifts_the_hold(history, row, way):
    failure, way_out, step, _ = row
    with Memory(":memory:", live=False) as memory:
        agent = Agent(memory)
        for number, calls in enumerate(history):
            agent = Agent(memory, f"run-{number}")
            agent.does(ok("pwd"), *calls)
        held = agent.is_stuck_on(failure)
        assert len(held.reason.splitlines()) <= 3
        assert "lifts when" in held.reason
        if way == "person":
            agent.run.user_turn()
        elif way == "retry":
            memory.retry(held.id, "flaky")
        else:
            assert way_out in held.reason
            agent.run.record(**step, cwd=agent.cwd)
        assert not agent.check(failure).held


def test_a_longer_limit_lifts_a_timeout(memory):
    agent = Agent(memory)
    agent.is_stuck_on(TIMEOUT)
    assert agent.check(ok("make", timeout=60)).held
    assert not agent.check(ok("make", timeout=600)).held


def test_time_lifts_only_what_is_transient(memory):
    agent = Agent(memory)
    for failure in (RATE_LIMIT, NO_TARGET):
        agent.is_stuck_on(failure | {"at": 1000})
        assert agent.check(failure | {"at": 1030}).held
    assert not agent.check(RATE_LIMIT | {"at": 1061}).held
    assert agent.check(NO_TARGET | {"at": 1061}).held


def test_waiting_for_a_background_job_lifts_a_hold(memory):
    agent = Agent(memory)
    agent.does(ok("./build.sh &"))
    agent.is_stuck_on(no_file("out.txt"))
    assert not agent.does(ok("sleep 9"), no_file("out.txt")).held


def test_healthy_work_is_never_held_or_spoken_to(memory):
    agent = Agent(memory)
    agent.does(*[tool("wait", job=1)] * 9, *(tool("Read", file_path="big.py", offset=n) for n in range(9)))
    agent.does(
        *[bad("grep -rn alpha src", "")] * 5,
        *(call for n in range(5) for call in (red_test(), edit(f"{n}.py"))),
    )
    agent.does(*[bad("sleep 99", "[Request interrupted by user]", 130)] * 4)
    assert not any(agent.told)
    assert not any(agent.does(REFUSED, ok("sleep 2"), REFUSED, ok("sleep 2")).held for _ in range(4))


def test_the_same_action_and_the_same_need_but_no_real_difference(memory):
    agent = Agent(memory)
    agent.is_stuck_on(NO_TARGET)
    assert agent.check(ok("make  release 2>&1 | tail -5", description="again")).held
    assert not agent.check(ok("make release") | {"cwd": "/srv/shop/web"}).held
    assert not agent.check(ok("DEBUG=1 make release")).held
    agent.run.user_turn()
    agent.does(no_file("gone.txt", "head -n 1"), no_file("gone.txt", "tail -n 2"))
    assert agent.check(tool("Read", file_path="gone.txt")).held
    for command in (
        "cat web/gone.txt",
        "touch gone.txt && cat gone.txt",
        "cat gone.txt || true",
        "ls gone.txt",
    ):
        assert not agent.check(ok(command)).held


def test_changing_times_do_not_make_a_failure_new(memory):
    agent = Agent(memory)
    agent.does(*(bad("./check", f"10:0{n}:11 [pid 4{n}7] error: key 'region' is wrong") for n in range(2)))
    assert agent.check(ok("./check")).held


def test_live_a_look_lifts_a_hold_but_only_if_it_shows_a_change(live, project, tmp_path, monkeypatch):
    agent = Agent(live, project=None, machine=None, cwd=str(project))
    for failure in (no_file("a.toml"), no_program("git status"), no_program("mytool x"), red_test()):
        agent.run.record(**failure, cwd=agent.cwd)
        agent.run.record(**failure, cwd=agent.cwd)
        assert agent.check(failure).held
    (project / "a.toml").touch()
    os.utime(project / "a.toml", (2e9, 2e9))
    (tmp_path / "mytool").touch(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    assert [agent.check(call).held for call in (no_file("a.toml"), ok("mytool x"), red_test())] == [False] * 3
    assert agent.check(ok("git status")).held  # it was on our PATH all along, but not on the agent's


def test_a_recording_never_looks_at_this_machine(memory, project):
    agent = Agent(memory, cwd=str(project))
    agent.is_stuck_on(no_file("a.toml"))
    (project / "a.toml").touch()
    assert agent.check(no_file("a.toml")).held


def test_across_runs_it_holds_with_the_known_fix_within_the_causes_scope(memory):
    play_runs(memory, 1, *PYTHON_THEN_PYTHON3, no_file("a.toml"))
    assert not Agent(memory, "second").does(no_program("python b.py"), no_file("a.toml")).held
    held = Agent(memory, "third", project="blog").check(ok("python c.py"))
    assert held.reason.splitlines()[:2] == [
        f"hotstove: held ({held.id}). Calls like this one failed in 2 earlier runs: `python` is not installed.",
        "Seen once: use `python3` instead of `python`. The hold lifts when `python` is installed or put on PATH.",
    ]
    assert not Agent(memory, "a", machine="desk").check(ok("python c.py")).held
    assert Agent(memory, "b", machine="desk").check(no_file("a.toml")).held
    assert not Agent(memory, "c", project="blog").check(no_file("a.toml")).held


def test_a_hold_does_not_call_this_run_an_earlier_one(memory):
    play_runs(memory, 1, no_program("python a.py"))
    agent = Agent(memory, "second")
    agent.does(no_program("python b.py"))
    assert "failed in this run and 1 earlier run:" in agent.check(ok("python c.py")).reason


@pytest.mark.parametrize("failure", [red_test(), REFUSED, UNREAD])
def test_what_is_in_progress_or_transient_is_not_held_across_runs(memory, failure):
    play_runs(memory, 5, failure)
    assert not Agent(memory, "next").check(failure).held


def test_a_persons_turn_lifts_only_what_came_before_it_in_that_run(memory):
    play_runs(memory, 3, no_program("rg x"))
    agent = Agent(memory, "next")
    agent.run.user_turn()
    assert agent.does(no_program("rg x")).held
    agent.run.user_turn()
    assert not agent.does(no_program("rg x")).held
    assert agent.does(no_program("rg x")).held


def test_a_step_that_earlier_runs_took_in_vain_lifts_nothing_but_a_new_one_does(memory):
    play_runs(memory, 3, ok("./build.sh"), no_program("rg x"))
    assert Agent(memory, "same").does(ok("./build.sh"), no_program("rg x")).held
    assert not Agent(memory, "other").does(ok("./setup.sh"), no_program("rg x")).held


def test_a_probe_that_succeeds_drops_the_memory_and_the_warning(memory):
    play_runs(memory, 2, no_program("rg x"))
    held = [Agent(memory, f"later-{number}").does(ok("rg x")).held for number in range(7)]
    assert held == [True] * 4 + [False] * 3
    assert memory.run("next", "shop", "laptop").briefing().text == ""
    assert store_of(memory).decisions.of_run("later-4")[0].score is None


def test_a_probe_that_fails_renews_the_memory_and_an_old_one_expires(memory):
    day = 86400
    play_runs(memory, 2, no_program("rg x"), at=day)
    assert not Agent(memory, "probe").does(no_program("rg x") | {"at": 9 * day}).held
    assert Agent(memory, "soon").check(ok("rg x") | {"at": 10 * day}).held
    assert not Agent(memory, "late").check(ok("rg x") | {"at": 60 * day}).held
    assert store_of(memory).decisions.of_run("late") == []


def test_a_program_that_one_host_lacks_is_not_held_in_another(memory):
    play_runs(memory, 3, no_program("rg x"), name="gemini-cli:run")
    assert Agent(memory, "gemini-cli:next").check(ok("rg x")).held
    assert not Agent(memory, "claude-code:next").check(ok("rg x")).held


def test_a_memory_needs_an_avoid_rule_or_a_retry_condition(memory):
    held = Agent(memory).is_stuck_on(NO_TARGET)
    store = store_of(memory)
    remembered = store.memories.get(store.decisions.latest(held.id).memory_id)
    with pytest.raises(HotstoveError, match="avoid_rule"):
        store.memories.save(remembered._replace(retry_condition=""))
    store.memories.save(remembered._replace(retry_condition="", avoid_rule="never on Fridays"))
    assert Agent(memory).does(edit(), NO_TARGET).action == "ask"
