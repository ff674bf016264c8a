"""Tells from its name alone whether a word is a file of code or of data."""

from hotstove.calls.programs import names

_CODE = (".py", ".sh", ".mk", ".js", ".mjs", ".cjs", ".ts", ".rb", ".pl", ".php")
_DATA = names(
    "json jsonl yaml yml toml xml csv tsv ini cfg conf txt gz tgz bz2 xz zst tar zip jar whl db sqlite "
    "sqlite3 pem crt key pkl pickle png jpg pdf bin dat sql patch diff properties lock b64 log"
)


def is_code(name: str) -> bool:
    return name.endswith(_CODE)


def data_files(text: str) -> list[str]:
    """The words of a command line or inline program that look like files of data."""
    for separator in "'\"(),;=<>|\\":
        text = text.replace(separator, " ")
    return [word for word in text.split() if _is_data_file(word)]


def _is_data_file(word: str) -> bool:
    stem, dot, suffix = word.rpartition(".")
    if not dot or "://" in word or word.startswith(("-", "//")) or word.endswith(_CODE):
        return False
    return suffix in _DATA if "/" not in word else bool(stem) and suffix.isalnum()
