"""Puts lessons into words."""

from hotstove.causes.kinds import headline, kind_of
from hotstove.lessons.lesson import Lesson
from hotstove.lessons.quoting import quotation
from hotstove.messages.wording import code, command_code, count, listed, sentence
from hotstove.privacy.smuggled import WITHHELD
from hotstove.store.causes import Cause

MAX_SUBJECT = 110
MAX_EXAMPLE = 160
MAX_VALUE = 50
MISSING = ("program", "module", "package", "path", "variable", "ref", "target", "tool")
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
    "rewrite ",
    "read",
)


def line_of(lesson: Lesson, project: str | None = None) -> str:
    """What the agent is about to do, and how it works here. Examples stay within their `project`."""
    if lesson.kind == "warning":
        kind = kind_of(lesson.causes[0].kind)
        names_the_command = kind.lacks == "time" and kind.about == "command"
        is_clear = kind.lacks in MISSING or names_the_command or lesson.doing.split(" ")[0] in lesson.text
        lead = "" if is_clear else f"{code(lesson.doing)} fails: "
        return f"{sentence(lead + lesson.text)} ({_runs_of_warning(lesson)})."
    if lesson.kind not in ("fix", "recipe"):
        return lesson.text
    if lesson.kind == "fix" and _replaces_what_is_missing(lesson):
        return (
            f"{sentence(fact_of(lesson.causes[0]))}, so {remedy_of(lesson, project)} ({record_of(lesson)})."
        )
    return (
        f"{sentence(advice_of(lesson, project))} ({record_of(lesson)}).{caveat_of(lesson)}{_reason(lesson)}"
    )


def lasting_line_of(lesson: Lesson) -> str:
    """Its line without the count of runs, which would soon be out of date in a shared file."""
    record = _runs_of_warning(lesson) if lesson.kind == "warning" else record_of(lesson)
    return line_of(lesson, lesson.project).replace(f" ({record})", "")


def _runs_of_warning(warning: Lesson) -> str:
    """Such as "2 runs here, 11 in all": the counts of `hotstove causes` with `--project` and without."""
    if not warning.elsewhere:
        return count(warning.tried, "run")
    if here := warning.tried - warning.elsewhere:
        return f"{count(here, 'run')} here, {warning.tried:,} in all"
    return count(warning.tried, "run") + ("" if warning.scope == "machine" else " in other projects")


def _replaces_what_is_missing(fix: Lesson) -> bool:
    is_missing = kind_of(fix.causes[0].kind).lacks in ("program", "target", "path")
    return is_missing and len(fix.causes) == 1 and fix.key.startswith(("use ", "through ", "without "))


def advice_of(lesson: Lesson, project: str | None = None) -> str:
    """Such as: with `git commit`, add `-s`, as in `git commit -s -m wip`."""
    occasion, remedy = occasion_of(lesson), remedy_of(lesson, project)
    if occasion.startswith("with ") and remedy.startswith("run it "):
        occasion, remedy = "", f"run {code(lesson.doing)} {remedy.removeprefix('run it ')}"
    return ", ".join(filter(None, (lesson.place, occasion, remedy)))


def occasion_of(lesson: Lesson) -> str:
    if lesson.kind == "recipe":
        checks = lesson.goal == "test" and lesson.doing.endswith("check")
        return "to run the checks" if checks else _GOALS.get(lesson.goal, f"for {code(lesson.doing)}")
    if (
        lesson.doing in ("", "cd")
        or lesson.key.startswith("under ")
        or f"`{lesson.doing}`" in lesson.text
        or any(mark.startswith("starts:") for mark in lesson.avoids)
    ):
        return ""
    return f"{'before' if lesson.text.endswith(' first') else 'with'} {code(lesson.doing)}"


