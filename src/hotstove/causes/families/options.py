"""Command lines that a program rejects: getopt, argparse, click, clap, cobra and their like."""

from hotstove.calls import programs
from hotstove.calls.paths import basename
from hotstove.calls.programs import names
from hotstove.causes.records import Diagnosis
from hotstove.causes.rules import Hit, Rule, says
from hotstove.causes.volatile import steady

_NOT_PROGRAMS = names("error fatal err e __main__.py usage warning") | programs.ANY_SHELL


def _program(hit: Hit, word: str = "") -> str:
    """The program that complains: as it names itself, or else as it was called."""
    called = hit.case.title(hit.position(word))
    opening = hit.line.strip().partition(": ")[0] if ": " in hit.line else ""
    speaker = programs.plain_name(opening.rpartition(" -m ")[2])
    if not speaker or " " in speaker or speaker.lower() in _NOT_PROGRAMS:
        usage = (hit.before(600) + hit.after(300)).lower().partition("usage:")[2].split()[:3]
        if not usage or programs.plain_name(usage[0]) in (*_NOT_PROGRAMS, called.partition(" ")[0]):
            return called.removesuffix(".py")
        speaker = programs.title(usage)
    return (called if called.startswith(speaker + " ") else speaker).removesuffix(".py")


def _option(hit: Hit) -> Diagnosis | None:
    if not hit.case.is_shell:
        return None
    name = (
        hit.value.partition("=")[0].rpartition("/")[2]
        if hit.value[:1] == "-"
        else hit.value.partition("=")[0]
    )
    if "|" in name or (hit.case.title() in ("grep", "rg") and f"{hit.value} " in hit.line):
        return hit.found("bad-argument", f"{_program(hit)}: a pattern that starts with a dash")
    if not name.startswith("-"):
        name = f"-{name}" if len(name) == 1 or f" -{name}" in hit.case.request else f"--{name}"
    elif f"-{name}" in hit.case.request:
        name = f"-{name}"
    return hit.found("bad-argument", f"{_program(hit, name)} {name}", name, word=name)


def _value(hit: Hit) -> Diagnosis | None:
    """The program knows the option, so the subject must not say that it rejects the option itself."""
    found = _option(hit)
    if not found or not found.need:
        return found
    program = found.subject.removesuffix(f" {found.need}")
    if any(
        sign in hit.line.lower()
        for sign in ("missing option", "are required", "required flag", "required option")
    ):
        return found._replace(subject=f"{program}: needs {found.need}", need="")
    return found._replace(subject=f"{program}: bad value for {found.need}")


def _extra(hit: Hit) -> Diagnosis | None:
    if hit.value.startswith("-"):
        return _option(hit)
    return hit.found("bad-argument", f"{_program(hit)}: unexpected argument") if hit.case.is_shell else None


def _subcommand(hit: Hit) -> Diagnosis | None:
    if not hit.case.is_shell:
        return None
    program = _program(hit).removesuffix(f" {hit.value}")
    return hit.found("bad-argument", f"{program} {hit.value}", hit.value)


def _problem(hit: Hit) -> Diagnosis | None:
    if not hit.case.is_shell or "Error: " in hit.line:
        return None
    return hit.found("bad-argument", f"{_program(hit)}: {steady(hit.value)}")


def _expression(hit: Hit) -> Diagnosis:
    program = basename(hit.value) or hit.case.title()
    return hit.found("bad-argument", f"{program}: malformed expression", scope="run")


def _not_a_repository(hit: Hit) -> Diagnosis:
    return hit.found("config", f"git repository at {hit.resolve('.')}")


RULES = (
    Rule("git diff outside a repository", "usage: git diff --no-index", "", _not_a_repository),
    Rule(
        "unknown option",
        "option|options|flag|switch",
        r"(?:unknown|unrecogni[sz]ed|invalid|illegal|no such|bad|unsupported|ambiguous)"
        r"(?: command[- ]line| shorthand| compiler)? (?:option|flag|switch)(?::| --(?= ))? +<w>"
        r"|option (-\S+): is unknown|not defined: (-\S+)|(-[\w-]+): invalid option",
        _option,
    ),
    Rule(
        "unsupported option",
        "does not support -|does not accept -",
        r"not (?:support|accept) (-[\w-]+)",
        _option,
    ),
    Rule(
        "unexpected argument",
        "argument|arguments|unknown predicate|unknown primary",
        r"(?:unrecogni[sz]ed|unexpected|unknown|found|unexpected extra) arguments?:? \(?<w>"
        r"|unknown predicate <w>|(-\S+): unknown primary",
        _extra,
    ),
    Rule(
        "bad value for an option",
        "argument|invalid value|requires|missing option|required",
        r"error: argument (-[^\s:]+):|invalid (?:value|argument) .*?for (?:flag |option )?['\"]?(?:-\w, )?"
        r"(--?[\w-]+)|option <w> requires|requires an argument -- <w>"
        r"|(?:missing option|arguments are required:) '?(-[\w-]+)|required (?:flag\(s\)|option) <w>",
        _value,
    ),
    Rule(
        "unknown subcommand",
        "unknown command|unknown subcommand|unrecognized subcommand|no such command|no such subcommand"
        "|is not a|invalid choice|invalid operation|invalid command",
        r"(?:unknown|unrecognized|no such) (?:sub)?command:? <w>|<q> is not a \S+ command|invalid choice: <w>"
        r"|^E: invalid operation <w>|invalid command <q>",
        lambda hit: _expression(hit) if hit.line.startswith("sed") else _subcommand(hit),
    ),
    Rule(
        "ripgrep needs --multiline",
        "not allowed in a regex",
        "",
        says("bad-argument", "rg: a newline in the pattern without --multiline"),
    ),
    Rule(
        "malformed expression",
        "sed: -e expression|regex parse error|unmatched|jq: error|awk: |invalid regular",
        r"^(sed): -e|^(?:(rg): )?regex parse error|^(\w*grep): (?:unmatched|invalid)"
        r"|^(jq): error.*(?:syntax|not defined)|^(\w?awk): .*(?:syntax error|missing|unexpected)",
        _expression,
    ),
    Rule(
        "bad operand",
        "invalid|missing|not specified|required|extra operand",
        r"^[\w./-]+: (?:error: )?(invalid (?:date|number|mode|time|size|field|context|value|range|signal"
        r"|suffix|char)[a-z ]{0,30}?)(?::? ['\"`]|$)|: (missing (?:\w+ ){0,2}operand|extra operand"
        r"|-\w not specified|the following arguments are required: .*)",
        _problem,
    ),
)
