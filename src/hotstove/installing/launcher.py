"""The small script that a hook line runs. It finds the package without Python's slow `site` module."""

import os
import sys
import tempfile
from importlib.util import find_spec
from pathlib import Path

from hotstove._support.files import replace_file
from hotstove._support.home import data_folder, make_private_folder
from hotstove._support.host_registry import HOSTS
from hotstove._support.plugin_folder import plugin_folder

LAUNCHER = "hotstove-hook.py"

_PACKAGES = ("hotstove", "tree_sitter", "tree_sitter_bash", "yaml")
_SOURCE = """\
# Written by hotstove install. Whatever is broken, it stays silent and exits with 0.
import gc, os, sys
try:
    gc.disable()
    os.environ.setdefault("HOTSTOVE_HOME", {home})
    packages = {packages}
    if all(map(os.path.isdir, packages)):
        sys.path += map(os.path.dirname, packages)
    else:
        import site
        site.main()
    from hotstove.hosts.hook import main
    main(sys.argv[2])
except BaseException:
    pass
"""


def launcher_path() -> Path:
    return Path(data_folder(), LAUNCHER)


def launcher_source(home: str = "os.path.dirname(__file__)") -> str:
    """`home` is the Python expression for the data folder."""
    by_folder: dict[str, str] = {}
    for name in _PACKAGES:
        if (spec := find_spec(name)) and spec.origin:
            package = os.path.dirname(os.path.abspath(spec.origin))
            by_folder.setdefault(os.path.dirname(package), package)
    return _SOURCE.format(home=home, packages=ascii(list(by_folder.values())))


def prepare_plugin(host: str) -> None:
    """Leave a launcher and the interpreter's path for the plugin's script, whose next events then start sooner."""
    if host not in HOSTS:
        return
    folder = plugin_folder(host)
    make_private_folder(os.path.join(folder, "events"))
    replace_file(Path(folder, "launcher.py"), launcher_source(ascii(data_folder())).encode())
    replace_file(Path(folder, "python"), os.fsencode(sys.executable) + b"\n")


def is_temporary(python: str = "") -> bool:
    """Whether the interpreter belongs to `uvx`, `uv run --with` or `pipx run`, or lies in a temporary folder."""
    folder = Path(os.path.realpath(os.path.dirname(python or sys.executable)))
    parts = [part.lower().lstrip(".") for part in folder.parts]
    if any(part.startswith(("archive-v", "builds-v", "environments-v")) for part in parts):
        return True
    if "pipx" in parts and ("cache" in parts or "caches" in parts):
        return True
    return folder.is_relative_to(os.path.realpath(tempfile.gettempdir()))
