"""Everything that hotstove knows about one kind of cause."""
# ruff: noqa: RUF012

from hotstove._support.light_typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from typing import Literal

    Scope = Literal["run", "project", "machine"]
    Lack = Literal[
        "", "program", "module", "package", "path", "variable", "ref", "target", "tool", "permission",
        "environment", "version", "setup", "time", "service", "argument", "quoting", "read",
    ]  # fmt: skip
    About = Literal["", "argument", "call", "reply", "code", "command"]
    # What must change before a failed call is worth another try. `guard/conditions.py` puts each in words.
    Retry = Literal[
        "changed", "path-exists", "file-changed", "file-read", "program", "module", "installed",
        "environment", "variable", "pause", "time", "limit",
    ]  # fmt: skip


class Ending(NamedTuple):
    """One way for a person to end a cause for good. It applies if every fact that it names is known.

    `reports/evidence.py` has the facts, such as {where}. An ending without words says that there is nothing to do.
    """

    words: str
    line: str = ""  # to run, or to put in a file
    given: str = "recurs"  # more facts that must hold, with spaces between them


class Kind(NamedTuple):
    # Who else may meet it. `run` is work in progress. A rule may choose another scope for one failure.
    scope: "Scope"
    # {0} is the subject, {1} its first word and {2} the rest. {before} and {after} stand around its first colon.
    wording: str
    # Its subjects usually mean something only inside one project.
    local: bool = False
    # Other wordings: for whole subjects, and for subjects that contain a text. "^" marks a subject's start.
    phrases: dict[str, str] = {}
    forms: dict[str, str] = {}
    # What the error is about: one `argument` that the call names, the `call` as a whole, a server's `reply`,
    # the project's `code`, or a `command` that hotstove had to guess, as the error names none.
    about: "About" = ""
    # What the call lacked. It tells learning which changes the error points to.
    lacks: "Lack" = ""
    retry: "Retry" = "changed"
    # The retry condition where the call itself names what it lacked. If only a script does, an edit may do.
    retry_if_named: "Retry | None" = None
    # It goes away by itself, so whatever ran before the next success is no remedy.
    transient: bool = False
    # False if a repeat must never be held: some hosts do not show that the repeat leaves their sandbox.
    holds: bool = True
    # It is a state that the next run may not find, such as a branch that is behind. New runs get advice, not a hold.
    short_lived: bool = False
    # The roles of the steps that can remove it, such as `install`. None means any step.
    mended_by: tuple[str, ...] | None = None
    # An agent can act on the bare fact, so it is told even if no remedy is known.
    worth_a_warning: bool = True
    # It is about the shell or the agent's own tools, so it is told in projects that have not met it.
    in_any_project: bool = False
    # What an engineer would check, for a draft with no safe remedy. {need} is what the call lacked.
    guidance: str = ""
    # What a person can do to end it for good. The first that applies is shown.
    endings: tuple[Ending, ...] = ()
    # Other values of these fields, for subjects that contain a text, as in `forms`. "$" marks its end.
    by_subject: dict[str, dict[str, Any]] = {}
