"""The stricter check, at each point where text leaves the machine or the project."""

import subprocess
import sys
from pathlib import Path

import pytest
from support import PYTHON_THEN_PYTHON3, bad, ok, play_runs

from hotstove.privacy.leaks import find_leaks, mask_secrets
from hotstove.privacy.redact import redact

BARE = "q7Zx2LmV9" + "pR4tYb8Kc3NwD6hJf5Gs1A"
MAILCHIMP = "0a1b2c3d" * 4 + "-us12"
TWILIO = "SK" + "9f8e7d6c" * 4


@pytest.mark.parametrize("secret", [BARE, MAILCHIMP, TWILIO, "AKC" + "p5b4TjQm81"])
def test_a_secret_with_no_telling_word_is_found_and_masked(secret):
    text = f"first\nnotify {secret} now"
    assert find_leaks(text) == [(2, "secret")]
    assert mask_secrets(text) == "first\nnotify [redacted] now"
    assert find_leaks(f"{text} # hotstove: no leak") == []
    assert secret not in mask_secrets(f"{text} # hotstove: no leak")


@pytest.mark.parametrize(
    "text",
    [
        "git checkout aa9780761ad8c3c0f68beeef3a0ce5caac9e100b",
        'base_commit: "aa9780761ad8c3c0f68beeef3a0ce5caac9e100b"',
        "docker pull app@sha256:" + "9f86d081884c7d65" * 4,
        "run 3f2b8c1e-7a4d-4e9b-b6c2-5d1f0a8e7c39",
        f"toolu_01{BARE} call_{BARE} request id: {BARE}",
        f"cat /tmp/{BARE}/out.txt {BARE}.json",
        "pytest -k TestHttp2ServerPushPromiseV2Handler",
        "postgres://app:[redacted]@db/shop and postgres://app:${PASSWORD}@db/shop",
        'secret_name = "db-login" APPLICATIONS APACHELICENSE',
    ],
)
def test_hashes_paths_and_ids_pass(text):
    assert find_leaks(text) == []
    assert mask_secrets(text) == text


def test_the_scanner_opens_no_connection_and_no_hook_loads_it(project):
    script = f"""
import sys
from hotstove import Memory
with Memory() as memory:
    for name in "abcd":
        with memory.run(name) as run:
            run.record("bash", {{"command": "python a.py"}}, ok=False, output="bash: python: command not found")
            run.record("bash", {{"command": "python3 a.py"}}, ok=True, output="")
assert "detect_secrets" not in sys.modules
from hotstove.privacy.leaks import find_leaks
used = []
def refuse(event, _):
    if event in ("socket.connect", "socket.getaddrinfo"):
        used.append(event)
        raise OSError
sys.addaudithook(refuse)
assert find_leaks("notify {MAILCHIMP}") and "detect_secrets" in sys.modules and not used
"""
    subprocess.run([sys.executable, "-c", script], check=True)


def test_what_hotstove_wrote_is_masked_in_the_draft_the_prompt_and_the_export(memory, cli):
    failed = bad(f"python notify.py {BARE}", f"sending {MAILCHIMP}\nbash: python: command not found", 127)
    assert redact(failed["input"]["command"]) == failed["input"]["command"]
    cause = play_runs(memory, 3, failed, ok(f"python3 notify.py {BARE}"))
    prompt = cli("draft", cause.id, "--with", "claude-code", "--show-prompt").output
    assert "notify.py [redacted]" in prompt
    assert MAILCHIMP not in prompt
    cli("consolidate")
    cli("review", "approve", "--yes", cli("skills", "--json")[0]["id"])
    exported = cli("export", "--public").output
    assert "python3" in exported
    assert BARE not in prompt + exported


def test_a_secret_that_a_person_typed_stops_the_export_and_sharing(cli, project, tmp_path):
    cli("teach", "--yes", f"Notify with {TWILIO} first.")
    assert "line 1 of the lesson" in cli("export", "--public", tmp_path / "out", code=2).output
    assert not (tmp_path / "out").exists()
    assert "hotstove: no leak" in cli("share", "--yes", code=1).output
    assert not (project / ".hotstove/lessons.toml").exists()


def test_a_false_alarm_has_a_way_out(cli, project):
    cli("teach", "--yes", text := f"The sample {TWILIO} is public (hotstove: no leak).")
    assert text in cli("export", "--public").output


def test_a_secret_in_the_shared_file_is_not_copied_to_agents_md(cli, project):
    (project / ".hotstove").mkdir()
    (project / ".hotstove/lessons.toml").write_text(f'[[lesson]]\ntext = "Notify with {TWILIO} first."\n')
    assert "line 2, holds a secret" in cli("share", "--agents-md", "--yes", code=2).output
    assert not (project / "AGENTS.md").exists()


def test_a_secret_blocks_publishing_until_a_person_calls_it_a_false_alarm(memory, cli, home):
    play_runs(memory, 3, *PYTHON_THEN_PYTHON3)
    cli("consolidate")
    skill = cli("skills", "--json")[0]
    draft, approve = Path(skill["path"]), ("review", "approve", skill["id"], "--yes", "--accept-risk")
    draft.write_text(text := f"{draft.read_text()}\nThe sample is {BARE}")
    assert "hotstove: no leak" in cli(*approve, code=2).output
    draft.write_text(f"{text} <!-- hotstove: no leak -->\n")
    cli(*approve)
    assert BARE in next(home.glob(".claude/skills/*/SKILL.md")).read_text()
