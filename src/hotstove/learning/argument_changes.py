"""What differs in the options and operands of two commands of one program."""

from itertools import pairwise

from hotstove._support.light_typing import NamedTuple
from hotstove.calls.goals import words_in
from hotstove.calls.programs import takes_value
from hotstove.calls.words import shell_word
from hotstove.learning.changes import Change
from hotstove.learning.likeness import alike, names, nearly_equal, without_version
from hotstove.learning.matching import blames
from hotstove.learning.options import is_diagnostic
from hotstove.learning.tries import Try
from hotstove.messages.wording import code, listed

_MAX_SHOWN = 60  # characters; a longer value belongs to one task
_TARGETS = ("n", "namespace", "context", "cluster", "env", "environment", "stage", "region", "host")


class _Option(NamedTuple):
    name: str
    value: str | None
    text: str


def argument_changes(failed: Try, later: Try, old: tuple[str, ...], new: tuple[str, ...]) -> list[Change]:
    if failed.purpose.inline:
        return []
    if _moved_its_options(failed, old, new):
        return [Change("options first", "put the options before `--`", tied=True, program="*")]
    old, new = _split_letters(old, new), _split_letters(new, old)
    old_options, old_operands = _parse(failed, old, new)
    new_options, new_operands = _parse(later, new, old)
    removed, added = _only_in(old_options, new_options), _only_in(new_options, old_options)
    lost = [word for word in old_operands if word not in new_operands]
    gained = [word for word in new_operands if word not in old_operands]
    if any(is_diagnostic(word) for word in new if word not in old):  # `-- --nocapture` adds nothing
        added = [each for each in added if each.name != "--"]
    if added and not lost and failed.purpose.goal != "install":  # as in `git push -u origin topic`
        added[-1], gained = (
            added[-1]._replace(text=" ".join((added[-1].text, *map(shell_word, gained[:2])))),
            [],
        )
    changes = _option_changes(failed, removed, added, bool(lost or gained)) + _operand_changes(
        failed, lost, gained
    )
    # With another pattern or file as well, the agent may just have moved on.
    said = " ".join(change.text for change in changes)
    others = (*lost, *gained, *(each.text for each in removed))
    moved_on = failed.role == "read" and any(word not in said for word in others)
    return [
        change._replace(program=change.program or failed.purpose.program, guess=change.guess or moved_on)
        for change in changes
    ]


def _moved_its_options(failed: Try, old: tuple[str, ...], new: tuple[str, ...]) -> bool:
    """Whether an option after `--` was taken for a file, and now stands before it."""
    option = failed.need.rpartition("/")[2]
    if failed.kind.lacks != "path" or option[:1] != "-" or "--" not in old or "--" not in new:
        return False
    return option in old[old.index("--") :] and any(
        word[:1] == "-" and word not in old[: old.index("--")] and option.startswith(word.partition("=")[0])
        for word in new[: new.index("--")]
    )


def _only_in(options: list[_Option], others: list[_Option]) -> list[_Option]:
    known = {(each.name, each.value) for each in others}
    return [each for each in options if (each.name, each.value) not in known]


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
            if is_short(word)
            and not is_diagnostic(word)
            and 2 * len(letters & set(word[1:])) >= len(word) - 1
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
        if word[:1] not in ("-", "+") or word == "-" or " " in word.partition("=")[0]:
            operands.append(word)
        elif "=" in word:
            options.append(_Option(*word.split("=", 1), shell_word(word)))  # type: ignore[call-arg]
        elif following and word[0] == "-" and _is_value(each, word, following[0], others, pairs):
            options.append(_Option(word, following[0], f"{word} {shell_word(following[0])}"))
            index += 1
        else:
            options.append(_Option(word, None, word))
    return [option for option in options if not is_diagnostic(option.name)], operands


def _is_value(
    each: Try, option: str, word: str, others: tuple[str, ...], pairs: set[tuple[str, str]]
) -> bool:
    if each.purpose.goal == "install" or option == "--":
        return takes_value(each.purpose.program, option)
    if word[:1] == "-" or (is_diagnostic(option) and "/" in word):
        return False
    elsewhere = any(word == other or ("/" in word and alike(word, other)) for other in others)
    return not elsewhere or (option, word) in pairs


def _option_changes(
    failed: Try, removed: list[_Option], added: list[_Option], other_work: bool
) -> list[Change]:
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
    if len(removed) == len(added) == 1 and (blamed or (wanted and not other_work)):
        return [*changes, _renaming(removed[0], added[0])]
    return changes + _dropping(blamed or removed, bool(blamed)) + _adding(wanted or added, bool(wanted))


