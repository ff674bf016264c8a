"""The processor time of each command and hook event, on stores of 20,000 and 200,000 calls.

    python benchmarks/growth.py [FOLDER [WORD...]]

The stores are kept in FOLDER and used again. With words, only the rows that contain one are measured.
"""

import json
import os
import resource
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from growth_store import NO_DATABASE, NO_RG, fill

from hotstove import Memory
from hotstove.memory import store_of

SIZES = (20_000, 200_000)
ROUNDS = 3  # of each hook event; the best counts. A command runs once.
PROJECT = "/srv/project-0"
TRANSCRIPTS = Path(__file__).resolve().parents[1] / "examples" / "transcripts"
ONE_TRANSCRIPT = min((TRANSCRIPTS / "gemini-cli").iterdir())

READING = (
    *("status", "causes", "causes {cause}", "lessons", "lessons --all", f"brief --project {PROJECT}"),
    *("review --json", "skills", "skills {skill}", "draft {cause} --show-prompt", "why", "score filler-0"),
    *("runs", "doctor", "protocol", "token list", "install claude-code --dry-run"),
    *(f"replay {ONE_TRANSCRIPT}", "export out.json --public"),
    *(f"scan {TRANSCRIPTS / 'claude-code'}", "consolidate"),  # nothing is new
)
# Their order matters.
CHANGING = (
    f"teach 'Use pnpm.' --avoid 'yarn' --use pnpm --project {PROJECT} --yes",
    *("review approve {draft} --yes", "ignore {cause}", "ignore {cause} --undo"),
    *("merge {cause} {other}", "merge {cause} --undo", "run --exists hotstove.db -- true"),
    *(f"scan {TRANSCRIPTS / 'codex'}", "export all.jsonl", "import all.jsonl"),
    *("forget --run filler-1 --yes", "forget --cause {other} --yes", "forget --project /srv/project-7 --yes"),
)


class Home:
    """A working copy of one size's home. It is always at the same path, which the store has for its files."""

    def __init__(self, folder: Path, calls: int) -> None:
        self.path, kept = folder / f"home-{calls}", folder / f"kept-{calls}"
        self._env = {"PATH": os.environ["PATH"], "HOME": str(self.path), "HOTSTOVE_HOME": str(self.path)}
        shutil.rmtree(self.path, ignore_errors=True)
        if kept.exists():
            shutil.copytree(kept, self.path)
        else:
            self.path.mkdir(parents=True)
            fill(self.path, calls)
            self.run(["scan", str(TRANSCRIPTS / "claude-code")])
            self.run(["review", "approve", self.names()["draft"], "--yes"])
            shutil.copytree(self.path, kept)
        self.run(["consolidate"])  # after a change of the code, this writes the drafts again

    def names(self) -> dict[str, str]:
        """The ids that the commands take."""
        with Memory(self.path / "hotstove.db", live=False) as memory:
            store = store_of(memory)
            causes = [each.cause for each in store.history.tallies(lasting=True)]
            drafts = sorted(
                store.skills.all("draft"), key=lambda each: (each.risk != "low", not each.fix_key, each.id)
            )
            return {
                "cause": causes[0].id,
                "other": next(each.id for each in causes if "tool1" in each.subject),
                "draft": drafts[0].id,
                "skill": next((each.id for each in store.skills.all("active")), ""),
            }

    def make_consolidation_due(self) -> None:
        with Memory(self.path / "hotstove.db", live=False) as memory:
            store_of(memory).database.execute("DELETE FROM chores WHERE name LIKE 'consolidation on %'")

    def run(self, arguments: list[str], given: str = "") -> tuple[float, str]:
        """Returns the milliseconds and the output. A command that fails ends the benchmark."""
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        command = [sys.executable, "-m", "hotstove", *arguments]
        done = subprocess.run(
            command, input=given, env=self._env, cwd=self.path, capture_output=True, text=True
        )
        faults = self.path / "errors.log"
        if (done.returncode and arguments != ["doctor"]) or faults.exists():  # doctor misses the hooks
            sys.exit(f"{shlex.join(arguments)}: {done.stderr}{faults.read_text() if faults.exists() else ''}")
        return 1000 * (sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before), done.stdout