def remedy_of(lesson: Lesson, project: str | None = None) -> str:
    """The remedy, with an example where its words leave something open."""
    text = lesson.text.removesuffix(" first") if occasion_of(lesson).startswith("before") else lesson.text
    if lesson.others:
        return f"{text}, and likewise for {listed(list(map(code, lesson.others)))}"
    at_home = project is None or project in lesson.projects[:1]
    if not (at_home and _needs_its_example(lesson)):
        return text
    return f"{text.removesuffix(' in another way')}{'' if text.endswith(' way') else ','} as in {command_code(lesson.worked_call)}"


def record_of(lesson: Lesson) -> str:
    if lesson.tried == 1:
        return "seen once"
    return f"worked in {lesson.worked} {'' if lesson.worked == lesson.tried else f'of {lesson.tried} '}runs"


def caveat_of(lesson: Lesson) -> str:
    """Says which of its words are only an example."""
    values = [word for word in lesson.varying if len(word) <= MAX_VALUE]
    if lesson.kind == "recipe" and (lesson.goal == "commit" or len(lesson.varying) > 2):
        return " Put in your own values."
    return (
        f" The value {code(values[0])} varies."
        if len(values) == 1
        else " The values vary."
        if lesson.varying
        else ""
    )


def fact_of(cause: Cause) -> str:
    quoted = quotation(cause.subject, MAX_SUBJECT)
    if cause.kind == "bad-argument" and quoted == f"({WITHHELD})":
        # `pip install --x` reads as an order. Its program and its last word are quoted apart, as two names.
        names = [quotation(word, MAX_VALUE) for word in cause.subject.replace(":", " ").split()]
        if WITHHELD in names[0] + names[-1] or names[-1] != cause.need:
            return headline("unknown", quoted, cause.place)
        quoted = f"{names[0]} {names[-1]}"
    return headline(cause.kind, quoted, cause.place)


def _needs_its_example(fix: Lesson) -> bool:
    example = fix.worked_call
    if (
        not example
        or fix.example_is_risky
        or len(example) > MAX_EXAMPLE
        or fix.text.endswith((" first", " ...`"))
    ):
        return False
    is_of_a_tool = example.startswith(f"{fix.doing} {{") or any(
        "argument:" in mark for mark in fix.uses | fix.avoids
    )
    if is_of_a_tool or all(key.startswith(_PLAIN_FIXES) for key in fix.key.split(" & ")):
        return False
    if set(example.split()) <= {*fix.doing.split(), *fix.text.replace("`", " ").split()}:
        return False
    return not (fix.key.startswith(("use ", "through ")) and _is_a_plain_swap(fix))


def _is_a_plain_swap(fix: Lesson) -> bool:
    """Whether the example would only show one word put for another."""
    quoted = fix.text.split("`")[1::2]
    if len(quoted) == 2 and fix.failed_call.replace(quoted[1], quoted[0], 1) == fix.worked_call:
        return True
    return (
        kind_of(fix.causes[0].kind).lacks == "program"
        and fix.goal not in _GOALS
        and ", then " not in fix.text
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
    known = [
        cause for cause in lesson.causes if cause.kind != "unknown" and kind_of(cause.kind).scope != "run"
    ]
    if "reword" in lesson.key:
        return _quoted_rules(lesson)
    if (
        not known
        or lesson.key.startswith(("under ", "slashes", "rewrite NAME="))
        or (kind_of(known[0].kind).lacks == "argument" and lesson.doing)
    ):
        return ""
    alike = {cause.subject for cause in known if cause.kind == known[0].kind}
    fact = fact_of(known[0]).removesuffix(f" {lesson.place}")
    return f" Earlier tries failed{', for example,' if len(alike) > 1 else ''} because {fact}."


def _quoted_rules(lesson: Lesson) -> str:
    """A hook's complaint often states its rule better than one example can."""
    quotes = [
        code(quotation(cause.subject, MAX_SUBJECT), 2 * MAX_SUBJECT)
        for cause in lesson.causes
        if cause.kind == "unknown"
    ]
    return f" Other tries were refused with {listed(quotes[:2])}." if quotes else ""
