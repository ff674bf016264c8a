"""Finds high-risk steps that a run has not taken before. While its breaker is open, they need a person."""

import re

from hotstove.calls.effects import Effect, effects_of, load_effects
from hotstove.calls.records import Action
from hotstove.calls.tools import family_of
from hotstove.risk import hazards
from hotstove.risk.commands import hazards_of_script, high, risk_of_action
from hotstove.runs.active_run import ActiveRun

EARLIER_CALLS = 200
# Where this many earlier runs got past a failure with `sudo` or the like, it is how this machine is used.
USUAL_AFTER = 10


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
    if _only_tidies_up(action, _made(done)):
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
    making = ("mkdir ", "touch ")
    writes = (effect for effect in effects if effect.kind == "write" and effect.target)
    return {
        each.target
        for each in writes
        if not each.text or each.text.startswith(making) or family_of(each.text, {}) == "write"
    }


def _only_tidies_up(action: Action, own_files: set[str]) -> bool:
    """Whether all that it deletes is the run's own scratch files."""
    deleting = [each for each in effects_of(action) if hazards.DELETES in hazards_of_script(each.text)]
    return all(
        each.kind == "write" and each.text.startswith("rm ") and each.target in own_files for each in deleting
    ) and bool(deleting)
