"""Puts lessons into words."""

from hotstove.causes.kinds import KINDS, headline
from hotstove.lessons.lesson import Lesson
from hotstove.messages.wording import code, command_code, count, listed, sentence
from hotstove.privacy.terminal import one_line
from hotstove.store.causes import Cause

MAX_SUBJECT = 110
MAX_EXAMPLE = 160
_GOALS = {
    "test": "to run the tests",
    "lint": "to lint",
    "format": "to format",
    "build": "to build",
    "install": "to install",
    "commit": "to commit",
}
# Their wording says it all, so an example would only add words.
_PLAIN_FIXES = (
    "set ",
    "drop ",
    "without ",
    "sudo",
    "under ",
    "unpin",
    "longer",
    "background",
    "wait",
    "read",
)


def line_of(lesson: Lesson, project: str | None = None) -> str:
    """What the agent is about to do, and how it works here. Examples stay within their `project`."""
    if lesson.kind == "warning":
        is_clear = lesson.causes[0].kind.startswith("missing-") or lesson.doing.split(" ")[0] in lesson.text
        lead = "" if is_clear else f"{code(lesson.doing)} fails: "
        return f"{sentence(lead + lesson.text)} ({count(lesson.tried, 'run')})."
    if lesson.kind not in ("fix", "recipe"):
        return lesson.text
    if lesson.kind == "fix" and _replaces_what_is_missing(lesson):
        return (
            f"{sentence(fact_of(lesson.causes[0]))}, so {remedy_of(lesson, project)} ({record_of(lesson)})."
        )
    return f"{sentence(advice_of(lesson, project))} ({record_of(lesson)}).{_reason(lesson)}"


def _replaces_what_is_missing(fix: Lesson) -> bool:
    is_missing = fix.causes[0].kind in ("missing-command", "missing-target", "missing-path")
    return is_missing and len(fix.causes) == 1 and fix.key.startswith(("use ", "without "))


def advice_of(lesson: Lesson, project: str | None = None) -> str:
    """Such as: with `git commit`, add `-s`, as in `git commit -s -m wip`."""
    return ", ".join(filter(None, (occasion_of(lesson), remedy_of(lesson, project))))


def occasion_of(lesson: Lesson) -> str:
    if lesson.kind == "recipe":
        checks = lesson.goal == "test" and lesson.doing.endswith("check")
        return "to run the checks" if checks else _GOALS.get(lesson.goal, f"for {code(lesson.doing)}")
    if (
        lesson.doing in ("", "cd")
        or f"`{lesson.doing}`" in lesson.text
        or any(mark.startswith("starts:") for mark in lesson.avoids)
    ):
        return ""
    return f"{'before' if lesson.text.endswith(' first') else 'with'} {code(lesson.doing)}"


def remedy_of(lesson: Lesson, project: str | None = None) -> str:
    """The remedy, with an example where its words leave something open."""
    if lesson.recipe:
        return lesson.text + (" (put in your own values)" if lesson.recipe.varies else "")
    text = lesson.text.removesuffix(" first") if occasion_of(lesson).startswith("before") else lesson.text
    at_home = project is None or lesson.projects == (project,) or project in lesson.projects[:1]
    return (
        f"{text}, as in {command_code(lesson.worked_call)}"
        if at_home and _needs_its_example(lesson)
        else text
    )


def record_of(lesson: Lesson) -> str:
    if lesson.tried == 1:
        return "seen once"
    return f"worked in {lesson.worked} {'' if lesson.worked == lesson.tried else f'of {lesson.tried} '}runs"


def fact_of(cause: Cause) -> str:
    return headline(cause.kind, one_line(cause.subject, MAX_SUBJECT))


def _needs_its_example(lesson: Lesson) -> bool:
    example = lesson.worked_call
    if not example or lesson.example_is_risky or len(example) > MAX_EXAMPLE or f"`{example}`" in lesson.text:
        return False
    if (
        lesson.text.endswith(" first")
        or " ...`" in lesson.text
        or any("argument:" in mark for mark in lesson.uses | lesson.avoids)
    ):
        return False
    if all(key.startswith(_PLAIN_FIXES) for key in lesson.key.split(" & ")) or example.startswith(
        f"{lesson.doing} {{"
    ):
        return False
    old, new = (
        next((mark.removeprefix("starts:") for mark in sorted(marks)), "")
        for marks in (lesson.avoids, lesson.uses)
    )
    plain_swap = lesson.key.startswith("use ") and lesson.failed_call.replace(old, new, 1) == example
    return not (
        plain_swap
        or (
            lesson.causes[0].kind == "missing-command"
            and lesson.goal not in _GOALS
            and ", then " not in lesson.text
        )
    )


def _reason(lesson: Lesson) -> str:
    """Why the remedy is needed, where that helps the agent to adapt it."""
    if lesson.recipe:
        heads = {
            one.cause_id: one.head for one in lesson.recipe.failed if one.lasting and one.head != lesson.doing
        }
        wrong = list(dict.fromkeys(heads[cause.id] for cause in lesson.causes if cause.id in heads))
        rules = _quoted_rules(lesson) if lesson.goal == "commit" else ""
        return rules + (f" {listed(list(map(code, wrong[:2])))} failed." if wrong else "")
    known = [cause for cause in lesson.causes if cause.kind != "unknown" and KINDS[cause.kind].scope != "run"]
    if "reword" in lesson.key:
        return _quoted_rules(lesson)
    if not known or lesson.key.startswith(("under ", "slashes")) or known[0].kind == "bad-argument":
        return ""
    alike = {cause.subject for cause in known if cause.kind == known[0].kind}
    fact = fact_of(known[0]) + (", and the like" if len(alike) > 1 else "")
    return f" Otherwise {fact}."


def _quoted_rules(lesson: Lesson) -> str:
    """A hook's complaint often states its rule better than one example can."""
    quotes = [code(cause.subject, MAX_SUBJECT) for cause in lesson.causes if cause.kind == "unknown"]
    return f" Other tries got {listed(quotes[:2])}." if quotes else ""
