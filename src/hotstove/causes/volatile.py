"""Removing what changes between two occurrences of one failure, and keeping what names it."""

import re

_TEMPORARY = ("/tmp/", "/var/tmp/", "/var/folders/", "/private/var/", "/private/tmp/")
_SCRATCH = ("repro", "scratch", "debug_", "test_issue", "test_repro", "tmp_", "temp_", "__main__", "dummy")
# A number after one of these says which thing is meant. Any other is a count, a size or a position.
_NAMING = frozenset(("port", "errno", "code", "status", "error", "version", "signal", "http", "exit", "v"))
_CLOCK = (
    r"\d{4}[-/]\d\d[-/]\d\d(?:[T _]\d\d[:_]\d\d[\d:_.,]*(?:Z|[+-]\d\d:?\d\d)?)?|\d\d?:\d\d:\d\d[\d.,]*"
    r"|[0-9a-f]{8}-[0-9a-f-]{27}|0x[0-9a-f]+"
)


def is_temporary(path: str) -> bool:
    return path.startswith(_TEMPORARY) or "/AppData/Local/Temp/" in path


def is_scratch(name: str) -> bool:
    """Whether a file or module is named as agents name the throwaway ones that they write."""
    last = name.lower().rpartition("/")[2]
    return last.startswith(_SCRATCH) or "_repro" in last


def steady_path(path: str) -> str:
    """`path` with `*` in place of each generated name."""
    temporary = is_temporary(path)
    if not temporary and not any(map(str.isdigit, path)):
        return path
    return re.sub(r"[A-Za-z0-9_]{4,}", lambda name: _steady_name(name[0], temporary), path)


def _steady_name(name: str, temporary: bool) -> str:
    if temporary and name.startswith("tmp") and len(name) >= 9:
        return "tmp*"
    if name.isalpha():
        mixed = sum(letter.isupper() for letter in name[1:]) >= 3 and not name.isupper()
        return "*" if temporary and mixed else name
    return "_".join("*" if _is_generated(part, temporary) else part for part in name.split("_"))


def _is_generated(part: str, temporary: bool) -> bool:
    if part.isdigit():
        return len(part) >= (4 if temporary else 7)
    if len(part) < 6 or part.isalpha():
        return False
    if len(part) >= 7 and not part.strip("0123456789abcdef"):
        return True
    return (temporary or len(part) >= 16) and not part.rstrip("0123456789").isalpha()


def steady(message: str) -> str:
    """`message` without times, ids, counts and positions. Ports, versions, codes and names stay."""
    message = message[:400]
    if sum(map(str.isdigit, message)) > 3 or "0x" in message:
        message = re.sub(_CLOCK, "*", message)
    result: list[str] = []
    for word in message.split():
        previous = result[-1].lower().strip("([:=,") if result else ""
        result.append(_steady_word(word, previous))
    return " ".join(result)


def _steady_word(word: str, previous: str) -> str:
    core = word.strip("()[]{}<>,;:.'\"`#")
    if not core or core.isalpha():
        return word
    if core[0].isdigit() and not core.strip("0123456789.,:/%").strip("smhµnKMGkBib"):
        quoted = word[0] in "'\"`#"
        if previous in _NAMING or quoted or core.count(".") >= 2:
            return word
        return word.replace(core, "N")
    name, colon, position = core.partition(":")
    if colon and not position.strip("0123456789:") and _is_file(name):
        return word.replace(core, steady_path(name))
    name, equals, value = core.partition("=")
    if equals and value[:1].isdigit():
        return word.replace(core, f"{name}={_steady_word(value, name.lower())}")
    name, bracket, value = core.replace("(", "[").partition("[")
    if bracket and not value.strip("0123456789,:"):
        return word.replace(value, "N")
    return word.replace(core, steady_path(core))


def _is_file(name: str) -> bool:
    suffix = name.rpartition(".")[2]
    hosts = ("com", "org", "net", "io", "dev", "test", "local", "internal", "example", "invalid")
    return "/" in name or ("." in name and suffix.isalpha() and suffix not in hosts)
