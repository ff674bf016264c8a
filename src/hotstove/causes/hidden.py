"""Failures that the exit status hides: behind a pipe, `|| true`, a later command, or curl without -f."""

from hotstove.calls import programs
from hotstove.calls.known_programs import has_trait
from hotstove.calls.records import Action, Command, Outcome
from hotstove.causes.answers import is_question, is_silenced
from hotstove.causes.exit_codes import cleared_by, printed_statuses
from hotstove.causes.records import Diagnosis

_OWN_COMPLAINTS = (
    "No such file",
    "not found",
    "fatal: ",
    "denied",
    " option ",
    "parse error",
    "a directory",
    "no matches",
    "No space",
    "exists",
    "not empty",
    ": cannot ",
    "Cannot find path",
    "not recognized",
)
_COMPLAINTS = (
    *("error", "fail", "no ", "not ", "denied", "fatal", "unable", "n't ", "exception", "invalid", "unknown"),
    *(
        "unrecognized",
        "unbound",
        "expect",
        "panic",
        "curl: ",
        "exists",
        "http/",
        "fault",
        "in use",
        "refused",
    ),
    *(
        "locked",
        '"status',
        "unauthorized",
        "forbidden",
        ".go:",
        "conflict",
        "is a directory",
        "too many",
        "undefined",
        "illegal",
        " line ",
    ),
)
# PowerShell starts an error with the cmdlet's name, even if the call used an alias.
_CMDLETS = {
    **dict.fromkeys(("cat", "type", "gc"), "Get-Content"),
    **dict.fromkeys(("ls", "dir", "gci"), "Get-ChildItem"),
    "cd": "Set-Location",
    "rm": "Remove-Item",
    "cp": "Copy-Item",
    "mv": "Move-Item",
}
_FROM_CMD = ("The system cannot find the", "Access is denied.")
_TEST_PASSES = (
    " passed",
    "\nOK",
    "\nok  \t",
    "\nPASS\n",
    " passing (",
    "test result: ok",
    "Successfully installed",
    "BUILD SUCCESS",
)
_TEST_FAILS = (" failed", " failing", "FAIL", " error")


def hidden_failure(action: Action, outcome: Outcome) -> Diagnosis | None:
    """The failure that the output of a shell call shows although its status does not."""
    commands, output = action.commands, outcome.output
    if not output or not commands:
        return None
    if len(commands) == 1 and outcome.ok and not has_trait(commands[0].program, "http"):
        return None
    cleared = cleared_by(printed_statuses(commands, output), commands)
    masked = [
        each for index, each in enumerate(commands) if index not in cleared and _is_masked(commands, index)
    ]
    found = _in_output(action, outcome, masked)
    if found:
        from hotstove.causes.speakers import could_have_said

        active = [each for each in commands if _is_active(each)]
        if could_have_said(action, active, found, output):
            return found
        found = own_complaint(action, outcome)
        if found and could_have_said(action, active, found, output):
            return found
    return _signed_complaint(action, outcome, masked)


def _signed_complaint(action: Action, outcome: Outcome, masked: list[Command]) -> Diagnosis | None:
    """An error that starts with the name of a program whose status was hidden: `shipit: no such target`."""
    signatures = tuple({f"{each.program}: " for each in masked if _is_active(each) and each.program})
    if not any(signature in outcome.output for signature in signatures):
        return None
    from hotstove.causes.case import Case
    from hotstove.causes.fallback import plain_complaint
    from hotstove.causes.matching import match

    lines = [line for line in Case(action, outcome).text.split("\n") if line.startswith(signatures)]
    case = Case(action, outcome._replace(output="\n".join(lines[:5])))
    complaint = plain_complaint(case) if lines else None
    return complaint and (match(case) or complaint)


def _in_output(action: Action, outcome: Outcome, masked: list[Command]) -> Diagnosis | None:
    commands, output = action.commands, outcome.output
    fetches = any(has_trait(command.program, "http") for command in commands)
    if not masked and not fetches:
        return None
    masks_program = any(_is_active(command) and not programs.is_quiet(command) for command in masked)
    runs_program = fetches or masks_program
    trusted = runs_program and not any(_shows_a_file(command) for command in commands)
    ends = output if len(output) < 6_000 else output[:2_000] + output[-4_000:]
    if not trusted:
        suspect = any(sign in ends for sign in _OWN_COMPLAINTS) or (runs_program and _ends_badly(ends))
        return own_complaint(action, outcome) if suspect else None
    if not _may_complain(ends):
        return None
    from hotstove.causes.fetched import without_fetched_text

    own = without_fetched_text(commands, [each for each in commands if _is_active(each)], output)
    return _in_own_output(action, outcome._replace(output=own), only_http=not masks_program)


def _may_complain(output: str) -> bool:
    """A quick first test: the output has a word of complaint, and does not end in a report of success."""
    lower, last = output.lower(), output[-300:]
    if not any(sign in lower for sign in _COMPLAINTS):
        return False
    # Go reports on each package in turn, so an earlier one may have failed.
    return (
        "\nFAIL" in output
        or any(sign in last for sign in _TEST_FAILS)
        or not any(sign in last for sign in _TEST_PASSES)
    )


