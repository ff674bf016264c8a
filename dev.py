"""Sets up a virtual environment in `.venv`, then runs the demo or the tests. Needs only Python 3.11+.

python3 dev.py demo
python3 dev.py test [PYTEST ARGUMENTS]
"""

import os
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def set_up(extras: str = "") -> None:
    """Does nothing if it was already done for this `pyproject.toml`."""
    done = ENVIRONMENT / f"installed{extras}.toml"
    wanted = (ROOT / "pyproject.toml").read_bytes()
    if done.is_file() and done.read_bytes() == wanted:
        return
    print(f"Setting up {ENVIRONMENT.name} ...", flush=True)
    if not PYTHON.exists():
        venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
    install = [PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "-e", f".{extras}"]
    subprocess.run(install, cwd=ROOT, check=True)
    done.write_bytes(wanted)


def demo() -> int:
    set_up()
    with tempfile.TemporaryDirectory() as home:
        env = {name: value for name, value in os.environ.items() if not name.startswith("HOTSTOVE_")}
        env |= {"HOME": home, "USERPROFILE": home, "HOTSTOVE_HOME": home}
        for command in (
            "scan examples/monorepo.jsonl",
            "brief --project shop",
            "skills run-shipit-preview",
        ):
            print(f"\n$ hotstove {command}", flush=True)
            subprocess.run([PYTHON, "-m", "hotstove", *command.split()], cwd=ROOT, env=env, check=True)
    print(f"\nThat store was thrown away. To scan your own transcripts: {PYTHON.with_name('hotstove')} scan")
    return 0


def test(arguments: list[str]) -> int:
    set_up("[test]")
    return subprocess.run(
        [PYTHON, "-m", "pytest", "-n", "auto", "--maxprocesses", "4", *arguments], cwd=ROOT
    ).returncode


def main() -> int | str | None:
    if sys.version_info < (3, 11):  # noqa: UP036
        return "hotstove needs Python 3.11 or newer."
    try:
        if sys.argv[1:] == ["demo"]:
            return demo()
        return test(sys.argv[2:]) if sys.argv[1:2] == ["test"] else __doc__
    except subprocess.CalledProcessError as error:
        return f"This failed: {' '.join(map(str, error.cmd))}"


if __name__ == "__main__":
    sys.exit(main())
