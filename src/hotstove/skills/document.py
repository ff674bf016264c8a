"""The `SKILL.md` format: YAML front matter, then Markdown."""

import re

import yaml

from hotstove._support.light_typing import Any
from hotstove.errors import InputError
from hotstove.privacy.terminal import plain

MAX_BYTES = 100_000
MAX_NAME = 64
MAX_DESCRIPTION = 1024
MAX_REMEDY = 400

_MAX_DEPTH = 12
_MAX_VALUES = 2000
# An escape beyond Unicode raises the last two.
_YAML_ERRORS = (yaml.YAMLError, ValueError, OverflowError)
_KEYS = {"name", "description", "license", "compatibility", "metadata", "allowed-tools"}
_FRONT = re.compile(r"---[ \t]*\n(.*?\n)---[ \t]*(?:\n|\Z)", re.DOTALL)


def render(name: str, description: str, metadata: dict[str, str], body: str) -> str:
    # The reference validator ends the front matter at the first three hyphens, wherever they are.
    description = re.sub(r"-{3,}", "--", description)[:MAX_DESCRIPTION]
    front = {"name": name, "description": description, "metadata": metadata}
    return f"---\n{yaml.safe_dump(front, sort_keys=False, allow_unicode=True, width=10_000)}---\n\n{body}\n"


def with_status(text: str, status: str) -> str:
    """Changes `metadata.status` and no other character. Text that has none is left alone."""
    if (front := _FRONT.match(text)) is None:
        return text
    try:
        _check_shape(front[1], "")
        node = _field(_field(yaml.compose(front[1], yaml.BaseLoader), "metadata"), "status")
    except _YAML_ERRORS:
        return text
    if node is None:
        return text
    start, end = (front.start(1) + mark.index for mark in (node.start_mark, node.end_mark))
    old = text[start:end].rstrip()
    return text[:start] + (status if old else f" {status}") + text[start + len(old) :]


def _field(node: yaml.Node | None, name: str) -> yaml.Node | None:
    pairs = node.value if isinstance(node, yaml.MappingNode) else []
    return next((value for key, value in reversed(pairs) if key.value == name), None)


def body_of(text: str) -> str:
    front = _FRONT.match(text)
    return text[front.end() :].strip() if front else text


def front_matter(text: str, source: str) -> dict[str, Any] | None:
    """Return the fields of the front matter, or None if there is none. An error names `source` and the line."""
    if (front := _FRONT.match(text)) is None:
        return None
    try:
        _check_shape(front[1], source)
        values = yaml.load(front[1], yaml.BaseLoader)
    except InputError:
        raise
    except _YAML_ERRORS as error:
        mark = getattr(error, "problem_mark", None)
        where = f", line {mark.line + 2}" if mark else ""
        raise InputError(
            f"{source}{where}: the front matter is not YAML: {getattr(error, 'problem', '')}"
        ) from None
    if not isinstance(values, dict | None):
        raise InputError(f"{source}: the front matter must have `name` and `description`")
    return values or {}


def slug(text: str, limit: int) -> str:
    joined = "-".join(
        word for word in re.findall(r"[a-z0-9]+", text.lower()) if word not in ("a", "an", "the")
    )
    return (
        joined if len(joined) <= limit else joined[:limit].rpartition("-")[0] or joined[:limit]
    ) or "failure"


def remedy_of(text: str) -> str:
    """Return what agents are told: the Remediation or Belief section, on one line, cut at the end of a sentence."""
    body = body_of(text)
    section = re.search(r"(?ms)^#+ (?:Remediation|Belief)\b[^\n]*\n(.*?)(?=^#+ |\Z)", body)
    prose = re.sub(r"(?m)^#+ .*$", "", section[1] if section else body)
    prose = re.sub(r"(?m)^    # failed\n.*\n    # worked\n.*$|^```.*$", "", prose)
    line = " ".join(prose.split())
    if len(line) <= MAX_REMEDY:
        return line
    ends = [found.end() for found in re.finditer(r"(?<!\b\d)\.(?= )", line[:MAX_REMEDY])]
    return line[: ends[-1]] if ends else line[: MAX_REMEDY - 1] + "…"


def completed(text: str, name: str, source: str) -> str:
    """Return a hand-written skill with any `name` or `description` that it lacks. `name` is its folder's."""
    text = plain(text.replace("\r", "\n")).replace("\N{NO-BREAK SPACE}", " ").strip() + "\n"
    text = re.sub(r"\A---[ \t]*\n---[ \t]*\n", "", text)
    front, body = front_matter(text, source), body_of(text).strip()
    if front is None and text.startswith("---"):
        raise InputError(f"{source}, line 1: the front matter needs a second line of --- to end it")
    if not (remedy := remedy_of(text)):
        raise InputError(f"{source} tells an agent nothing. Write what to do below the heading.")
    if front and front.get("name") and front.get("description"):
        return text
    title = re.match(r"# +(.*\S)", body)
    defaults = {
        "name": _as_name(name, body),
        "description": re.sub("-{3,}", "--", title[1] if title else remedy),
    }
    given = {key: value for key, value in (front or {}).items() if value}
    fields = yaml.safe_dump(defaults | given, sort_keys=False, allow_unicode=True, width=10_000)
    return f"---\n{fields}---\n\n{body}\n"


def _as_name(folder: str, body: str) -> str:
    name = "-".join(re.findall(r"[a-z0-9]+", folder.lower()))
    return slug(body, 40) if name in ("", "skill") else name


def checked_name(text: str, source: str) -> str:
    """Return the skill's name. Raise an error that names `source` if hosts would not load the text."""
    front, values = _FRONT.match(text), front_matter(text, source)
    if front is None or values is None:
        raise InputError(f"{source} must begin with front matter between two lines of ---")
    if problem := _problem(values, front[1]):
        raise InputError(f"{source}: {problem}")
    return str(values["name"])


def _check_shape(front: str, source: str) -> None:
    depth = 0
    for count, event in enumerate(yaml.parse(front, yaml.BaseLoader)):
        if getattr(event, "anchor", None):
            raise InputError(f"{source}: the front matter may not use YAML anchors")
        depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
        if depth > _MAX_DEPTH:
            raise InputError(f"{source}: the front matter is nested more than {_MAX_DEPTH} deep")
        if count > _MAX_VALUES:
            raise InputError(f"{source}: the front matter has more than {_MAX_VALUES:,} values")


def _problem(values: dict[str, Any], raw: str) -> str:
    if unknown := sorted(values.keys() - _KEYS):
        return f"skills have no `{unknown[0]}` field; put it under `metadata`"
    name, description = values.get("name"), values.get("description")
    if not (
        isinstance(name, str) and len(name) <= MAX_NAME and re.fullmatch(r"[a-z0-9]+(-[a-z0-9]+)*", name)
    ):
        return f"`name` must be at most {MAX_NAME} lowercase letters, digits and single hyphens"
    if not (isinstance(description, str) and 0 < len(description.strip()) <= MAX_DESCRIPTION):
        return f"`description` must be text of 1 to {MAX_DESCRIPTION:,} characters"
    return "the front matter may not contain ---" if "---" in raw else ""
