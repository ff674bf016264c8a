"""Makes a lesson of what a person or an agent has written, and shows what it would have held."""

import re
import time
from collections.abc import Iterable

from hotstove._support.light_typing import TYPE_CHECKING, NamedTuple
from hotstove.calls.action import read_action
from hotstove.calls.digest import digest
from hotstove.calls.patterns import avoided_by, key_words
from hotstove.calls.shell import read_shell
from hotstove.errors import InputError
from hotstove.messages.wording import code
from hotstove.privacy.redact import redact
from hotstove.privacy.terminal import one_line, plain
from hotstove.risk.commands import Risk, high, highest, low, risk_of_script
from hotstove.risk.prose import hazards_in_prose
from hotstove.store.lessons import LessonReview
from hotstove.store.store import Store
from hotstove.store.taught import TaughtLesson

if TYPE_CHECKING:
    from hotstove.store.taught import TaughtOrigin

MAX_TEXT = 400  # characters
MAX_COMMAND = 200
MAX_AVOIDED = 20
SEARCHED_CALLS = 2000  # the latest that name the program


class Match(NamedTuple):
    """A recorded call that a lesson would have held."""

    run_id: str
    call: str


def new_lesson(
    text: str,
    avoid: str | Iterable[str] = (),
    use: str = "",
    *,
    project: str = "",
    machine: str = "",
    origin: "TaughtOrigin" = "taught",
) -> TaughtLesson:
    """Checks the words, and stores nothing. Give `project`, or else `machine` for all of that machine's projects."""
    text, use = _line(text, "the lesson's text", MAX_TEXT), _line(use, "`use`", MAX_COMMAND)
    if not text:
        raise InputError("the lesson's text is empty. Say what an agent should know, in a sentence or two.")
    if not isinstance(avoid, Iterable) or isinstance(avoid, bytes | dict):
        raise InputError("`avoid` must be a command or a list of commands")
    avoided = tuple(dict.fromkeys(_pattern(each) for each in ([avoid] if isinstance(avoid, str) else avoid)))
    if len(avoided) > MAX_AVOIDED:
        raise InputError(f"a lesson can avoid at most {MAX_AVOIDED} commands")
    if use and (clash := avoided_by(read_action("bash", {"command": use}), avoided, use)):
        raise InputError(f"the lesson says to use {code(use)}, but avoiding {code(clash)} would hold that")
    risk = _risk(text, use)
    return TaughtLesson(
        id=digest("taught", project or machine, text, size=5),
        source="",
        project=project,
        machine="" if project else machine,
        origin=origin,
        status="active" if origin == "taught" else "draft",
        text=text,
        avoid=avoided,
        instead=use,
        risk=risk.level,
        risk_reason=risk.key,
        at=time.time(),
    )


def teach(store: Store, lesson: TaughtLesson, reviewer: str | None = None) -> TaughtLesson:
    """A person's lesson replaces an earlier one with the same text, even a retired one."""
    with store.transaction("lessons"):
        store.taught.save(lesson)
        store.lessons.save(LessonReview(lesson.id, "active", lesson.version, time.time(), ""))
        store.lessons.add_to_history(lesson.id, "teach", reviewer)
    return lesson


def propose(store: Store, lesson: TaughtLesson) -> TaughtLesson:
    """Stores a lesson to wait for review. It never replaces one that a person has taught or decided on."""
    with store.transaction("lessons"):
        if decided := next(
            (each for each in store.taught.all() if each.id == lesson.id and each.status != "draft"), None
        ):
            return decided
        # Sharing moves a lesson to the file. Stored here again, it would be active under its old approval.
        if review := store.lessons.all().get(lesson.id):
            return lesson._replace(status=review.status)
        lesson = lesson._replace(origin="proposed", status="draft")
        store.taught.save(lesson)
    return lesson


def would_have_held(store: Store, lesson: TaughtLesson) -> list[Match]:
    calls = dict.fromkeys(
        (word, index, call)
        for word in dict.fromkeys(_program_word(each) for each in lesson.avoid)
        for index, call in enumerate(
            store.taught.calls_with(word, lesson.project, lesson.machine, SEARCHED_CALLS)
        )
    )
    matches = []
    for word, _, (run_id, tool, text) in calls:
        action = read_action(tool, {} if text.startswith(tool) else {"command": text})
        if (pattern := avoided_by(action, lesson.avoid, lesson.instead)) and _program_word(pattern) == word:
            matches.append(Match(run_id, text))
    return matches + _refused_matches(store, lesson)


def _refused_matches(store: Store, lesson: TaughtLesson) -> list[Match]:
    """A call that a person refused never ran, so it is not among a run's calls."""
    from hotstove.learning.corrections import refusals_of

    return [
        Match(run.id, one_line(each.script, MAX_COMMAND))
        for run in store.runs.with_refusals(lesson.project or None)
        for each in refusals_of(run)
        if lesson.machine in ("", run.machine)
        and not each.is_a_call
        and avoided_by(read_action("bash", {"command": each.script}), lesson.avoid, lesson.instead)
    ]


def _program_word(pattern: str) -> str:
    return key_words(read_shell(pattern)[0].argv[0])[0]


def _line(value: object, name: str, limit: int) -> str:
    """A person's words are never changed, apart from white space, so a secret is refused."""
    if not isinstance(value, str):
        raise InputError(f"{name} must be text, not {type(value).__name__}")
    if len(value) > limit:
        raise InputError(f"{name} has {len(value):,} characters; the limit is {limit}")
    line = " ".join(value.split())
    if plain(line) != line:
        raise InputError(f"{name} holds a control character or an invisible one")
    if redact(line) != line:
        raise InputError(f"{name} seems to hold a secret: {redact(line)}")
    return line


def _pattern(value: object) -> str:
    pattern = _line(value, "`avoid`", MAX_COMMAND).strip("`")
    commands = read_shell(pattern)
    if placeholder := re.search(r"<[\w -]+>|\[[\w -]+\]| \.\.\.$|\*", pattern):
        raise InputError(
            f"`avoid` has no wildcards or placeholders, so leave {code(placeholder[0])} out of {code(pattern)}. "
            "Further arguments match anyway."
        )
    if (
        ", " in pattern
        or len(commands) != 1
        or not commands[0].argv
        or commands[0].argv[0].startswith("-")
        or commands[0].redirects
    ):
        raise InputError(
            f"`avoid` takes one command, such as `npm install`, and {code(pattern)} is not one. Give each command by itself."
        )
    return pattern


def _risk(text: str, use: str) -> Risk:
    if hazards := hazards_in_prose(text):
        return highest([high(hazards), *([risk_of_script(use)] if use else [])])
    return risk_of_script(use) if use else low("only-says")
