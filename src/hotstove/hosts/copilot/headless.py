"""Runs Copilot CLI as a plain text model. No tool is named `none`, and an empty list would leave them all on."""

import json

from hotstove.hosts.headless import Headless

HEADLESS = Headless(
    [
        *("copilot", "--silent", "--available-tools=none", "--disable-builtin-mcps"),
        *("--no-custom-instructions", "--trust-folder"),
    ],
    files={".github/copilot/settings.json": json.dumps({"disableAllHooks": True})},
)
