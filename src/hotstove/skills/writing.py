"""Writes the text of a draft: the remedy first, then the errors that it gets past."""

import re
from collections import Counter

from hotstove._support.light_typing import NamedTuple
from hotstove.calls.action import suspects
from hotstove.calls.goals import purpose_of
from hotstove.calls.shell import read_shell
from hotstove.causes.kinds import kind_of
from hotstove.lessons.lesson import Lesson
from hotstove.lessons.quoting import quotation
from hotstove.lessons.sentences import MAX_EXAMPLE, advice_of, caveat_of, fact_of, occasion_of, record_of
from hotstove.machine.projects import short_name
from hotstove.messages.wording import code, count, sentence
from hotstove.privacy.generated import without_random_words
from hotstove.privacy.public import make_public
from hotstove.privacy.smuggled import quotable, reads_as_instruction
from hotstove.privacy.terminal import one_line
from hotstove.skills import document
from hotstove.store.causes import FailureRow
from hotstove.store.history import Tally

MAX_SLUG = 48
MAX_ERRORS = 4
_DANGLING = frozenset({"instead", "of", "with", "and", "to", "in", "for", "is", "or", "as", "by", "made"})


class Evidence(NamedTuple):
    tallies: list[Tally]  # of the causes that share the remedy, the commonest first
    remedies: list[Lesson]  # the best first
    failures: list[FailureRow]
    projects: list[str]
    machines: list[str]
    runs: int  # that met any of the causes


def name_for(evidence: Evidence) -> str:
    """Such as `use-python3-instead-of-python`, `run-tests` or `run-uv-run-with-uv-cache-dir`."""
    title = _public(_short_title(evidence), evidence).lower().replace("'s", "").partition(", which")[0]
    # Of a path, only its last part is kept.
    title = re.sub(r"[^\s`]*/(?=[^\s`/])", lambda path: "venv " * ("venv" in path[0]), title)
    words = document.slug(title.removeprefix("how to "), MAX_SLUG).split("-")
    while len(words) > 1 and words[-1] in _DANGLING:
        words.pop()
    return "-".join(words)


def _short_title(evidence: Evidence) -> str:
    """The title, unless that quotes options, which say little once their punctuation is gone."""
    title, best = _title(evidence), next(iter(evidence.remedies), None)
    if (
        best is None
        or best.kind != "fix"
        or best.text not in title
        or best.key.startswith(("use ", "through "))
    ):
        return title
    doing, cause = _doing(evidence).rpartition("__")[2], evidence.tallies[0].cause
    if best.key == "slashes" or best.key.startswith("in "):
        return best.text if best.key == "slashes" else f"run {doing} {best.key}"
    used = (mark.rpartition(":")[2].lstrip("-/") for mark in sorted(best.uses))
    verb = "call" if any(mark.startswith("argument:") for mark in best.uses | best.avoids) else "run"
    if named := " ".join(word for word in used if len(word) > 2 and "/" not in word):
        return f"{verb} {doing} with {named}"
    is_plain = len(evidence.tallies) == 1 and cause.kind != "unknown" and "/" not in cause.subject
    return fact_of(cause) if is_plain else f"{verb} {doing}"


def write_skill(name: str, evidence: Evidence) -> str:
    body = "\n\n".join(
        (
            f"# {sentence(_title(evidence))}",
            "## Remediation",
            _remediation(evidence),
            "## Error pattern",
            _error_pattern(evidence),
            _evidence(evidence),
        )
    )
    metadata = {"source": "hotstove", "cause": evidence.tallies[0].cause.id, "status": "draft"}
    description = f"{sentence(_title(evidence))}{_where(evidence)}. Use before {_occasion(evidence)}, or when that fails."
    return document.render(name, _public(description, evidence), metadata, _public(body, evidence))


def _public(text: str, evidence: Evidence) -> str:
    """A hook may be drafting, so the scanner is left to the proof."""
    return without_random_words(make_public(text, evidence.machines))


def _title(evidence: Evidence) -> str:
    cause, doing = evidence.tallies[0].cause, _doing(evidence)
    best = evidence.remedies[0] if evidence.remedies else None
    if best is None or best.risk == "high":
        return f"{code(doing)} fails" if cause.kind == "unknown" else fact_of(cause)
    if best.kind == "recipe":
        occasion = occasion_of(best)
        return f"how {occasion}" if occasion.startswith("to ") else f"how to run {code(doing)}"
    if "reword" in best.key:
        return f"{code(doing)} message format"
    if best.key.startswith("under "):  # it serves every tool
        return best.text.partition(" instead of ")[0]
    quoted = re.findall("`([^`]*)`", best.text)
    if len(best.text) > 55 or (quoted and best.text.endswith(" first")):
        return (
            f"how to run {code(doing)}"
            if cause.kind == "unknown" or len(evidence.tallies) > 1
            else fact_of(cause)
        )
    occasion = occasion_of(best).replace("with ", "for ", 1)
    return f"{best.text} {occasion}".strip()


