"""Tells whether a draft would come out the same if it were written again."""

import json
import os
from functools import cache
from pathlib import Path

from hotstove.calls.digest import digest
from hotstove.skills.writing import Evidence
from hotstove.store.skills import Skill


def stamp_of(skill: Skill, evidence: Evidence) -> str:
    """Changes with the draft, its evidence and hotstove's own code."""
    return digest(_as_text((skill, evidence)), _installed_code(), size=16)


def _as_text(value: object) -> str:
    """The same in every process, which the order of a set is not."""
    return json.dumps(value, default=lambda members: sorted(map(_as_text, members)))


@cache
def _installed_code() -> str:
    """An upgrade changes some file's size or time, even if it keeps the version's number."""
    files = []
    for folder, subfolders, names in os.walk(Path(__file__).parents[1]):
        subfolders[:] = [each for each in subfolders if each != "__pycache__"]
        for name in names:
            if name.endswith((".py", ".pyc")):
                found = os.lstat(os.path.join(folder, name))
                files.append(f"{folder} {name} {found.st_size} {found.st_mtime_ns}")
    return digest(*sorted(files))
