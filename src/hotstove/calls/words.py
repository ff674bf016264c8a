"""Shell words: quoting, and the simple commands that a parser finds."""

from hotstove._support.light_typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from hotstove.calls.records import Joint

_SAFE = frozenset("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_@%+=:,./-")
JOINTS: "dict[str, Joint]" = {"&&": "&&", "||": "||", ";": ";", "|": "|", "&": "&"}


class Phrase(NamedTuple):
    """A simple command as it was typed. `(` and `)` alone mark the ends of a subshell."""

    joint: "Joint"
    words: tuple[str, ...]
    redirects: tuple[tuple[str, str], ...] = ()
    nested: bool = False


def unquote(word: str) -> str:
    """The word without its quotes and escapes. Expansions stay as they were typed."""
    if "\\" not in word:
        if "'" not in word and '"' not in word:
            return word
        if word[0] in "'\"" and word.find(word[0], 1) == len(word) - 1:
            return word[1:-1]
    text = []
    quote = ""
    characters = iter(word)
    for character in characters:
        if character == quote:
            quote = ""
        elif not quote and character in "'\"":
            quote = character
        elif character == "\\" and quote != "'":
            escaped = next(characters, "")
            if quote and escaped not in '"\\$`\n':
                text.append("\\")
            if escaped != "\n":
                text.append(escaped)
        else:
            text.append(character)
    return "".join(text)


def quote(text: str) -> str:
    """`text` as one POSIX shell word."""
    return text if text and _SAFE.issuperset(text) else "'" + text.replace("'", "'\\''") + "'"


def canonical(word: str, text: str) -> str:
    """One spelling for `a`, `'a'` and `"a"`. `text` is the unquoted word. Quotes that matter are kept."""
    if text[:1] == "=":
        return word  # zsh takes a bare `=name` for a program's path
    if word == text or (text and _SAFE.issuperset(text)):
        return text
    if word[0] in "'\"" and word[1:-1] == text and not any(mark in text for mark in "$`\\!"):
        return quote(text)
    return word


def is_assignment(word: str) -> bool:
    name, equals, _ = word.partition("=")
    return bool(equals) and name.isidentifier()


def shell_word(text: str) -> str:
    """`text` as one word. Variables in it still expand."""
    if not text or '"' in text:
        return quote(text)
    return f'"{text}"' if any(mark in text for mark in " ;&|<>()*'") else text
