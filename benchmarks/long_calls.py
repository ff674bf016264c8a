"""The worst time and memory of `check` and `record` on huge and awkward calls, each in a process of its own.

`--without-redaction` leaves out the search for secrets, to show what the rest costs. Other arguments
choose among the places where the text is put.
"""

import json
import logging
import os
import resource
import signal
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from itertools import pairwise

from hotstove import Memory
from hotstove.calls.shell import MAX_SCRIPT
from hotstove.causes.index import TIERS
from hotstove.causes.matching import rules_of
from hotstove.causes.text import HEAD, TAIL
from hotstove.pipeline import analysing

LINE, LINES = 10_000_000, 199_000
GIVE_UP = 10  # seconds
ROOT = "/srv/shop"
UNITS = (
    *(
        "a",
        "a ",
        " ",
        "'",
        '"',
        "\\",
        "/",
        "a/",
        "../",
        "C:\\a",
        "1",
        "a.",
        "a:1",
        "-a ",
        "--a ",
        "é",
        "\x1b[",
    ),
    *(
        "(",
        "[",
        "{ ",
        "$(",
        "${",
        "`",
        "$((",
        "a;",
        "a|",
        "a&&",
        "cd a;",
        "A=1 ",
        "sudo ",
        ">a ",
        "<<E ",
        "$a",
    ),
    *("a <<E\n", "if a; then ", "bash -c ", "http://a", f"{ROOT}/", "*** Add File: a\n", "Line |\n", "[ a "),
)
NESTS = (("$(a ", ")"), ("( ", " )"), ('"$(a ', ')"'), ("${a:-", "}"), ("{ ", "a; }"))

Call = tuple[str, object, str]
PLACES: dict[str, Callable[[str], Call]] = {
    "output": lambda text: ("Bash", {"command": "make | tail"}, text),
    "command": lambda text: ("Bash", {"command": text}, "bash: a: No such file or directory"),
    "operands": lambda text: ("Bash", {"command": f"rm {text}"}, "rm: a: Permission denied"),
    "heredoc": lambda text: ("Bash", {"command": f"cat <<Z\n{text}\nZ"}, "error: it broke"),
    "powershell": lambda text: ("PowerShell", {"command": text}, "error: it broke"),
    "path": lambda text: ("Read", {"file_path": text}, "File does not exist."),
    "patch": lambda text: ("apply_patch", {"input": f"*** Begin Patch\n{text}"}, "error: it broke"),
    "argument": lambda text: ("fetch", {"url": text}, "Connection refused"),
}


def shapes(place: str) -> Iterator[tuple[str, Callable[[], str]]]:
    units = list(UNITS)
    if place == "output":
        for family in (family for tier in TIERS for family in tier):
            units.append(" ".join(rule.keys.replace("|", " ") for rule in rules_of(family)) + " ")
    sizes = [(LINE, ""), (LINES, "\n")]
    if place == "output":  # the most that the rules see, on one line
        sizes.append((HEAD + TAIL, ""))
    if place in ("command", "operands", "heredoc", "powershell"):  # a script this short is still parsed
        sizes += [(MAX_SCRIPT - 20, ""), (MAX_SCRIPT - 20, "\n"), (2_000, "")]
    for size, end in sizes:
        for unit in units:
            text = unit + end
            yield f"{size:,} of {text[:24]!r}", lambda text=text, size=size: text * (size // len(text))
        for left, right in NESTS:
            depth = size // len(left + right + end)
            yield f"{size:,} of nested {left + end!r}", lambda a=left + end, b=right, n=depth: a * n + b * n


def slowest_step(call: Call) -> float:
    tool, arguments, output = call
    with tempfile.TemporaryDirectory() as folder, Memory(f"{folder}/long.db", live=False) as memory:
        run = memory.run("long", "shop", cwd=ROOT)
        times = [time.process_time()]
        for ok in (True, False):
            run.record(tool, arguments, ok=ok, exit_code=int(not ok), output=output)
            times.append(time.process_time())
        run.check(tool, arguments)
        times.append(time.process_time())
    return max(end - start for start, end in pairwise(times))


def measure(place: str, make: Callable[[], str]) -> tuple[float, float]:
    """Seconds of processor time and peak megabytes. The time is infinite after a crash or `GIVE_UP`."""
    source, sink = os.pipe()
    if not (child := os.fork()):
        try:
            signal.alarm(GIVE_UP)
            seconds = slowest_step(PLACES[place](make()))
            peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
            os.write(
                sink, json.dumps([seconds, peak / (2**20 if sys.platform == "darwin" else 2**10)]).encode()
            )
        except Exception as error:
            print(f"{error!r:.200}", file=sys.stderr)
        finally:
            os._exit(0)
    os.close(sink)
    with os.fdopen(source) as answer:
        seconds, megabytes = json.loads(answer.read() or "[Infinity, 0]")
    os.waitpid(child, 0)
    return seconds, megabytes


def main() -> None:
    logging.disable()
    if "--without-redaction" in sys.argv:
        vars(analysing).update(redact=lambda text: text, redact_value=lambda value: value)
    slowest_step(PLACES["command"]("if a; then b; fi"))  # so that no case pays for imports
    print("| Text as | Cases | Slowest | Largest |\n|---|---|---|---|", flush=True)
    for place in [place for place in PLACES if place in sys.argv] or PLACES:
        rows = []
        for name, make in shapes(place):
            seconds, megabytes = measure(place, make)
            rows.append((seconds, megabytes, name))
            if seconds > 2 or megabytes > 300:
                print(
                    f"over: {place}, {name}: {seconds:.1f} s, {megabytes:.0f} MB", file=sys.stderr, flush=True
                )
        slowest, largest = max(rows), max(rows, key=lambda row: row[1])
        cells = f"{slowest[0]:.2f} s, {slowest[2]} | {largest[1]:.0f} MB, {largest[2]}"
        print(f"| {place} | {len(rows)} | {cells} |", flush=True)


if __name__ == "__main__":
    main()
