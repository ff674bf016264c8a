"""Claude Code."""

from hotstove._support.host_registry import configured_folder

NAME = "claude-code"


def user_folder() -> str:
    return configured_folder("CLAUDE_CONFIG_DIR", "~/.claude")


def element(text: str, tag: str) -> str:
    """Return the text inside the first `<tag>`, as in the notice that a background task has ended."""
    return text.partition(f"<{tag}>")[2].partition(f"</{tag}>")[0].strip()
