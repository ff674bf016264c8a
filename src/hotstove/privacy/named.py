"""Secrets that only their name gives away: assignments, headers, query parameters and long flags.

Source code and error messages use the same names, so the value has to look like a literal too.
"""

import re
from functools import lru_cache

MARKER = "[redacted]"
KEYWORDS = ("pass", "pwd", "secret", "token", "key", "credential", "_auth", "_pat")
# The general rule, in `nearby`, is imported only for a text that holds one of these.
TELLING_STEMS = (
    "pass", "pwd", "pw=", "pw:", "psk", "secret", "securestring", "token", "key", "cred", "auth", "bearer",
    "login", "dsn", ".env", "command not found", "valid identifier",
)  # fmt: skip

_NAME = (
    r"(?:pass(?:word|wd|phrase|(?<=[_-]pass)|(?<=(?:ssh|key)pass)|(?<=storepass))|pwd(?<=[_;]pwd)|secret(?:[_-]?key(?:_base)?)?|token"
    r"|key(?:(?<=apikey)|(?<=[_-]key)|(?<=accesskey)|(?<=accountkey)|(?<=privatekey))"
    r"|credentials?|_auth|_pat)(?:_(?:prod(?:uction)?|dev(?:elopment)?|live|test|staging|old|new|value)|_?\d)?"
)
_SEPARATOR = r"""(?:\\?["']\]?)?(?:[ \t]{0,20}(?::=|=>|=(?![=~])|:(?!:))[ \t]{0,20})"""
# As in `name: DB_PASSWORD` with `value: x` after it.
_PAIRED = r"""["']?,?\s{1,40}["']?value["']?[ \t]?[:=][ \t]?"""
_BEFORE_VALUE = rf"{_NAME}(?:({_SEPARATOR}|{_PAIRED})|[ \t]{{1,9}}(?=[^\s=-]))"
_VALUE = (
    r"""[bru]?(?:"((?:[^"\\\n]|\\.){0,4096}+)"|'([^'\n]{0,4096}+)'|\\"([^"\\\n]{0,4096}+)\\")"""
    r"""|["']?([^\s"'`;&|\\]{1,256}+(?:\\(?![nrt"'])[^\s"'`;&|\\]{0,256}+){0,4}+"""
    r"""(?:&(?![\w.%\[\]-]{1,40}=|amp;)[^\s"'`;&|\\>]{1,256}+){0,4}+)"""
)
_REST_OF_VALUE = r"""[^\s"'`;&|\\]*"""
_SECRET_KEYS = (
    "api", "access", "account", "app", "auth", "client", "deploy", "encryption", "license", "master",
    "private", "secret", "service", "signing", "subscription",
)  # fmt: skip
_JAVA_FLAGS = ("storepass", "keypass", "-password")
_NOT_VALUES = (
    "none", "null", "nil", "true", "false", "yes", "no", "on", "off", "undefined", "required", "optional",
    "missing", "invalid", "expired", "empty", "unset", "str", "string", "bytes", "int", "bool", "boolean",
    "any", "text", "number", "read", "write", "inherit", "include", "omit",
)  # fmt: skip
_PLACEHOLDER = (
    r"\$(?:[A-Z_][A-Z0-9_]*|[a-z_]+|env:\w+|\d)(?:[\\:/,.)}\]].*)?|\$[({].*"  # variables
    r"|%\w+%|%(?:\(\w+\))?[sr]|\{.*|<.*"  # template fields
    r"|\[redacted\].*|\W*|[xX]{3,}"  # masks
)
_CODE = r"[*&!(\[]*[A-Za-z_]\w*(?:[(\[<].*|(?:(?:\.|::|->)[A-Za-z_]\w*)+(?:[(\[].*|[,:)\]}]*))"
# `NAME=value` is nearly always an environment variable, whose value may hold any punctuation.
_CODE_IN_CONSTANT = r"(?:os|self|settings|config|process)\.\w.*|[A-Za-z_.]+[(\[](?:.*[)\]],?)?"
_NAME_CHARACTERS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-"
_LOWER_ASCII = {code: code + 32 for code in range(ord("A"), ord("Z") + 1)}


def is_placeholder(value: str) -> bool:
    """Whether the text only stands for a secret: a variable, a template field or a mask."""
    return re.fullmatch(_PLACEHOLDER, value[:300], re.DOTALL) is not None


def is_secret_field(name: str, value: str) -> bool:
    """Whether a mapping's key says that this literal value is a secret."""
    lowered = name[-60:].lower()
    if lowered.endswith(("authorization", "cookie")):
        return not is_placeholder(value.rpartition(" ")[2])
    if lowered != "pwd" and not (any(word in lowered for word in KEYWORDS) and _ends_as_secret(lowered)):
        return False
    if is_placeholder(value) or (lowered == "pwd" and "/" in value):
        return False
    return lowered == "token" or _is_certain(name) or _looks_generated(name, value)


def redact_named(text: str, lowered: str) -> str:
    """Replace each value whose name marks it as a secret. `lowered` is `text.lower()`."""
    pieces: list[str] = []
    done = 0
    for found in re.finditer(_BEFORE_VALUE, lower_in_place(text, lowered)):
        if found.start() >= done and (span := _secret_after(text, found)):
            pieces += (text[done : span[0]], MARKER)
            done = span[1]
    return "".join([*pieces, text[done:]]) if pieces else text


