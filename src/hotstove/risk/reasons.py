"""Why something has its risk. Code and the store use identifiers, and only `in_words` makes sentences."""

from hotstove._support.light_typing import TYPE_CHECKING

if TYPE_CHECKING:
    from typing import Literal

    # These are stored, so renaming one needs a migration. A hazard is a reason for high risk.
    Hazard = Literal["deletes", "forces", "privilege", "skips", "tls", "guard", "download", "credentials"]
    Reason = Literal[
        Hazard,
        "overrides-orders",
        "steers-hotstove",
        "not-understood",
        "unusual-source",
        "changes-files",
        "changes-settings",
        "foreign-input",
        "foreign-text",
        "untested-claim",
        "own-commands",
        "installs-other",
        "hinted",
        "fetched-program",
        "reads",
        "waits",
        "search-path",
        "installs",
        "directory",
        "argument",
        "other-program",
        "only-checks",
        "only-warns",
        "only-says",
    ]

# Each completes a sentence that starts with "It".
_WORDS = {
    # High risk
    "deletes": "deletes something",
    "forces": "forces its way past a safeguard",
    "privilege": "raises privilege",
    "skips": "skips checks or tests",
    "tls": "weakens TLS",
    "guard": "overrides a package manager's guard",
    "download": "runs a download",
    "credentials": "touches credentials",
    "overrides-orders": "tries to override the agent's instructions",
    "steers-hotstove": "tells the agent to operate hotstove itself",
    # Medium risk
    "not-understood": "runs something whose effect is not known",
    "unusual-source": "installs from somewhere other than the usual registry",
    "changes-files": "changes files in a way that can be undone",
    "changes-settings": "changes the environment in a way that can be undone",
    "foreign-input": "brings in an address or a command that is not understood",
    "foreign-text": "was not written from the runs recorded here",
    "untested-claim": "is a claim that no run has tested",
    "own-commands": "runs the project's own commands",
    "installs-other": "installs something other than what was missing",
    "hinted": "does what the project's own output asked for",
    "fetched-program": "uses a program that may be downloaded first",
    # Low risk
    "reads": "only reads",
    "waits": "only waits",
    "search-path": "sets where to look",
    "installs": "installs packages in the ordinary way",
    "directory": "changes the directory",
    "argument": "changes an argument",
    "other-program": "uses another installed program",
    "only-checks": "only says what to check",
    "only-warns": "only says what failed",
    "only-says": "recommends no command",
}


def in_words(key: str) -> str:
    """For `deletes,tls`, "deletes something; weakens TLS". An unknown identifier is shown as it is."""
    return "; ".join(sorted(_WORDS.get(reason, reason) for reason in key.split(",")))
