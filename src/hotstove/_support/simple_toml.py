"""Reads a TOML file of simple `key = value` lines, to save each hook the time that importing tomllib takes."""

import json
import re

# These values are written alike in TOML and JSON.
_TEXT = r'"[ !#-\[\]-~]*"'
_LINE = rf" *(?:([a-z_]+) *= *({_TEXT}|true|false|[1-9][0-9]{{0,8}}|\[(?:{_TEXT}(?:, *{_TEXT})*)?\]) *)?(?:#[ -~]*)?"
MAX_BYTES = 4000


def read_simple_toml(path: str) -> dict[str, object] | None:
    """Returns what tomllib would, or None if the file needs tomllib."""
    try:
        with open(path, "rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError:
        return None
    if len(data) > MAX_BYTES:
        return None
    values: dict[str, object] = {}
    for line in data.decode("latin-1").replace("\r\n", "\n").split("\n"):
        found = re.fullmatch(_LINE, line)
        if not found or found[1] in values:
            return None
        if found[1]:
            values[found[1]] = json.loads(found[2])
    return values
