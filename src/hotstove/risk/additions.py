"""The risk in what a remedy adds to a command. No table knows every tool's switches, so this goes by their words."""

import re

from hotstove._support.light_typing import TYPE_CHECKING

if TYPE_CHECKING:
    from hotstove.risk.reasons import Hazard

_CHECK = r"(?:verif\w+|checks?|tests?|lint\w*|cov\w*|hooks?|audit|strict|locks?|valid\w+)"
_RELAXES = (
    rf"\b(?:skip|bypass|suppress|nocheck|noverify)\b|\b(?:no|disable|ignore|without) (?:\w+ )?{_CHECK}\b"
    r"|\b(?:ignore|allow|continue on) (?:failures?|errors?)\b|\b(?:failure|error)s? ignore\b|\bfail never\b"
    rf"|\b(?:halt|fail|abort|enforce|lock\w*|safe\w*|protect\w*|{_CHECK})\b.* (?:false|0|no|off)$|\bfail under\b|\bmax warnings\b"
)
_REWRITES_EXPECTATIONS = r"^u$|\b(?:update|bless|accept|regen\w*|overwrite|record)\b"
_ACTS_AS_ANOTHER = r"^as |\b(?:admin|superuser|impersonate)\b|\b(?:user|username|role) root\b"


def hazards_of_addition(words: list[str], goal: str, is_variable: bool) -> "set[Hazard]":
    """`words` are those of one option or variable with its value, such as `halt on failure false`."""
    said = " ".join(words)
    turns_a_hook_off = (
        is_variable and goal in ("commit", "git push") and words[-1:] in (["0"], ["false"], ["off"])
    )
    skips = (
        turns_a_hook_off
        or re.search(_RELAXES, said)
        or (goal == "test" and re.search(_REWRITES_EXPECTATIONS, said))
    )
    hazards: set[Hazard] = {"skips"} if skips else set()
    return hazards | {"privilege"} if re.search(_ACTS_AS_ANOTHER, said) else hazards
