"""Reads the `retry_condition` of a memory packet, such as `{absent: deploy.lock}`."""

import os
from typing import TYPE_CHECKING

from hotstove.calls.paths import rebase, resolve
from hotstove.errors import InputError
from hotstove.guard.conditions import Condition, given_condition
from hotstove.predictions.context import cleaned
from hotstove.predictions.items import MAX_ITEMS, CheckKind, Item, as_items

if TYPE_CHECKING:
    from hotstove.guard.conditions import ConditionKind

_FIELD = "retry_condition"
PATH_KINDS: "dict[CheckKind, ConditionKind]" = {
    "exists": "path-exists",
    "absent": "path-absent",
    "changed": "file-changed",
    "contains": "file-contains",
}


def read_condition(value: object, root: str, live: bool) -> Condition:
    """Keep what hotstove can check on the machine, such as a path, as data. All items of a list must be met.

    Keep anything else as plain words. In particular, a command is never stored in a form that could be run.
    """
    if isinstance(value, Condition):
        return _cleaned(value)
    parts: list[Condition] = []
    for each in value if isinstance(value, list | tuple) else [value]:
        typed = given_condition(each, _FIELD)
        parts += [typed] if typed else map(_from_item, as_items(each, _FIELD))
    if not (parts := [part for part in parts if part.target or part.amount]):
        raise InputError(f"`{_FIELD}` is empty. Say what must change, or leave it out.")
    if len(parts) > MAX_ITEMS:
        raise InputError(f"`{_FIELD}` has more than the limit of {MAX_ITEMS} items")
    return Condition.all_of([_cleaned(_from_root(part, root) if live else part) for part in parts])


def _from_item(item: Item) -> Condition:
    if item.check is None or item.check.kind not in PATH_KINDS:
        return Condition("statement", item.text)
    kind, value, file = item.check
    return Condition(PATH_KINDS[kind], file or value, content=value if file else "")


def _from_root(part: Condition, root: str) -> Condition:
    """A packet gives a path from the working directory, and a memory keeps it from the project's root."""
    if part.kind not in PATH_KINDS.values():
        return part
    return part._replace(target=rebase(resolve(os.path.expanduser(part.target), resolve(os.getcwd())), root))


def _cleaned(part: Condition) -> Condition:
    return part._replace(target=cleaned(part.target), content=cleaned(part.content))
