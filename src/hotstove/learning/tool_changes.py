"""What differs in the named arguments of two calls of a tool."""

from hotstove._support.light_typing import Any
from hotstove.calls.places import SANDBOX_ARGUMENTS
from hotstove.calls.tools import BACKGROUND_ARGUMENTS, COSMETIC_ARGUMENTS, PATH_ARGUMENTS
from hotstove.learning.changes import ARGUMENT, Change
from hotstove.learning.matching import is_respelt
from hotstove.learning.tries import Try
from hotstove.messages.wording import code, listed
from hotstove.risk.commands import Risk, high, risk_of_tool
from hotstove.risk.hazards import FORCES, PRIVILEGE, hazards_in_text

_TYPES = {str: "text", int: "a number", float: "a number", bool: "true or false", list: "a list"}
_MAX_CHANGED = 2
_MAX_SHOWN_VALUE = 24


def switch_changes(failed: Try, later: Try) -> list[Change]:
    """The same shell command, with a longer time limit or with one of the shell tool's switches."""
    added = sorted(later.arguments.keys() - failed.arguments.keys())
    if failed.kind.lacks == "time" and failed.text == later.text:
        if later.background and not failed.background:
            return [Change("background", "run it in the background", tied=True)]
        if (later.limit or 0) > (failed.limit or 0):
            return [Change("longer", "give it a longer time limit", tied=True)]
    if leaving := [name for name in added if name in SANDBOX_ARGUMENTS]:
        text, uses = f"run it outside the sandbox, with {code(leaving[0])}", (f"argument:{leaving[0]}",)
        return [Change(f"pass {leaving[0]}", text, high({PRIVILEGE}), uses=uses)]
    return [
        Change(
            f"pass {name}", f"pass {code(name)}", _risk([name], later.arguments), uses=(f"argument:{name}",)
        )
        for name in added[:1]
        if name not in BACKGROUND_ARGUMENTS
    ]


def tool_changes(failed: Try, later: Try) -> list[Change]:
    if failed.tool != later.tool:
        if later.family != "other":
            return []
        text = f"call {code(later.tool)} instead of {code(failed.tool)}"
        return [Change(f"use {later.tool}", text, risk_of_tool(later.tool), program=failed.tool)]
    change = _changed_arguments(failed, later)
    return [change._replace(program=failed.tool)] if change else []


def _changed_arguments(failed: Try, later: Try) -> Change | None:
    before, after = failed.arguments, later.arguments
    ignored = set() if failed.family == "other" else {*COSMETIC_ARGUMENTS, *PATH_ARGUMENTS}
    named = sorted((before.keys() | after.keys()) - ignored)
    differing = [name for name in named if repr(before.get(name, ...)) != repr(after.get(name, ...))]
    removed, added = sorted(set(differing) - after.keys()), sorted(set(differing) - before.keys())
    blamed = [name for name in differing if name == failed.need or _is_named(name, failed.error)]
    if len(removed) == len(added) == 1 and (
        renaming := _renaming(failed, later, removed[0], added[0], blamed)
    ):
        return renaming
    # Other values are usually other work. Without a word from the error, only an added or dropped one counts.
    chosen = blamed or (differing if len(differing) == len(removed + added) else [])
    parts = [_argument_change(failed, name, before, after) for name in chosen]
    if not (0 < len(parts) <= _MAX_CHANGED and all(parts)):
        return None
    text = listed(parts).replace(" and add ", " and ")
    uses, avoids = (tuple(f"argument:{name}" for name in each if name in chosen) for each in (added, removed))
    return Change(text.partition(" like `")[0], text, _risk(chosen, after), bool(blamed), uses, avoids)


def _renaming(failed: Try, later: Try, old: str, new: str, blamed: list[str]) -> Change | None:
    tied = old in blamed or new in blamed
    if not tied and failed.arguments[old] != later.arguments[new]:
        return None
    text, risk = f"pass {code(new)} instead of {code(old)}", _risk([new], later.arguments)
    return Change(f"add {new}", text, risk, tied, (f"argument:{new}",), (f"argument:{old}",))


def _is_named(name: str, output: str) -> bool:
    marked = any(f"{quote}{name}{quote}" in output for quote in "'\"`")
    return marked or (len(output) < 400 and name in output.replace(":", " ").replace(",", " ").split())


def _argument_change(failed: Try, name: str, before: dict[str, Any], after: dict[str, Any]) -> str:
    if name not in after:
        return f"leave out {code(name)}"
    if name not in before:
        return f"add {code(name)}"
    old, new = before[name], after[name]
    if type(old) is not type(new) and type(new) in _TYPES:
        return f"pass {code(name)} as {_TYPES[type(new)]}"
    if isinstance(old, str) and isinstance(new, str) and len(new) > 1 and old.endswith(new):
        return "" if old[-len(new) - 1].isalnum() else f"drop {code(old.removesuffix(new))} from {code(name)}"
    if is_respelt(str(old), str(new)) and len(str(new)) <= 2 * _MAX_SHOWN_VALUE:
        return f"write {code(name)} like {code(str(new))}"
    if failed.kind.lacks == "argument" and len(str(new)) <= _MAX_SHOWN_VALUE:
        return f"set {code(name)} to {code(str(new))}"
    return ""


def _risk(names: list[str], arguments: dict[str, Any]) -> Risk:
    given = [name for name in names if arguments.get(name) is not None]
    reasons = hazards_in_text(" ".join(f"{name}={arguments[name]}" for name in given))
    if any(
        word in name.lower() for name in given for word in ("force", "overwrite", "skip", "insecure", "admin")
    ):
        reasons.add(FORCES)
    return high(reasons) if reasons else ARGUMENT
