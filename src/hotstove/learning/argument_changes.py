"""What differs in the options and operands of two commands of one program."""

from itertools import pairwise

from hotstove._support.light_typing import NamedTuple
from hotstove.calls.goals import words_in
from hotstove.calls.programs import takes_value
from hotstove.learning.changes import Change
from hotstove.learning.likeness import alike, names, nearly_equal, without_version
from hotstove.learning.matching import blames
from hotstove.learning.tries import Try, shell_word
from hotstove.messages.wording import code, listed

# They change what is printed or when a run stops, never whether the command works.
NOISE = frozenset(
    {"-q", "-qq", "--quiet", "-v", "-vv", "-vvv", "--verbose", "--silent", "--no-color", "--color", "--debug"}
    | {"-rA", "-x", "-xvs", "-xv", "--tb", "--no-header", "--reporter", "--verbosity"}
)
_MAX_SHOWN = 60  # characters; a longer value belongs to one task


class _Option(NamedTuple):
    name: str
    value: str | None
    text: str


def argument_changes(failed: Try, later: Try, old: tuple[str, ...], new: tuple[str, ...]) -> list[Change]:
    if failed.purpose.inline:
        return []
    old, new = _split_letters(old, new), _split_letters(new, old)
    old_options, old_operands = _parse(failed, old, new)
    new_options, new_operands = _parse(later, new, old)
    removed = [each for each in old_options if each[:2] not in [other[:2] for other in new_options]]
    added = [each for each in new_options if each[:2] not in [other[:2] for other in old_options]]
    lost = [word for word in old_operands if word not in new_operands]
    gained = [word for word in new_operands if word not in old_operands]
    changes = _option_changes(failed, removed, added) + _operand_changes(failed, lost, gained)
    return [change._replace(program=change.program or failed.purpose.program) for change in changes]


def _split_letters(words: tuple[str, ...], others: tuple[str, ...]) -> tuple[str, ...]:
    """`-am` becomes `-a -m`, if the other command has those letters in another grouping."""

    def is_short(word: str) -> bool:
        return word[:1] == "-" and word[1:].isalpha() and len(word) < 6

    letters = {letter for word in others if is_short(word) for letter in word[1:]}
    return tuple(
        each
        for word in words
        for each in (
            [f"-{letter}" for letter in word[1:]]
            if is_short(word) and word not in NOISE and 2 * len(letters & set(word[1:])) >= len(word) - 1
            else [word]
        )
    )


def _parse(each: Try, words: tuple[str, ...], others: tuple[str, ...]) -> tuple[list[_Option], list[str]]:
    """Which options take a value is not known. A word is a value unless the other command has it elsewhere."""
    options, operands = [], []
    pairs = set(pairwise(others))
    index = 0
    while index < len(words):
        word, following = words[index], words[index + 1 : index + 2]
        index += 1
        if word[:1] != "-" or word == "-" or " " in word.partition("=")[0]:
            operands.append(word)
        elif "=" in word:
            options.append(_Option(*word.split("=", 1), shell_word(word)))  # type: ignore[call-arg]
        elif following and _is_value(each, word, following[0], others, pairs):
            options.append(_Option(word, following[0], f"{word} {shell_word(following[0])}"))
            index += 1
        else:
            options.append(_Option(word, None, word))
    return [option for option in options if option.name not in NOISE], operands


def _is_value(
    each: Try, option: str, word: str, others: tuple[str, ...], pairs: set[tuple[str, str]]
) -> bool:
    if each.purpose.goal == "install" or option == "--":
        return takes_value(each.purpose.program, option)
    if word[:1] == "-" or (option in NOISE and option not in ("--reporter", "--verbosity", "--tb")):
        return False
    elsewhere = any(word == other or ("/" in word and alike(word, other)) for other in others)
    return not elsewhere or (option, word) in pairs


def _option_changes(failed: Try, removed: list[_Option], added: list[_Option]) -> list[Change]:
    changes = []
    for old in list(removed):
        if new := next((each for each in added if each.name == old.name), None):
            removed, added = (
                [each for each in removed if each != old],
                [each for each in added if each != new],
            )
            changes += _other_value(failed, old, new)
    blamed = [each for each in removed if _is_rejected(failed, each.name)]
    wanted = [each for each in added if _is_suggested(failed, each.name)]
    if len(removed) == len(added) == 1 and (blamed or wanted):
        (old,), (new,) = removed, added
        shown = new.name if (old.value is None) == (new.value is None) else new.text
        text = f"use {code(shown)} instead of {code(old.name)}"
        return [*changes, Change(f"add {new.name}", text, tied=True, uses=(new.name,), avoids=(old.name,))]
    if dropped := [
        each.name for each in blamed or removed if each.name.replace("-", "").replace("_", "").isalnum()
    ]:
        text = f"drop {listed(list(map(code, dropped)))}"
        changes.append(Change(f"drop {' '.join(dropped)}", text, tied=bool(blamed), avoids=tuple(dropped)))
    if new_options := wanted or added:
        used = tuple(dict.fromkeys(each.name for each in new_options))
        text = f"add {code(' '.join(each.text for each in new_options))}"
        changes.append(Change(f"add {' '.join(sorted(used))}", text, tied=bool(wanted), uses=used))
    return changes


