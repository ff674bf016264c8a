"""Receipts note what `install` created, so that `uninstall` can put a file back exactly as it was."""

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
    appended: str = ""  # the text that we added to a file that held no JSON
    empty: dict[str, str] = field(default_factory=dict)  # the white space in each object or list we filled

    def reset(self) -> None:
        self.created, self.appended, self.empty = 0, "", {}


def load(path: Path) -> Receipt:
    """Return a blank receipt if it is lost or damaged. At worst, `uninstall` then leaves an empty file."""
    try:
        found = Receipt(**json.loads(_file_for(path).read_bytes()))
        return Receipt(int(found.created), str(found.appended), dict(found.empty))
    except (OSError, ValueError, TypeError):
        return Receipt()


def save(path: Path, receipt: Receipt) -> None:
    make_private_folder(str(_folder()))
    replace_file(_file_for(path), json.dumps(asdict(receipt)).encode())


def discard(path: Path) -> bool:
    """Delete the receipt for `path`. Return true if it was the last one."""
    try:
        _file_for(path).unlink()
        _folder().rmdir()
    except OSError:
        return False
    return True


def _folder() -> Path:
    return Path(data_folder(), "installed")


def _file_for(path: Path) -> Path:
    return _folder() / f"{hashlib.sha256(os.fsencode(os.path.realpath(path))).hexdigest()[:16]}.json"
