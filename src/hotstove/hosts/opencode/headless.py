"""Runs OpenCode as a plain text model. `--pure` leaves out plugins, and a denied tool is not offered."""

import json

from hotstove.hosts.headless import Headless

_AGENT = "hotstove-draft"
# An agent's own permissions come after the user's, so no `allow` in their settings brings a tool back.
_SETTINGS = {"share": "disabled", "agent": {_AGENT: {"mode": "primary", "permission": {"*": "deny"}}}}


def _answer(printed: str) -> str:
    events = (json.loads(line) for line in printed.splitlines() if line.startswith("{"))
    return str([each["part"]["text"] for each in events if each["type"] == "text"][-1])


HEADLESS = Headless(
    ["opencode", "run", "--pure", "--agent", _AGENT, "--title", _AGENT, "--format", "json"],
    answer=_answer,
    variables={"OPENCODE_PERMISSION": '{"*":"deny"}'},
    files={"opencode.json": json.dumps(_SETTINGS)},
)
