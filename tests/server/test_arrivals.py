"""Calls reach the project that they state, and traced calls their place in time, however they arrive."""

import json
import random
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import count

import httpx
import pytest
from google.protobuf.json_format import MessageToDict
from opentelemetry.exporter.otlp.proto.common.trace_encoder import encode_spans
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk.resources import Resource
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SpanExportResult
from opentelemetry.trace import set_span_in_context

from hotstove import Memory
from hotstove.learning.catching_up import catch_up
from hotstove.memory import store_of
from hotstove.settings import Settings
from hotstove.team.connection import Server
from hotstove.team.sending import send
from hotstove.transcripts.scanning import Scan

START = int(time.time()) - 3600
RG, JQ = ("rg todo", "bash: rg: command not found"), ("jq . a.json", "bash: jq: command not found")
NO_YAML = ("python3 app.py", "ModuleNotFoundError: No module named 'yaml'")


def failure(call=RG, **fields):
    command, output = call
    return {"tool": "bash", "input": {"command": command}, "ok": False, "output": output} | fields


def rows(memory, sql, *values):
    return [tuple(each) for each in store_of(memory).database.rows(sql, *values)]


def failures(memory):
    return sorted(
        rows(memory, "SELECT r.project, f.project, text FROM failures f JOIN runs r ON r.id = run_id")
    )


BOTH = [("billing", "billing", JQ[0]), ("shop", "shop", RG[0])]


@pytest.mark.parametrize("first", ["check", "briefing", "user-turn", "record"])
def test_a_run_takes_the_project_and_machine_that_are_stated_later(first, agent, memory):
    body = {"check": {"tool": "bash", "input": {}}, "record": failure(JQ)}.get(first, {})
    assert agent.post(f"/api/v1/{first}", json=body | {"run_id": "r"}).is_success
    assert agent.post("/api/v1/record", json=failure(run_id="r", project="shop", machine="m")).is_success
    assert rows(memory, "SELECT id, project, machine FROM runs") == [("r", "shop", "m")]
    assert rows(memory, "SELECT DISTINCT project, machine FROM failures") == [("shop", "m")]


def test_two_projects_may_use_the_same_ids_at_once(agent, memory):
    def record(project):
        body = failure(RG if project == "shop" else JQ, run_id="ci", call_id="1", project=project)
        return agent.post("/api/v1/record", json=body).json()["cause"]["subject"]

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(record, ["shop", "billing"] * 3)) == ["rg", "jq"] * 3
    assert failures(memory) == BOTH
    assert store_of(memory).runs.get("ci").calls == 1


def test_a_run_is_not_held_for_the_failures_of_another_projects_run_with_its_id(memory):
    shop, billing = memory.run("ci", "shop"), memory.run("ci", "billing")
    for _ in range(3):
        shop.record(**failure(("make lint", "make: *** No rule to make target 'lint'.  Stop.")))
    assert shop.check("bash", {"command": "make lint"}).held
    assert not billing.check("bash", {"command": "make lint"}).held
    assert shop.id == "ci"
    assert store_of(memory).runs.get(billing.id).project == "billing"


def scan(memory, path, lines):
    path.write_text("".join(json.dumps(each) + "\n" for each in lines))
    reading = Scan(memory)
    reading.read(path)
    assert reading.skips.count == 0
    return reading.calls


def test_a_plain_file_may_have_one_run_id_in_two_projects(memory, tmp_path):
    lines = [
        failure(RG, run="ci", call_id="1", project="shop"),
        failure(JQ, run="ci", call_id="1", project="billing"),
        failure(RG, run="ci", call_id="2"),
    ]
    assert [scan(memory, tmp_path / name, lines) for name in ("a.jsonl", "b.jsonl")] == [3, 0]
    assert failures(memory) == sorted([*BOTH, ("billing", "billing", RG[0])])


@pytest.fixture
def laptop(tmp_path, address):
    """Makes a memory, and gives it with a function that sends its runs to the server."""
    made = []

    def make():
        made.append(own := Memory(tmp_path / f"{len(made)}.db", live=False))
        settings = Settings(server=address, agent_token="agent-token", send_projects=("*",))
        return own, lambda: send(store_of(own), settings, Server(address, "agent-token"), 60)

    yield make
    for each in made:
        each.close()


def test_sent_runs_of_two_projects_stay_apart_although_they_began_alike(laptop, memory):
    for project, call in (("shop", RG), ("billing", JQ)) * 2:
        own, sync = laptop()
        own.run("ci", project, "runner").record(**failure(call, at=START, call_id="1"))
        sync()
    assert failures(memory) == BOTH


def test_record_takes_seconds_and_tokens(agent, memory):
    for given in ({"seconds": -1}, {"seconds": "1"}, {"tokens": 1.5}, {"tokens": True}, {"tokens": 10**30}):
        reply = agent.post("/api/v1/record", json=failure(run_id="r", **given))
        assert reply.status_code == 422
        assert f"`{next(iter(given))}`" in reply.json()["error"]
    for given in ({"seconds": 49, "tokens": 1200}, {}):
        assert agent.post("/api/v1/record", json=failure(run_id="r", **given)).is_success
    assert rows(memory, "SELECT seconds, tokens FROM calls ORDER BY seq") == [(49, 1200), (None, None)]


