"""How long `hotstove scan` takes against a bare JSON decode of the same files, and its peak memory.

The memory is the sum of the peaks of the scan and of every process that it starts. Only Linux shows that.
With --tenfold, the same for ten copies of the runs under other ids.
"""

import gzip
import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

from corpus import runs_of, sources

ROUNDS = 5
DECODE = """
import gzip, json, sys
for name in sys.argv[1:]:
    for line in (gzip.open if name.endswith(".gz") else open)(name, "rb"):
        json.loads(line)
"""


def at_home(home: str) -> dict[str, str]:
    """Bytecode is kept, as it is for an installed package."""
    return {
        **os.environ,
        "PYTHONDONTWRITEBYTECODE": "",
        "HOME": home,
        "HOTSTOVE_HOME": home,
        "HOTSTOVE_DB": "",
    }


def timed(*arguments: str) -> tuple[float, str]:
    with tempfile.TemporaryDirectory() as home:
        start = time.perf_counter()
        done = subprocess.run(
            [sys.executable, *arguments], env=at_home(home), check=True, capture_output=True, text=True
        )
        return time.perf_counter() - start, done.stdout


def peak_memories(*arguments: str) -> list[float]:
    """In MB, of the process and its children. It is a run of its own, since watching takes time."""
    peaks: dict[str, float] = {}
    with (
        tempfile.TemporaryDirectory() as home,
        subprocess.Popen(
            [sys.executable, *arguments], env=at_home(home), stdout=subprocess.DEVNULL
        ) as process,
    ):
        while process.poll() is None:
            for path in Path("/proc").glob("[0-9]*/status"):
                with suppress(OSError, KeyError):  # the process has ended
                    status = dict(
                        line.partition(":\t")[::2] for line in path.read_text(errors="replace").splitlines()
                    )
                    if str(process.pid) in (status["Pid"], status["PPid"]):
                        peaks[status["Pid"]] = int(status["VmHWM"].split()[0]) * 1024 / 1e6
            time.sleep(0.02)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, process.args)
    return list(peaks.values())


def tenfold(target: str) -> list[str]:
    with gzip.open(target, "wt", compresslevel=1) as file:
        for copy in range(10):
            rows = (row for source in sources() for run in runs_of(source) for row in run)
            file.writelines(json.dumps(row | {"run": f"{copy}-{row['run']}"}) + "\n" for row in rows)
    return [target]


def measure(files: list[str], rounds: int) -> None:
    scan = ("-m", "hotstove", "scan", "--json", *files)
    decodes, scans = [], []
    for _ in range(rounds):
        decodes.append(timed("-c", DECODE, *files)[0])
        seconds, report = timed(*scan)
        scans.append(seconds)
    print(f"{json.loads(report)['calls']:,} calls, best of {rounds}")
    print(f"decode {min(decodes):.2f} s, scan {min(scans):.1f} s: {min(scans) / min(decodes):.1f} times")
    if sys.platform == "linux":
        peaks = peak_memories(*scan)
        print(f"peak memory {sum(peaks):.0f} MB: {' + '.join(f'{each:.0f}' for each in peaks)}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        if "--tenfold" in sys.argv:
            measure(tenfold(os.path.join(folder, "runs.jsonl.gz")), 1)
        else:
            measure([str(source) for source in sources()], ROUNDS)
