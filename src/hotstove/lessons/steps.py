"""Picks, among the steps taken before a call worked, the one that made the difference."""

from hotstove.calls.effects import Effect
from hotstove.calls.paths import is_within, rebase
from hotstove.lessons.candidates import TRANSIENT, Candidate, Failure, tokens
from hotstove.risk.commands import CHANGES_FILES, READS, Risk, risk_of_script, risk_of_tool
from hotstove.wording import code

# The kinds of step that can plausibly remove each kind of cause. Any kind can remove the others.
_PLAUSIBLE = {
    "missing-command": ("install", "env"),
    "missing-module": ("install", "env"),
    "dependency": ("install", "env"),
    "package-guard": ("env",),
    "missing-env": ("env",),
    "missing-path": ("unknown", "install"),
    "bad-argument": ("install",),
    "not-read": (),
    "shell-syntax": (),
    "rate-limit": (),
}
_QUIET = frozenset({"-q", "-qq", "--quiet", "-v", "--verbose", "--silent"})


def tied_step(failure: Failure, effects: list[Effect]) -> Candidate | None:
    """The latest step that is about the same thing as the cause."""
    # After a move to another environment, nobody can say that an install would have done without it.
    moved = any(effect.kind == "env" and not effect.target for effect in effects)
    for effect in reversed(effects):
        if _is_tied(failure, effect) and not (moved and effect.kind == "install"):
            return _candidate(failure, effect, tied=True)
    return None


def only_step(failure: Failure, effects: list[Effect], script: str) -> Candidate | None:
    """The one step that can have made the difference. With several, nobody can say which it was."""
    kind = failure.cause.kind
    changes = [effect for effect in effects if effect.changes and effect.kind != "cd"]
    if not changes and kind in TRANSIENT and any(effect.kind == "pause" for effect in effects):
        return Candidate("wait", "wait, then try again", Risk("low", "only waits"), tied=True)
    unique = {effect._replace(position=0): effect for effect in changes}.values()
    distinct = [e._replace(kind="unknown") if e.kind == "write" and not e.target else e for e in unique]
    plausible = [effect for effect in distinct if effect.kind in _PLAUSIBLE.get(kind, (effect.kind,))]
    if len(plausible) != 1 or "\n" in plausible[0].text or plausible[0].text.endswith("…"):
        return None
    if plausible[0].kind == "write" and plausible[0].target.rpartition("/")[2] in script:
        return None  # mending the very file that is being run is the work itself, and no lesson
    return _candidate(failure, plausible[0], tied=len(distinct) == 1 and plausible[0].kind != "write")


def _is_tied(failure: Failure, effect: Effect) -> bool:
    cause = failure.cause
    if effect.kind == "install":
        return bool(_packages_named(failure, effect)) and cause.kind != "package-guard"
    if effect.kind == "env":
        return effect.target == cause.need != ""
    if effect.kind == "write" and effect.target and cause.need:
        path = rebase(effect.target, failure.root)
        inside = (
            cause.kind == "missing-path" and effect.text.startswith("mkdir") and is_within(cause.need, path)
        )
        return path == cause.need or inside
    return False


def _packages_named(failure: Failure, effect: Effect) -> list[str]:
    """`pyyaml` is about the module `yaml`, and `pytest-cov` about the option `--cov`."""
    if failure.cause.kind not in ("missing-module", "missing-command", "dependency", "bad-argument"):
        return []
    wanted = failure.cause.need.lower().lstrip("-@").replace("_", "-")
    if failure.cause.kind != "missing-command":
        wanted = wanted.partition(".")[0]
    named = []
    for package in effect.target.split():
        name = package.lower().replace("_", "-").lstrip("@")
        for mark in "=<>~![@":
            name = name.partition(mark)[0]
        if len(wanted) > 1 and (name in (wanted, f"py{wanted}") or wanted in tokens(name)):
            named.append(package)
    return named


def _candidate(failure: Failure, effect: Effect, tied: bool) -> Candidate:
    if effect.kind == "write" and (effect.position < 0 or not effect.text):
        path = rebase(effect.target, failure.root)
        verb = "create" if failure.cause.kind == "missing-path" else "edit"
        return Candidate(
            f"write {path}", f"{verb} {code(path)}" if path else "edit a file", CHANGES_FILES, tied
        )
    if effect.position < 0:
        return Candidate(
            f"call {effect.text}", f"call {code(effect.text)} first", risk_of_tool(effect.text), tied
        )
    words = [word for word in rebase(effect.text, failure.root).split(" ") if word not in _QUIET]
    key = " ".join(words)
    if effect.kind == "install" and effect.target:
        packages = effect.target.split()
        kept = _packages_named(failure, effect) or packages
        words = [word for word in words if word.strip("'") in kept or word.strip("'") not in packages]
        key = f"install {' '.join(kept)}"
    elif effect.kind == "env" and effect.target:
        key = f"set {effect.target}"
    command = " ".join(words)
    return Candidate(key, f"run {code(command)} first", risk_of_script(command), tied)


def read_first(failure: Failure, paths: tuple[str, ...], effects: list[Effect]) -> Candidate | None:
    if failure.cause.kind == "not-read" and any(e.kind == "read" and e.target in paths for e in effects):
        return Candidate("read", "read the file first, with the file-reading tool", READS, tied=True)
    return None
