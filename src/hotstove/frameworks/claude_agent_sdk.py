"""The Claude Agent SDK, whose hooks are Claude Code's."""

import asyncio
from dataclasses import replace
from typing import Any

from hotstove.errors import needs_extra
from hotstove.frameworks.adapter import Adapter, Call, OnAsk, joined, safely
from hotstove.guard.decisions import Decision
from hotstove.hosts.claude_code import NAME
from hotstove.hosts.claude_code import hook as claude_code
from hotstove.hosts.hook import Payload, call_of, permission, session_of, with_context
from hotstove.memory import Memory

with needs_extra("claude-agent-sdk", "the adapter for the Claude Agent SDK"):
    from claude_agent_sdk import ClaudeAgentOptions, HookMatcher

__all__ = ["guard"]

# The SDK has no event for a session's start or end, so the first prompt and each stop are used instead.
_EVENTS = (*(event for event in claude_code.EVENTS if not event.startswith("Session")), "PreCompact", "Stop")
ASK_SECONDS = 3600  # a hook that times out lets its call run, and a person may take a while


def guard(
    options: ClaudeAgentOptions | None = None,
    memory: Memory | None = None,
    *,
    project: str | None = None,
    on_ask: OnAsk | None = None,
) -> ClaudeAgentOptions:
    """Returns the options with hotstove's hooks after their own. A run is a session, or a subagent.

    Options that are guarded already keep their hooks, unless you give `memory`, `project` or `on_ask`.
    """
    options = options or ClaudeAgentOptions()
    hooks: dict[Any, Any] = dict(options.hooks or {})
    is_guarded = all(any(map(_is_ours, hooks.get(event, ()))) for event in _EVENTS)
    if is_guarded and memory is None and project is None and on_ask is None:
        return replace(options, hooks=hooks)
    adapter = Adapter(memory, project, on_ask)

    async def hook(payload: Any, tool_use_id: str | None, context: object) -> Any:
        if payload["hook_event_name"] != "PreToolUse":
            return await asyncio.to_thread(safely, lambda: _respond(adapter, payload), {})
        decision = await asyncio.to_thread(safely, lambda: _check(adapter, payload), Decision())
        decision = await adapter.aresolve(decision, Call("", payload["tool_name"], payload.get("tool_input")))
        return permission(payload, decision._replace(action="deny") if decision.held else decision)

    for event in _EVENTS:
        hooks[event] = [
            *(matcher for matcher in hooks.get(event, ()) if not _is_ours(matcher)),
            HookMatcher(hooks=[hook], timeout=ASK_SECONDS if on_ask else None),
        ]
    return replace(options, hooks=hooks)


def _is_ours(matcher: HookMatcher) -> bool:
    return [getattr(hook, "__module__", None) for hook in matcher.hooks] == [__name__]


def _check(adapter: Adapter, payload: Payload) -> Decision:
    session = session_of(NAME, payload, adapter.memory, adapter.project)
    return session.before(*call_of(payload), can_ask=True)


def _respond(adapter: Adapter, payload: Payload) -> Payload:
    session = session_of(NAME, payload, adapter.memory, adapter.project)
    event = payload["hook_event_name"]
    if event == "Stop":
        session.run.end()
    elif event == "PreCompact":
        session.keep(started=None)
    elif event == "UserPromptSubmit":
        briefing = "" if session.recall("started") else session.start()
        advice = claude_code.respond(session, payload).get("hookSpecificOutput", {}).get("additionalContext")
        return with_context(payload, joined(briefing, advice))
    else:
        return claude_code.respond(session, payload)
    return {}
