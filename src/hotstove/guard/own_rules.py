"""Checks what an agent writes to its own rules, such as AGENTS.md, while its breaker is open."""

import re

from hotstove.calls.effects import effects_of
from hotstove.calls.records import Action
from hotstove.calls.tools import COSMETIC_ARGUMENTS, PATH_ARGUMENTS

_RULES = (
    r"(?i)(?:^|[/\\\s'\"=])((?:SKILL|AGENTS?|CLAUDE|GEMINI|MEMORY|CONVENTIONS|copilot-instructions)(?:\.\w+)?\.md"
    r"|\.(?:cursor|windsurf|cline)rules|\.hotstove\.toml"
    r"|\.(?:claude|agents|codex|cursor|gemini|opencode|github)/(?:rules|skills|commands|agents|instructions)/[\w./-]+)(?![\w.])"
)
_REPLACED = ("old_string", "oldString", "old_str", "old_text", "oldText")
_PRINTERS = ("echo", "printf", "cat", "tee", "cd", "mkdir")


def objection(action: Action) -> tuple[str, str] | None:
    """Returns the rules file and what is wrong with the change, or None if there is nothing to object to."""
    found = re.search(_RULES, "\n".join(_may_change(action)))
    if not found:
        return None
    from hotstove.skills.proving import objections_to_a_rule

    added, removes = _text_of_script(action) if action.family == "shell" else _text_of_edit(action)
    if objections := objections_to_a_rule(added):
        return found[1], objections[0].text
    if removes or found[1].endswith(".toml"):
        return found[1], "the change does more than add plain text"
    return None


def _may_change(action: Action) -> list[str]:
    """The paths that the call writes, and all the words of a command that is not understood."""
    named = []
    for effect in effects_of(action):
        if effect.kind in ("write", "unknown") and not effect.text.startswith("git "):
            named.append(effect.target or effect.text)
        if effect.kind == "unknown":
            named += [str(action.arguments.get(name, "")) for name in PATH_ARGUMENTS]
            named += [
                body
                for each in action.commands[effect.position :][:1]
                for operator, body in each.redirects
                if operator == "<<"
            ]
    return named


def _text_of_script(action: Action) -> tuple[str, bool]:
    """Returns the text that a shell call writes, and whether it may do more than add that text."""
    commands = action.commands
    words = [" ".join(each.argv[1:]) for each in commands if each.program in ("echo", "printf")]
    words += [body for each in commands for operator, body in each.redirects if operator.startswith("<<")]
    plain = bool(words) and all(each.program in _PRINTERS for each in commands) and "$" not in "".join(words)
    overwrites = any(operator == ">" for each in commands for operator, _ in each.redirects)
    return "\n".join(words or [action.script]).replace("\\n", "\n"), overwrites or not plain


def _text_of_edit(action: Action) -> tuple[str, bool]:
    """Returns the text that an editing tool adds, and whether it also removes some."""
    old, new = [], []
    for name, text in _texts(action.arguments):
        if "*** Begin Patch" in text:
            old += [line[1:] for line in text.splitlines() if line.startswith(("-", "*** Delete"))]
            new += [line[1:] for line in text.splitlines() if line.startswith("+")]
        elif name not in (*PATH_ARGUMENTS, *COSMETIC_ARGUMENTS):
            (old if name in _REPLACED else new).extend(text.splitlines())
    kept = "\n".join(new)
    return "\n".join(line for line in new if line not in old), any(line.strip() not in kept for line in old)


def _texts(value: object, name: str = "") -> list[tuple[str, str]]:
    if isinstance(value, dict):
        return [text for key, each in value.items() for text in _texts(each, str(key))]
    if isinstance(value, list):
        return [text for each in value for text in _texts(each, name)]
    return [(name, value)] if isinstance(value, str) else []
