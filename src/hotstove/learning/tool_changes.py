"""What differs in the named arguments of two calls of a tool."""

from hotstove._support.light_typing import Any
from hotstove.calls.tools import BACKGROUND_ARGUMENTS, COSMETIC_ARGUMENTS, PATH_ARGUMENTS
from hotstove.learning.changes import ARGUMENT, Change
from hotstove.learning.tries import Try
from hotstove.messages.wording import code, listed
from hotstove.risk.commands import Risk, high, risk_of_tool
from hotstove.risk.hazards import FORCES, hazards_in_text

_TYPES = {str: "text", int: "a number", float: "a number", bool: "true or false", list: "a list"}
_MAX_CHANGED = 2
_MAX_SHOWN_VALUE = 24


def switch_changes(failed: Try, later: Try) -> list[Change]:
    """The same shell command, with a longer time limit or with one of the shell tool's switches."""
    timed_out = failed.cause is not None and failed.cause.kind == "timeout"
    added = sorted(later.arguments.keys() - failed.arguments.keys())
    if timed_out and failed.text == later.text:
        if later.background and not failed.background:
            return [Change("background", "run it in the background", tied=True)]
        if (later.limit or 0) > (failed.limit or 0):
            return [Change("longer", "give it a longer time limit", tied=True)]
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
    ignored = () if failed.family == "other" else (*COSMETIC_ARGUMENTS, *PATH_ARGUMENTS)
    differing = sorted(
        name
        for name in before.keys() | after.keys()
        if repr(before.get(name, ...)) != repr(after.get(name, ...)) and name not in ignored
    )
    removed = [name for name in differing if name not in after]
    added = [name for name in differing if name not in before]
    need = failed.cause.need if failed.cause else ""
    blamed = [name for name in differing if name == need or _is_named(name, failed.error)]
    if len(removed) == len(added) == 1:
        (old,), (new,) = removed, added
        tied = old in blamed or new in blamed
        if tied or before[old] == after[new]:
            marks = (f"argument:{new}",), (f"argument:{old}",)
            return Change(
                f"add {new}", f"pass {code(new)} instead of {code(old)}", _risk(added, after), tied, *marks
            )
    # Other values are usually other work. Without a word from the error, only an added or dropped one counts.
    chosen = blamed or (differing if len(differing) == len(removed + added) else [])
    parts = [_argument_change(failed, name, before, after) for name in chosen]
    if not parts or len(parts) > _MAX_CHANGED or not all(parts):
        return None
    text = listed(parts).replace(" and add ", " and ")
    uses, avoids = (tuple(f"argument:{name}" for name in each if name in chosen) for each in (added, removed))
    return Change(text, text, _risk(chosen, after), bool(blamed), uses, avoids)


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
    if failed.cause and failed.cause.kind == "bad-argument" and len(str(new)) <= _MAX_SHOWN_VALUE:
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