def _in_own_output(action: Action, outcome: Outcome, only_http: bool) -> Diagnosis | None:
    from hotstove.causes.case import Case
    from hotstove.causes.matching import match

    case = Case(action, outcome)
    diagnosis = match(case)
    if only_http:
        return diagnosis if diagnosis and _about(diagnosis) == "reply" else None
    if diagnosis is None:
        from hotstove.causes.fallback import plain_complaint

        # With several programs, an unfamiliar complaint may come from one whose success is not in doubt.
        return plain_complaint(case) if sum(map(_is_active, action.commands)) == 1 else None
    fetched = all(has_trait(command.program, "http") for command in action.commands if _is_active(command))
    if fetched and _about(diagnosis) != "reply" and not diagnosis.line.startswith(("curl", "bash", "jq")):
        return None
    return None if _is_probe(action.commands, diagnosis.position) else diagnosis


def own_complaint(action: Action, outcome: Outcome) -> Diagnosis | None:
    """Finds an error that one of the call's programs printed about the call's own arguments.

    No other error counts here, because the output includes files, which may hold old errors.
    """
    from hotstove.causes.case import Case
    from hotstove.causes.matching import match

    speakers = {command.program for command in action.commands} | programs.ANY_SHELL | {"xargs", "(eval)"}
    if "git" in speakers:
        speakers |= {"fatal"}
    speakers |= {_CMDLETS[name] for name in speakers & _CMDLETS.keys()}
    if "jq" in speakers:
        speakers |= {"parse error"}
    lines = Case(action, outcome).text.split("\n")
    if _ends_badly(outcome.output) and _runs_last(action.commands):
        return match(Case(action, outcome._replace(output="\n".join(lines[-30:]))))
    own = [line for line in lines if ": " in line and _speaker(line) in speakers]
    if "is not recognized as" in lines[0] or lines[0].startswith(_FROM_CMD):
        own.insert(0, lines[0])
    diagnosis = match(Case(action, outcome._replace(output="\n".join(own[:5])))) if own else None
    if diagnosis is None or _about(diagnosis) not in ("argument", "call"):
        return None
    name = (diagnosis.need or diagnosis.subject.partition(": ")[0]).rpartition("/")[2]
    about_the_call = name in action.script or (_about(diagnosis) == "call" and own[0] == lines[0])
    return diagnosis if about_the_call and not _is_probe(action.commands, diagnosis.position) else None


def _about(diagnosis: Diagnosis) -> str:
    from hotstove.causes.kinds import kind_of

    return kind_of(diagnosis.kind).about


def _speaker(line: str) -> str:
    name = line.partition(":")[0].rstrip()
    # A host may run the command line from a temporary script.
    return "sh" if name.startswith("/tmp/") and name.endswith(".sh") else name.rpartition("/")[2]


def _ends_badly(output: str) -> bool:
    last = output[-400:].rstrip().rpartition("\n")[2]
    return last.partition(":")[0].endswith("Error") or " failed" in last or last.startswith("FAILED")


def _runs_last(commands: tuple[Command, ...]) -> bool:
    """Whether the end of the output comes from a program, not from a file or a service."""
    from hotstove.causes.fetched import fetches_text

    heads = [command for command in commands if command.joint != "|" and not programs.is_quiet(command)]
    return bool(heads) and _is_active(heads[-1]) and not fetches_text(heads[-1])


def _is_masked(commands: tuple[Command, ...], index: int) -> bool:
    later = commands[index + 1 :]
    if not later or is_silenced(commands[index]):
        return False
    return later[0].joint == "|" or any(command.joint in (";", "||", "&") for command in later)


def _is_active(command: Command) -> bool:
    if programs.is_quiet(command):
        return command.program in ("cp", "mv", "rm", "mkdir", "touch", "chmod", "ln")
    return not programs.prints_files(command.argv) and not is_question(command)


def _shows_a_file(command: Command) -> bool:
    if "--help" in command.argv:
        return True
    if command.joint == "|" and "xargs" not in command.wrappers:
        return False
    if any(operator in (">", ">>") for operator, _ in command.redirects) or command.program in ("ls", "wc"):
        return False
    in_place = command.program == "sed" and any(word.startswith("-i") for word in command.argv)
    return not in_place and not _is_active(command) and programs.prints_files(command.argv)


def _is_probe(commands: tuple[Command, ...], position: int) -> bool:
    """Whether the script expects this failure: `ls x || echo no`, `tool --version || other`."""
    if position < 0:
        return False
    command = commands[position]
    alternative = next((later for later in commands[position + 1 :] if later.joint in ("||", ";")), None)
    if alternative is None or alternative.joint != "||" or alternative.program in ("true", ":"):
        return False
    return command.program in ("ls", "stat") or "--version" in command.argv or is_question(command)