def lower_in_place(text: str, lowered: str) -> str:
    """The text in lower case with every character at its old offset, which `"İ".lower()` would shift."""
    return lowered if len(lowered) == len(text) else text.translate(_LOWER_ASCII)


def _ends_as_secret(lowered: str) -> bool:
    return re.search(_NAME + "$", lowered) is not None


def _secret_after(text: str, found: re.Match[str]) -> tuple[int, int] | None:
    if text.startswith(MARKER, found.end()):
        return None
    lead = text[max(0, found.start() - 80) : found.start()]
    before = lead.rstrip(_NAME_CHARACTERS)
    separator = found[1] or ""
    name = lead[len(before) :] + text[found.start() : found.end() - len(separator)].rstrip()
    is_flag = name.startswith("--") or (name.startswith("-") and name.endswith(_JAVA_FLAGS))
    if not separator and not (is_flag or before.endswith(("config set ", "configure set "))):
        return None
    if name.startswith(("--no-", "--ask-")) or before.endswith(("$", "${")):
        return None
    return _secret_value(text, found.end(), before, name, separator)


def _secret_value(text: str, offset: int, before: str, name: str, separator: str) -> tuple[int, int] | None:
    """Where the value at `offset` starts and ends, if it is a secret."""
    literal = re.compile(_VALUE).match(text, offset)
    if literal is None or literal.lastindex is None:
        return None
    value = literal[literal.lastindex]
    start, end = literal.span(literal.lastindex)
    if is_placeholder(value) or value.lower().rstrip(",.:)]}") in _NOT_VALUES:
        return None
    if not (_is_certain(name) or _looks_generated(name, value)):
        return None
    if literal.lastindex < 4:
        # In `input("Password: ") + f("x")` the first quote closes a string.
        inside_code = value[0] in ",)] " or value.startswith(".format(")
        return None if inside_code else (start, end)
    if value.startswith(("~/", "./", "../")):
        return None
    if not _is_bare_secret(before, name, separator, value, text[end : end + 4]):
        return None
    if len(value) >= 256 and (rest := re.compile(_REST_OF_VALUE).match(text, end)):
        return start, rest.end()
    return start, start + (len(value.rstrip(",)]}")) or len(value))


@lru_cache(maxsize=1024)
def _is_certain(name: str) -> bool:
    """Whether the name alone shows a secret. `api_key` does. `key` and `token` have harmless uses too."""
    word = name.lower().replace("-", "").replace("_", "")
    if word.endswith("pass"):
        return (
            name.isupper()
            or word.endswith(("dbpass", "smtppass", "userpass", *_JAVA_FLAGS))
            or name == "--pass"
        )
    if "pass" in word or "secret" in word or "pwd" in word:
        return True
    if word.endswith("token"):
        qualifiers = (*_SECRET_KEYS, "bearer", "bot", "github", "refresh", "session")
        return name.isupper() or name == "--token" or word[:-5].endswith(qualifiers)
    return word.endswith("key") and word[:-3].endswith(_SECRET_KEYS)


def _looks_generated(name: str, value: str) -> bool:
    if name.lower().endswith("key") and not name.isupper():
        return False
    if name.lower().endswith(("pagetoken", "page_token", "next_token", "nexttoken")):
        return False
    return (
        re.fullmatch(
            r"(?=\D*+.*?(?<=\d)[\dA-Za-z])(?=.*?[A-Za-z])[\w+=~][\w+/=.~-]{7,}+[,)\]}]*", value[:256]
        )
        is not None
    )


def _is_bare_secret(before: str, name: str, separator: str, value: str, after: str) -> bool:
    """Tell an unquoted secret from an expression, a variable's name and the next word of a sentence."""
    word = value.rstrip(",.:)]}\\")
    if separator == "=" and (name.startswith("-") or before.endswith(("?", "&"))):
        return word != word.upper() or not _ends_as_secret(word.lower())
    if separator == "=" and name.isupper():
        return re.fullmatch(_CODE_IN_CONSTANT, value) is None
    if re.fullmatch(_CODE, value) and not re.search(r"\d[A-Za-z]{1,3}\d|[!@#$^]\w*$", word):
        return False
    if (
        word.isidentifier()
        and _ends_as_secret(word.lower())
        and ("_" in word or word.lower() in name.lower())
    ):
        return False
    return _is_a_value(word, value, separator, before, after)


def _is_a_value(word: str, value: str, separator: str, before: str, after: str) -> bool:
    """False for the next word of a sentence, as in "password: required for login"."""
    spelled = word.replace("_", "").replace("-", "").isalpha()
    if not separator:
        return not spelled or (len(word) > 3 and not word.isupper() and word not in _PROSE)
    if not spelled:
        return len(word) > 3 and not value.startswith(("(", "[", "/"))
    if word != value:
        return False
    if separator == "=" or "value" in separator:
        return True
    starts_line = before.rstrip(" \t-\"'")[-1:] in ("", "\n")
    ends_line = after.lstrip(" ")[:1] in ("", "\n", "\r", "#", '"', "'")
    return starts_line and ends_line


# Words that follow a flag's name in help and error messages.
_PROSE = (
    "option", "flag", "argument", "parameter", "requires", "must", "cannot", "with", "when", "instead",
    "from", "should", "will", "value",
)  # fmt: skip
