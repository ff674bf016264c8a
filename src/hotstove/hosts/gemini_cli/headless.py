"""Runs Gemini CLI as a plain text model. It obeys a folder's settings only if it trusts the folder."""

import json

from hotstove.hosts.headless import Headless

_SETTINGS = {"hooksConfig": {"enabled": False}, "tools": {"core": []}}

HEADLESS = Headless(
    [
        "gemini",
        "-p",
        "Answer as asked above.",
        "-e",
        "none",
        "--allowed-mcp-server-names",
        "none",
        "-o",
        "json",
    ],
    answer=lambda printed: str(json.loads(printed)["response"]),
    variables={"GEMINI_CLI_TRUST_WORKSPACE": "true"},
    files={".gemini/settings.json": json.dumps(_SETTINGS)},
)
