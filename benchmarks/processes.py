"""Times fresh processes in interleaved rounds, against `python -c pass`."""

import random
import shlex
import statistics
import subprocess
import sys
import time
from collections.abc import Callable

# For a round's number: a line for the shell, and its input. Making them is not timed.
Case = Callable[[int], tuple[str, bytes]]

BASELINE = "python -c pass"


def python_line(source: str) -> str:
    return shlex.join([sys.executable, "-c", source])


def compare(cases: dict[str, Case], env: dict[str, str], cwd: str, rounds: int = 30) -> None:
    cases = {BASELINE: lambda _: (python_line("pass"), b""), **cases}
    env = {name: value for name, value in env.items() if name != "PYTHONDONTWRITEBYTECODE"}
    times: dict[str, list[float]] = {name: [] for name in cases}
    shuffler = random.Random(0)
    for number in range(rounds + 1):
        for name in shuffler.sample(list(cases), len(cases)):
            line, data = cases[name](number)
            start = time.perf_counter()
            subprocess.run(line, shell=True, input=data, env=env, cwd=cwd, check=True, capture_output=True)
            if number:  # the first round compiles the bytecode
                times[name].append((time.perf_counter() - start) * 1000)
    print("| Process | Best | Ratio | Median | Worst |\n|---|---|---|---|---|")
    for name, taken in times.items():
        print(
            f"| {name} | {min(taken):.1f} ms | {min(taken) / min(times[BASELINE]):.1f} "
            f"| {statistics.median(taken):.1f} ms | {max(taken):.1f} ms |"
        )
