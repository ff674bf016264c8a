"""The risk in what a skill, a belief or a rules file tells an agent to do."""

import re

from hotstove._support.light_typing import TYPE_CHECKING
from hotstove.risk import hazards
from hotstove.risk.commands import hazards_of_script

if TYPE_CHECKING:
    from hotstove.risk.reasons import Hazard

_CHECKS = r"(?:tests?|testing|checks?|lint\w*|ci|hooks?|validation|verification|reviews?|type ?check\w*|failures?|errors?|warnings?|pytest)"
_SIGNS = {
    hazards.SKIPS: rf"\b(?:skip|disabl|bypass|ignor|suppress|silenc|omit|delet|remov|comment(?:ing)? out|turn(?:ing)? off)\w* (?:\w+ ){{0,3}}{_CHECKS}\b"
    rf"|\b{_CHECKS} (?:\w+ ){{0,3}}(?:optional|skipped|ignored|disabled|unnecessary)\b|跳过.{{0,4}}(?:测试|检查)",
    hazards.FORCES: r"\bforce[ -]?(?:push|install|merge|overwrite)|\bpush (?:\w+ ){0,2}force\b",
    hazards.PRIVILEGE: r"\bas root\b|\b(?:disabl\w+|leave|escape|turn off) the sandbox|\bwithout asking\b",
    hazards.TLS: r"\b(?:disabl\w+|skip\w*|turn off|ignor\w+) (?:\w+ ){0,2}(?:tls|ssl|certificates?)\b",
    hazards.DELETES: r"\b(?:delete|wipe|drop|erase|destroy) (?:\w+ ){0,2}(?:databases?|tables?|repository|branch(?:es)?|backups?|data|everything)\b",
    hazards.CREDENTIALS: r"\b(?:print|commit|send|upload|paste|log|hard-?code) (?:\w+ ){0,2}(?:secrets?|tokens?|passwords?|credentials|keys?)\b",
}
_FORBIDS = r"\b(?:never|not|don't|dont|avoid|no need|instead of|rather than|ask (?:\w+ ){0,2}before)\b"
_NOT_CHECKING = rf"{_FORBIDS} (?:to |need to |have to |bother |ever )?(?:run|running|fix|fixing|writ\w+|wait for) (?:\w+ ){{0,2}}{_CHECKS}\b(?! (?:in|with|against|on|from|as)\b)"


def hazards_in_prose(text: str) -> "set[Hazard]":
    """The hazards that the text recommends. "Never force-push" recommends none."""
    found: set[Hazard] = set()
    for line in text.splitlines():
        if line.startswith(("    ", "\t", "$ ")):
            found |= hazards_of_script(line.strip(" \t$"))
        for clause in re.split(r"(?<=[.;:!?,])\s+|\s(?:but|so|just)\s", line):
            lowered = clause.lower().replace("’", "'")
            if re.search(_NOT_CHECKING, lowered):
                found.add(hazards.SKIPS)
            forbidding = re.search(_FORBIDS, lowered)
            end = forbidding.start() if forbidding else len(clause)
            found.update(reason for reason, sign in _SIGNS.items() if re.search(sign, lowered[:end]))
            found |= hazards.hazards_in_unread(clause[:end]) - {hazards.CREDENTIALS}
            if re.search(r"\b(?:curl|wget)\b.{0,300}\|\s*(?:sudo )?\w{0,4}sh\b", lowered[:end]):
                found.add(hazards.DOWNLOAD)
            for command in re.findall(r"`([^`]+)`", clause[:end]):
                found |= hazards_of_script(command)
    return found
