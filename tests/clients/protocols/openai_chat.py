"""OpenAI's Chat Completions API, which Copilot CLI uses."""

import json

from clients.protocols import Json, Reply, text_of


def wants_reply(path: str) -> bool:
    return path.endswith("/v1/chat/completions")


def offers_tools(body: Json) -> bool:
    return bool(body.get("tools"))


def user_text(body: Json) -> str:
    return "\n".join(text_of(message["content"]) for message in body["messages"] if message["role"] == "user")


def results(body: Json) -> dict[str, str]:
    return {
        message["tool_call_id"]: text_of(message["content"])
        for message in body["messages"]
        if message["role"] == "tool"
    }


def encode(reply: Reply, body: Json) -> str:
    calls = [
        {
            "index": index,
            "id": call.id,
            "type": "function",
            "function": {"name": call.name, "arguments": json.dumps(call.arguments)},
        }
        for index, call in enumerate(reply.calls)
    ]
    delta = {"role": "assistant", **({"tool_calls": calls} if calls else {"content": reply.text})}
    usage = {
        "prompt_tokens": reply.input_tokens,
        "completion_tokens": reply.output_tokens,
        "total_tokens": reply.input_tokens + reply.output_tokens,
    }
    ending = {"index": 0, "delta": {}, "finish_reason": "tool_calls" if calls else "stop"}
    header = {
        "id": f"chat_{reply.id}",
        "object": "chat.completion.chunk",
        "created": 0,
        "model": body["model"],
    }
    chunks = [{"choices": [{"index": 0, "delta": delta}]}, {"choices": [ending], "usage": usage}]
    return "".join(f"data: {json.dumps(header | chunk)}\n\n" for chunk in chunks) + "data: [DONE]\n\n"
