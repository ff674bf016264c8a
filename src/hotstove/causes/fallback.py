"""The cause of a failure that no rule knows: the line that best describes it, without times, ids and counts."""

from hotstove.calls import programs
from hotstove.calls.goals import purpose_of
from hotstove.calls.paths import basename
from hotstove.causes.case import Case
from hotstove.causes.file_words import data_files, is_code
from hotstove.causes.records import Diagnosis
from hotstove.causes.salient import SURE, is_severity, salient, without_stamps
from hotstove.causes.text import shorten
from hotstove.causes.volatile import is_scratch, is_temporary, steady

_TIMED_OUT, _NOT_FOUND = 124, 127
_SIGNALS = {132: "illegal instruction", 134: "aborted", 135: "bus error", 137: "killed"}
_SIGNALS |= {136: "arithmetic fault", 139: "segmentation fault"}


def fallback(case: Case) -> Diagnosis:
    code = case.outcome.exit_code or 0
    code = 128 - code if code < -1 else code
    relayed = [
        each
        for each in (_TIMED_OUT, *_SIGNALS)
        if case.text.rstrip(".").endswith((f"Error {each}", f"status {each}"))
    ]
    code = relayed[0] if relayed else code
    position = case.position()
    title = case.title(position)
    score, line = salient(case)
    shown = shorten(line or case.text.rstrip().rpartition("\n")[2])
    status = f"exit status {code}"
    if code == _TIMED_OUT:
        title, position = case.slow_command()
        return Diagnosis("timeout", title, "project", shown, status, "", True, None, position)
    if code in _SIGNALS and score < SURE:
        return Diagnosis(
            "crash", f"{title}: {_SIGNALS[code]}", "run", shown, status, "", True, None, position
        )
    if code == _NOT_FOUND and not line and position >= 0 and "/" not in (case.argv(position) or ("/",))[0]:
        name = case.argv(position)[0]
        return Diagnosis("missing-command", name, "machine", shown, status, name, False, None, position)
    ran_tests = (
        position >= 0
        and " passed" in case.lower
        and purpose_of(case.action.commands[position]).goal == "test"
    )
    if ran_tests:
        return Diagnosis(
            "test-failure", title, "run", shown, "tests ran, and not all passed", "", True, None, position
        )
    if line:
        return _from_line(case, line, score)
    subject = (
        f"{_silent_command(case, position)}: {status if code else 'no message'}{_operand(case, position)}"
    )
    return Diagnosis("unknown", subject, "run", shown, "same command and status", "", True, None, position)


def _silent_command(case: Case, position: int) -> str:
    """If a script fails without a message, nothing shows which of its commands failed."""
    is_unclear = position < 0 and len({case.title(index) for index in case.working()}) > 1
    return f"script ending in {case.title()}" if is_unclear else case.title(position)


def plain_complaint(case: Case) -> Diagnosis | None:
    """A diagnosis, if a line is labelled as an error. This is for calls whose exit status shows no failure."""
    score, line = salient(case)
    return _from_line(case, line, score) if score >= SURE else None


def _from_line(case: Case, line: str, score: int) -> Diagnosis:
    position = case.position(line)
    parts = _message(line)
    subject = steady(" ".join(_resolved(case, part, position) for part in parts)).rstrip(".:") or line
    scope = "project"
    if case.is_shell:
        if not any(mark in part.rstrip(".") for part in parts[1:] for mark in "'\"`/._"):
            subject += _operand(case, position)
        program = "".join(programs.unwrap(case.argv(position))[:1])
        inline = programs.plain_name(program) in ("python", "node", "ruby", "perl")
        if score == 0 or inline or is_scratch(program) or is_temporary(program):
            scope = "run"
    else:
        subject = f"{case.tool}: {subject}"
    subject = shorten(subject, 200)
    return Diagnosis("unknown", subject, scope, shorten(line), "same message", "", True, None, position)


def _message(line: str) -> list[str]:
    """The words of a line, without what differs between ways of starting one program."""
    parts = without_stamps(line[:400]).replace(" : ", ": ", 1).split()
    speaker = parts[0][:-1] if parts and parts[0].endswith(":") else ""
    if basename(speaker) in programs.ANY_SHELL or (is_temporary(speaker) and speaker.endswith(".sh")):
        parts = without_stamps(" ".join(parts[2 if parts[1:2] == ["line"] else 1 :])).split()
    elif "/" in speaker and not data_files(speaker):
        parts[0] = basename(parts[0])
    text = " ".join(part for index, part in enumerate(parts) if index > 1 or not is_severity(part.lower()))
    if text[:1] == text[-1:] == '"' and '"' not in text[1:-1].replace('\\"', ""):
        return _message(text[1:-1].replace('\\"', '"'))
    return text.split()


def _operand(case: Case, position: int) -> str:
    """The file of data that the command was given, for a message that does not name it."""
    files = data_files(" ".join(case.argv(position)[1:])[:1_000])
    return f" ({steady(case.resolve(files[0], position))})" if files else ""


def _resolved(case: Case, word: str, position: int) -> str:
    """`word` with a path in it resolved, so that relative and absolute spellings agree."""
    core = word.strip("()[],;'\"`").rstrip(".:'\"`").partition(":")[0]
    if "://" in word:
        return word.partition("?")[0].replace("127.0.0.1", "localhost")
    if core and (is_code(core) or data_files(core) == [core] or ("/" in core and core in case.request)):
        return word.replace(core, case.resolve(core, position), 1)
    return word.replace("127.0.0.1", "localhost")