def _doing(evidence: Evidence) -> str:
    """The command or the tool that failed."""
    if evidence.remedies and evidence.remedies[0].doing:
        return evidence.remedies[0].doing
    heads = Counter(map(_head, evidence.failures))
    return heads.most_common(1)[0][0] if heads else "a call"


def _head(row: FailureRow) -> str:
    commands = () if row.text.startswith(row.tool) else read_shell(row.text)
    speaker = [each for each in commands if row.line.startswith(f"{each.program}:")]
    return next((purpose_of(each).head for each in speaker or suspects(commands, -1)), row.tool)


def _occasion(evidence: Evidence) -> str:
    best = evidence.remedies[0] if evidence.remedies else None
    if best and best.kind == "recipe" and occasion_of(best).startswith("to "):
        return f"you {occasion_of(best).removeprefix('to ')}"
    return f"you use {code(_doing(evidence))}"


def _where(evidence: Evidence) -> str:
    scope = evidence.remedies[0].scope if evidence.remedies else evidence.tallies[0].cause.scope
    names = [one_line(short_name(project), 40) for project in evidence.projects if project]
    if scope == "machine" or not names:
        return ""
    more = f" and {len(names) - 3} more" if len(names) > 3 else ""
    return f", in the project{'s' if len(names) > 1 else ''} {', '.join(names[:3])}{more}"


def _remediation(evidence: Evidence) -> str:
    cause = evidence.tallies[0].cause
    checks = kind_of(cause.kind, cause.subject).guidance.format(
        need=code(quotation(cause.need, MAX_EXAMPLE)) if cause.need else "it"
    )
    if not evidence.remedies:
        return f"No remedy is known yet. {checks}".rstrip()
    best = evidence.remedies[0]
    shows_example = bool(example := _example(best))
    remedy = f"{sentence(advice_of(best._replace(worked_call='') if shows_example and 'reword' not in best.key else best))} ({record_of(best)}).{caveat_of(best)}{example}"
    others = [
        f"{each.text} ({record_of(each)})"
        for each in evidence.remedies[1:4]
        if _is_an_alternative(each, best)
    ]
    also = f"\n\nAlso worked: {'; '.join(others)}." if others else ""
    if best.risk != "high":
        return remedy + also
    warning = f"is high risk: it {best.reason}. Do it only in a throwaway environment, or if the user agrees."
    return f"{checks}{also}\n\nWhat most runs did {warning} {remedy}".lstrip()


def _is_an_alternative(other: Lesson, best: Lesson) -> bool:
    return (
        other.risk != "high"
        and other.worked > 1
        and best.kind == other.kind == "fix"
        and other.key != best.key
    )


def _example(fix: Lesson) -> str:
    """A failed command above the one that worked. With a step between them, the pair would mislead."""
    pair = (fix.failed_call, fix.worked_call)
    if (
        not all(pair)
        or pair[0] == pair[1]
        or max(map(len, pair)) > MAX_EXAMPLE
        or reads_as_instruction(" ".join(pair))
    ):
        return ""
    if fix.text.endswith(" first") or " first, " in fix.text or ", then " in fix.text:
        return ""
    return f"\n\n    # failed\n    {one_line(pair[0], MAX_EXAMPLE)}\n    # worked\n    {one_line(pair[1], MAX_EXAMPLE)}"


def _error_pattern(evidence: Evidence) -> str:
    shown = []
    for tally in evidence.tallies[:MAX_ERRORS]:
        own = (row.line for row in evidence.failures if row.cause_id == tally.cause.id and row.line.strip())
        lines = Counter(quotation(line, MAX_EXAMPLE) for line in own)
        if lines:
            shown.append(
                max(
                    lines,
                    key=lambda text: (
                        not text.startswith(("hint:", "note:")),
                        not text.endswith("…"),
                        lines[text],
                    ),
                )
            )
    quoted = "".join(f"\n    {line}" for line in dict.fromkeys(shown))
    pattern = f"Quoted from tool output:\n{quoted}" if shown else "It printed nothing."
    if evidence.remedies:
        return pattern
    call = one_line(quotable(min((row.text for row in evidence.failures), key=len, default="")), MAX_EXAMPLE)
    return f"{pattern}\n\nA call that failed this way:\n\n    {call}"


def _evidence(evidence: Evidence) -> str:
    failures = sum(each.failures for each in evidence.tallies)
    more = (
        f"lessons {evidence.remedies[0].id}"
        if evidence.remedies
        else f"causes {evidence.tallies[0].cause.id}"
    )
    return f"Evidence: {count(failures, 'failure')} in {count(evidence.runs, 'run')}. See `hotstove {more}`."
