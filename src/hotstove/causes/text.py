"""Tool output as plain text of bounded size."""

import re

HEAD = 6_000
TAIL = 10_000
LINE = 300

_COLOUR = r"\x1b\[[0-9;?]{0,40}[A-Za-z]|\x1b\][^\x07\x1b\n]{0,400}(?:\x07|\x1b\\)|\x1b\(B"
_ENVELOPES = ("<tool_use_error>", "</tool_use_error>", "<untrusted_context>\n", "</untrusted_context>")
# The dotted capital I is the one letter whose lower case is longer, which would shift every offset.
_LOOKALIKES = (("‘", "'"), ("’", "'"), ("“", '"'), ("”", '"'), ("İ", "I"))
_LETTERS = bytes(code if 97 <= code <= 122 else 32 for code in range(256))
# A shell names the file and the line: `/home/u/.bashrc: line 4: ...`, `/home/u/.zshrc:source:3: ...`.
_START_UP = (
    r"(?m)^(?:-?\w*sh: (?:\d+: )?)?(?:[^\s:]{0,200}/)?"
    r"(\.(?:bashrc|bash_\w+|profile|z(?:shrc|shenv|profile|login))|etc/(?:profile|bash|zsh)[^\s:]*)"
    r":(?: line |[\w.]+:| )?\d*:? .*\n?"
)
_START_UP_SIGNS = ("/.bash", "/.z", "/.profile", "/etc/profile", "/etc/bash", "/etc/zsh")


def without_start_up(text: str, script: str) -> str:
    """Drops the complaints of the shell's start-up files, unless the script itself names that file."""
    if not any(sign in text for sign in _START_UP_SIGNS):
        return text
    return re.sub(_START_UP, lambda line: line[0] if line[1] in script else "", text)


def clean(output: str) -> str:
    """The head and tail of `output`, without colour, typographic quotes or a host's envelope."""
    text = output if len(output) <= HEAD + TAIL else f"{output[:HEAD]}\n{output[-TAIL:]}"
    if "\x1b" in text:
        text = re.sub(_COLOUR, "", text)
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    if not text.isascii():
        for fancy, plain in _LOOKALIKES:
            text = text.replace(fancy, plain)
    if text.startswith("<"):
        for envelope in _ENVELOPES:
            text = text.replace(envelope, "")
        text = text.removeprefix("Output: ").removeprefix("(empty)")
        for trailer in ("\nProcess Group PGID: ", "\nExit Code: "):
            text = text.partition(trailer)[0]
    if "+ CategoryInfo" in text or "\nLine |" in text:
        from hotstove.causes.powershell import unfold

        text = unfold(text)
    if text.startswith("Exit code "):
        text = text.partition("\n")[2]
    return text.strip("\n")


def words(lower: str) -> set[bytes]:
    """The runs of ASCII letters in lower-case text."""
    return set(lower.encode("ascii", "replace").translate(_LETTERS).split())


def shorten(text: str, limit: int = LINE) -> str:
    """`text` on one line of at most `limit` characters."""
    text = " ".join(text.split())
    return text if len(text) <= limit else text[: limit - 1].rstrip() + "…"
