"""What lifts a written memory's hold, and what does not."""

import json
import sys
import uuid

import pytest

from hotstove import HotstoveError

DEPLOY = "./deploy.sh 2.0"
REWORDED = ["staging is running the old release"]
LOCK_IS_GONE = {"absent": "deploy.lock"}
PASSES = {"succeeds": f'"{sys.executable}" -c pass'}


def prediction(run_id, **more):
    return {
        "run_id": run_id,
        "repo": ".",
        "action": "deploy 2.0",
        "command": DEPLOY,
        "preconditions": ["staging serves 1.0"],
        "expected_delta": ["staging serves 2.0"],
        "success_criteria": ["GET /version returns 2.0"],
    } | more


def observe(memory, run_id, actual):
    seen = {"exit_code": 0, "verdict": "PASS", "redacted_summary": "deployed", "actual_delta": [actual]}
    memory.observe({"run_id": run_id} | seen)


@pytest.fixture
def fail_once(live, project):
    def fail(condition):
        (project / "deploy.lock").write_text("held")
        live.predict(prediction("first"))
        observe(live, "first", "staging serves 1.0")
        lesson = {"inferred_reason": "a lock skips the copy", "avoid_rule": "mind the lock"}
        return live.remember({"run_id": "first", "retry_condition": condition} | lesson).id

    return fail


@pytest.fixture
def held_in_a_new_run(live, project):
    return lambda command=DEPLOY: (
        live.run(uuid.uuid4().hex).check("bash", {"command": command}, cwd=str(project)).held
    )


@pytest.mark.parametrize("condition", ["the lock is released", LOCK_IS_GONE, PASSES, None])
@pytest.mark.parametrize(
    ("changes", "held"),
    [
        ({}, True),
        ({"action": "ship the new release"}, True),
        ({"command": ""}, False),
        ({"command": "", "action": DEPLOY}, False),
        ({"command": "./deploy.sh 2.0 --force"}, False),
    ],
)
def test_other_preconditions_show_the_memory_and_lift_nothing(
    condition, changes, held, fail_once, live, held_in_a_new_run
):
    memory_id = fail_once(condition)
    answer = live.predict(prediction("second", preconditions=REWORDED, **changes))
    assert answer.held is held
    assert [each["id"] for each in answer.relevant_failures] == [memory_id]
    assert ("Retry when" in answer.reason) is bool(condition)
    assert (f"hotstove met {memory_id}" if condition else "hotstove decide") in answer.reason
    assert held_in_a_new_run()


def test_the_command_line_does_not_run_a_reworded_repeat(fail_once, cli):
    memory_id = fail_once(LOCK_IS_GONE)
    packet = json.dumps(prediction("second", preconditions=REWORDED))
    assert "Retry when `deploy.lock` is gone" in cli("predict", "-", input=packet, code=3).output
    assert (
        memory_id in cli("run", "--given", *REWORDED, "--exists", "x", "--", *DEPLOY.split(), code=3).output
    )


@pytest.mark.parametrize("changes", [{"command": "./other.sh"}, {"command": "", "preconditions": REWORDED}])
def test_a_success_that_is_no_repeat_keeps_the_hold(changes, fail_once, live, held_in_a_new_run):
    fail_once("the lock is released")
    assert not live.predict(prediction("second", **changes)).held
    assert held_in_a_new_run()
    observe(live, "second", "staging serves 2.0")
    assert held_in_a_new_run()


@pytest.mark.parametrize("way", ["statement", "operator", "check", "retry"])
def test_a_proper_lift_covers_one_try_in_hooks_too(way, fail_once, live, held_in_a_new_run, cli):
    memory_id = fail_once(PASSES)
    packet = prediction("second", preconditions=REWORDED)
    assert live.predict(packet).held
    if way == "statement":
        packet["conditions_met"] = [{"memory": memory_id, "evidence": "it passed just now"}]
    elif way == "operator":
        live.decide("second", "allow", "the lock is mine")
    elif way == "retry":
        live.retry(cli("why", "--json")["id"], "the lock is flaky")
    else:
        packet["preconditions"] = [*REWORDED, PASSES]
    assert not live.predict(packet).held
    assert not held_in_a_new_run()
    observe(live, "second", "staging serves 1.0")
    assert held_in_a_new_run()


@pytest.mark.parametrize(
    ("condition", "files"),
    [
        (LOCK_IS_GONE, {"deploy.lock": None}),
        ([LOCK_IS_GONE | {"text": "the lock is released"}], {"deploy.lock": None}),
        ({"changed": "deploy.lock"}, {"deploy.lock": None}),
        ({"changed": "deploy.lock", "text": "the lock is renewed"}, {"deploy.lock": "renewed"}),
        ({"exists": "key.pem", "text": "there is a key"}, {"key.pem": ""}),
        ({"file": "deploy.lock", "contains": "free"}, {"deploy.lock": "it is free"}),
        ([LOCK_IS_GONE, {"exists": "key.pem"}, {"variable": "PATH"}], {"deploy.lock": None, "key.pem": ""}),
    ],
)
def test_a_condition_on_the_machine_is_met_once_it_is_true(
    condition, files, fail_once, live, project, held_in_a_new_run
):
    fail_once(condition)
    for name, text in files.items():
        assert live.predict(prediction("second")).held
        assert held_in_a_new_run()
        (project / name).unlink() if text is None else (project / name).write_text(text)
    assert not held_in_a_new_run()
    assert live.predict(prediction("second"), run_checks=False).score == 1.0


def test_a_lock_that_returns_holds_the_command_again(fail_once, live, project, held_in_a_new_run):
    fail_once(LOCK_IS_GONE)
    (project / "deploy.lock").unlink()
    assert not live.predict(prediction("second")).held
    (project / "deploy.lock").write_text("")
    assert held_in_a_new_run()


def test_a_call_that_removes_the_lock_first_is_not_held(fail_once, held_in_a_new_run):
    fail_once(LOCK_IS_GONE)
    assert not held_in_a_new_run(f"rm deploy.lock && {DEPLOY}")


def test_plain_words_in_a_list_still_need_a_statement(fail_once, live, project):
    memory_id = fail_once([LOCK_IS_GONE, "the backup has ended"])
    (project / "deploy.lock").unlink()
    assert live.predict(prediction("second")).held
    live.met(memory_id, "the backup's log says so")
    assert not live.predict(prediction("second")).held


def test_a_memory_that_was_dropped_cannot_be_stated_as_met(live, fail_once):
    memory_id = fail_once("the lock is gone")
    live.decide(memory_id, "drop", "it was a mistake")
    with pytest.raises(HotstoveError, match="no longer holds anything"):
        live.met(memory_id, "ls shows none")