class Trace:
    """Makes finished spans with the real SDK. Times are seconds after `START`."""

    def __init__(self, service):
        self.service, self.spans, self.root = service, [], None
        self.root = self.span(
            {"gen_ai.operation.name": "invoke_agent", "gen_ai.usage.input_tokens": 9999}, 0, 3000
        )

    def span(self, attributes, start, end, service=None, parent=None):
        provider = TracerProvider(
            resource=Resource({"service.name": service or self.service}), shutdown_on_exit=False
        )
        above = parent or self.root
        span = provider.get_tracer("agent").start_span(
            "step",
            above and set_span_in_context(above),
            attributes=attributes,
            start_time=(START + start) * 10**9,
        )
        span.end((START + end) * 10**9)
        self.spans.append(span)
        return span

    def chat(self, start, tokens):
        usage = {"gen_ai.usage.input_tokens": tokens - 10, "gen_ai.usage.output_tokens": 10}
        return self.span(
            {"gen_ai.operation.name": "chat", "gen_ai.usage.cache_read.input_tokens": 5} | usage,
            start,
            start + 1,
        )

    def call(self, command, error, start, end, **where):
        attributes = {
            "gen_ai.operation.name": "execute_tool",
            "gen_ai.tool.name": "bash",
            "gen_ai.tool.call.arguments": json.dumps({"command": command}),
        }
        failed = {"error.type": "1", "gen_ai.tool.call.result": error} if error else {}
        return self.span(attributes | failed, start, end, **where)


@pytest.fixture
def export(address, monkeypatch):
    monkeypatch.setenv("NO_PROXY", "*")
    exporter = OTLPSpanExporter(f"{address}/v1/traces", headers={"Authorization": "Bearer agent-token"})

    def export(*spans):
        assert exporter.export(spans) == SpanExportResult.SUCCESS

    yield export
    exporter.shutdown()


def task(service):
    trace = Trace(service)
    trace.chat(1, 101)
    trace.call(*RG, 2, 4)
    trace.call("ls", "", 3, 5)
    steps = [("grep -R todo", ""), NO_YAML, ("pip install pyyaml", ""), (NO_YAML[0], "")]
    for start, step in zip(count(10, 10), steps):
        trace.chat(start, start * 20)
        trace.call(*step, start + 2, start + 5)
    return trace.spans


def contents(memory, project):
    """All that is stored about the project's run, without what names the run or its project."""
    store = store_of(memory)
    catch_up(store)
    (run,) = rows(
        memory, "SELECT id, started_at, last_at, calls, failures FROM runs WHERE project = ?", project
    )
    found = {"run": run[1:]}
    for table in ("calls", "failures", "fix_attempts", "goal_tries", "tool_use"):
        names = [each for each in store.tables.columns(table) if each not in ("run_id", "call_id", "project")]
        found[table] = rows(
            memory, f"SELECT {', '.join(names)} FROM {table} WHERE run_id = ? ORDER BY 1, 2, 3", run[0]
        )
    return found


def test_batches_in_any_order_leave_the_store_as_one_batch_does(export, memory):
    export(*task("whole"))
    expected = contents(memory, "whole")
    assert rows(memory, "SELECT attempt, seconds, tokens FROM calls ORDER BY seq") == [
        (1, 2, 51), (1, 2, 50), (2, 3, 200), (3, 3, 400), (4, 3, 600), (5, 3, 800)
    ]  # fmt: skip
    fixes = " ".join(text for (text,) in rows(memory, "SELECT text FROM fix_attempts WHERE worked = 1"))
    assert "grep -R" in fixes
    assert "pip install pyyaml" in fixes
    assert expected["goal_tries"]
    assert rows(memory, "SELECT cost, seconds, tokens FROM failures ORDER BY seq")[-1] == (2, 6, 1000)
    for seed in range(8):
        spans = task(project := f"order-{seed}")
        spans = spans[:: 1 - 2 * seed] if seed < 2 else random.Random(seed).sample(spans, len(spans))
        size = 1 + seed % 3
        for start in range(0, len(spans), size):
            export(*spans[start : start + size])
            catch_up(store_of(memory))
        export(*spans[:5])
        assert contents(memory, project) == expected, seed


def test_a_late_call_takes_back_a_fix_that_it_shows_to_be_wrong(export, memory):
    def spans(project):
        trace = Trace(project)
        return (
            trace.call(*NO_YAML, 1, 2),
            trace.call(NO_YAML[0], "", 3, 4),
            *(
                trace.call(command, "", at, at + 1)
                for at, command in ((5, "pip install pyyaml"), (7, NO_YAML[0]))
            ),
        )

    failed, worked, *rest = spans("late")
    export(failed, *rest)
    assert "pyyaml" in str(contents(memory, "late")["fix_attempts"])
    export(worked)
    export(*spans("whole"))
    assert "pyyaml" not in str(contents(memory, "late")["fix_attempts"])
    assert contents(memory, "late") == contents(memory, "whole")


