"""Secrets that come back with no telling word beside them, as when an error repeats a part of its command."""

import re
from collections.abc import Iterator
from itertools import islice

from hotstove._support.light_typing import Any
from hotstove.privacy.named import KEYWORDS, MARKER, is_secret_field

MAX_SECRETS = 50  # each costs a search of the text

# Passwords that are also the names of users and programs. An error that holds one means those.
_DEFAULTS = ("postgres", "password", "secret", "mariadb", "example", "default", "docker", "testing", "bearer")
_SECRETS_FILE = r"(?i:\.env(?:\.[\w.-]{1,30})?|secrets?(?:\.sh)?|credentials(?:\.sh)?)"
_FILE_STEMS = (".env", "secret", "credent")  # without one of these, no pattern need be compiled
_WHERE = rf"{_SECRETS_FILE}(?:: line \d+|:\d+|: ?\d+)?: "
# A shell takes the rest of an unquoted value, after a space or an `&`, for a command or a name.
_COMPLAINTS = (
    rf"(?m){_WHERE}(?:command not found|no such file or directory): (\S+)",
    rf"(?m){_WHERE}(\S{{1,300}}): (?:command not found|not found|No such file or directory)(?!: )",
    rf"(?m){_SECRETS_FILE}: line \d+: `(.{{1,300}})'\r?$",
    r"(?m)export: [`']?([^\n`']{1,300})'?: (?:not a valid identifier|bad variable name)",
)
_BARE_COMPLAINT = r"(?m)^-?bash: (\S{1,300}): command not found"
_VARIABLE = r"(?:\$\{?(?:[Ee]nv:)?|printenv |%(?=\w{1,80}%))(\w{1,80})"
_ANY_SECRET = "k8Qz2LmXv7"


def removed_from(original: Any, cleaned: Any) -> list[str]:
    """What redaction took out of a text or of JSON-like data, and the pieces into which a shell may cut it."""
    found: set[str] = set()
    for secret in islice(_removed(original, cleaned), MAX_SECRETS):
        found.update([secret, *re.split(r"""[\s&;|<>()$`'"@/:#?=!\\]+""", secret[:1000])[:8]])
    return [each for each in found if len(each) >= 6 and each.lower() not in _DEFAULTS and each != MARKER]


def without(secrets: list[str], value: Any) -> Any:
    """The text, or the data, with each of these secrets replaced. A plain word must stand alone."""
    if isinstance(value, dict):
        return {name: without(secrets, item) for name, item in value.items()}
    if isinstance(value, list):
        return [without(secrets, item) for item in value]
    if isinstance(value, str):
        for secret in sorted(secrets, key=lambda each: (-len(each), each)):
            if secret in value and secret not in MARKER:
                alone = rf"(?<![\w/.-]){secret}(?![\w/-]|\.\w)"
                value = (
                    re.sub(alone, MARKER, value)
                    if secret.isalnum() and len(secret) < 10
                    else value.replace(secret, MARKER)
                )
    return value


def without_file_pieces(script: str, output: str) -> str:
    """Removes what a shell quotes from a file of secrets, such as `.env`, that it failed to read."""
    folded = f"{script} {output}".casefold()
    if not any(stem in folded for stem in _FILE_STEMS):
        return output
    if re.search(rf"{_SECRETS_FILE}(?![\w/-])", script) is None and re.search(_WHERE, output) is None:
        return output
    for complaint in _COMPLAINTS:
        output = re.sub(complaint, _mask, output)
    if re.search(r"(?<!process)\.env(?![\w/])", script) is None:
        return output
    # An interactive shell does not name the file. A word that is not in the command came from there.
    output = re.sub(_BARE_COMPLAINT, lambda found: found[0] if found[1] in script else _mask(found), output)
    from hotstove.privacy.nearby import redact_random

    return redact_random(output)


def without_variable_values(script: str, output: str) -> str:
    """Removes random values from the output of a script that reads a variable such as `$API_TOKEN`.

    An earlier call may have set it. Nothing is kept by which that value could be recognised.
    """
    lowered = script.lower()
    if not any(sign in script for sign in ("$", "%", "printenv")) or not any(
        each in lowered for each in KEYWORDS
    ):
        return output
    names = set(re.findall(_VARIABLE, script)) - {"PWD", "pwd"}
    if not any(is_secret_field(name, _ANY_SECRET) for name in names):
        return output
    from hotstove.privacy.nearby import redact_random

    return redact_random(output)


def _mask(found: re.Match[str]) -> str:
    return found.string[found.start() : found.start(1)] + MARKER + found.string[found.end(1) : found.end()]


def _removed(original: Any, cleaned: Any) -> Iterator[str]:
    if isinstance(original, dict) and isinstance(cleaned, dict):
        original, cleaned = list(original.values()), list(cleaned.values())
    if isinstance(original, list | tuple) and isinstance(cleaned, list):
        for pair in zip(original, cleaned, strict=False):
            yield from _removed(*pair)
    elif isinstance(original, str) and isinstance(cleaned, str) and original != cleaned:
        first, *kept = cleaned.split(MARKER)
        start = len(first)
        for number, piece in enumerate(kept, 1):
            end = len(original) - len(piece) if number == len(kept) else original.find(piece, start + 1)
            if end < start:
                return
            yield original[start:end]
            start = end + len(piece)
