"""Reads the items of a packet's lists. Each is plain text, or a check such as `exists: dist/app.js`."""

import difflib
import re
from collections.abc import Mapping
from typing import Any, Literal, NamedTuple

from hotstove.errors import InputError
from hotstove.privacy.terminal import one_line

MAX_ITEMS = 100
MAX_TEXT = 2000

CheckKind = Literal["exists", "absent", "changed", "contains", "output_matches", "succeeds"]
_WORDINGS: dict[CheckKind, str] = {
    "exists": "{0} exists",
    "absent": "{0} is absent",
    "changed": "{0} changed",
    "contains": "{1} contains {0}",
    "output_matches": "the output matches {0}",
    "succeeds": "{0} succeeds",
}
_NAMES = ("text", "item", "expected")
_KEYS = frozenset({*_WORDINGS, *_NAMES, "file", "met", "actual"})
_TRUTHS = {"true": True, "yes": True, "false": False, "no": False}
_NOTHING = ("", "null", "~", "none", "n/a")


class Check(NamedTuple):
    kind: CheckKind
    value: str
    file: str = ""  # for `contains`


class Item(NamedTuple):
    text: str
    check: Check | None = None
    met: bool | None = None  # whether the observer says that it came true
    actual: str = ""  # what the observer saw instead

    def dump(self) -> dict[str, Any] | str:
        """Return the item as it would be written in a packet."""
        fields: dict[str, Any] = {"met": self.met, "actual": self.actual or None}
        if self.check:
            fields |= {self.check.kind: self.check.value, "file": self.check.file or None}
        given = {name: value for name, value in fields.items() if value is not None}
        return {"text": self.text, **given} if given else self.text


def is_nothing(value: object) -> bool:
    return value is None or (isinstance(value, str) and value.strip().lower() in _NOTHING)


def as_text(value: object, field: str) -> str:
    if not isinstance(value, str | int | float):
        raise InputError(
            f"`{field}` must be text, not {'a list' if isinstance(value, list) else repr(value)[:60]}"
        )
    if len(text := str(value).strip()) > MAX_TEXT:
        raise InputError(f"`{field}` is longer than the limit of {MAX_TEXT:,} characters")
    return text


def as_items(value: object, field: str) -> list[Item]:
    """Read items from a list, a single item, or a mapping such as `{branch: main}`."""
    if is_nothing(value):
        return []
    if isinstance(value, Mapping) and not (value and value.keys() <= _KEYS):
        value = [f"{name}: {_flat(each)}" for name, each in value.items()]
    listed = value if isinstance(value, list | tuple) else [value]
    if len(listed) > MAX_ITEMS:
        raise InputError(f"`{field}` has more than the limit of {MAX_ITEMS} items")
    return [as_item(each, field) for each in listed if each is not None and each != ""]


def as_item(value: object, field: str) -> Item:
    if not isinstance(value, Mapping):
        return Item(as_text(value, field))
    if unknown := [str(name) for name in value if name not in _KEYS]:
        close = difflib.get_close_matches(unknown[0], _WORDINGS, n=1, cutoff=0.8)
        if close or len(unknown) < len(value):
            hint = f"did you mean `{close[0]}`?" if close else f"the keys are {', '.join(sorted(_KEYS))}"
            raise InputError(f"an item of `{field}` has the unknown key `{one_line(unknown[0], 40)}`; {hint}")
        return Item(as_text(_flat(value), field))  # YAML reads `- version: 2` as a mapping
    check = _check(value, field)
    text = next((as_text(value[name], f"{field}.{name}") for name in _NAMES if name in value), "")
    if not text and check:
        text = _WORDINGS[check.kind].format(check.value, check.file)
    met = value.get("met")
    if met is not None and str(met).lower() not in _TRUTHS:
        raise InputError(f"`met` in `{field}` must be true or false, not {met!r:.40}")
    if not text and met is None:
        raise InputError(f"an item of `{field}` needs `text` or a check, such as `exists: dist/app.js`")
    actual = as_text(value.get("actual") or "", f"{field}.actual")
    return Item(text, check, None if met is None else _TRUTHS[str(met).lower()], actual)


def _check(value: Mapping[str, Any], field: str) -> Check | None:
    kinds = [kind for kind in _WORDINGS if kind in value]
    if len(kinds) > 1:
        raise InputError(f"an item of `{field}` has both `{kinds[0]}` and `{kinds[1]}`. Make them two items.")
    if ("file" in value) != ("contains" in value):
        raise InputError(
            f"in `{field}`, `file` and `contains` go together: {{file: VERSION, contains: '2.0'}}"
        )
    if not kinds:
        return None
    check = Check(
        kinds[0], as_text(value[kinds[0]], f"{field}.{kinds[0]}"), as_text(value.get("file", ""), "file")
    )
    if not check.value:
        raise InputError(f"`{check.kind}` in `{field}` is empty, so it cannot fail")
    if check.kind == "output_matches":
        if re.search(r"\[\^?\[:[a-z]+:\]", check.value):
            raise InputError(f"`output_matches` in `{field}` has no POSIX classes. Write `[0-9]` or `\\s`.")
        try:
            re.compile(check.value)
        except (re.error, RecursionError, OverflowError, ValueError) as error:
            raise InputError(f"`output_matches` in `{field}` is not a regular expression: {error}") from None
    return check


def _flat(value: object) -> str:
    if isinstance(value, Mapping):
        return ", ".join(f"{name}: {_flat(each)}" for name, each in value.items())
    return ", ".join(map(_flat, value)) if isinstance(value, list | tuple) else str(value)
