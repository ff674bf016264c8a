"""Runs OpenCode as a plain text model. A denied tool is not offered."""

import json

from hotstove.hosts.headless import Headless
from hotstove.hosts.opencode.program import is_version_2

_AGENT = "hotstove-draft"
# An agent's own permissions come after the user's, so no `allow` in their settings brings a tool back.
_SETTINGS = {"share": "disabled", "agent": {_AGENT: {"mode": "primary", "permission": {"*": "deny"}}}}


def _answer(printed: str) -> str:
    events = (json.loads(line) for line in printed.splitlines() if line.startswith("{"))
    return str([each["part"]["text"] for each in events if each["type"] == "text"][-1])


def _for_installed_version() -> Headless:
    command = ["opencode", "run", "--agent", _AGENT, "--title", _AGENT, "--format", "json"]
    if is_version_2():
        # Without the flag, a server stays in the background. No permission takes the `skill` tool away.
        settings = _SETTINGS | {"plugins": ["-opencode.tool.skill"]}
        return Headless([*command, "--standalone"], _answer, files={"opencode.json": json.dumps(settings)})
    return Headless(
        [*command, "--pure"],  # leaves out plugins
        answer=_answer,
        variables={"OPENCODE_PERMISSION": '{"*":"deny"}'},
        files={"opencode.json": json.dumps(_SETTINGS)},
    )


HEADLESS = _for_installed_version
