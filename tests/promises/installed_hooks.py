"""Writes down the files that `hotstove install` gives each host, and puts them back in another home."""

import json
import sys
from pathlib import Path

_PYTHON, _HOME = "/PYTHON", "/HOME"


def write_down(home: Path, files: dict[str, Path], python: str = sys.executable) -> str:
    """`files` has each host's settings file. The launcher is expected at the top of `home`."""
    found = {
        host: {
            "path": file.relative_to(home).as_posix(),
            "lines": file.read_text().replace(python, _PYTHON).replace(str(home), _HOME).splitlines(),
        }
        for host, file in files.items()
    }
    return json.dumps(found, indent=1) + "\n"


def put_back(released: Path, home: Path, data_folder: Path) -> dict[str, Path]:
    """Returns each host's settings file."""
    data_folder.mkdir(exist_ok=True)
    (data_folder / "hotstove-hook.py").write_text((released / "launcher.txt").read_text())
    files = {}
    for host, each in json.loads((released / "hooks.json").read_text()).items():
        files[host] = home / each["path"]
        files[host].parent.mkdir(parents=True, exist_ok=True)
        text = "\n".join(each["lines"]) + "\n"
        files[host].write_text(text.replace(_HOME, str(data_folder)).replace(_PYTHON, sys.executable))
    return files
