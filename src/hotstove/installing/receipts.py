"""What `uninstall` cannot tell from a file: whether it, or an empty part of it, was there before us."""

import hashlib
import json
import os
from dataclasses import asdict, dataclass, field
from pathlib import Path

from hotstove._support.files import replace_file
from hotstove._support.home import data_folder, make_private_folder


@dataclass
class Receipt:
    """Holds none of the user's settings, which may have secrets among them."""

    created: int = 0  # how many parts at the end of the path we made: the file, and the folders above it
    appended: str = ""  # to a file that held no JSON
    empty: dict[str, str] = field(default_factory=dict)  # the white space in each object or list we filled


def load(path: Path) -> Receipt:
    """A receipt that is lost or damaged costs only an empty file left behind."""
    try:
        found = Receipt(**json.loads(_place(path).read_bytes()))
        return Receipt(int(found.created), str(found.appended), dict(found.empty))
    except (OSError, ValueError, TypeError):
        return Receipt()


def save(path: Path, receipt: Receipt) -> None:
    make_private_folder(str(_folder()))
    replace_file(_place(path), json.dumps(asdict(receipt)).encode())


def discard(path: Path) -> bool:
    """True if that was the last receipt."""
    try:
        _place(path).unlink()
        _folder().rmdir()
    except OSError:
        return False
    return True


def _folder() -> Path:
    return Path(data_folder(), "installed")


def _place(path: Path) -> Path:
    return _folder() / f"{hashlib.sha256(os.fsencode(os.path.realpath(path))).hexdigest()[:16]}.json"
