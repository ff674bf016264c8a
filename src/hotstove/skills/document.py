"""The `SKILL.md` format: YAML front matter, then Markdown."""

import re

import yaml

from hotstove._support.light_typing import Any
from hotstove.errors import InputError
from hotstove.privacy.terminal import plain
from hotstove.risk.markdown import FRONT_MATTER, Passage, passages_of

MAX_BYTES = 100_000
MAX_NAME = 64
MAX_DESCRIPTION = 1024
MAX_REMEDY = 400

_MAX_DEPTH = 12
_MAX_VALUES = 2000
# An escape beyond Unicode raises the last two.
_YAML_ERRORS = (yaml.YAMLError, ValueError, OverflowError)
_KEYS = {"name", "description", "license", "compatibility", "metadata", "allowed-tools"}
# It opens and closes with a whole row of backticks. Trying parts of a row would take cubic time.
_CODE_SPAN = r"(?<!`)(`++).+?(?<!`)\1(?!`)"
_EXAMPLE = r"# failed\n.*\n# worked\n.*"


def render(name: str, description: str, metadata: dict[str, str], body: str) -> str:
    # The reference validator ends the front matter at the first three hyphens, wherever they are.
    description = re.sub(r"-{3,}", "--", description)[:MAX_DESCRIPTION]
    front = {"name": name, "description": description, "metadata": metadata}
    return f"---\n{yaml.safe_dump(front, sort_keys=False, allow_unicode=True, width=10_000)}---\n\n{body}\n"


def with_status(text: str, status: str) -> str:
    """Changes `metadata.status` and no other character. Text that has none is left alone."""
    if (front := FRONT_MATTER.match(text)) is None:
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
    front = FRONT_MATTER.match(text)
    return text[front.end() :].strip() if front else text


def front_matter(text: str, source: str) -> dict[str, Any] | None:
    """Return the fields of the front matter, or None if there is none. An error names `source` and the line."""
    if (front := FRONT_MATTER.match(text)) is None:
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
    line = whole_remedy(text)
    if len(line) <= MAX_REMEDY:
        return line
    # Half a command could do something else than the whole, so a code span is never cut.
    masked = re.sub(_CODE_SPAN, lambda span: "x" * len(span[0]), line)[:MAX_REMEDY]
    if ends := [found.end() for found in re.finditer(r"(?<!\b\d)\.(?= )", masked)]:
        return line[: ends[-1]]
    return line[: masked.rfind(" ") if " " in masked else MAX_REMEDY - 1] + "…"


def whole_remedy(text: str) -> str:
    return " ".join(" ".join(map(_on_one_line, remedy_section(passages_of(text)))).split())


def remedy_section(passages: list[Passage]) -> list[Passage]:
    """Without such a section, it is all that follows the title."""
    body = [each for each in passages if each.kind != "field"]
    for at, heading in enumerate(body):
        if heading.kind == "heading" and re.match(r"(?i)[*_]*(?:Remediation|Belief)\b", heading.text):
            rest = body[at + 1 :]
            ends = (n for n, each in enumerate(rest) if each.kind == "heading" and each.mark <= heading.mark)
            return rest[: next(ends, None)]
    if all(each.kind == "heading" for each in body):
        return []
    return body[1:] if body[0].kind == "heading" else body


def _on_one_line(passage: Passage) -> str:
    if passage.kind == "heading":
        return f"{passage.text.rstrip(':')}:"
    if passage.kind != "code":
        return f"{passage.mark} {passage.text}"
    lines = re.sub(_EXAMPLE, "", passage.text).replace("\\\n", " ").split("\n")
    return "; ".join(
        f"`` {line} ``" if "`" in line else f"`{line}`" for line in map(str.strip, lines) if line
    )


def as_typed(text: str, source: str) -> str:
    """Return a person's text with Unix line ends. Refuse a character that a reviewer could not see."""
    text = re.sub(r"\r\n?", "\n", text.removeprefix("\N{ZERO WIDTH NO-BREAK SPACE}"))
    for number, line in enumerate(text.split("\n"), 1):
        if plain(line) != line:
            unseen = next(each for each in line if plain(each) != each)
            raise InputError(f"{source}, line {number}: remove the invisible character U+{ord(unseen):04X}")
    return text


def completed(text: str, name: str, source: str) -> str:
    """Return a hand-written skill with any `name` or `description` that it lacks. `name` is its folder's."""
    text = re.sub(r"\A\s*(?=---)(?:---[ \t]*\n---[ \t]*\n)?", "", as_typed(text, source))
    front, body = front_matter(text, source), body_of(text).strip()
    if front is None and text.startswith("---"):
        raise InputError(f"{source}, line 1: the front matter needs a second line of --- to end it")
    if not (remedy := remedy_of(text)):
        raise InputError(f"{source} tells an agent nothing. Write what to do below the heading.")
    title = re.match(r"#[ \xa0]+(.*\S)", body)
    defaults = {
        "name": _as_name(name, body),
        "description": re.sub("-{3,}", "--", title[1] if title else remedy),
    }
    if not (lacking := {key: value for key, value in defaults.items() if not (front or {}).get(key)}):
        return text
    fields = yaml.safe_dump(lacking, sort_keys=False, allow_unicode=True, width=10_000)
    if front is None:
        return f"---\n{fields}---\n\n{text}"
    for key in lacking.keys() & front.keys():  # it is there, but empty
        text = re.sub(rf"(?m)^{key}:.*\n", "", text, count=1)
    return text.replace("\n", f"\n{fields}", 1)


def _as_name(folder: str, body: str) -> str:
    name = "-".join(re.findall(r"[a-z0-9]+", folder.lower()))
    return slug(body, 40) if name in ("", "skill") else name


def checked_name(text: str, source: str) -> str:
    """Return the skill's name. Raise an error that names `source` if hosts would not load the text."""
    front, values = FRONT_MATTER.match(text), front_matter(text, source)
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
