import asyncio
import gzip
import os
import select
import socket
import subprocess
import sys

import pytest
from google.protobuf.json_format import MessageToDict, Parse
from google.rpc.status_pb2 import Status
from opentelemetry.exporter.otlp.proto.common.trace_encoder import encode_spans
from opentelemetry.exporter.otlp.proto.http import Compression
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk.resources import Resource
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor, SpanExportResult
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter
from opentelemetry.trace import StatusCode

from hotstove.server.otlp_bodies import MAX_BATCH


@pytest.fixture
def spans():
    kept = InMemorySpanExporter()
    provider = TracerProvider(resource=Resource({"service.name": "shop"}))
    provider.add_span_processor(SimpleSpanProcessor(kept))
    span = provider.get_tracer("agent").start_as_current_span
    gen_ai = {
        "gen_ai.operation.name": "execute_tool",
        "gen_ai.tool.name": "bash",
        "gen_ai.conversation.id": "c1",
    }
    with span("chat", attributes={"gen_ai.operation.name": "chat"}) as chat:
        chat.set_status(StatusCode.ERROR, "not a tool")
        with span(
            "execute_tool bash", attributes=gen_ai | {"gen_ai.tool.call.arguments": '{"command": "rg x"}'}
        ) as call:
            call.set_attributes(
                {"error.type": "127", "gen_ai.tool.call.result": "bash: rg: command not found"}
            )
        with span(
            "execute_tool bash",
            attributes=gen_ai | {"gen_ai.tool.call.arguments": '{"command": "grep -r x"}'},
        ):
            pass
    inference = {"openinference.span.kind": "TOOL", "tool.name": "load", "input.value": '{"name": "a"}'}
    with pytest.raises(FileNotFoundError), span("load", attributes=inference):
        open("/srv/shop/absent.toml")  # noqa: SIM115
    return kept.get_finished_spans()


@pytest.mark.parametrize("compression", [Compression.NoCompression, Compression.Gzip])
def test_the_real_exporter_delivers_spans_that_become_causes(
    compression, spans, address, agent, cli, monkeypatch
):
    monkeypatch.setenv("NO_PROXY", "*")
    exporter = OTLPSpanExporter(
        f"{address}/v1/traces", headers={"Authorization": "Bearer agent-token"}, compression=compression
    )
    assert [exporter.export(spans) for _ in range(2)] == [SpanExportResult.SUCCESS] * 2
    exporter.shutdown()
    assert agent.post("/v1/traces", json=MessageToDict(encode_spans(spans))).json() == {}
    found = {
        (cause["kind"], cause["subject"], cause["failures"])
        for cause in cli("causes", "--project", "shop", "--json")
    }
    assert found == {("missing-command", "rg", 1), ("missing-path", "/srv/shop/absent.toml", 1)}
    assert cli("status", "--json")["calls"] == 3


@pytest.mark.parametrize(
    ("kind", "body", "code"),
    [
        ("application/x-protobuf", b"junk", 400),
        ("application/json", b'{"resourceSpans": 1}', 400),
        ("text/plain", b"", 415),
    ],
)
def test_what_is_no_export_is_refused(kind, body, code, agent):
    assert agent.post("/v1/traces", content=body, headers={"Content-Type": kind}).status_code == code


@pytest.mark.engines("sqlite")
def test_the_server_exports_no_spans_of_its_own(store_location):
    script = (
        "from starlette.testclient import TestClient\n"
        "from hotstove.server.access import Access\n"
        "from hotstove.server.app import create_app\n"
        "from hotstove.server.stores import Stores\n"
        "from hotstove.settings import Settings\n"
        "with TestClient(create_app(Stores(Settings()), Access('agent', 'review'), 60)) as client:\n"
        "    assert client.get('http://localhost/sign-in?token=review').status_code == 200"
    )
    with socket.create_server(("127.0.0.1", 0)) as collector:
        asking = {
            "FASTAPI_OTEL_AUTO_CONFIGURE": "true",
            "OTEL_EXPORTER_OTLP_ENDPOINT": f"http://127.0.0.1:{collector.getsockname()[1]}",
            "OTEL_EXPORTER_OTLP_TIMEOUT": "1",
            "NO_PROXY": "127.0.0.1",
        }
        subprocess.run([sys.executable, "-c", script], env=os.environ | asking, check=True)
        assert select.select([collector], [], [], 0)[0] == []


def traced():
    kept, provider = InMemorySpanExporter(), TracerProvider()
    provider.add_span_processor(SimpleSpanProcessor(kept))
    return kept, provider


def export(address, spans, compression=Compression.NoCompression):
    exporter = OTLPSpanExporter(
        f"{address}/v1/traces",
        headers={"Authorization": "Bearer agent-token"},
        compression=compression,
        timeout=60,
    )
    assert exporter.export(spans) == SpanExportResult.SUCCESS
    exporter.shutdown()


