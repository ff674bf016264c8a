"""Runs that say they failed without naming a fault: test totals, linters, git's refusals."""

from hotstove.causes.records import Diagnosis
from hotstove.causes.rules import Hit, Rule, says


def _tests(hit: Hit) -> Diagnosis | None:
    title = hit.case.title()
    # If the exit status shows no failure, a count of failures may be a report on something else.
    if hit.case.outcome.ok and not any(sign in title for sign in ("test", "spec", "check", "tox", "mocha")):
        return None
    return hit.found("test-failure", title)


def _no_tests(hit: Hit) -> Diagnosis | None:
    if hit.case.outcome.exit_code not in (4, 5):
        return None
    return hit.found("missing-target", "pytest tests that match", scope="run")


def _exists(hit: Hit) -> Diagnosis:
    is_path = "/" in hit.value or any(
        word in hit.line.lower() for word in ("path", "dir", "file", "destination")
    )
    name = hit.resolve(hit.value) if is_path else hit.value
    return hit.found("exists", name, name)


def _lint(hit: Hit) -> Diagnosis:
    return hit.found("lint", hit.case.title())


RULES = (
    Rule(
        "a test run fails",
        "failed|failing|failure|failures|error in|errors in|[fail]|... fail",
        r"\b[1-9]\d* (?:failed|failing|failures?)\b|^FAILED \(|\b[1-9]\d* errors? in [\d.]+ ?s|\[FAIL\]"
        r"|\.\.\. FAIL$",
        _tests,
    ),
    Rule(
        "a test fails",
        "___ error at|___ test",
        r"^_+ (?:ERROR at \w+ of )?([\w.]*test\w+)\S* _+$",
        says("test-failure"),
    ),
    Rule("no test was selected", "deselected|no tests ran|warnings in", "", _no_tests),
    Rule(
        "a linter has findings",
        "rated at|would reformat|would be reformatted|problem|problems|found|.py:|style issues|diff in",
        r"rated at -?\d\.|would (?:be )?reformat|✖ \d+ problem|^found [1-9]\d* errors?"
        r"|\.py:\d+:\d+: [A-Z]+\d+|code style issues|^Diff in ",
        _lint,
    ),
    Rule(
        "nothing to commit",
        "nothing to commit|nothing added to commit|no changes added to commit",
        "",
        lambda hit: None if hit.case.outcome.ok else hit.found("conflict", "nothing to commit", scope="run"),
    ),
    Rule("empty stash", "no stash entries", "", says("conflict", "empty stash", scope="run")),
    Rule("something already exists", "already exists", r"<q> already exists", _exists),
)
