"""One trial's folder, and the wrapper through which the model works in it."""

import json
import os
import signal
import subprocess
import sys
import tempfile
import time
import uuid
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from hotstove.machine.projects import find_project, this_machine

TIME_LIMIT = 60  # seconds
MAX_OUTPUT = 30_000  # characters, as in Claude Code

Row = dict[str, Any]


@dataclass(frozen=True)
class Trial:
    work: Path
    task: str
    arm: str

    @property
    def folder(self) -> Path:
        return self.work / f"{self.task}-{self.arm}"

    @property
    def project(self) -> Path:
        return self.folder / "project"

    @property
    def log(self) -> Path:
        return self.folder / "calls.jsonl"

    @property
    def environment(self) -> dict[str, str]:
        return {
            "PATH": f"{self.folder / 'bin'}:/usr/bin:/bin",
            "HOME": str(self.folder / "home"),
            "TMPDIR": str(self.folder / "tmp"),
            "LANG": "C.UTF-8",
            "TZ": "UTC",
            "GIT_CONFIG_NOSYSTEM": "1",
        }

    @property
    def hotstove_settings(self) -> dict[str, str]:
        mode = {"HOTSTOVE_MODE": "observe"} if self.arm == "without" else {}
        return {"HOTSTOVE_HOME": str(self.folder / "hotstove"), **mode}

    def calls(self) -> list[Row]:
        return [json.loads(line) for line in self.log.read_text().splitlines()] if self.log.exists() else []

    def hotstove(self, *arguments: str, stdin: str = "") -> str:
        """A host does not show a hook's stderr to the model."""
        with (self.folder / "hotstove.stderr").open("a") as errors:
            return subprocess.check_output(
                [sys.executable, "-m", "hotstove", *arguments],
                input=stdin,
                stderr=errors,
                cwd=self.project,
                env=self.environment | self.hotstove_settings,
                text=True,
            )

    def hook(self, event: str, **fields: object) -> Row:
        """The part of the reply that is for the model."""
        payload = {
            "session_id": self.folder.name,
            "transcript_path": "",
            "cwd": str(self.project),
            "hook_event_name": event,
        }
        reply = self.hotstove("hook", "claude-code", stdin=json.dumps(payload | fields))
        return dict(json.loads(reply or "{}").get("hookSpecificOutput", {}))

    def bash(self, command: str, folder: Path | None = None) -> tuple[int, str]:
        """Output goes to a file, since a background job would keep a pipe open."""
        with tempfile.TemporaryFile() as file:
            process = subprocess.Popen(
                ["bash", "-c", command],
                cwd=folder or self.project,
                env=self.environment,
                stdin=subprocess.DEVNULL,
                stdout=file,
                stderr=file,
                start_new_session=True,
            )
            try:
                code, note = process.wait(TIME_LIMIT), ""
            except subprocess.TimeoutExpired:
                os.killpg(process.pid, signal.SIGKILL)
                process.wait()
                code, note = 124, f"\nCommand timed out after {TIME_LIMIT}s"
            file.seek(0)
            output = file.read().decode(errors="replace").rstrip() + note
        if len(output) > MAX_OUTPUT:
            output = f"{output[: MAX_OUTPUT // 2]}\n[truncated]\n{output[-MAX_OUTPUT // 2 :]}"
        return (code if code >= 0 else 128 - code), output

    def call(self, command: str) -> int:
        """One call of the model's, with the hook around it."""
        started = time.time()
        call = {"tool_name": "Bash", "tool_input": {"command": command}, "tool_use_id": uuid.uuid4().hex}
        before = self.hook("PreToolUse", **call)
        if before.get("permissionDecision") in ("deny", "ask"):  # there is nobody to ask
            text = f"PreToolUse hook denied this call: {before['permissionDecisionReason']}"
            self._append(command, started, ok=False, held=True, told=text)
            print(text)
            return 1
        code, output = self.bash(command)
        if code:
            shown = f"Exit code {code}\n{output}"
            after = self.hook("PostToolUseFailure", **call, error=shown, is_interrupt=False)
        else:
            shown = output
            response = {"stdout": output, "stderr": "", "interrupted": False}
            after = self.hook("PostToolUse", **call, tool_response=response)
        told = "\n".join(filter(None, (context_of(before), context_of(after))))
        self._append(command, started, ok=not code, exit_code=code, output=output, told=told)
        print("\n\n".join(filter(None, (shown, told))))
        return code

    def _append(self, command: str, started: float, **outcome: object) -> None:
        row = {
            "run": self.folder.name,
            "project": find_project(str(self.project)).name,
            "machine": this_machine(),
            "cwd": str(self.project),
            "tool": "Bash",
            "input": {"command": command},
            "at": started,
            "seconds": round(time.time() - started, 3),
            "user_turn": not self.log.exists(),
        }
        with self.log.open("ab", buffering=0) as file:  # one write, since calls may come at once
            file.write(json.dumps(row | outcome).encode() + b"\n")


def context_of(reply: Row) -> str:
    text = reply.get("additionalContext")
    return f"{reply['hookEventName']} hook additional context: {text}" if text else ""


if __name__ == "__main__":
    work, task, arm, *words = sys.argv[1:]
    if len(words) > 1 or not (line := words[0] if words else sys.stdin.read()).strip():
        sys.exit("Give one command line, as one quoted argument or on stdin.")
    sys.exit(Trial(Path(work), task, arm).call(line))