def _is_rejected(failed: Try, option: str) -> bool:
    cause = failed.cause
    by_cause = (
        cause is not None and cause.kind == "bad-argument" and cause.need.lstrip("-") == option.lstrip("-")
    )
    return by_cause or (len(option) > 2 and blames(failed, option) and "usage" not in failed.error.lower())


def _is_suggested(failed: Try, option: str) -> bool:
    """A usage text lists every option, and a notice is about something else."""
    if _is_rejected(failed, option):
        return True
    if len(option) < 3 or "usage" in failed.error.lower():
        return False
    lines = (line.lower() for line in failed.error.splitlines() if names(line, option))
    return any("notice" not in line and "warn" not in line for line in lines)


def _other_value(failed: Try, old: _Option, new: _Option) -> list[Change]:
    before, after = old.value or "", new.value or ""
    if " " in before and " " in after:
        # A message is the task's own, so only an example can show its form.
        what = {"-m": "message", "--message": "message", "--title": "title"}.get(old.name)
        return (
            [Change(f"reword {old.name}", f"word the {what} differently", guess=not alike(before, after))]
            if what
            else []
        )
    if len(new.text) > _MAX_SHOWN:
        return []
    tied = blames(failed, before) or _is_rejected(failed, old.name)
    if respelt := _without_prefix(before, after):
        return [respelt._replace(tied=tied)]
    text = f"use {code(new.text)} instead of {code(old.text)}"
    guess = old.value is not None and not tied
    return [
        Change(f"value {new.text}", text, tied=tied, uses=(after,), avoids=(before or old.name,), guess=guess)
    ]


def _without_prefix(old: str, new: str) -> Change | None:
    if len(new) > 1 and old.endswith(tuple(mark + new for mark in "=:#@")):
        extra = old.removesuffix(new)
        return Change(f"drop {extra}", f"drop {code(extra)} from the value", tied=True)
    return None


def _operand_changes(failed: Try, lost: list[str], gained: list[str]) -> list[Change]:
    kind = failed.cause.kind if failed.cause else ""
    if failed.purpose.goal == "install":
        return (
            _version_changes(failed, lost, gained)
            if kind in ("dependency", "missing-package", "unknown")
            else []
        )
    if not lost and kind == "unknown" and 0 < len(gained) < 3 and len(" ".join(gained)) <= _MAX_SHOWN:
        shown = " ".join(map(shell_word, gained))
        return [Change(f"add {shown}", f"add {code(shown)}", uses=tuple(gained), guess=True)]
    if not lost or len(lost) != len(gained):
        return []
    pairs = list(zip(lost, gained, strict=True))
    if all(words_in(old) == words_in(new) for old, new in pairs):
        return _respelling(pairs)
    if len(pairs) > 1 or len(gained[0]) > _MAX_SHOWN:
        return []
    ((old, new),) = pairs
    about_it = failed.cause is not None and (
        kind == "unknown" or any(alike(old, word) for word in failed.cause.subject.split())
    )
    if not (blames(failed, old) and about_it) or kind == "missing-path":
        return []
    mistyped = alike(old, new) or nearly_equal(old, new) or {old, new} == {"main", "master"}
    text = f"use {code(new)} instead of {code(old)}"
    return [
        _without_prefix(old, new)
        or Change(f"use {new}", text, tied=mistyped, uses=(new,), avoids=(old,), guess=True)
    ]


def _respelling(pairs: list[tuple[str, str]]) -> list[Change]:
    """The same words with other punctuation, as where a shell eats backslashes."""
    olds, news = [old for old, _ in pairs], [new for _, new in pairs]
    if all(old.count("\\") > 1 and "\\" not in new and "/" in new for old, new in pairs):
        return [Change("slashes", "write paths with forward slashes", program="*")]
    if len("".join(news)) > _MAX_SHOWN:
        return []
    shapes = sorted({"".join(each for each in new if not each.isalnum()) for new in news})
    text = f"use {listed(list(map(code, news)))} instead of {listed(list(map(code, olds)))}"
    return [Change(f"spell {' '.join(shapes)}", text, uses=tuple(news), avoids=tuple(olds[:1]))]


def _version_changes(failed: Try, lost: list[str], gained: list[str]) -> list[Change]:
    """Installs of the same packages in other versions."""
    new_names = {without_version(word).lower(): word for word in gained}
    pairs = [(word, new_names[name]) for word in lost if (name := without_version(word).lower()) in new_names]
    if not pairs:
        return []
    freed = [old for old, new in pairs if new == without_version(new)]
    if freed:
        named = [old for old in freed if without_version(old).lower() in failed.error.lower()] or freed
        text = f"leave out exact versions such as {code(named[0])}"
        return [Change("unpin", text, tied=True, avoids=(named[0],))]
    text = f"use {listed([code(new) for _, new in pairs[:3]])} instead of {listed([code(old) for old, _ in pairs[:3]])}"
    olds, news = zip(*pairs[:3], strict=True)
    return (
        [
            Change(
                f"use {' '.join(news)}",
                text,
                tied=len(pairs) == 1 and names(failed.error, without_version(olds[0])),
                uses=news,
                avoids=olds,
            )
        ]
        if len(pairs) < 4
        else []
    )
