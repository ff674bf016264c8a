"""Install the pinned agent clients from npm, unless they are already there."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

MANIFEST = Path(__file__).resolve().with_name("package.json")
# Written last, so that an interrupted install or a changed pin is installed again.
STAMP = "installed.json"
# Both versions of OpenCode claim `.bin/opencode`, and npm gives it to either.
SHARED_COMMAND = {"opencode": "opencode-ai/bin/opencode.exe", "opencode2": "@opencode/cli/bin/opencode.exe"}


def folder() -> Path:
    return Path(os.environ.get("HOTSTOVE_TEST_CLIENTS") or MANIFEST.parents[2] / ".clients").resolve()


def program(name: str) -> Path:
    return folder() / "node_modules" / SHARED_COMMAND.get(name, f".bin/{name}")


def is_installed() -> bool:
    stamp = folder() / STAMP
    return stamp.is_file() and stamp.read_bytes() == MANIFEST.read_bytes()


def why_unavailable() -> str | None:
    """The reason to skip a test that needs the clients, if there is one."""
    if shutil.which("node") is None:
        return "the agent clients need Node 20 or newer, and node is not on PATH"
    if not is_installed():
        return "the agent clients are not installed: run python tests/clients/install.py"
    return None


def main() -> None:
    if is_installed():
        return
    npm = shutil.which("npm")
    if npm is None:
        sys.exit("The agent clients need Node 20 or newer, and npm is not on PATH.")
    folder().mkdir(parents=True, exist_ok=True)
    shutil.copyfile(MANIFEST, folder() / MANIFEST.name)
    command = [npm, "install", "--prefix", str(folder()), "--no-package-lock", "--no-audit", "--no-fund"]
    if subprocess.run(command, cwd=folder(), check=False).returncode != 0:
        sys.exit("npm could not install the agent clients.")
    shutil.copyfile(MANIFEST, folder() / STAMP)


if __name__ == "__main__":
    main()