def test_a_late_failure_that_was_mended_since_holds_nothing(export, memory):
    for _ in range(3):
        trace = Trace("shop")
        export(trace.call("apt-get install ripgrep", "", 3, 4), trace.call("rg other", "", 5, 6))
        export(trace.call(*RG, 1, 2))
    assert not memory.run("next", "shop", "").check("bash", {"command": RG[0]}, at=START + 7).held


def test_a_late_success_does_not_lift_a_failure_that_followed_it(export, memory):
    for _ in range(3):
        trace = Trace("shop")
        export(trace.call(*RG, 5, 6))
        export(trace.call(RG[0], "", 1, 2))
    assert memory.run("next", "shop", "").check("bash", {"command": RG[0]}, at=START + 7).held


def test_a_late_call_moves_back_only_so_far(export, memory, monkeypatch):
    monkeypatch.setattr("hotstove.pipeline.late_calls.MAX_OVERTAKEN", 2)
    trace = Trace("shop")
    export(*(trace.call(f"echo {at}", "", at, at) for at in (2, 3, 4)))
    export(trace.call("echo 1", "", 1, 1))
    assert [text[-1] for (text,) in rows(memory, "SELECT text FROM calls ORDER BY seq")] == list("2134")


@pytest.mark.parametrize("together", [True, False])
def test_a_trace_across_services_is_a_run_in_each_project(together, export, memory):
    trace = Trace("shop")
    spans = [trace.call(*RG, 1, 2), trace.call(*JQ, 3, 4, service="billing")]
    for batch in ([spans] if together else [[each] for each in spans]) * 2:
        export(*batch)
    assert failures(memory) == BOTH
    assert store_of(memory).runs.get(f"otlp:{trace.root.context.trace_id:032x}").project == "shop"
    assert rows(memory, "SELECT tokens FROM calls") == [(None,)] * 2


def test_a_request_counts_once_and_not_for_the_calls_of_another_agent(export, memory):
    trace = Trace("shop")
    outer = trace.chat(1, 100)
    trace.span({"openinference.span.kind": "LLM", "llm.token_count.total": 100}, 2, 2, parent=outer)
    delegate = trace.call("delegate", "", 3, 8)
    usage = {"llm.token_count.prompt": 30, "llm.token_count.completion": 3}
    trace.span({"openinference.span.kind": "LLM"} | usage, 4, 5, parent=delegate)
    trace.call("inner", "", 6, 7, parent=delegate)
    trace.call("second", "", 9, 10)
    trace.span({"gen_ai.operation.name": "chat"}, 11, 12)
    trace.call("uncounted", "", 13, 14)
    export(*trace.spans)
    assert dict(rows(memory, "SELECT text, tokens FROM calls")) == {
        "delegate": 50, "second": 50, "inner": 33, "uncounted": None
    }  # fmt: skip


def test_a_late_file_is_put_in_order_on_the_machine_and_on_its_server(export, laptop, memory, tmp_path):
    export(*task("whole"))
    spans, (own, sync) = task("late"), laptop()
    for name, batch in (("a.json", spans[8:]), ("b.json", spans[:8])):
        assert scan(own, tmp_path / name, [MessageToDict(encode_spans(batch))])
        sync()
    assert contents(own, "late")["calls"] == contents(memory, "late")["calls"]
    for table in ("run", "tool_use"):
        assert contents(memory, "late")[table] == contents(memory, "whole")[table]
    fixes = "SELECT text, worked, seq FROM fix_attempts WHERE project = ? ORDER BY seq"
    assert rows(memory, fixes, "late") == rows(memory, fixes, "whole") != []


def test_a_files_later_batch_gets_only_the_tokens_that_are_left(memory, tmp_path):
    batches = [MessageToDict(encode_spans([span])) for span in task("shop")]
    scan(memory, tmp_path / "a.jsonl", batches)
    assert [each for (each,) in rows(memory, "SELECT tokens FROM calls ORDER BY seq")] == [
        101,
        0,
        200,
        400,
        600,
        800,
    ]


def test_a_batch_that_a_restarted_server_gets_again_changes_no_share(serving, memory):
    spans = task("shop")
    for batch in (spans[:4], spans[:3]):
        with serving() as address:
            reply = httpx.post(
                f"{address}/v1/traces",
                json=MessageToDict(encode_spans(batch)),
                headers={"Authorization": "Bearer agent-token"},
                trust_env=False,
                timeout=30,
            )
        assert reply.json() == {}
        assert rows(memory, "SELECT tokens FROM calls ORDER BY seq") == [(51,), (50,)]


def test_a_second_reading_leaves_each_project_its_own_figures(memory, tmp_path):
    given = [("billing", 1), ("shop", 2)]
    lines = [failure(run="ci", call_id="1", project=project, tokens=tokens) for project, tokens in given]
    for name in ("a.jsonl", "b.jsonl"):
        scan(memory, tmp_path / name, lines)
    assert rows(memory, "SELECT project, tokens FROM calls JOIN runs ON id = run_id ORDER BY 1") == given
