"""The hook's CPU time before a call, with 200 lessons in the shared file and with none, in interleaved rounds."""

import json
import os
import random
import resource
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

LESSONS = 200
ROUNDS = 41
PROGRAMS = ("npm", "pip", "git", "docker", "make", "cargo", "kubectl", "terraform", "yarn", "go")
# No lesson names the first program. Twenty name the others, and none of those holds the call.
CALLS = ("ls -la src", "git status --short", "for name in $(ls src); do git log -1 src/$name; done")


def lessons() -> str:
    return "".join(
        f'[[lesson]]\ntext = "Task {number} has moved to the task runner."\n'
        f'avoid = ["{PROGRAMS[number % len(PROGRAMS)]} task-{number} --all"]\nuse = "just task-{number}"\n\n'
        for number in range(LESSONS)
    )


def cpu_ms(line: str, env: dict[str, str], folder: Path, command: str, number: int) -> tuple[float, bytes]:
    event = {
        "session_id": f"{folder.name}-{command}-{number // 10}",
        "cwd": str(folder),
        "hook_event_name": "PreToolUse",
        "tool_name": "Bash",
        "tool_input": {"command": command},
        "tool_use_id": f"call-{number}",
    }
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    reply = subprocess.check_output(line, shell=True, input=json.dumps(event).encode(), env=env, cwd=folder)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return (after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime) * 1000, reply


def main() -> None:
    with tempfile.TemporaryDirectory() as home:
        env = {"PATH": os.environ["PATH"], "HOME": home, "HOTSTOVE_HOME": home}
        subprocess.check_output(
            [sys.executable, "-m", "hotstove", "install", "claude-code"], env=env, cwd=home
        )
        hooks = json.loads(Path(home, ".claude", "settings.json").read_text())["hooks"]
        line = hooks["PreToolUse"][0]["hooks"][0]["command"]
        none, many = Path(home, "none"), Path(home, "many")
        for folder in (none / ".git", many / ".git", many / ".hotstove"):
            folder.mkdir(parents=True)
        for number in (-2, -1):  # the first round compiles the bytecode
            (many / ".hotstove/lessons.toml").write_text(lessons())
            first, reply = cpu_ms(line, env, many, "go task-199 --all", number)
        if b"deny" not in reply:
            sys.exit("The file's lessons were not in force.")
        times: dict[tuple[str, Path], list[float]] = {
            (call, each): [] for call in CALLS for each in (none, many)
        }
        shuffler = random.Random(0)
        for number in range(ROUNDS):
            for call, folder in shuffler.sample(list(times), len(times)):
                times[call, folder].append(cpu_ms(line, env, folder, call, number)[0])
    print(f"| Call | No lessons | {LESSONS} lessons | Median ratio in a round |\n|---|---|---|---|")
    for call in CALLS:
        without, with_them = times[call, none], times[call, many]
        ratio = statistics.median(b / a for a, b in zip(without, with_them, strict=True))
        print(
            f"| `{call}` | {statistics.median(without):.1f} ms | {statistics.median(with_them):.1f} ms | {ratio:.3f} |"
        )
    print(f"The first call after the file has changed: {first:.0f} ms")


if __name__ == "__main__":
    main()
