"""The real clients load a published skill by themselves. No hook is installed, so no briefing can tell it."""

import pytest
from clients import HOSTS, read, run_agent, say, shell, tool, why_unavailable
from support import PYTHON_THEN_PYTHON3, play_runs

pytestmark = [
    pytest.mark.engines("sqlite"),
    pytest.mark.skipif(why_unavailable() is not None, reason=why_unavailable() or ""),
]

NAME = "use-python3-instead-of-python"
WORDS = "Ask the harbour master first."


def opening(host, home):
    """Codex has no tool for skills, and OpenCode's needs ripgrep. Both tell the model where the file is."""
    return {
        "claude-code": tool("Skill", {"skill": NAME}),
        "codex": shell(f"cat {home}/.agents/skills/{NAME}/SKILL.md"),
        "copilot": tool("skill", {"skill": NAME}),
        "gemini-cli": tool("activate_skill", {"name": NAME}),
        "opencode": read(f"{home}/.agents/skills/{NAME}/SKILL.md"),
    }[host]


@pytest.mark.parametrize("host", HOSTS)
def test_a_client_loads_a_skill_from_its_approval_until_it_is_retired(host, memory, cli, home, tmp_path):
    def agent(*steps):
        return run_agent(host, [*steps, say("Done.")], home=home, project=tmp_path / "shop")

    play_runs(memory, 3, *PYTHON_THEN_PYTHON3)
    cli("consolidate")
    with open(cli("skills", NAME, "--json")["path"], "a") as draft:
        draft.write(f"\n{WORDS}\n")
    cli("review", "approve", NAME, "--yes")
    session = agent(opening(host, home))
    assert NAME in session.text(0)
    assert WORDS not in session.text(0)
    assert WORDS in session.text(1)

    cli("review", "retire", NAME)
    assert NAME not in agent().text(0)
