"""The kinds of cause, one file each: `missing-command` is in `missing_command.py`.

A kind is loaded when it is first needed, so a new file is all that a new kind takes.
"""

from functools import lru_cache

from hotstove.causes.kinds._kind import Ending, Kind

__all__ = ["Ending", "Kind", "headline", "kind_of"]

_LANGUAGES = {"php": "PHP"}


def kind_of(name: str, subject: str = "") -> Kind:
    """A name that this release does not know, as from a newer one's export, is treated as `unknown`."""
    kind = _load(name)
    fields = next((each for sign, each in kind.by_subject.items() if sign in f"^{subject}$"), None)
    return kind._replace(**fields) if fields else kind


@lru_cache(maxsize=128)
def _load(name: str) -> Kind:
    try:
        module = name.replace("-", "_") if name.replace("-", "").isalpha() else "unknown"
        kind: Kind = __import__(f"{__name__}.{module}", fromlist=["KIND"]).KIND
    except ModuleNotFoundError:
        return _load("unknown")
    return kind


def headline(name: str, subject: str, place: str = "") -> str:
    """The cause as a plain sentence fragment, such as "`rg` is not installed in the container `web`"."""
    if place:
        return f"{headline(name, subject)} {place}"
    kind = kind_of(name)
    if subject in kind.phrases:
        return kind.phrases[subject]
    # A subject comes from tool output, and must not be able to close its quotation.
    subject = " ".join(subject.replace("`", "'").split())
    first, _, rest = subject.partition(" ")
    before, _, after = subject.partition(": ")
    program, _, last = subject.rpartition(" ")
    wording = next((form for sign, form in kind.forms.items() if sign in f"^{subject}"), kind.wording)
    if name == "unknown" and after and (" " not in before or after.startswith("exit status")):
        wording = "`{before}` fails with `{after}`"
    if before.startswith("script ending in "):
        before, wording = before.split(" ", 3)[3], "a script that ends in `{before}` fails with `{after}`"
    return wording.format(
        *(subject, first, rest),
        before=before,
        after=after,
        program=program,
        second=rest.partition(" ")[0],
        last=last,
        language=_LANGUAGES.get(first, first.capitalize()),
    )
