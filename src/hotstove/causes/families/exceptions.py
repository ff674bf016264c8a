"""Uncaught exceptions and panics."""

import re

from hotstove.calls import programs
from hotstove.calls.paths import basename
from hotstove.causes.frames import frames, is_library
from hotstove.causes.records import Diagnosis
from hotstove.causes.rules import Hit, Rule
from hotstove.causes.text import shorten
from hotstove.causes.volatile import is_scratch, is_temporary, steady

_RELAYS = ("CalledProcessError", "Command failed", "SystemExit")
_CHAINS = ("During handling of the above", "The above exception was")


def _exception(hit: Hit) -> Diagnosis | None:
    name, message = hit.groups[0].rpartition(".")[2], "".join(hit.groups[1:])
    stack = frames(hit)
    if not _is_a_cause(hit, name, has_stack=bool(stack)):
        return None
    if name == "TimeoutExpired":
        command = message.partition("'")[2].partition("' timed out")[0]
        return hit.found("timeout", programs.title([word.strip("[]',") for word in command.split()]) or name)
    own = [(file, function) for file, function in stack if not is_library(file)]
    function = own[0][1].rpartition(".")[2] if own else ""
    place = f" in {function}" if function and not function.startswith("<") else ""
    # Values differ from one occurrence to the next. Keys and attributes do not.
    if name in ("ValueError", "NumberFormatException") and place:
        message = re.sub(r"(?<=: )['\"].*", "*", message)
    if name == "AssertionError":
        message = "" if place else message
    detail = shorten(steady(message.partition(". ")[0]), 100)
    subject = f"{name}{place}: {detail}" if detail else f"{name}{place}"
    return hit.found("runtime", subject, scope="project" if _breaks_on_import(stack) else "run")


def _is_a_cause(hit: Hit, name: str, has_stack: bool) -> bool:
    """False for a warning, for an exception that only passes another on, and for text that may be none."""
    if any(relay in hit.line for relay in _RELAYS) or hit.after(80).lstrip("\nE ").startswith(_CHAINS):
        return False
    if name == "ResourceWarning" or (name.endswith("Warning") and hit.case.outcome.ok):
        return False
    runs_code = hit.case.is_shell or "code" in hit.case.action.arguments
    return has_stack or (runs_code and name.lower() not in ("error", "exception"))


def _breaks_on_import(stack: list[tuple[str, str]]) -> bool:
    """Whether an installed library raised on being imported, which no edit of the agent's explains."""
    if not stack or "-packages/" not in stack[0][0]:
        return False
    own = any(is_scratch(file) or (is_temporary(file) and not is_library(file)) for file, _ in stack)
    return not own and any(function == "<module>" and "-packages/" in file for file, function in stack)


def _rust(hit: Hit) -> Diagnosis:
    message = hit.groups[0] if len(hit.groups) > 1 else hit.after(300).partition("\n")[0]
    return hit.found("runtime", f"panic in {basename(hit.groups[-1])}: {steady(message)}")


def _go(hit: Hit) -> Diagnosis:
    function = re.search(
        r"^(?!runtime|panic|testing)[\w./]+\.(?:\(\S+\)\.)?(\w+)\(", hit.after(), re.MULTILINE
    )
    return hit.found("runtime", f"panic{f' in {function[1]}' if function else ''}: {steady(hit.value)}")


def _perl(hit: Hit) -> Diagnosis | None:
    message, file = hit.groups
    # Perl's warnings have the same form as its errors.
    if message.startswith(("Use of", "Name ", "Useless", "Odd number", "Wide character")):
        return None
    return hit.found("runtime", f"die in {basename(file)}: {steady(message)}")


def _ruby(hit: Hit) -> Diagnosis:
    function, message, name = hit.groups
    return hit.found("runtime", f"{name} in {function}: {steady(message)}")


def _after_traceback(hit: Hit) -> Diagnosis | None:
    """Recognises a Python exception whose name does not end in Error by its position in a traceback."""
    start = hit.offset + len(hit.line) + 1
    last = re.search(r"^([A-Za-z_][\w.]*)(?:: (.{0,400}).*)?$", hit.after(6_000), re.MULTILINE)
    if not last or last[1].endswith(("Error", "Exception")):
        return None
    return _exception(Hit(hit.case, hit.rule, last[0], start + last.start(), last))


RULES = (
    Rule("Rust panic", "panicked at", r"panicked at (?:'(.*)', )?([^\s:]+):\d+", _rust),
    Rule("Go panic", "panic: ", r"^panic: (.+)", _go),
    Rule("Perl dies", ".pl line|.pm line|-e line", r"^(.+?) at (\S+) line \d+[.,]", _perl),
    Rule("Ruby exception", ":in ", r"^\S+:\d+:in [`']([^']+)': (.+) \(([\w:]+)\)$", _ruby),
    Rule(
        "uncaught exception",
        "error|exception",
        r"^(?:E +|Exception in thread \"[^\"]*\" |Uncaught | *)"
        r"(?-i:([\w.$]*(?:Error|Exception)|(?:\w+\.)+[A-Z]\w+))(?: \[\w+\])?(?:: (.*))?$",
        _exception,
    ),
    Rule(
        "Python traceback",
        "traceback (most recent",
        "",
        _after_traceback,
    ),
    Rule(
        "segmentation fault",
        "segmentation fault|sigsegv",
        "",
        lambda hit: hit.found("crash", f"{hit.case.title()}: segmentation fault"),
    ),
)
