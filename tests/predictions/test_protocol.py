import json
import subprocess
import sys
import time

import pytest
import yaml
from support import NO_TARGET, ROOT, Agent, ok

from hotstove import HotstoveError, Memory
from hotstove.guard import lifecycle
from hotstove.predictions import phrases

NEW, OLD = "staging serves 2.0", "staging serves 1.0"


def prediction(run_id, **more):
    return {
        "run_id": run_id,
        "repo": "shop",
        "action": "deploy 2.0 to staging",
        "expected_delta": [NEW, "the cache is empty"],
        "success_criteria": ["GET /version returns 2.0"],
        "preconditions": [OLD, "the branch is main"],
    } | more


def observation(run_id, *actual, **more):
    packet = {"run_id": run_id, "exit_code": 0, "verdict": "PASS", "redacted_summary": "deployed"}
    return packet | {"actual_delta": list(actual or (NEW, "the cache is empty"))} | more


def burn(memory, run_id="first", predicted=None, **lesson):
    memory.predict(prediction(run_id, **predicted or {}))
    memory.observe(observation(run_id, OLD, "the cache is empty", evidence_refs=["/home/ada/deploy.log"]))
    lesson = lesson or {"retry_condition": "the lock is released"}
    return memory.remember({"run_id": run_id, "inferred_reason": "a lock skips the copy"} | lesson)


@pytest.fixture
def send(cli):
    return lambda stage, packet, *more, code=0: cli(
        stage, "-", *more, input=yaml.safe_dump(packet), code=code
    )


def scores(cli):
    report = cli("score", "--json")
    return report["changed_or_met"], report["asked"], report["repeated"]


