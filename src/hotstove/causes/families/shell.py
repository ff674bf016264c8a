"""Command lines that the shell itself cannot read."""

from hotstove.calls import programs
from hotstove.calls.paths import basename
from hotstove.causes.records import Diagnosis
from hotstove.causes.rules import Hit, Reader, Rule


def _quirk(subject: str) -> Reader:
    def read(hit: Hit) -> Diagnosis | None:
        if not hit.case.is_shell:
            return None
        speaker = hit.line.partition(":")[0]
        # A host may run the command line from a temporary script. Any other script is the project's own.
        if speaker.endswith((".sh", ".bash")) and (
            basename(speaker) in hit.case.request or not speaker.startswith("/tmp/")
        ):
            return hit.found("syntax", f"{hit.resolve(speaker)}: {subject}")
        return hit.found("shell-syntax", subject)

    return read


def _from_a_shell(read: Reader) -> Reader:
    def checked(hit: Hit) -> Diagnosis | None:
        speaker = basename(hit.line.partition(":")[0])
        return read(hit) if speaker in (*programs.ANY_SHELL, "(eval)") or speaker.endswith("sh") else None

    return checked


RULES = (
    Rule(
        "unquoted parentheses",
        "syntax error|unknown sort specifier|unknown file attribute|invalid mode specification"
        "|number expected",
        r"unexpected token `[()]'|\"[()]\" unexpected|unknown (?:sort|file)|invalid mode|number expected",
        _from_a_shell(_quirk("unquoted parentheses")),
    ),
    Rule(
        "glob without a match",
        "no matches found|bad pattern",
        "",
        _from_a_shell(_quirk("an unquoted glob character")),
    ),
    Rule(
        "unbalanced quotes",
        "looking for matching|unterminated quoted|unmatched",
        "",
        _from_a_shell(_quirk("an unclosed quote or backtick")),
    ),
    Rule("history expansion", "event not found", "", _from_a_shell(_quirk("an unquoted exclamation mark"))),
    Rule(
        "bad substitution",
        "bad substitution",
        "",
        _from_a_shell(_quirk("a substitution that it does not support")),
    ),
    Rule("shell syntax error", "syntax error|parse error", "", _from_a_shell(_quirk("malformed syntax"))),
    Rule(
        "Windows line endings",
        "\\r': command not|^m: bad interpreter|\\r': no such file",
        "",
        _quirk("Windows line endings"),
    ),
    Rule(
        "zsh expands a leading =",
        "= not found",
        r":\d+: =+ not found",
        _from_a_shell(_quirk("an unquoted word that starts with =")),
    ),
    Rule(
        "zsh reserves the variable",
        "read-only variable",
        "",
        _from_a_shell(_quirk("an assignment to a variable that it reserves")),
    ),
    Rule(
        "cmd syntax error",
        "was unexpected at this time|syntax of the command is incorrect",
        "",
        _quirk("malformed syntax"),
    ),
)