def events() -> Iterator[tuple[str, str, dict[str, object], str]]:
    """One run: each row's name, its event and fields, and words that the hook's answer must have."""

    def bash(command: str, **more: object) -> dict[str, object]:
        return {"tool_name": "Bash", "tool_input": {"command": command}, **more}

    red = "Exit code 1\nFAILED tests/a.py::test_m12 - assert 0"
    yield "a run's start", "SessionStart", {"source": "startup"}, "npm ci"
    yield "a prompt", "UserPromptSubmit", {"prompt": "Fix the tests"}, ""
    yield "before a call", "PreToolUse", bash("git status"), ""
    yield "after a call", "PostToolUse", bash("git status", tool_response={"stdout": "ok"}), ""
    yield "after a batch", "PostToolBatch", {"tool_calls": []}, ""
    yield "before a call that lacks a recipe's steps", "PreToolUse", bash("npm test"), "npm ci"
    yield (
        "after a failure with a recipe",
        "PostToolUseFailure",
        bash("npm test", error=f"Exit code 1\n{NO_DATABASE}"),
        "",
    )
    yield (
        "after a failure with a fix",
        "PostToolUseFailure",
        bash("rg todo", error=f"Exit code 127\n{NO_RG}"),
        "grep",
    )
    yield "holding a call", "PreToolUse", bash("rg todo"), "deny"
    yield "after a red test", "PostToolUseFailure", bash("pytest -q", error=red), ""
    yield "a subagent's start", "SubagentStart", {"agent_id": "child"}, "npm ci"
    yield "a run's end", "SessionEnd", {}, ""


def hook_times(home: Home) -> dict[str, float]:
    times: dict[str, list[float]] = {}

    def send(name: str, event: str, run: str, fields: dict[str, object], expected: str = "") -> None:
        common = {"session_id": run, "cwd": PROJECT, "hook_event_name": event, "tool_use_id": name}
        taken, answer = home.run(["hook", "claude-code"], json.dumps(common | fields))
        if expected not in answer:
            sys.exit(f"{name}: the hook did not say {expected!r}, but {answer!r}")
        times.setdefault(f"Hook: {name}", []).append(taken)

    for number in range(ROUNDS):
        home.make_consolidation_due()
        send("a run's end, with the hourly consolidation", "SessionEnd", "idle", {})
        for name, event, fields, expected in events():
            send(name, event, f"run-{number}", fields, expected)
    return {name: min(taken) for name, taken in times.items()}


def measure(folder: Path, words: list[str]) -> None:
    homes = [Home(folder, calls) for calls in SIZES]
    names = [home.names() for home in homes]

    def is_wanted(row: str) -> bool:
        return not words or any(word in row for word in words)

    def show(row: str, small: float, large: float) -> None:
        print(f"| {row} | {small:,.0f} ms | {large:,.0f} ms | {large / small:.1f} |", flush=True)

    def time_commands(lines: tuple[str, ...]) -> None:
        for line in filter(is_wanted, lines):
            times = [
                home.run(shlex.split(line.format(**ids)))[0] for home, ids in zip(homes, names, strict=True)
            ]
            show(f"`{line.replace(f'{TRANSCRIPTS}/', '')}`", *times)

    print(f"| | {SIZES[0]:,} calls | {SIZES[1]:,} calls | Ratio |\n|---|---|---|---|")
    time_commands(READING)
    if is_wanted("Hook"):
        small, large = map(hook_times, homes)
        for row in small:
            show(row, small[row], large[row])
    time_commands(CHANGING)


def main() -> None:
    with tempfile.TemporaryDirectory() as temporary:
        measure(Path(sys.argv[1] if sys.argv[1:] else temporary).resolve(), sys.argv[2:])


if __name__ == "__main__":
    main()
