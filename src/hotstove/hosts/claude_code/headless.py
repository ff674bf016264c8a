"""Runs Claude Code as a plain text model.

`--safe-mode` turns off hooks, plugins, MCP servers and CLAUDE.md. `--bare` would too, but it ignores a subscription.
"""

from hotstove.hosts.headless import Headless

HEADLESS = Headless(
    [
        *("claude", "-p", "--safe-mode", "--tools", "", "--no-session-persistence"),
        *("--system-prompt", "You write short, exact documentation.", "--output-format", "text"),
    ]
)
