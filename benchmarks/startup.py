"""How long a fresh process takes to import `Memory` and record one failure, against `python -c pass`."""

import os
import tempfile

from processes import compare, python_line

RECORD = """
from hotstove import Memory
with Memory() as memory:
    memory.run("run-%d").record(
        "bash", {"command": "rg todo"}, cwd="/srv/shop", ok=False, exit_code=127,
        output="bash: rg: command not found",
    )
"""


def main() -> None:
    with tempfile.TemporaryDirectory() as home:
        env = {**os.environ, "HOME": home, "HOTSTOVE_HOME": home, "HOTSTOVE_DB": ""}
        compare({"record one failure": lambda number: (python_line(RECORD % number), b"")}, env, home)


if __name__ == "__main__":
    main()
