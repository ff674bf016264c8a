"""A scan with worker processes stores just what one process does, and leaves nothing behind."""

import json
import os
import signal
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import pytest

from hotstove import Memory
from hotstove._support import workers as workers_module
from hotstove._support.workers import Workers, useful_workers
from hotstove.learning.catching_up import catch_up
from hotstove.learning.in_bulk import catch_up_in_bulk
from hotstove.memory import store_of
from hotstove.transcripts import ahead
from hotstove.transcripts.discover import find_files
from hotstove.transcripts.scanning import Scan

EXAMPLES = Path(__file__).parents[2] / "examples"
RECORDED = Path(__file__).parents[3] / "shared" / "runs" / "calls" / "claude-code-axi.jsonl.gz"
TABLES = (
    "runs calls causes failures memories fix_attempts goal_tries learnt tool_use hourly_calls transcripts"
)

posix_only = pytest.mark.skipif(os.name == "nt", reason="it sends signals to a process group")


def call(run, command, output="", **more):
    ok = not output
    return {"run": run, "tool": "Bash", "input": {"command": command}, "ok": ok, "output": output, **more}


def write(path, calls):
    lines = (json.dumps({"at": 1_700_000_000 + number, **each}) for number, each in enumerate(calls))
    path.write_text("\n".join(lines) + "\n", encoding="utf-8")
    return path


def awkward_calls():
    """Calls whose analysis or lessons depend on what was stored just before."""
    red = "FAILED tests/test_cart.py::test_total - assert 1 == 2\n1 failed in 0.1s"
    for number in range(6):  # the first runs widen the scope of the cause that the later ones meet
        place = {"project": "example.com/acme/shop", "cwd": "/srv/shop"}
        yield call(f"r{number}", "./tool sync", "tool: the frobnicator is not calibrated", **place)
        yield call(f"r{number}", "./tool sync --calibrate", **place)
        yield call(f"r{number}", "pytest", red, **place)
        yield call(f"r{number}", "TZ=UTC pytest", **place)
    # Only the runs above show which project this folder has.
    yield call("unnamed", "cat /srv/shop/a", "cat: /srv/shop/a: No such file or directory", cwd="/srv/shop")
    for number in range(900):  # a run of several batches and pieces, which moves to another folder
        cwd = "/srv/long" if number < 10 else "/srv/long/api"
        if number % 37:
            yield call("long", f"cat /srv/long/{number}.txt", cwd=cwd)
        else:
            yield call("long", "rg todo /srv/long/src", "bash: rg: command not found", cwd=cwd)
            yield call("long", "grep -R todo /srv/long/src", cwd=cwd)
    yield call("late", "cat /srv/late/a", "cat: /srv/late/a: No such file or directory")
    yield call("other", "ls", call_id="1")
    yield call("late", "cat /srv/late/b", "cat: /srv/late/b: No such file or directory", project="late")
    yield call("other", "ls -l", call_id="1")
    yield call("bad", "ls", cwd="/" + "x" * 2000)
    yield call("bad", "pwd")
    yield {"run": "bad", "tool": "Bash"}


def scanned(files, workers=None):
    """Without workers, it takes the plainest way: nothing is analysed ahead, and runs are learnt one by one."""
    with closing(Memory(":memory:", live=False)) as memory, pytest.MonkeyPatch.context() as patch:
        store = store_of(memory)
        patch.setattr(time, "time", lambda: 1_800_000_000.0)
        if workers is None:
            patch.setattr(ahead.Planner, "plan", lambda *_: None)
        scan = Scan(memory, workers)
        for path in files:
            scan.read(path)
        if workers:
            workers.finish()
            catch_up_in_bulk(store, workers)
        else:
            catch_up(store)
        rows = {table: store.database.rows(f"SELECT * FROM {table}") for table in TABLES.split()}
        return rows | {"counts": (scan.runs, scan.calls, scan.failures, scan.skips)}


@pytest.mark.parametrize("source", ["awkward", "examples", "recorded"])
@pytest.mark.parametrize("count", [0, 1])
def test_workers_store_just_what_one_process_does(source, count, tmp_path, monkeypatch):
    if source == "recorded" and not RECORDED.exists():
        pytest.skip("../shared/runs is absent")
    files = {
        "awkward": [write(tmp_path / f"{name}.jsonl", awkward_calls()) for name in ("first", "copy")],
        "examples": find_files([EXAMPLES / "transcripts", EXAMPLES / "monorepo.jsonl"]),
        "recorded": [RECORDED],
    }[source]
    monkeypatch.setattr(workers_module, "WORTH_STARTING", 0)
    with Workers(count) as workers:
        stored = scanned(files, workers)
    assert stored == scanned(files)
    assert stored["fix_attempts"]
    assert bool(workers.tasks_done) == bool(count)


def test_a_small_scan_starts_no_worker():
    with Workers(2) as workers:
        assert scanned(find_files([EXAMPLES / "transcripts"]), workers)["calls"]
    assert not workers.tasks_done


def test_one_core_has_no_use_for_workers(monkeypatch):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: {0}, raising=False)
    assert useful_workers() == 0


def test_work_that_a_worker_cannot_do_is_done_here_and_in_order(monkeypatch):
    monkeypatch.setattr(workers_module, "WORTH_STARTING", 0)
    results = []
    with Workers(1) as workers:
        workers.add(os.getpid, results.append, 1)
        workers.add(lambda: "a lambda cannot be sent", results.append, 1)
        workers.then(lambda: results.append("last"))
    assert results[0] != os.getpid()
    assert results[1:] == ["a lambda cannot be sent", "last"]


# It has no `__main__` guard. It prints the id of a worker, and then waits for a line.
PROGRAM = """
import os, sys
from hotstove._support.workers import WORTH_STARTING, Workers
print("began", flush=True)
try:
    with Workers(2) as workers:
        for _ in range(2):
            workers.add(os.getpid, lambda pid: pid == os.getpid() or print(pid, flush=True), WORTH_STARTING)
        workers.finish()
        sys.stdin.readline()
        for _ in range(3):
            workers.add(os.getpid, lambda pid: print("done"), 1)
except KeyboardInterrupt:
    print("interrupted")
"""


@pytest.fixture
def program(tmp_path):
    """The running program and its worker's id. Its output ends only when all its processes have."""
    (tmp_path / "program.py").write_text(PROGRAM)
    (folder := tmp_path / "project").mkdir()
    for name in ("signal", "pickle", "multiprocessing"):
        (folder / f"{name}.py").write_text("print('a file of the project ran')")
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(
        [sys.executable, tmp_path / "program.py"], cwd=folder, text=True, start_new_session=True, **pipes
    ) as process:
        try:
            assert process.stdout.readline() == "began\n"
            yield process, int(process.stdout.readline())
        finally:
            process.kill()


def test_a_worker_runs_neither_the_main_program_nor_files_of_the_working_folder(program):
    assert program[0].communicate("\n", timeout=60) == ("done\n" * 3, "")


def test_the_work_goes_on_when_a_worker_is_killed(program):
    process, worker = program
    os.kill(worker, signal.SIGTERM)
    assert process.communicate("\n", timeout=60)[0] == "done\n" * 3


@posix_only
def test_ctrl_c_ends_the_workers_without_a_word(program):
    process, _ = program
    os.killpg(process.pid, signal.SIGINT)
    assert process.communicate(timeout=60) == ("interrupted\n", "")


def test_workers_end_when_their_parent_is_killed(program):
    process, _ = program
    process.kill()
    assert process.communicate(timeout=60)[0] == ""
