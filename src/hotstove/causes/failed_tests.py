"""Tells the error that made a test fail from errors that the test only logged.

Tests provoke errors on purpose. If a test logs "connection refused" and then finds 2 where it wants 3, the
cause is the failing test. If the refused connection is what it raises, the cause is the service.
"""

import re

from hotstove.calls import programs
from hotstove.calls.goals import purpose_of
from hotstove.causes.case import Case
from hotstove.causes.records import Diagnosis

_ASSERTION = (
    r"(?m)AssertionError|AssertionFailedError|ComparisonFailure|ERR_ASSERTION|^E +assert |[Aa]ssertion .{0,20}failed"
    r"|Failed asserting|^\s*(?:Error: )?expect\(|^[\s#]*[Ee]xpected(?: \w+)?:"
)
_RAISED = r"^E  |(?:Error|Exception)\b|Errno::|^panic: |^(?:FAILED|ERROR) \S+ - |\bErr` value"
_EXCEPTION = r"(?m)^(?:E +)?[\w.]+(?:Error|Exception): .*"
_LOGGED = r"\W{0,8}(?:\d{4}[-/]\d\d[-/]\d\d|\d\d:\d\d:\d\d|time=|level=|(?:level|time|ts)\"|(?:ERROR|CRITICAL)(?::\w|  ))"
_TITLE_OR_EXPECTATION = r"[\s#]*(?:[●✕✖×] |(?:not )?ok \d|FAIL .* > |rspec \./|(?i:expected|received|actual|left|right)(?: \w+)?:)"
# The first group starts what a runner captured from a test. The rest start one of the runner's own reports.
_SECTION = (
    r"(?m)^(-+ Captured .*|\s*console\.\w+$|std(?:out|err) \| )|^_+ .* _+$|^=+ |^\s*● (?!Console)|^\s*FAIL"
)
_GO_MESSAGE = r"(?m)^\s+\w+_test\.go:\d+: "
_GO_BOUNDARY = r"(?m)^\s*(?:--- |=== |FAIL|ok )"
_FAILED_TOTAL = r"(?i)\b[1-9]\d* (?:failed|failing|failures?)\b|\b(?:failures|failed)[:=] ?[1-9]"
_REPORT = r"(?im)^\W*(?:\d+\) |fail|not ok)"
_RELAYS = ("CalledProcessError", "Command failed")


def without_logs(
    case: Case, found: list[tuple[int, Diagnosis]], names_a_test: bool
) -> list[tuple[int, Diagnosis]]:
    """The findings, each with its offset in the output, that are more than a test's log."""
    runs_tests = any(purpose_of(command).goal == "test" for command in case.action.commands)
    if runs_tests and re.search(_FAILED_TOTAL, case.text):
        found = [
            each for each in found if _is_outside_the_tests(case, each[1]) or not _is_early(case.text, *each)
        ]
    asserts = bool(re.search(_ASSERTION, case.text)) and (names_a_test or "assert" in case.lower)
    if not case.is_shell or not (asserts or names_a_test):
        return found
    return [
        (offset, diagnosis)
        for offset, diagnosis in found
        if _is_outside_the_tests(case, diagnosis) or _failed_the_test(case.text, offset, asserts)
    ]


def _is_early(text: str, offset: int, diagnosis: Diagnosis) -> bool:
    """Whether it was printed while the tests ran. Any runner gives its reasons afterwards, in its report."""
    report = re.search(_REPORT, text)
    if report is None or report.start() <= offset or any(relay in text for relay in _RELAYS):
        return False
    return not re.search(_RAISED, diagnosis.line) and diagnosis.line[-30:] not in text[report.start() :]


def _is_outside_the_tests(case: Case, diagnosis: Diagnosis) -> bool:
    """Whether the host or another command of the script reported it, as in `pytest; rg x`."""
    if diagnosis.kind == "timeout":
        return case.outcome.exit_code not in (0, 1, 2)
    speaker = programs.speaker_of(diagnosis.line)
    commands = case.action.commands
    tests = [index for index, command in enumerate(commands) if purpose_of(command).goal == "test"]
    called = {command.program for command in commands[tests[0] if tests else 0 :]}
    if speaker in programs.ANY_SHELL:
        return diagnosis.need.rpartition("/")[2] in called
    return ("git" if speaker == "fatal" else speaker) in called


def _failed_the_test(text: str, offset: int, asserts: bool) -> bool:
    line = text[offset : offset + 1_000].partition("\n")[0]
    if re.match(_LOGGED, line) or re.match(_TITLE_OR_EXPECTATION, line):
        return False
    if "--- FAIL" in text and not line.startswith("panic: "):
        return _is_last_go_message(text, offset, line)
    sections = re.findall(_SECTION, text[:offset])
    if sections and sections[-1]:
        # A child process that failed the test gives its reason in the captured output.
        return not asserts and any(relay in text for relay in _RELAYS)
    raised = [each for each in re.findall(_EXCEPTION, text) if not any(relay in each for relay in _RELAYS)]
    return not (asserts or raised) or bool(re.search(_RAISED, line))


def _is_last_go_message(text: str, offset: int, line: str) -> bool:
    """Go prints `t.Log` and `t.Fatal` alike, so only a test's last message can be trusted to say why it failed."""
    rest = re.split(_GO_BOUNDARY, text[offset + len(line) :], maxsplit=1)[0]
    if not line[:1].isspace() or re.search(_GO_MESSAGE, rest):
        return False
    wants_no_error = re.search(r"(?i)no error|\bnil\b|unexpected err", line)
    return bool(wants_no_error) or not re.search(r"(?i)\b(?:want|wanted|expected)\b", line)
