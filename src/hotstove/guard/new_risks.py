"""Finds high-risk steps that a run has not taken before. While its breaker is open, they need a person."""

import re

from hotstove.calls.effects import Effect, load_effects, spell
from hotstove.calls.paths import is_within, resolve
from hotstove.calls.programs import operands
from hotstove.calls.records import Action
from hotstove.calls.tools import family_of
from hotstove.risk import hazards
from hotstove.risk.commands import hazards_of_script, high, risk_of_action
from hotstove.runs.active_run import ActiveRun

EARLIER_CALLS = 200
# Where this many earlier runs got past a failure with `sudo` or the like, it is how this machine is used.
USUAL_AFTER = 10

_TEMPORARY_FOLDER = r"((/private)?(/tmp|/var/tmp|/var/folders/[^/]+/[^/]+/T)|.*/AppData/Local/Temp)/[^/]"


def new_danger(run: ActiveRun, action: Action) -> str:
    """Why the call is high risk in a way that is new here, or ""."""
    # A literal that is assigned inside a script is nearly always a test's dummy.
    risk = risk_of_action(
        action._replace(script=re.sub(r"\w{1,60} ?= ?(['\"])\[redacted\]\1,", "", action.script))
    )
    if risk.level != "high":
        return ""
    reasons = set(risk.reasons)
    earlier = run.store.runs.calls_after(run.row.id, max(0, run.row.calls - EARLIER_CALLS))
    done = [effect for call in earlier for effect in load_effects(call.effects)]
    if _only_tidies_up(action, _made(done), run.row.root):
        reasons.discard(hazards.DELETES)
    for text in {effect.text for effect in done if effect.position >= 0} | {
        c.text for c in earlier if c.cause_id
    }:
        if text:
            # Having deleted one thing is no licence to delete another.
            reasons -= hazards_of_script(text) - {hazards.DELETES, hazards.FORCES}
    for reason in reasons & {hazards.PRIVILEGE, hazards.GUARD}:
        if run.store.causes.runs_with_fix_risk(run.row.machine, reason, USUAL_AFTER) >= USUAL_AFTER:
            reasons.discard(reason)
    return high(reasons).reason


def _made(effects: list[Effect]) -> set[str]:
    making = ("mkdir ", "touch ", "cp ", "tee ")
    writes = (effect for effect in effects if effect.kind == "write" and effect.target)
    return {
        each.target
        for each in writes
        if not each.text or each.text.startswith(making) or family_of(each.text, {}) == "write"
    }


def _only_tidies_up(action: Action, own_files: set[str], root: str) -> bool:
    """Whether all that it deletes is temporary files, or files that the run made."""
    deleting = [each for each in action.commands if hazards.DELETES in hazards_of_script(spell(each))]
    return bool(deleting) and all(
        each.program in ("rm", "rmdir", "unlink")
        and "xargs" not in each.wrappers
        and all(
            (path := resolve(word, each.directory)) in own_files or _is_temporary(word, path, root)
            for word in operands(each.program, each.argv[1:])
        )
        for each in deleting
    )


def _is_temporary(word: str, path: str, root: str) -> bool:
    """A project may itself lie in the temporary folder. `/tmp/*` would delete the files of others too."""
    if ".." in word.split("/"):
        return False
    if re.search(r"\.(tmp|temp|pyc)$|(^|/)__pycache__$", path) or re.match(r"\$\{?TMPDIR\}?/[\w.-]", word):
        return True
    fixed = re.split(r"[*?\[{$]", path)[0]
    touches_project = bool(root) and (is_within(fixed, root) or root.startswith(fixed))
    return not touches_project and re.match(_TEMPORARY_FOLDER, fixed) is not None
