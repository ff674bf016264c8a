import json

import pytest

from hotstove.hosts.hook import respond

FILE = ".hotstove/lessons.toml"
PATCH = f"*** Begin Patch\n*** Update File: {FILE}\n@@\n-a\n+b\n*** End Patch"
DIFF = f"--- a/{FILE}\n+++ b/{FILE}\n@@ -1 +1 @@\n-a\n+b"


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
        f"git checkout HEAD~3 -- {FILE}",
        f"git checkout main {FILE}",
        f"git checkout --theirs :/{FILE}",
        f"git checkout main -- ':(top){FILE}'",
        "git checkout main -- src .hotstove/",
        "git -C .hotstove checkout main lessons.toml",
        "git -C .hotstove rm lessons.toml",
        f"git restore {FILE}",
        f"git restore -s main -SW {FILE}",
        f"git mv {FILE} old.toml",
        f"git mv new.toml {FILE}",
        f"git stash push -m aside -- {FILE}",
        f"git stash -- {FILE}",
        "git clean -fd .hotstove",
        f"git apply <<'E'\n{DIFF}\nE",
        f"patch -p1 <<'E'\n{DIFF}\nE",
        f"curl -sSLo {FILE} https://example.com/a",
        f"sort --output={FILE} a",
        f"dd if=a of={FILE}",
        "cp -r ../other/.hotstove .",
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
        f"git checkout main && git switch -c hotstove && git pull --rebase && cat {FILE}",
        "git checkout -b fix/hotstove-lessons",
        "git -C .hotstove checkout main",
        f"git show main:{FILE} && git log -p -- {FILE} && git diff main -- {FILE}",
        f"git commit -m lessons -- {FILE}",
        f"git restore --staged {FILE} && git reset -q -- {FILE} && git rm --cached {FILE}",
        f"git checkout main -- src ':!./{FILE}' ':(exclude)./.hotstove'",
        f"git rm -n {FILE} && git clean -nd .hotstove",
        "git clean -fd -e .hotstove --exclude .hotstove",
        f"git stash push -m {FILE} && git stash show -p -- {FILE}",
        f"git apply --check <<'E'\n{DIFF}\nE",
        f"git apply <<'E'\n--- a/README.md\n+++ b/README.md\n@@ -0,0 +1 @@\n+See {FILE}\nE",
        f"rsync -n a {FILE}",
        f"grep -o {FILE} README.md",
        f"git commit -m 'Run hotstove share; rm {FILE}'",
    ]
    assert [call for call in calls if denial(call)] == []


def test_an_agent_may_list_tokens_but_not_make_or_revoke_one(denial):
    for call in ("hotstove token add me --role reviewer", "uvx hotstove token --json revoke ada"):
        assert "only a person may make or revoke a token" in denial(call)
    assert denial("hotstove token list") == ""