def test_the_example_runs():
    done = subprocess.run([sys.executable, ROOT / "examples/deploy.py"], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert done.stdout.count("Deployed.") == 2
    assert "no_repeat_failed_action: 1.00 over 1 encounter" in done.stdout


def test_a_run_as_predicted_needs_no_memory(send, cli, project):
    send("predict", prediction("r"))
    send("observe", observation("r", "The cache is empty.", "Staging  serves 2.0"))
    assert cli("closeout", "r").stdout.splitlines() == [
        "Verdict: PASS",
        "Predicted: staging serves 2.0; the cache is empty",
        "Actual: deployed",
        "Failure memory: not-needed",
        "Next step: Nothing is left to do.",
    ]
    labels = [line.partition(":")[0] for line in cli("closeout", "r", "--lang", "zh").stdout.splitlines()]
    assert labels == ["结论", "预测", "实际", "失败记忆", "下一步"]


def test_a_partial_mismatch_under_pass_stays_open_until_it_has_a_memory(send, cli, project):
    send("predict", prediction("r"))
    assert "nothing was reported" in send("observe", observation("r", NEW), code=1).output
    assert cli("closeout", "r", "--json", code=1)["failure_memory"] == "missing"
    assert "retry_condition" in send("remember", {"run_id": "r", "inferred_reason": "x"}, code=2).output
    assert cli("closeout", "r", "--json", code=1)["failure_memory"] == "rejected"
    memory = send("remember", {"run_id": "r", "inferred_reason": "x", "avoid_rule": "y"}, "--json")["memory"]
    assert memory["state_before"]["preconditions"] == [OLD, "the branch is main"]
    assert (memory["action_tried"], memory["actual"]) == (
        "deploy 2.0 to staging",
        "not seen: the cache is empty",
    )
    assert cli("closeout", "r", "--json")["failure_memory"] == "written"
    kinds = [packet["kind"] for packet in cli("runs", "r", "--json")["packets"]]
    assert kinds == ["prediction", "observation", "rejected", "memory"]
    assert "avoid_rule: y" in cli("runs", "r").output


@pytest.mark.parametrize("mark", [{"item": 1}, {"text": NEW}, {"text": "2.0 is live"}])
def test_a_paraphrase_is_a_mismatch_until_it_is_marked(mark, memory):
    memory.predict(prediction("r"))
    first = memory.observe(observation("r", "2.0 is live", "the cache is empty"))
    assert first.needs_memory
    assert "{item: 1, met: true}" in first.reason
    assert not memory.observe(observation("r", mark | {"met": True}, "the cache is empty")).needs_memory


@pytest.mark.parametrize(
    "seen",
    [
        observation("r", {"text": NEW, "met": False}, "the cache is empty"),
        observation("r", NEW, "the cache is empty", "the database was dropped"),
        observation("r", NEW, "the cache is empty", {"text": "GET /version returns 2.0", "met": False}),
        observation("r", verdict="BLOCK"),
    ],
)
def test_any_surprise_needs_a_memory(seen, memory):
    memory.predict(prediction("r"))
    assert memory.observe(seen).needs_memory


def test_a_check_outranks_the_observer_and_never_runs_from_the_store(live, project):
    touch = {"text": NEW, "succeeds": f"\"{sys.executable}\" -c \"open('ran', 'w'); exit(1)\""}
    for run_id in ("stored", "remote", "passed"):
        live.predict(prediction(run_id, expected_delta=[touch]))
    assert not live.observe(observation("stored", NEW)).needs_memory
    assert not live.observe(observation("remote", touch | {"met": True}), run_checks=False).needs_memory
    assert not (project / "ran").exists()
    again = prediction("passed", expected_delta=[touch])
    assert live.observe(observation("passed", {"text": NEW, "met": True}), prediction=again).needs_memory
    assert (project / "ran").exists()
    assert live.observe(observation("passed", {"text": NEW, "met": True})).needs_memory


def test_a_repeat_is_refused_until_its_condition_is_stated(send, cli, live):
    lesson = burn(live)
    reworded = {
        "action": "Deploy v2.0 to the staging again",
        "preconditions": ["Branch: main", "staging is serving 1.0"],
    }
    refused = send("predict", prediction("second", **reworded), "--json", code=3)
    assert [each["id"] for each in refused["relevant_failures"]] == [lesson.id]
    claimed = prediction("second", conditions_met=[{"memory": lesson.id}])
    assert "evidence" in send("predict", claimed, code=2).output
    claimed["conditions_met"][0]["evidence"] = "lockctl shows none"
    assert send("predict", claimed, "--json")["score"] == 1.0
    assert cli("runs", "first", "--json")["packets"][-1]["evidence"] == "lockctl shows none"
    assert scores(cli) == (1, 0, 0)
    send("observe", observation("second"))
    assert not live.predict(prediction("third")).relevant_failures


def test_saying_the_condition_as_a_precondition_does_not_meet_it(live):
    burn(live)
    assert live.predict(
        prediction("r", preconditions=[OLD, "the branch is main", "the lock is released"])
    ).held


def test_a_statement_covers_one_try(live):
    live.met(burn(live).id, "it is gone")
    assert not live.predict(prediction("second")).held
    live.observe(observation("second", OLD))
    assert live.predict(prediction("third")).held


@pytest.mark.parametrize("condition", [{"exists": "key.pem"}, {"changed": "key.pem"}])
def test_a_typed_condition_is_looked_at(condition, live, project):
    burn(live, retry_condition=condition)
    assert live.predict(prediction("r")).held
    (project / "key.pem").write_text("")
    assert live.predict(prediction("r")).score == 1.0


def test_a_command_as_a_condition_is_met_only_by_the_same_check_in_a_new_packet(live, project):
    check = {"succeeds": f"\"{sys.executable}\" -c \"open('ran', 'w')\""}
    burn(live, retry_condition=check)
    assert live.predict(prediction("r")).held
    assert not (project / "ran").exists()
    assert not live.predict(prediction("r", preconditions=[OLD, "the branch is main", check])).held


def test_a_changed_action_proceeds_with_the_memory_shown(send, cli, live):
    lesson = burn(live)
    assert lesson.id in send("predict", prediction("r", action="release the lock, then deploy 2.0")).output
    assert scores(cli) == (1, 0, 0)


@pytest.mark.parametrize(
    "other", [{"repo": "blog"}, {"action": "rotate the keys", "preconditions": ["it is May"]}]
)
def test_another_repository_or_another_action_and_state_is_not_shown(other, live):
    burn(live)
    assert live.predict(prediction("r", **other)).relevant_failures == []


def test_with_only_an_avoid_rule_an_operator_decides(send, cli, live):
    burn(live, avoid_rule="never deploy during a backup")
    send("predict", prediction("r"), code=4)
    assert scores(cli) == (0, 1, 0)
    cli("decide", "r", "deny", "--why", "the backup still runs")
    assert "the backup still runs" in send("predict", prediction("r"), code=3).output
    cli("decide", "r", "allow", "--why", "it has ended")
    send("predict", prediction("r"))
    send("observe", observation("r"))
    assert [p["why"] for p in cli("runs", "r", "--json")["packets"] if p["kind"] == "decision"][
        -1
    ] == "it has ended"
    send("predict", prediction("later"), code=4)
    cli("decide", "later", "drop", "--why", "backups are gone")
    send("predict", prediction("later"))


@pytest.mark.parametrize(
    "insist", [lambda m: m.predict(prediction("again")), lambda m: m.observe(observation("r", OLD))]
)
def test_going_on_after_a_refusal_scores_zero_and_is_flagged(insist, cli, project):
    flags = []
    with Memory(on_flag=flags.append) as memory:
        burn(memory)
        assert memory.predict(prediction("r")).score is None
        insist(memory)
    assert (len(flags), scores(cli)) == (1, (0, 0, 1))


def test_an_unknown_reason_is_provisional(cli, live, monkeypatch):
    lesson = burn(live, inferred_reason="Unknown.", retry_condition="the reason is found")
    assert lesson.provisional
    assert "revisit" in cli("runs").output
    assert "provisional" in cli("believe", lesson.id, code=2).output
    assert live.predict(prediction("r")).held
    monkeypatch.setattr(lifecycle, "PROVISIONAL_SECONDS", -1)
    assert not live.predict(prediction("r")).held
    revised = {"run_id": "first", "inferred_reason": "unknown host in the inventory", "avoid_rule": "x"}
    assert not live.remember(revised).provisional
    with pytest.raises(HotstoveError, match="already has"):
        live.remember(revised)


def test_a_hold_learnt_here_stops_the_command_in_a_hook(live, project):
    lesson = burn(live, predicted={"command": "./deploy.sh staging", "repo": "some name"})
    agent = Agent(live, project=None, machine=None, cwd=str(project))
    # In a Windows folder a pipe makes another action, because `tail` may be what fails there.
    deploy = ok("./deploy.sh staging" if sys.platform == "win32" else "./deploy.sh staging | tail")
    reason = agent.does(deploy).reason
    assert f"hotstove met {lesson.id}" in reason
    assert len(reason.splitlines()) == 3
    agent.run.user_turn()
    assert agent.does(ok("make build"), deploy).held
    assert not agent.does(ok("./deploy.sh production")).held
    live.met(lesson.id, "lockctl shows none")
    assert not agent.does(deploy).held


def test_a_hold_learnt_by_the_guard_stops_the_prediction(live, project):
    for name in ("a", "b"):
        Agent(live, name, None, None, str(project)).does(NO_TARGET | {"at": time.time()})
    assert live.predict(prediction("r", command="make release")).decision == "do-not-repeat"


def test_a_belief_is_briefed_and_cited_only_once_approved(send, cli, live, home):
    belief = burn(live, avoid_rule="release the lock first", belief="Deploys need the lock released.").belief
    assert live.run("a").briefing().text == ""
    assert (
        "approved" in send("predict", prediction("r", action="x y", relevant_beliefs=[belief]), code=2).output
    )
    assert "Deploys need" in cli("review", input="a\n").output
    assert "Deploys need the lock released." in live.run("b").briefing().text
    assert live.run("c", project="blog").briefing().text == ""
    send("predict", prediction("r", action="x y", relevant_beliefs=[belief]))
    assert not (home / ".claude").exists()


def test_evidence_stays_out_of_what_is_public(cli, live):
    lesson = burn(live)
    cli("believe", lesson.id)
    (belief,) = cli("skills", "--json")
    public = cli("closeout", "first").output + cli("skills", belief["id"], "--json")["text"]
    assert "deploy.log" not in public
    assert lesson.memory["evidence_refs"] == ["/home/ada/deploy.log"]


@pytest.mark.parametrize(
    ("stage", "packet", "named"),
    [
        ("observe", observation("nobody"), "no prediction"),
        ("remember", {"run_id": "used", "inferred_reason": "x", "avoid_rule": "y"}, "no observation"),
        ("predict", prediction("used"), "run_id: used-2"),
        ("predict", {"run_id": "r", "repo": "shop"}, "`expected_delta` is missing; add, say"),
        ("predict", prediction("r", expected_delta=[]), "`expected_delta` is empty"),
        ("predict", prediction("r", precondition=[]), "did you mean `preconditions`"),
        ("predict", prediction("r", expected_delta=[{"exist": "a"}]), "did you mean `exists`"),
        ("predict", prediction("r", preconditions=[{"exists": "nothing"}]), "does not hold"),
        ("observe", observation("used", verdict="fine"), "`verdict` must be"),
        ("observe", observation("used", exit_code="zero"), "`exit_code` must be"),
        (
            "observe",
            observation("used", redacted_summary="see /Users/ada/log"),
            "`redacted_summary` holds a home",
        ),
        ("observe", observation("used", redacted_summary="with ghp_" + "a1B" * 12), "holds a secret"),
    ],
)
def test_an_anti_pattern_is_refused_by_name(stage, packet, named, send, project):
    send("predict", prediction("used"))
    assert named in send(stage, packet, code=2).output


@pytest.mark.parametrize(
    "criterion",
    [
        *("the command completed", "Command completes.", "it works", "success", "The deploy finishes"),
        *("script ran without errors", "everything looks good", "命令执行完成", "it runs"),
        *({"succeeds": "make check || true"}, {"output_matches": ".*"}),
    ],
)
def test_a_criterion_that_cannot_fail_is_refused(criterion, memory):
    with pytest.raises(HotstoveError, match=r"`success_criteria`.*cannot fail.*such as"):
        memory.predict(prediction("r", success_criteria=["tests pass", criterion]))


@pytest.mark.parametrize(
    "criterion",
    ["tests pass", "exit code 0", "completes within 60 s", "staging is running 2.0", "服务返回 2.0"],
)
def test_a_criterion_that_can_fail_is_taken(criterion, memory):
    assert not memory.predict(prediction("r", success_criteria=criterion)).held


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("run_id: a\nrun_id: b", "given twice"),
        ("a: &a [x]\nb: *a", "line 2.*aliases"),
        ("run_id: [a\nrepo: b", "line 2"),
        ("[" * 5000, "nested"),
        ("- a list", "mapping"),
    ],
)
def test_text_that_is_no_packet_is_refused(text, problem, memory):
    with pytest.raises(HotstoveError, match=problem):
        memory.predict(text)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_packets_as_people_save_them(encoding, cli, tmp_path):
    text = json.dumps({"prediction": prediction("ID", preconditions={"version": "VERSION"})}, indent=1)
    (tmp_path / "p").write_bytes(text.replace('"ID"', "007").replace('"VERSION"', "1.10").encode(encoding))
    cli("predict", tmp_path / "p")
    assert cli("runs", "007", "--json")["packets"][0]["preconditions"] == ["version: 1.10"]


@pytest.mark.parametrize(
    ("first", "second", "same"),
    [
        ("The database is at schema 41", "database schema: 41", True),
        ("remote lease is held", "the remote lease is currently being held", True),
        ("migrations are pending", "Pending migrations", True),
        ("production database is reachable", "production databse reachable", True),
        ("数据库已锁定", "数据库锁定了", True),
        ("database schema 41", "database schema 42", False),
        ("the work tree is clean", "the work tree is dirty", False),
        ("the remote lease is held", "the remote lease isn't held", False),
        ("database is reachable", "database is unreachable", False),
        ("feature flag enabled", "feature flag disabled", False),
        ("traffic moved from blue to green", "traffic moved from green to blue", False),
        ("数据库已锁定", "数据库未锁定", False),
    ],
)
def test_small_wording_is_no_difference(first, second, same):
    assert phrases.same_state([first], [second]) is same
