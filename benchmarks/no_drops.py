"""Shows that no hook event is dropped. Every event goes through the installed line. It exits with 1 if one is lost.

    python benchmarks/no_drops.py load [SENDERS EVENTS CALLS]   # 16 200 50000
    python benchmarks/no_drops.py kills [KILLS]                 # 1000

`load`: each sender is one agent, and sends its events one after another. All the while, transcripts and exports of
CALLS calls each are scanned and imported, again and again.
`kills`: hooks are killed at random points while they store an event, keep it aside, or take others in. An event is
acknowledged once its hook has replied. Imports are killed too, and must end like a whole one when they are repeated.
"""

import json
import os
import random
import signal
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import count
from pathlib import Path
from threading import Event

from big_store import CALLS_IN_A_RUN, fill, made_up_call

from hotstove import Memory
from hotstove.maintenance.export_file import write_export
from hotstove.maintenance.store_export import all_records
from hotstove.memory import store_of
from hotstove.store import aside

HOTSTOVE = (sys.executable, "-m", "hotstove")
MAX_ROUNDS = 40  # of scanning and of importing
IMPORTED_RUNS = 80  # in an import that is killed
PIPES = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}


def hotstove(*arguments: object) -> None:
    done = subprocess.run([*HOTSTOVE, *map(str, arguments)], capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"hotstove {arguments[0]} failed: {done.stderr}")


def install(home: Path) -> str:
    """Returns the hook's line."""
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    os.environ.update(HOME=str(home), HOTSTOVE_HOME=str(home), CLAUDE_CONFIG_DIR=str(home / ".claude"))
    os.environ["HOTSTOVE_DB"] = ""
    os.chdir(home)
    hotstove("install", "claude-code")
    hooks = json.loads((home / ".claude" / "settings.json").read_text())["hooks"]
    return hooks["PostToolUse"][0]["hooks"][0]["command"]


def event(session: str, number: int) -> bytes:
    """The end of a call. Every fourth has failed. It has no id, so that it would show if it were stored twice."""
    call = {"session_id": session, "cwd": "/srv/shop", "tool_name": "Bash"}
    call["tool_input"] = {"command": f"cat {number}"}
    if number % 4:
        return json.dumps(
            call | {"hook_event_name": "PostToolUse", "tool_response": {"stdout": "ok"}}
        ).encode()
    error = f"Exit code 1\ncat: {number}: No such file or directory"
    return json.dumps(call | {"hook_event_name": "PostToolUseFailure", "error": error}).encode()


def stored_numbers(memory: Memory, session: str) -> list[int]:
    calls = store_of(memory).runs.calls_after(f"claude-code:{session}", 0)
    return [int(each.text.removeprefix("cat ")) for each in calls]


def write_transcript(path: Path, name: str, calls: int) -> None:
    chance = random.Random(0)
    with path.open("w") as file:
        for number in range(calls):
            tool, arguments, outcome = made_up_call(chance)
            run = {"run": f"{name}-{number // CALLS_IN_A_RUN}", "project": "scanned", "cwd": "/srv/scanned"}
            call = {"tool": tool, "input": arguments, "at": time.time() - 86400, **outcome._asdict()}
            file.write(json.dumps(run | call) + "\n")


def made_up_records(folder: Path, calls: int) -> list[str]:
    with Memory(folder / "source.db", live=False) as memory:
        fill(memory, 0, calls)
        return [json.dumps(each) for each in all_records(store_of(memory))]


def export_as(path: Path, name: str, records: list[str]) -> None:
    with path.open("wb") as file:
        write_export("store", (json.loads(each.replace("filler-", f"{name}-")) for each in records), file)


def load(home: Path, senders: int = 16, events: int = 200, calls: int = 50_000) -> bool:
    line, records, sent = install(home), made_up_records(home, calls), Event()
    write_transcript(home / "scan.jsonl", "filler", calls)
    transcript = (home / "scan.jsonl").read_text()

    def prepare_scan(name: str) -> None:
        (home / "scan.jsonl").write_text(transcript.replace("filler-", f"{name}-"))

    def keep_busy(command: str, prepare: Callable[[str], None]) -> list[tuple[float, float]]:
        """Returns when each round began and ended."""
        rounds = []
        while len(rounds) < MAX_ROUNDS and not (rounds and sent.is_set()):
            if rounds:
                prepare(f"{command}{len(rounds)}")
            began = time.monotonic()
            hotstove(command, home / f"{command}.jsonl")
            rounds.append((began, time.monotonic()))
        return rounds

    def send(session: str) -> list[tuple[float, float]]:
        times = []
        for number in range(events):
            began = time.monotonic()
            subprocess.run(line, shell=True, input=event(session, number), check=True, capture_output=True)
            times.append((began, time.monotonic()))
        return times

    preparers = {"scan": prepare_scan, "import": lambda name: export_as(home / "import.jsonl", name, records)}
    for command, prepare in preparers.items():
        prepare(f"{command}0")
    sessions = [f"agent-{number}" for number in range(senders)]
    with ThreadPoolExecutor(senders + 2) as pool:
        running = {
            command: pool.submit(keep_busy, command, prepare) for command, prepare in preparers.items()
        }
        try:
            times = [each for own in pool.map(send, sessions) for each in own]
        finally:
            sent.set()
        rounds = {command: job.result() for command, job in running.items()}
    hotstove("runs")  # any command takes in what still waits
    with Memory() as memory:
        found = [stored_numbers(memory, each) for each in sessions]
        sql = "SELECT COUNT(*) FROM calls WHERE run_id LIKE ?"
        added = {command: store_of(memory).database.column(sql, f"{command}%")[0] for command in rounds}
    is_whole = all(each == list(range(events)) for each in found)
    print(
        f"Sent {senders * events:,} events; stored {sum(map(len, found)):,}. Each once and in order: {is_whole}."
    )
    for command, spans in rounds.items():
        during = sum(any(began <= at <= end for began, end in spans) for at, _ in times)
        print(
            f"{command}: {len(spans)} times, {added[command]:,} calls; {during:,} events were sent meanwhile."
        )
    taken = [(end - began) * 1000 for began, end in times]
    print(f"A hook took {statistics.median(taken):,.0f} ms in the median, and {max(taken):,.0f} ms at most.")
    print_faults(home)
    return is_whole and all(added[command] == len(spans) * calls for command, spans in rounds.items())


