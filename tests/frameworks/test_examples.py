import subprocess
import sys

import pytest
from support import ROOT

from hotstove.errors import MissingExtra, needs_extra

EXAMPLES = [[path.name] for path in sorted((ROOT / "examples/frameworks").glob("with_*.py"))]


@pytest.mark.parametrize("command", [*EXAMPLES, ["with_langchain.py", "--async"]], ids=" ".join)
def test_the_example_holds_a_repeat_and_briefs_a_later_run(command):
    """Each example asserts for itself that the tool did not run, also in a parallel batch."""
    done = subprocess.run(
        [sys.executable, *command], cwd=ROOT / "examples/frameworks", capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    assert "This call failed twice in this run" in done.stdout
    assert "a fault" not in done.stderr


@pytest.mark.parametrize(
    ("package", "code", "extra"),
    [
        ("agents", "import hotstove.frameworks.openai_agents", "openai-agents"),
        ("langchain", "import hotstove.frameworks.langchain", "langchain"),
        ("pydantic_ai", "import hotstove.frameworks.pydantic_ai", "pydantic-ai"),
        ("claude_agent_sdk", "import hotstove.frameworks.claude_agent_sdk", "claude-agent-sdk"),
        ("mcp", "from hotstove.cli.main import commands; commands(['mcp'])", "mcp"),
        ("fastapi", "from hotstove.cli.main import commands; commands(['serve'])", "server"),
        ("psycopg", "from hotstove import Memory; Memory('postgresql:///shop')", "postgres"),
    ],
)
def test_a_missing_extra_is_named_with_its_install_command(package, code, extra):
    command = [sys.executable, "-c", f"import sys; sys.modules[{package!r}] = None; {code}"]
    assert (
        f'pip install "hotstove[{extra}]"' in subprocess.run(command, capture_output=True, text=True).stderr
    )


@pytest.mark.parametrize(
    ("mark", "command"),
    [("pipx_metadata.json", "pipx install --force"), ("uv-receipt.toml", "uv tool install --reinstall")],
)
def test_a_missing_extra_is_added_by_the_tool_that_installed_hotstove(tmp_path, monkeypatch, mark, command):
    (tmp_path / mark).touch()
    monkeypatch.setattr(sys, "prefix", str(tmp_path))
    with pytest.raises(MissingExtra) as raised, needs_extra("server", "`hotstove serve`"):
        raise ImportError("No module named 'uvicorn'")
    assert str(raised.value).endswith(f'{command} ".[server]"')
