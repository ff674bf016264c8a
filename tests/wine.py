"""Runs the core tests with Python for Windows, under Wine.

python tests/wine.py                 # the core tests
python tests/wine.py tests/guard -x  # any arguments of pytest

It needs `wine` and `micromamba`, and keeps what it sets up in .wine/. Delete that folder to start afresh.
"""

import os
import shutil
import subprocess
import sys
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
FOLDER = ROOT / ".wine"
PYTHON = FOLDER / "python"
VERSION = "3.11"

# Chosen: what a user does on their own computer, wherever that meets paths, line ends, encodings, locks or
# other processes. Left out, to end in about three minutes: rules that only read text and so are the same
# on every system, long replays and fuzzing, the server, the frameworks and the real clients.
CORE = {
    "the library": "test_memory.py test_settings.py test_projects.py test_exchange.py",
    "the store": "store/test_sqlite.py store/test_faults.py test_replacing_files.py",
    "the guard": "guard/test_holds.py guard/test_stale.py guard/test_ways_out.py",
    "scan": "cli/test_scan.py transcripts/test_discover.py",
    "install and doctor": "installing/test_install.py",
    "hooks, and each command as a real process": "hosts/test_hooks.py cli/test_as_a_process.py",
    "the protocol and run": "predictions",
    "teach and share": "lessons/test_teaching.py lessons/test_sharing.py",
    "review and publishing": "skills/test_review.py skills/test_files.py",
}
# Under Wine every lock goes through one server. Sixteen writers that wait for their turns stall it for minutes, and
# use up its open files.
TOO_SLOW = "(fixes_in_real_runs or sixteen_processes)"
# pip reads a requirement's conditions for the system that it runs on, so it would leave colorama out.
TEST_PACKAGES = ["colorama", "hypothesis", "pytest", "pytest-xdist", "skills-ref"]


def windows_path(path: Path) -> str:
    return "Z:" + str(path).replace("/", "\\")


def set_up() -> None:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    wanted = project["dependencies"] + TEST_PACKAGES
    done = FOLDER / "installed.txt"
    if done.exists() and done.read_text().splitlines() == [VERSION, *wanted]:
        return
    shutil.rmtree(FOLDER, ignore_errors=True)
    create = ["micromamba", "create", "-qy", "-p", PYTHON, "--platform", "win-64", "-c", "conda-forge"]
    subprocess.run([*create, f"python={VERSION}"], check=True)
    packages = PYTHON / "Lib" / "site-packages"
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    platform = ["--platform", "win_amd64", "--python-version", VERSION, "--only-binary=:all:"]
    subprocess.run([*pip, "--target", packages, *platform, *wanted], check=True)
    subprocess.run([*pip, "--target", packages, "--no-deps", ROOT], check=True)  # for its version
    shutil.rmtree(packages / "hotstove")
    (packages / "hotstove.pth").write_text("../../../../src\n")
    done.write_text("\n".join([VERSION, *wanted]))


@contextmanager
def running_wine() -> Iterator[dict[str, str]]:
    """Yields the environment for `wine`, and then ends the server of our prefix, and no other."""
    env = {
        "PATH": os.environ["PATH"],
        "HOME": str(FOLDER),
        "LANG": "C.UTF-8",  # for the names of files; Windows programs still get code page 1252
        "WINEPREFIX": str(FOLDER / "prefix"),
        "WINEDEBUG": "-all",
        "WINEDLLOVERRIDES": "mscoree,mshtml,winemenubuilder.exe=",  # no Mono, Gecko or desktop menus
        "WINEPATH": ";".join(windows_path(each) for each in (PYTHON, PYTHON / "Library" / "bin")),
    }
    try:
        subprocess.run(
            ["wine", "winecfg", "-v", "win10"],
            env=env,
            check=True,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        yield env
    finally:
        subprocess.run(["wineserver", "--kill"], env=env)


def run_python(arguments: list[str], env: dict[str, str]) -> int:
    """Gives Python pipes, since under Wine it cannot start with a file as a standard stream."""
    command = ["wine", PYTHON / "python.exe", *arguments]
    pipe = subprocess.PIPE
    with subprocess.Popen(
        command, cwd=ROOT, env=env, stdin=pipe, stdout=pipe, stderr=subprocess.STDOUT
    ) as process:
        process.stdin.close()
        while data := process.stdout.read1():
            sys.stdout.buffer.write(data)
            sys.stdout.flush()
    return process.returncode


def main() -> int:
    if missing := [name for name in ("wine", "micromamba") if not shutil.which(name)]:
        sys.exit(f"The tests for Windows did not run: install {' and '.join(missing)}, and try again.")
    core = [f"tests/{path}" for paths in CORE.values() for path in paths.split()]
    arguments = sys.argv[1:] or ["-n", "2", "-k", f"not {TOO_SLOW}", *core]
    set_up()
    with running_wine() as env:
        return run_python(["-m", "pytest", "-q", "-p", "no:cacheprovider", *arguments], env)


if __name__ == "__main__":
    sys.exit(main())
