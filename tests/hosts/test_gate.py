import json

import pytest

from hotstove.hosts.hook import respond

FILE = ".hotstove/lessons.toml"
PATCH = f"*** Begin Patch\n*** Update File: {FILE}\n@@\n-a\n+b\n*** End Patch"


@pytest.fixture
def denial(project, store_location):
    """The reason that the hook denies a call with, or ""."""

    def send(call, folder=""):
        tool, input = ("Bash", {"command": call}) if isinstance(call, str) else call
        event = {"hook_event_name": "PreToolUse", "session_id": "s", "cwd": str(project / folder)}
        reply = respond("claude-code", json.dumps(event | {"tool_name": tool, "tool_input": input}).encode())
        return reply.get("hookSpecificOutput", {}).get("permissionDecisionReason", "")

    return send


def test_an_agent_may_not_teach_and_is_told_how_to_propose(denial):
    calls = [
        "hotstove teach 'Use pnpm.' --yes",
        "hotstove teach 'Say --propose' --use --propose --yes",
        "hotstove teach --propose a && uvx hotstove teach b --yes",
        "hotstove share --yes",
        "python3 -m hotstove draft --with codex",
        ("Write", {"file_path": FILE, "content": ""}),
        ("Edit", {"file_path": f"/srv/shop/{FILE}", "old_string": "a", "new_string": "b"}),
        ("apply_patch", {"command": PATCH}),
        f"apply_patch <<'E'\n{PATCH}\nE",
        f"cat >> {FILE} <<E\n[[lesson]]\nE",
        "cd .hotstove && echo > lessons.toml",
        f"sed -i 's/npm.*$//' {FILE}",
        f"perl -pi -e 's/a/b/' {FILE}",
        f"echo x | sudo tee -a ./{FILE}",
        f"cp /tmp/mine {FILE}",
        "cp /tmp/lessons.toml .hotstove/",
        f"mv {FILE} /tmp",
        f"bash -c 'rm {FILE}'",
        f"git rm {FILE}",
        "rm -rf .hotstove",
        "rm .hotstove/*",
    ]
    assert [call for call in calls if "hotstove teach --propose" not in denial(call)] == []
    assert "only a person" in denial("rm lessons.toml", ".hotstove")


def test_an_agent_may_propose_and_read_and_commit_the_shared_file(denial):
    calls = [
        "hotstove teach --propose 'Use pnpm.' --avoid 'npm install'",
        "hotstove teach 'Use pnpm.' --propose",
        "hotstove teach --help",
        "hotstove lessons",
        ("Read", {"file_path": FILE}),
        ("Grep", {"pattern": "npm", "path": FILE}),
        ("Write", {"file_path": "README.md", "content": f"Run `hotstove share` to write {FILE}"}),
        ("apply_patch", {"command": f"*** Begin Patch\n*** Add File: a.md\n+rm {FILE}\n*** End Patch"}),
        f"cat {FILE} > /tmp/copy",
        f"sed -n 1,5p {FILE}",
        f"tee /tmp/copy < {FILE}",
        f"cp {FILE} /tmp/",
        "cp -r .hotstove /tmp/copy",
        "mv notes.md .hotstove/",
        "mkdir -p .hotstove && rm -f .hotstove/notes.md",
        f"echo {FILE} >> .prettierignore",
        f"sed -i '$a {FILE}' .prettierignore",
        f"sed -i '$a docs/{FILE}' .prettierignore",
        f"git add {FILE} && git diff --cached {FILE} && git pull",
        f"git commit -m 'Run hotstove share; rm {FILE}'",
    ]
    assert [call for call in calls if denial(call)] == []


def test_an_agent_may_list_tokens_but_not_make_or_revoke_one(denial):
    for call in ("hotstove token add me --role reviewer", "uvx hotstove token --json revoke ada"):
        assert "only a person may make or revoke a token" in denial(call)
    assert denial("hotstove token list") == ""
