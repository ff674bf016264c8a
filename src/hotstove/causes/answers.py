"""Non-zero exits that are not failures: `grep` found nothing, or someone stopped the call."""

from hotstove._support.light_typing import TYPE_CHECKING
from hotstove.calls import programs
from hotstove.calls.known_programs import has_trait, known
from hotstove.calls.programs import is_own_script, names
from hotstove.calls.records import Action, Command

if TYPE_CHECKING:
    from typing import Literal

    Stop = Literal["refused", "interrupted", "cancelled"]

_GIT_SAYS_NO = names("grep diff diff-index diff-files check-ignore merge-base show-ref config")
_HOOK_PREFIXES = (" hook error: ", " hook: ", "Tool execution blocked: ")
_STOPPED = (
    "[request interrupted by user",
    "the user doesn't want to",
    "the user rejected",
    "user rejected",
    "rejected by user",
    "rejected by the user",
    "aborted by user",
    "interrupted by user",
    "cancelled by user",
    "canceled by user",
    "cancelled by the user",
    "user cancelled",
    "user denied",
    "user did not allow",
    "[operation cancelled]",
    "tool execution aborted",
    "sibling tool call errored",
    "cancelled: parallel tool call",
)
# How the hosts say that a person answered "no". Their words for a hook, a rule, a sandbox or an interruption are others.
REFUSED_BY_A_PERSON = (
    "The user doesn't want to proceed with this tool use",
    "exec command rejected by user",
    "rejected by user",
    "[Operation Cancelled] Reason: User denied",
    "[Operation Cancelled] Reason: User did not allow",
    "The user rejected permission",
    "The user rejected this tool call",
)
_WAYS_TO_STOP: "tuple[tuple[str, Stop], ...]" = (
    ("user rejected", "refused"),
    ("rejected by", "refused"),
    ("user denied", "refused"),
    ("user did not allow", "refused"),
    ("doesn't want to proceed", "refused"),
    ("interrupted", "interrupted"),
    ("aborted", "interrupted"),
    ("cancel", "cancelled"),
    ("sibling tool call", "cancelled"),
    ("doesn't want to", "cancelled"),
)
_INTERRUPT, _XARGS_CHILD = 130, 123
_BROKEN_PIPE = (141, 120)  # the second is Python's


def was_stopped(text: str, exit_code: int | None) -> bool:
    """Whether a person, or hotstove itself, kept the call from running to its end."""
    opening = text[:200].lstrip()
    reasons = [opening, opening.removeprefix("Error: ")]
    reasons += [opening.partition(prefix)[2] for prefix in _HOOK_PREFIXES]
    if exit_code in (_INTERRUPT, -2) or any(reason.startswith("hotstove:") for reason in reasons):
        return True
    first = opening.partition("\n")[0].lower()
    return any(phrase in first for phrase in _STOPPED) or text.endswith("\nKeyboardInterrupt")


def says_only_stopped(text: str) -> bool:
    """Whether a result that was reported as a success opens with a host's words for a stopped call."""
    return text[:200].lstrip().removeprefix("Error: ").lower().startswith(_STOPPED) or was_refused(text)


def was_refused(text: str) -> bool:
    """Whether a person was asked about the call, and said no."""
    opening = text[:5000].lstrip().removeprefix("<tool_use_error>").removeprefix("Error: ")
    if opening.startswith("exec_command failed"):
        return 'Rejected("rejected by user' in opening.replace("\\", "")
    return opening.startswith(REFUSED_BY_A_PERSON)


def how_stopped(text: str, exit_code: int | None = None) -> "Stop | None":
    """How a call was stopped, going by the host's words for it. A denial by a hook or a rule is none of these."""
    first = text[:200].lstrip().lower().partition("\n")[0]
    if "hotstove:" in first:
        return None
    if exit_code in (_INTERRUPT, -2) or text.endswith("\nKeyboardInterrupt"):
        return "interrupted"
    if was_refused(text):
        return "refused"
    return next((how for word, how in _WAYS_TO_STOP if word in first), None)


def deciders(action: Action) -> tuple[Command, ...]:
    """The commands that the script's exit status can come from."""
    commands = action.commands
    for index in range(len(commands) - 1, 0, -1):
        if commands[index].joint in (";", "&", "||") and commands[index].program != "echo":
            return commands[index:]
    return commands


def is_silenced(command: Command) -> bool:
    return any(
        target.lower() in ("/dev/null", "nul", "$null") and operator[:1] in "2&*"
        for operator, target in command.redirects
    )


def is_question(command: Command) -> bool:
    """Whether the command exits non-zero to say "no"."""
    argv = programs.unwrap(command.argv)
    if not argv or (is_own_script(argv[0]) and argv[0].endswith("test")):
        return False
    if "--version" in argv and is_silenced(command):
        return True
    program = programs.plain_name(argv[0])
    if program == "type" and command.in_windows_shell:
        return False
    if program == "git":
        return programs.subcommand(argv) in _GIT_SAYS_NO or ("rev-parse" in argv and "--verify" in argv)
    if program in ("xargs", "find") and any(has_trait(word, "says-no") for word in argv):
        return True
    return has_trait(program, "says-no") or any(word in argv for word in known(program).asks_with)


def may_be_answer(action: Action, exit_code: int | None, text: str) -> bool:
    """Whether the exit status may be a command's way to answer "no", as 1 is for `grep`."""
    commands = deciders(action)
    if not commands:
        return exit_code == 1 and not text and has_trait(action.script.lstrip().partition(" ")[0], "says-no")
    if exit_code in _BROKEN_PIPE and any(command.program == "head" for command in commands):
        return True
    return any(_says_no(command, exit_code) for command in commands) and not _filter_matched(action, text)


def _says_no(command: Command, exit_code: int | None) -> bool:
    looks = "--version" in command.argv or (exit_code != 127 and programs.prints_files(command.argv))
    if looks and is_silenced(command) and exit_code in (1, 2, 127, 128, None):
        return True
    usual = (1, None, 3, 4, 8) if known(command.program).asks_with else (1, None, _XARGS_CHILD)
    return exit_code in usual and is_question(command)


def _filter_matched(action: Action, text: str) -> bool:
    """In `program | grep x`, output shows that grep matched, so the status is the program's (pipefail)."""
    loud = [
        command for command in action.commands if not programs.is_quiet(command) or command.program == "echo"
    ]
    if not text or len(loud) < 2 or any(command.joint != "|" for command in loud[1:]):
        return False
    counts = any("-c" in command.argv or "-q" in command.argv for command in loud[1:])
    merged = any(operator + target == "2>&1" for operator, target in loud[0].redirects)
    return merged and not counts and not programs.prints_files(loud[0].argv)


def only_looks(action: Action) -> bool:
    """Whether the exit status can only come from commands such as `grep`, `cat` and `cd`."""
    return all(
        programs.is_quiet(command) or programs.prints_files(command.argv) or is_question(command)
        for command in deciders(action)
    )
