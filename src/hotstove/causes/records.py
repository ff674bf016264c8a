"""The record that describes why a call failed."""

from hotstove._support.light_typing import NamedTuple


class Diagnosis(NamedTuple):
    """Two failures have one cause if their `kind` and `subject` are equal."""

    kind: str
    subject: str
    scope: str  # run, project or machine
    line: str  # the line of the output that best says what went wrong
    rule: str  # the name of the rule that matched
    need: str = ""  # the program, path, variable, module, option or host:port that the call lacked
    local: bool = False  # the subject only means something inside one project
    retry_after: float | None = None  # seconds
    position: int = -1  # index in `action.commands` of the command that failed, if known
    place: str = ""  # where it failed, such as "in the container `web`"; "" for this machine
