"""The tokens in the store, and those of requests that issued no call, add up to the host's own total.

Each host's figures are worked out here from the recording, without the readers. `pytest -s` prints them.
"""

import json
from pathlib import Path

import pytest

from hotstove.memory import store_of
from hotstove.transcripts.scanning import Scan

SHARED = Path(__file__).resolve().parents[3] / "shared"
pytestmark = pytest.mark.skipif(
    not (SHARED / "runs").is_dir(), reason="the recordings in ../shared are absent"
)
INPUT = ("input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens")


def lines(text):
    return [json.loads(line) for line in text.splitlines() if line.strip()]


def claude_session(text):
    """A session states no total. It is the sum over the API's requests."""
    replies = [each for each in lines(text) if each["type"] == "assistant"]
    usage = {each["message"]["id"]: each["message"]["usage"] for each in replies}
    tokens = {name: sum(each[key] for key in (*INPUT, "output_tokens")) for name, each in usage.items()}
    calling = {
        each["message"]["id"]
        for each in replies
        if any(b["type"] == "tool_use" for b in each["message"]["content"])
    }
    return sum(tokens.values()), sum(tokens[name] for name in tokens.keys() - calling), 0


def claude_stream(text):
    """The stream gives each reply before its output is counted, so most output tokens are only in the total."""
    records = lines(text)
    (total,) = (each["usage"] for each in records if each["type"] == "result")
    replies = [each["message"] for each in records if each["type"] == "assistant"]
    usage = {each["id"]: each["usage"] for each in replies}
    calling = {each["id"] for each in replies if any(b["type"] == "tool_use" for b in each["content"])}
    idle = sum(usage[name][key] for name in usage.keys() - calling for key in (*INPUT, "output_tokens"))
    unstated = total["output_tokens"] - sum(each["output_tokens"] for each in usage.values())
    return sum(total[key] for key in (*INPUT, "output_tokens")), idle, unstated


def codex(text):
    total = idle = 0
    called = False
    for payload in (each["payload"] for each in lines(text)):
        called = called or payload.get("type") in ("function_call", "custom_tool_call")
        if payload.get("type") == "token_count" and payload["info"]:
            before, total = total, payload["info"]["total_token_usage"]["total_tokens"]
            idle, called = idle + (0 if called else total - before), False
    return total, idle, 0


def gemini(text):
    replies = {each["id"]: each for each in lines(text) if each.get("tokens")}.values()
    idle = sum(each["tokens"]["total"] for each in replies if not each.get("toolCalls"))
    return sum(each["tokens"]["total"] for each in replies), idle, 0


def opencode(text):
    """A plugin denied one call of the recording, which so never ran."""
    session = json.loads(text)
    total = session["info"]["tokens"]
    idle = sum(
        each["info"].get("tokens", {}).get("total", 0)
        for each in session["messages"]
        if not any(
            part["type"] == "tool" and part["state"].get("error") != "ZZ_DENY" for part in each["parts"]
        )
    )
    return total["input"] + total["output"] + total["reasoning"] + sum(total["cache"].values()), idle, 0


def mini_swe_agent(text):
    run = json.loads(text)
    replies = [each for each in run["messages"] if each["role"] == "assistant"]
    assert len(replies) == run["info"]["model_stats"]["api_calls"]
    tokens = [each["extra"]["response"]["usage"]["total_tokens"] for each in replies]
    after = [run["messages"][run["messages"].index(each) + 1]["content"] for each in replies]
    return (
        sum(tokens),
        sum(n for n, text in zip(tokens, after, strict=True) if text.startswith("Please always")),
        0,
    )


def openhands(text):
    metadata = [each["tool_call_metadata"] for each in json.loads(text) if each.get("tool_call_metadata")]
    tokens = {
        each["model_response"]["id"]: each["model_response"]["usage"]["total_tokens"] for each in metadata
    }
    calling = {
        each["model_response"]["id"] for each in metadata if each["function_name"] not in ("finish", "think")
    }
    return sum(tokens.values()), sum(tokens[name] for name in tokens.keys() - calling), 0


HOSTS = {
    "runs/native/claude-code-session/*": claude_session,
    "runs/native/claude-code-stream-json/*": claude_stream,
    "runs/native/codex-rollout/*": codex,
    "runs/native/gemini-cli/*.jsonl": gemini,
    "runs/native/mini-swe-agent/*": mini_swe_agent,
    "runs/native/openhands/*": openhands,
    "hosts/transcripts/codex/c*/*": codex,
    "hosts/transcripts/gemini-cli/base/*.jsonl": gemini,
    "hosts/transcripts/opencode/base/*.json": opencode,
}


@pytest.mark.parametrize("pattern", HOSTS)
def test_totals(memory, pattern):
    figures = []
    for path in sorted(SHARED.glob(pattern)):
        Scan(memory).read(path)
        figures.append(HOSTS[pattern](path.read_text(encoding="utf-8")))
    total, without_a_call, unstated = map(sum, zip(*figures, strict=True))
    ((stored,),) = store_of(memory).database.rows("SELECT SUM(tokens) FROM calls")
    print(f"\n{pattern}: {total=} {stored=} {without_a_call=} {unstated=}")
    assert stored > 0
    assert stored + without_a_call + unstated == total