def print_faults(home: Path) -> None:
    lines = [line for log in home.glob("errors.log*") for line in log.read_text().splitlines()]
    faults = Counter(
        (each["where"], each["error"].replace(str(home), "~")) for each in map(json.loads, lines)
    )
    for (where, error), times in faults.most_common(5):
        print(f"{times:,} times, {where}: {error}")


def run_and_kill(line: str, data: bytes, delay: float | None) -> tuple[bool, bytes, float]:
    """Returns whether it was killed, what it had printed, and how long it ran."""
    began = time.monotonic()
    with subprocess.Popen(line, shell=True, start_new_session=True, **PIPES) as process:
        try:
            reply = process.communicate(data, delay)[0]
        except subprocess.TimeoutExpired:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            reply = process.communicate()[0]
    return process.returncode == -signal.SIGKILL, reply, time.monotonic() - began


def kill_hooks(home: Path, kills: int, chance: random.Random) -> bool:
    """Every so often the store is made unavailable for a few events, so that they are kept aside."""
    line, acknowledged, killed, usual = install(home), set(), Counter(), 1.0
    with Memory() as memory:
        store = store_of(memory)
        for number in count():
            if killed.total() == kills:
                break
            is_unavailable = number % 12 >= 8
            store.database.execute(
                "INSERT OR IGNORE INTO migrations VALUES (99)"
                if is_unavailable
                else "DELETE FROM migrations WHERE version = 99"
            )
            doing = (
                "keeping aside"
                if is_unavailable
                else "taking in"
                if aside.names(store.aside_folder)
                else "storing"
            )
            # A hook spends its first half on starting, so most kills aim at the second.
            delay = usual * chance.triangular(0, 1.2, 0.95) if number > 3 and chance.random() < 0.7 else None
            was_killed, reply, seconds = run_and_kill(line, event("killed", number), delay)
            killed[doing] += was_killed
            usual = seconds if delay is None else usual
            if reply:
                acknowledged.add(number)
        store.database.execute("DELETE FROM migrations WHERE version = 99")
        hotstove("runs")
        store.database.check_health()
        found, run = stored_numbers(memory, "killed"), store.runs.get("claude-code:killed")
    lost, is_in_order = acknowledged - set(found), found == sorted(set(found))
    print(
        f"Killed {killed.total():,} hooks: "
        + ", ".join(f"{times:,} {doing}" for doing, times in killed.items())
        + "."
    )
    print(
        f"Acknowledged {len(acknowledged):,} events; lost {len(lost)}. Stored but not acknowledged: "
        f"{len(set(found) - acknowledged):,}. Each once and in order: {is_in_order}."
    )
    return not lost and is_in_order and run is not None and run.calls == len(found)


def kill_imports(home: Path, kills: int, chance: random.Random) -> bool:
    """Each import is killed a moment after a random number of its runs have arrived, and is then repeated."""
    export = home / "import.jsonl"
    export_as(export, "imported", made_up_records(home, IMPORTED_RUNS * CALLS_IN_A_RUN))
    os.environ["HOTSTOVE_DB"] = str(home / "whole.db")
    hotstove("import", export)
    with Memory() as memory:
        whole = list(all_records(store_of(memory)))
    killed = half_way = different = 0
    for number in range(kills):
        os.environ["HOTSTOVE_DB"], runs = (
            str(home / f"cut-{number}.db"),
            chance.randrange(1, IMPORTED_RUNS // 2),
        )
        with Memory() as memory:
            store = store_of(memory)
            with subprocess.Popen([*HOTSTOVE, "import", export], stdout=subprocess.DEVNULL) as process:
                while process.poll() is None and store.runs.count() < runs:
                    time.sleep(0.005)
                time.sleep(chance.uniform(0, 0.02))
                process.kill()
            killed += process.returncode == -signal.SIGKILL
            half_way += store.runs.count() < IMPORTED_RUNS
            hotstove("import", export)
            different += list(all_records(store)) != whole
    print(
        f"Killed {killed} imports, {half_way} with only some runs added. Ended differently when repeated: {different}."
    )
    return not different


def kills(home: Path, times: int = 1000) -> bool:
    chance = random.Random(0)
    return all([kill_hooks(home, times, chance), kill_imports(home, max(1, times // 50), chance)])


if __name__ == "__main__":
    if sys.argv[1:2] not in (["load"], ["kills"]):
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as folder:
        passed = {"load": load, "kills": kills}[sys.argv[1]](Path(folder), *map(int, sys.argv[2:]))
    sys.exit(not passed)
