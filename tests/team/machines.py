"""A real server, and machines that each have a home, a clone and real hook processes."""

import json
import os
import subprocess
import sys
from contextlib import contextmanager

PROJECT = "git.example/acme/shop"
HOTSTOVE = [sys.executable, "-m", "hotstove"]
KEPT = ("PATH", "SYSTEMROOT")


@contextmanager
def server_process():
    """`hotstove serve` on the test's own store. It gives the address."""
    env = os.environ | {"HOTSTOVE_AGENT_TOKEN": "agent-token", "HOTSTOVE_REVIEW_TOKEN": "review-token"}
    with subprocess.Popen(
        [*HOTSTOVE, "serve", "--port", "0"], env=env, stdout=subprocess.PIPE, text=True
    ) as server:
        try:
            yield server.stdout.readline().split()[-1]
        finally:
            server.terminate()


def clone(folder, project=PROJECT):
    (folder / ".git").mkdir(parents=True)
    (folder / ".git" / "config").write_text(f'[remote "origin"]\n\turl = https://{project}.git\n')
    return folder


class Machine:
    def __init__(self, home, server, token="agent-token"):
        self.home, self.folder, self.data = home, clone(home / "shop"), home / "hotstove"
        self.env = {name: os.environ[name] for name in KEPT if name in os.environ} | {
            "HOME": str(home),
            "USERPROFILE": str(home),
            "HOTSTOVE_HOME": str(self.data),
            "HOTSTOVE_MACHINE": home.name,
        }
        self.data.mkdir()
        self.connect(server, token)

    def connect(self, server, token="agent-token"):
        (self.data / "settings.toml").write_text(
            f'server = "{server}"\nagent_token = "{token}"\nsend_projects = ["git.example/acme/*"]\n'
        )

    def command(self, *arguments, code=0, input=None):
        done = subprocess.run(
            [*HOTSTOVE, *arguments],
            env=self.env,
            cwd=self.folder,
            input=input,
            capture_output=True,
            text=True,
        )
        assert done.returncode == code, done.stdout + done.stderr
        return json.loads(done.stdout) if "--json" in arguments or input else done.stdout + done.stderr

    def hook(self, session, event, **more):
        payload = {"session_id": session, "cwd": str(self.folder), "hook_event_name": event, **more}
        reply = self.command("hook", "claude-code", input=json.dumps(payload))
        assert not (self.data / "errors.log").exists(), (self.data / "errors.log").read_text()
        return reply

    def start(self, session):
        """Returns the briefing."""
        reply = self.hook(session, "SessionStart", source="startup")
        return reply.get("hookSpecificOutput", {}).get("additionalContext", "")

    def call(self, session, command, error=""):
        call = {"tool_name": "Bash", "tool_input": {"command": command}, "tool_use_id": os.urandom(4).hex()}
        if error:
            return self.hook(session, "PostToolUseFailure", **call, error=f"Exit code 1\n{error}")
        return self.hook(session, "PostToolUse", **call, tool_response={"stdout": "done"})

    def end(self, session):
        self.hook(session, "SessionEnd")
