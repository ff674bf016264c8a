"""A scan with a worker process stores just what one process does, and leaves nothing behind."""

import json
import os
import signal
import subprocess
import sys
import time
from contextlib import closing
from functools import partial
from pathlib import Path

import pytest

from hotstove import Memory
from hotstove._support import worker as worker_module
from hotstove._support.worker import Worker, has_a_spare_core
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

posix_only = pytest.mark.skipif(os.name == "nt", reason="it needs POSIX signals")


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


def scanned(files, worker=None):
    """Without a worker, it takes the plainest way: nothing is analysed ahead, and runs are learnt one by one."""
    with closing(Memory(":memory:", live=False)) as memory, pytest.MonkeyPatch.context() as patch:
        store = store_of(memory)
        patch.setattr(time, "time", lambda: 1_800_000_000.0)
        if worker is None:
            patch.setattr(ahead.Planner, "plan", lambda *_: None)
        scan = Scan(memory, worker)
        for path in files:
            scan.read(path)
        if worker:
            worker.finish()
            catch_up_in_bulk(store, worker)
        else:
            catch_up(store)
        rows = {table: store.database.rows(f"SELECT * FROM {table}") for table in TABLES.split()}
        return rows | {"counts": (scan.runs, scan.calls, scan.failures, scan.skips)}


@pytest.mark.parametrize("source", ["awkward", "examples", "recorded"])
@pytest.mark.parametrize("may_start", [False, True])
def test_a_worker_stores_just_what_one_process_does(source, may_start, tmp_path, monkeypatch):
    if source == "recorded" and not RECORDED.exists():
        pytest.skip("../shared/runs is absent")
    files = {
        "awkward": [write(tmp_path / f"{name}.jsonl", awkward_calls()) for name in ("first", "copy")],
        "examples": find_files([EXAMPLES / "transcripts", EXAMPLES / "monorepo.jsonl"]),
        "recorded": [RECORDED],
    }[source]
    monkeypatch.setattr(worker_module, "WORTH_STARTING", 0)
    with Worker(may_start) as worker:
        stored = scanned(files, worker)
    assert stored == scanned(files)
    assert stored["fix_attempts"]
    assert bool(worker.tasks_done) == may_start


def test_a_small_scan_starts_no_worker():
    with Worker(True) as worker:
        assert scanned(find_files([EXAMPLES / "transcripts"]), worker)["calls"]
    assert not worker.tasks_done


def test_one_core_has_no_use_for_a_worker(monkeypatch):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: {0}, raising=False)
    assert not has_a_spare_core()


def test_work_that_a_worker_cannot_do_is_done_here_and_in_order(monkeypatch):
    monkeypatch.setattr(worker_module, "WORTH_STARTING", 0)
    results = []
    with Worker(True) as worker:
        worker.add(os.getpid, results.append, 1)
        worker.add(lambda: "a lambda cannot be sent", results.append, 1)
        worker.then(lambda: results.append("last"))
    assert results[0] != os.getpid()
    assert results[1:] == ["a lambda cannot be sent", "last"]


def test_an_error_in_the_work_is_raised_here(monkeypatch):
    monkeypatch.setattr(worker_module, "WORTH_STARTING", 0)
    with pytest.raises(ValueError, match="seven"), Worker(True) as worker:
        worker.add(partial(int, "seven"), print, 1)


def test_what_the_worker_prints_is_not_taken_for_a_result(monkeypatch, tmp_path):
    (tmp_path / "sitecustomize.py").write_text("print('This Python is managed.', end='')")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    monkeypatch.setattr(worker_module, "WORTH_STARTING", 0)
    results = []
    with Worker(True) as worker:
        worker.add(partial(print, "noise", flush=True), results.append, 1)
        worker.add(partial(bytes, 1_000_000), results.append, 1)
    assert (results, worker.tasks_done) == ([None, bytes(1_000_000)], 2)


@posix_only
@pytest.mark.parametrize("seconds", [0.001, 0.003, 0.01, 0.03, 0.1])
def test_a_worker_that_dies_among_large_tasks_and_results_loses_none(seconds, monkeypatch):
    """An alarm ends the worker while it reads a task, works, or sends a result."""
    monkeypatch.setattr(worker_module, "WORTH_STARTING", 0)
    alarm = (
        f"import os, signal; os.getpid() == {os.getpid()} or signal.setitimer(signal.ITIMER_REAL, {seconds})"
    )
    sizes = []
    with Worker(True) as worker:
        worker.add(partial(exec, alarm, {}), lambda _: None, 1)
        for _ in range(3):
            worker.add(partial(bytes.upper, bytes(20_000_000)), lambda result: sizes.append(len(result)), 1)
    assert sizes == [20_000_000] * 3


# It has no `__main__` guard. It prints the worker's id, and then waits for a line.
PROGRAM = """
import os, sys
from hotstove._support.worker import WORTH_STARTING, Worker
print("began", flush=True)
try:
    with Worker(True) as worker:
        for _ in range(2):
            worker.add(os.getpid, lambda pid: pid == os.getpid() or print(pid, flush=True), WORTH_STARTING)
        worker.finish()
        sys.stdin.readline()
        for _ in range(3):
            worker.add(os.getpid, lambda pid: print("done"), 1)
except KeyboardInterrupt:
    print("interrupted")
"""


@pytest.fixture
def program(tmp_path):
    """The running program and its worker's id. Its output ends only when all its processes have."""
    (tmp_path / "program.py").write_text(PROGRAM)
    (folder := tmp_path / "project").mkdir()
    for name in ("signal", "pickle", "subprocess"):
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
def test_ctrl_c_ends_the_worker_without_a_word(program):
    process, _ = program
    os.killpg(process.pid, signal.SIGINT)
    assert process.communicate(timeout=60) == ("interrupted\n", "")


def test_the_worker_ends_when_its_parent_is_killed(program):
    process, _ = program
    process.kill()
    assert process.communicate(timeout=60)[0] == ""
