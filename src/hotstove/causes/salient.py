"""Choosing the line of unfamiliar output that best says what went wrong."""

from collections import Counter

from hotstove.calls.paths import basename
from hotstove.calls.programs import names
from hotstove.causes.case import Case
from hotstove.causes.text import words

SURE = 4  # the score of a line that calls itself an error

_MARKS = ("✗", "×", "✖", "❌")
_SEVERITIES = names("error fatal err e critical panic failed failure fail abort severe")
_TROUBLE = words(
    "error fatal cannot unable failed fails failure invalid denied missing not no unknown unsupported bad "
    "unexpected refused refusing rejected illegal expired exceeded exceeds corrupt corrupted broken must "
    "required requires mismatch wrong t malformed incompatible conflict already too aborting aborted sorry "
    "undefined unrecognized unavailable insufficient incorrect exhausted disabled ignored forbidden never"
)
_OPENINGS = ("could not ", "couldn't ", "cannot ", "can't ", "unable to ", "failed to ")
_LEVELS = ('"level":"error"', '"level": "error"', '"level":"fatal"', "level=error", "level=fatal")
_CHATTER = (
    *("warning", "warn", "w: ", "hint", "note", "help", "info", "debug", "trace ", "notice", "usage", "+ "),
    *("at ", 'file "', "try '", "see ", "for more", "run '", "use ", "npm warn", "npm notice", "> ", "$ "),
    *("real ", "user 0m", "sys ", "traceback", "node.js v", "raise ", "throw ", "<", "please ", "^", "==="),
    *("___", "output exceeded", "requirement already", "skipping", "compiling", "downloading"),
)
# Wrappers and summaries say that something failed, never what.
_ECHOES = (
    *("make: ***", "]: ***", "calledprocesserror", "non-zero exit", "command failed", "exit status"),
    *("exit code", "with status", "with code", "exited with", "returned status", "previous error", "exit:"),
    *("complete log", "not recoverable", "build failed", "build failure", "aborting due", "elifecycle"),
    *("npm error code", "lifecycle script", "npm error path", "npm error command", "ing directory"),
    *("see above", "[help 1]", " 0 errors", " 0 failed", "no errors", "no issues", ": ok", "... ok"),
    *("... skipped", "dependency resolver does not", "tcsetattr", " passed"),
)
_DETAILS = ("caused by", "reason", "detail", "because")
_NO_DIGITS = str.maketrans("", "", "0123456789")
_FEW = 8


def salient(case: Case) -> tuple[int, str]:
    """The line's score, and the line. 0 is a line that may be the complaint; -1 means there is none."""
    lines = _own_lines(case)
    speakers = {command.program for command in case.action.commands} | {*map(basename, case.argv()[:1])}
    # Progress lines repeat with other numbers in them.
    shapes = Counter(line.translate(_NO_DIGITS) for line in set(lines))
    scored = []
    for index, line in enumerate(lines):
        if index and lines[index - 1].lstrip().startswith('File "') and line.startswith(" "):
            continue
        score = _score(line[:400], speakers, case.is_shell)
        if score >= SURE or (score >= 0 and shapes[line.translate(_NO_DIGITS)] == 1):
            scored.append((score, index))
    if not scored:
        return -1, ""
    best = max(score for score, _ in scored)
    tied = [index for score, index in scored if score == best]
    if best > 0 or not case.is_shell:
        return best, _with_detail(lines, tied[0])
    if len(tied) > _FEW and not case.inner:
        is_complaint = tied[-1] == len(lines) - 1 and _names_its_program(lines[-1])
        return (0, lines[-1].strip()) if is_complaint else (-1, "")
    # Take the longest line. Its position would depend on what a wrapper prints around the message.
    return 0, _with_detail(lines, max(tied[:_FEW], key=lambda index: len(lines[index].split())))


def _names_its_program(line: str) -> bool:
    """Whether the line reads like `shipit: there is no such target`."""
    speaker, _, message = line.partition(": ")
    return speaker.replace("-", "").isalpha() and message.count(" ") > 2


def _own_lines(case: Case) -> list[str]:
    """The lines that came after a wrapper's echo of the command."""
    lines = [line for line in case.text.split("\n") if line.strip()]
    if case.inner:
        echoes = [index for index, line in enumerate(lines) if line[:2] == "+ " or line == case.inner]
        if echoes and echoes[-1] + 1 < len(lines):
            lines = lines[echoes[-1] + 1 :]
    return lines[:40] + lines[40:][-80:]


def _with_detail(lines: list[str], index: int) -> str:
    """A line, with the next where that completes it: what follows a colon, or "Caused by"."""
    line = lines[index].strip()
    for following in lines[index + 1 : index + 3]:
        if not line.endswith(":") and not following.strip().lower().startswith(_DETAILS):
            break
        line += " " + following.strip()
    return line


def _score(line: str, speakers: set[str], from_shell: bool) -> int:
    lower = line.lower()
    bare = without_stamps(lower).lstrip("[")
    if not any(map(str.isalpha, bare)) or (from_shell and _is_noise(lower, bare)):
        return -1
    present = words(" ".join(word for word in lower.split() if "/" not in word and "_" not in word))
    score = 0 if _TROUBLE.isdisjoint(present) else 2
    speaker, colon, message = bare.partition(": ")
    from_program = bool(colon) and basename(speaker) in speakers
    if _has_error_label(lower, bare, message) or (from_program and _is_error_code(message)):
        score = 5 if bare.count(" ") > 1 else 3
    elif bare.startswith(_OPENINGS) or message.startswith(_OPENINGS):
        score = SURE
    elif from_program:
        score += 2
    elif colon and score and " " not in speaker:
        score += 1
    return score - 2 if score >= 2 and line.startswith(("    ", "\t")) else score


def _is_noise(lower: str, bare: str) -> bool:
    """Whether the line is a warning, progress, a single word, or a summary that names no fault."""
    if bare.startswith(_CHATTER) or "warning: " in bare or " " not in bare:
        return True
    return any(phrase in lower for phrase in _ECHOES)


def _has_error_label(lower: str, bare: str, message: str) -> bool:
    if is_severity(bare.partition(" ")[0]) or is_severity(message.partition(" ")[0] or " "):
        return True
    return any(level in lower for level in _LEVELS)


def _is_error_code(message: str) -> bool:
    """Whether a lower-case message starts with a code such as `E412`."""
    word = message.partition(" ")[0].strip("[]:")
    return word.rstrip("0123456789") in ("e", "err", "e-", "err-") and word[-2:].isdigit()


def is_severity(word: str) -> bool:
    """Whether a lower-case word is a label such as `error:` or `[fatal]`."""
    return word in ("error", "fatal", *_MARKS) or (word[-1:] in "]:!" and word.strip("[]:!") in _SEVERITIES)


def without_stamps(line: str) -> str:
    """`line` from its first word that is not a time, a process id or a counter."""
    parts = line.split()
    for index, part in enumerate(parts):
        core = part.strip("[]():#-|").lower()
        if core and core != "pid" and not core[0].isdigit():
            return " ".join(parts[index:])
    return ""
