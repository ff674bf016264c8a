"""The rules and limits of the hosts' own tools."""

from hotstove.causes.records import Diagnosis
from hotstove.causes.rules import Hit, Reader, Rule, says


def _edit(problem: str) -> Reader:
    def read(hit: Hit) -> Diagnosis | None:
        case = hit.case
        if case.is_shell and not any(word in case.request + hit.line for word in ("patch", "git apply")):
            return None
        files = [hit.resolve(hit.value)] if hit.value else case.action.paths
        file = files[0] if files else case.title()
        return hit.found("edit-mismatch", f"{file}: {problem}")

    return read


def _no_match(hit: Hit) -> Diagnosis | None:
    """Search tools use the same words."""
    return _edit("text not found")(hit) if hit.case.action.family == "edit" else None


def _timeout(hit: Hit) -> Diagnosis | None:
    # Python's own message names the child that ran too long, and is read as an exception.
    if "TimeoutExpired" in hit.line or (hit.case.is_shell and not _is_from_the_host(hit)):
        return None
    subject, position = hit.case.slow_command()
    return hit.found("timeout", subject)._replace(position=position)


def _is_from_the_host(hit: Hit) -> bool:
    """A host puts its notice before or after the output. A program's own "process timed out" has a label."""
    at_an_end = hit.before().count("\n") < 3 or hit.after().count("\n") < 3
    lead = hit.line[: hit.match.start()]
    return at_an_end and not lead[:1].isspace() and ":" not in lead.lower().removeprefix("error:")


def _too_large(hit: Hit) -> Diagnosis:
    return hit.found("too-large", hit.case.tool)


def _missing_tool(hit: Hit) -> Diagnosis | None:
    return None if hit.case.outcome.exit_code else hit.found("missing-tool", hit.case.tool, hit.case.tool)


def _not_allowed(hit: Hit) -> Diagnosis:
    return hit.found("not-allowed", hit.case.title())


def _outside(hit: Hit) -> Diagnosis:
    return hit.found("not-allowed", f"{hit.case.tool} outside the workspace")


def _unread(subject: str) -> Reader:
    def read(hit: Hit) -> Diagnosis | None:
        files = hit.case.action.paths
        return None if hit.case.is_shell else hit.found("not-read", subject, files[0] if files else "")

    return read


RULES = (
    Rule(
        "file not read yet",
        "has not been read|must read|read it first|read the file first|must be read before",
        "",
        _unread("not read first"),
    ),
    Rule(
        "file changed since read",
        "modified since|unexpectedly modified",
        "",
        _unread("changed since it was read"),
    ),
    Rule(
        "text to replace is not unique",
        "matches|occurrences|not unique|multiple times",
        r"(?:found|has) (?:\d+|multiple) (?:matches|occurrences)|multiple occurrences|not unique"
        r"|expected \d+ occurrences? but found [1-9]|appears multiple times",
        _edit("text not unique"),
    ),
    Rule(
        "patch does not apply",
        "find expected lines|find context|patch does not apply|patch failed|hunk failed|hunks failed",
        r"expected lines in <w>|find context .* in <w>|error: (\S+): patch does not|patch failed: ([^:]+)"
        r"|hunks? failed.* to file (\S+)\.rej",
        _edit("text not found"),
    ),
    Rule(
        "edit changes nothing",
        "must be different|no changes to make|no changes to apply|are identical",
        r"(?:old|no changes)",
        _edit("nothing to change"),
    ),
    Rule(
        "text to replace is absent",
        "old_string|oldstring|old_str|oldtext|old_text|to replace|exact match|occurrences found",
        r"not found|not find|did not appear|no match|0 occurrences",
        _edit("text not found"),
    ),
    Rule("edit finds no match", "no match found", "", _no_match),
    Rule(
        "malformed patch",
        "invalid patch|invalid hunk|corrupt patch|malformed patch",
        "",
        _edit("malformed patch"),
    ),
    Rule(
        "no such tool",
        "no such tool|unknown tool|unavailable tool|not found in registry|not a valid tool|unsupported call"
        "|tool ",
        r"no such tool|unknown tool|unavailable tool|not a valid tool|^unsupported call|\btool \S+ not found",
        _missing_tool,
    ),
    Rule(
        "the call's time limit",
        "timed out|did not complete within|exceeded the timeout|exceeding timeout",
        r"(?:command|tool|execution|process|mcp error.*request)\b.{0,30}"
        r"(?:timed out|did not complete|timeout)|timed out and has been killed",
        _timeout,
    ),
    Rule(
        "result too large",
        "exceeds maximum allowed|exceeds the maximum size|too large to read",
        "",
        _too_large,
    ),
    Rule(
        "outside the workspace",
        "outside the workspace|outside of the project|outside allowed|not in workspace"
        "|within one of the workspace|outside the allowed",
        "",
        _outside,
    ),
    Rule(
        "host policy",
        "permission to use|requested permissions|requires approval|by policy|by the sandbox|sandbox denied"
        "|denied by sandbox|hook error|blocked by pretooluse|execution blocked|was blocked"
        "|prevents you from using|command blocked|approval policy|execution policies",
        "",
        _not_allowed,
    ),
    Rule(
        "sudo is refused",
        "sudo: a password|sudo: a terminal|sudo: no tty|sudoers file|no new privileges",
        "",
        says("not-allowed", "sudo"),
    ),
)
