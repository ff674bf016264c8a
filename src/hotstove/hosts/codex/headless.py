"""Runs Codex as a text model. It cannot turn off every tool, so it also runs in its read-only sandbox."""

from hotstove.hosts.headless import Headless

_FEATURES_OFF = (
    "hooks", "shell_tool", "unified_exec", "view_image", "image_generation", "goals", "sleep_tool",
    "multi_agent", "tool_suggest", "apps", "plugins",
)  # fmt: skip

HEADLESS = Headless(
    [
        *("codex", "exec", "--ephemeral", "--skip-git-repo-check", "-s", "read-only"),
        # Unlike `--disable`, this form accepts a feature that the installed version does not have.
        *(word for name in _FEATURES_OFF for word in ("-c", f"features.{name}=false")),
        *("-c", "web_search=disabled", "-c", "approval_policy=never", "-"),
    ]
)
