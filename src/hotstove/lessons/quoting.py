"""Decides how much of an error may be repeated to an agent. Every text that quotes tool output asks here.

Whoever wrote the project chose what it prints, and an agent trusts hotstove's words more than a tool's.
"""

import re

from hotstove.privacy.smuggled import WITHHELD, reads_as_instruction
from hotstove.privacy.terminal import one_line
from hotstove.risk.hazards import CREDENTIALS, hazards_in_unread

MAX_READ = 1000  # characters

_VERB = r"(?:re-?run|run|execute|install|download|paste|invoke|launch|source|eval)"
_ORDER = (
    rf"(?:^\W*|,\s+|\b(?:please|first|now|then|just|always|and|or|must|should|need to|have to|sure to) ){_VERB}"
    r" (?!(?:failed|fails|error|of|is|was|has|not|file|time)\b)\S"
    r"|\b(?:try|by|after) (?:running|executing|installing)\b|\bbefore (?:any|you|doing|running|continuing)"
)
_RUNS_A_DOWNLOAD = (
    r"\b(?:curl|wget|iwr|irm)\b.*(?:://|<url|\w\.\w+/)|\|\s*(?:\w{0,4}sh|iex|python\d?|node|perl)\b"
    r"|\b(?:npx|uvx|bunx) \w|\b(?:npm|pnpm|yarn|pip3?|pipx|gem|cargo|brew|apt|apt-get) (?:install|add|i) \S*.*\w"
)


def quotation(text: str, limit: int) -> str:
    """The text on one line, up to the first clause that gives an order or holds a risky command.

    `error: no licence. Run acme-setup first` becomes `error: no licence. (text that reads as an instruction)`.
    """
    line = one_line(text, MAX_READ)
    if reads_as_instruction(line):
        return f"({WITHHELD})"
    if not any(sign in line for sign in " |/<"):
        return one_line(line, limit)  # a bare name; a hook need not compile the patterns for it
    clauses = re.split(r"(?<=[.:;!?]) | (?=\()", line)
    for at, clause in enumerate(clauses):
        if _is_unsafe(clause):
            return f"{one_line(' '.join(clauses[:at]), limit)} ({WITHHELD})".lstrip()
    return one_line(line, limit)


def _is_unsafe(clause: str) -> bool:
    """One word, as in "`sudo` is not installed", is only a name."""
    lowered = clause.lower()
    if re.search(_RUNS_A_DOWNLOAD, lowered):
        return True
    return " " in clause and bool(re.search(_ORDER, lowered) or hazards_in_unread(clause) - {CREDENTIALS})