def _renaming(old: _Option, new: _Option) -> Change:
    """Values belong to the task, and are left out. A format, as in `-f %z`, belongs to the option."""
    is_format = old.value != new.value and not (new.value or "a")[:1].isalnum()
    before, after = (
        (old.text, new.text) if is_format else (old.name, new.text if old.value is None else new.name)
    )
    text = f"use {code(after)} instead of {code(before)}"
    name = new.name if new.name[1:2] == "-" or new.name[1:].isalpha() else new.name[:2]  # `-v` of `-v-2d`
    return Change(f"add {name}", text, tied=True, uses=(new.name,), avoids=(old.name,))


def _dropping(options: list[_Option], tied: bool) -> list[Change]:
    dropped = tuple(each.name for each in options if each.name.replace("-", "").replace("_", "").isalnum())
    text = f"drop {listed(list(map(code, dropped)))}"
    return [Change(f"drop {' '.join(dropped)}", text, tied=tied, avoids=dropped)] if dropped else []


def _adding(options: list[_Option], tied: bool) -> list[Change]:
    used = tuple(dict.fromkeys(each.name for each in options))
    text = f"add {code(' '.join(each.text for each in options))}"
    return [Change(f"add {' '.join(sorted(used))}", text, tied=tied, uses=used)] if used else []


def _is_rejected(failed: Try, option: str) -> bool:
    if failed.kind.lacks == "path":
        return (
            False  # it was taken for a file, as happens after `--`, so its place was wrong and not its name
        )
    by_cause = failed.kind.lacks == "argument" and failed.need.lstrip("-") == option.lstrip("-")
    return by_cause or (len(option) > 2 and blames(failed, option) and "usage" not in failed.error.lower())


def _is_suggested(failed: Try, option: str) -> bool:
    """A usage text lists every option, and a notice is about something else."""
    if _is_rejected(failed, option):
        return True
    if len(option) < 3 or failed.kind.lacks == "path" or "usage" in failed.error.lower():
        return False
    lines = (line.lower() for line in failed.error.splitlines() if names(line, option))
    return any("notice" not in line and "warn" not in line for line in lines)


def _other_value(failed: Try, old: _Option, new: _Option) -> list[Change]:
    before, after = old.value or "", new.value or ""
    if " " in before and " " in after:
        # A message is the task's own, so only an example can show its form.
        what = {"-m": "message", "--message": "message", "--title": "title"}.get(old.name)
        return (
            [Change(f"reword {old.name}", f"word the {what} in another way", guess=not alike(before, after))]
            if what
            else []
        )
    if len(new.text) > _MAX_SHOWN:
        return []
    tied = blames(failed, before) or _is_rejected(failed, old.name)
    if not tied and _picks_a_target(old.name, after):
        return []  # that it worked somewhere else mends nothing
    if respelt := _without_prefix(before, after):
        return [respelt._replace(tied=tied)]
    text = f"use {code(new.text)} instead of {code(old.text)}"
    guess = old.value is not None and not tied
    return [
        Change(f"value {new.text}", text, tied=tied, uses=(after,), avoids=(before or old.name,), guess=guess)
    ]


def _picks_a_target(option: str, value: str) -> bool:
    """`-n dev` does, and `-n 4` does not."""
    return not value.isdigit() and option.lstrip("-") in _TARGETS


def _without_prefix(old: str, new: str) -> Change | None:
    if len(new) > 1 and old.endswith(tuple(mark + new for mark in "=:#@")):
        extra = old.removesuffix(new)
        return Change(f"drop {extra}", f"drop {code(extra)} from the value", tied=True)
    return None


def _operand_changes(failed: Try, lost: list[str], gained: list[str]) -> list[Change]:
    if failed.purpose.goal == "install":
        is_about_versions = failed.kind.lacks in ("version", "package") or failed.is_unfamiliar
        return _version_changes(failed, lost, gained) if is_about_versions else []
    shown = " ".join(map(shell_word, gained))
    if not lost and failed.is_unfamiliar and 0 < len(gained) < 3 and len(shown) <= _MAX_SHOWN:
        avoids = () if failed.operands else ("bare:",)
        return [Change(f"add {shown}", f"add {code(shown)}", uses=tuple(gained), avoids=avoids, guess=True)]
    if not lost or len(lost) != len(gained):
        return []
    pairs = list(zip(lost, gained, strict=True))
    if all(words_in(old) == words_in(new) for old, new in pairs):
        return _respelling(pairs)
    return _other_operand(failed, *pairs[0]) if len(pairs) == 1 and len(shown) <= _MAX_SHOWN else []


def _other_operand(failed: Try, old: str, new: str) -> list[Change]:
    subject = failed.cause.subject.split() if failed.cause else []
    is_about_it = blames(failed, old) and (failed.is_unfamiliar or any(alike(old, word) for word in subject))
    if not is_about_it or failed.kind.lacks == "path" or old.startswith(f"{new.rstrip('/')}/"):
        return []  # a whole folder is other work than one thing in it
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
        what = "version limits" if set("<>") & set(named[0]) else "exact versions"
        text = f"leave out {what} such as {code(named[0])}"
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