@pytest.mark.engines("sqlite")
@pytest.mark.parametrize("compression", [Compression.NoCompression, Compression.Gzip])
def test_a_batch_as_large_as_the_exporter_sends_is_read(compression, spans, address, cli, monkeypatch):
    monkeypatch.setenv("NO_PROXY", "*")
    kept, provider = traced()
    for _ in range(63):
        provider.get_tracer("agent").start_span("chat", attributes={"prompt": "x" * 2**20}).end()
    export(address, [*kept.get_finished_spans(), *spans], compression)
    assert cli("status", "--json")["calls"] == 3


@pytest.mark.engines("sqlite")
@pytest.mark.parametrize("kind", ["application/x-protobuf", "application/json"])
def test_every_error_is_a_status_in_the_type_of_the_request(kind, agent, monkeypatch):
    monkeypatch.setattr("hotstove.server.otlp_bodies.MAX_OBJECTS", 1000)
    crowded = b"\n\0" * 600_000 if "protobuf" in kind else b"[" + b"{}," * 2000 + b"{}]"
    packed = {"Content-Encoding": "gzip"}
    for method, body, headers, code, words in [
        ("POST", b"junk", {}, 400, "not an OTLP export"),
        ("POST", gzip.compress(b"{}")[:-4], packed, 400, "not whole gzip"),
        ("POST", b"", {"Authorization": "Bearer wrong"}, 401, "needs a token"),
        ("POST", b"", {"Origin": "http://localhost:1"}, 403, "another site"),
        ("PUT", b"", {}, 405, "Not Allowed"),
        ("POST", gzip.compress(bytes(MAX_BATCH + 1), 1), packed, 413, "67,108,864 bytes"),
        ("POST", crowded, {}, 413, "1,000 objects"),
        ("POST", b"", {"Content-Encoding": "br"}, 415, "gzip or deflate"),
    ]:
        reply = agent.request(method, "/v1/traces", content=body, headers={"Content-Type": kind} | headers)
        assert (reply.status_code, reply.headers["content-type"]) == (code, kind)
        status = Status.FromString(reply.content) if "protobuf" in kind else Parse(reply.text, Status())
        assert words in status.message


@pytest.mark.engines("sqlite")
@pytest.mark.parametrize(("by_agent", "together"), [(True, True), (True, False), (False, True)])
def test_a_call_to_an_mcp_server_counts_once(by_agent, together, address, cli, monkeypatch):
    from mcp import Client
    from mcp.server import MCPServer

    monkeypatch.setenv("NO_PROXY", "*")
    kept, provider = traced()
    monkeypatch.setattr("mcp.shared._otel._tracer", provider.get_tracer("mcp"))
    server = MCPServer("shop")
    server.tool("stock")(lambda: "3")
    tool = {"gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": "stock"}

    async def call():
        async with Client(server) as client:
            with provider.get_tracer("agent").start_as_current_span(
                "step", attributes=tool if by_agent else {}
            ):
                await client.call_tool("stock")

    asyncio.run(call())
    spans = kept.get_finished_spans()
    assert (
        sum(span.attributes.get("gen_ai.operation.name") == "execute_tool" for span in spans) == 1 + by_agent
    )
    for batch in [spans] if together else [[span] for span in spans]:
        export(address, batch)
    assert cli("status", "--json")["calls"] == 1


@pytest.mark.engines("sqlite")
def test_a_call_that_only_asked_for_approval_counts_once_it_has_run(address, cli, monkeypatch):
    from pydantic_ai import Agent, ApprovalRequired, DeferredToolRequests, DeferredToolResults, RunContext
    from pydantic_ai.capabilities import Instrumentation
    from pydantic_ai.models.instrumented import InstrumentationSettings
    from pydantic_ai.models.test import TestModel

    monkeypatch.setenv("NO_PROXY", "*")
    kept, provider = traced()
    tracing = Instrumentation(InstrumentationSettings(tracer_provider=provider))
    agent = Agent(TestModel(), output_type=[str, DeferredToolRequests], capabilities=[tracing])

    @agent.tool
    def deploy(context: RunContext) -> str:
        if not context.tool_call_approved:
            raise ApprovalRequired
        return "done"

    asked = asyncio.run(agent.run("Deploy."))
    export(address, kept.get_finished_spans())
    assert cli("status", "--json")["calls"] == 0
    approved = DeferredToolResults(approvals={asked.output.approvals[0].tool_call_id: True})
    asyncio.run(agent.run(message_history=asked.all_messages(), deferred_tool_results=approved))
    export(address, kept.get_finished_spans())
    assert cli("status", "--json")["calls"] == 1
