"""Decides about a call that matches a failure memory, or that comes while the breaker is open."""

from collections.abc import Callable
from fnmatch import fnmatchcase

from hotstove._support.light_typing import TYPE_CHECKING
from hotstove.calls.records import Action
from hotstove.guard import breaker, lifecycle, reasons, retries
from hotstove.guard.decisions import Decision, decide, hold_id
from hotstove.guard.doubts import why_it_may_work
from hotstove.guard.lifting import Moment, why_met
from hotstove.guard.triggers import is_piped
from hotstove.lessons.advice import Remedies
from hotstove.lessons.delivery import is_kept_from
from hotstove.runs.active_run import ActiveRun, Hold
from hotstove.runs.calls import describe
from hotstove.store.memories import FailureMemory

if TYPE_CHECKING:
    from hotstove.store.decisions import DecisionKind

FAILURES_TO_HOLD = 2  # in one run
RUNS_TO_HOLD = 2  # and as many more for each time that the memory has been wrong
IGNORED_TO_ESCALATE = 3
# Calls that are held this close together were issued together, before the agent could read the first reason.
ISSUED_TOGETHER_SECONDS = 2


class Judge:
    def __init__(self, run: ActiveRun, action: Action, triggers: dict[str, int], now: float | None) -> None:
        self._run, self._action, self._triggers, self._now = run, action, triggers, now
        self._call = describe(action, run.row.root)
        self._remedies = Remedies(run, action)

    def judge(self, memories: list[FailureMemory]) -> Decision:
        if self._is_exempt():
            return Decision()
        if breaker.keeps_failing(self._run) and (decision := self._own_rules()):
            return decision
        # Where the run has a memory of its own, that is newer than what other runs saw.
        own = {memory.trigger for memory in memories if not memory.is_shared}
        relevant = [memory for memory in memories if self._applies(memory, own)]
        met, unmet = [], []
        for memory in relevant:
            moment = Moment(self._run, self._action, self._triggers[memory.trigger], self._now)
            if memory.origin != "automatic" and lifecycle.last_ruling(memory)[0] not in (None, "refusal"):
                continue  # another try was allowed, and that was recorded and scored at the time
            why = why_met(memory, moment) if memory.retry_condition else self._user_answered(memory.id)
            if why := why or why_it_may_work(self._run, self._action, memory, self._remedies):
                met.append((memory, why))
            else:
                unmet.append(memory)
        for memory in unmet:
            if self._is_sure_enough_to_hold(memory):
                return self._hold(memory)
        for memory, why in met[:1]:
            self._note_met(memory, why)
        if not relevant and breaker.is_open(self._run):
            return self._new_approach()
        return self._advise(unmet[0]) if unmet else Decision()

    def _is_exempt(self) -> bool:
        settings, action = self._run.settings, self._action
        lines = [action.script.strip(), *(" ".join(command.argv) for command in action.commands)]
        return any(fnmatchcase(action.tool, pattern) for pattern in settings.exempt_tools) or any(
            fnmatchcase(line, pattern) for pattern in settings.exempt_commands for line in lines if line
        )

    def _applies(self, memory: FailureMemory, own: set[str]) -> bool:
        cause = self._run.store.causes.get(memory.cause_id)
        if cause and cause.ignored:
            return False
        if memory.origin == "automatic" and is_kept_from(self._run.store, self._run.row, memory.cause_id):
            return False
        if not memory.is_shared or memory.origin != "automatic":
            return not lifecycle.has_lapsed(memory, self._now)
        if memory.trigger in own and memory.run_id != self._run.row.id:
            return False
        if lifecycle.has_expired(memory, self._now):
            return False
        notes = lifecycle.notes_of(memory)
        if notes.mended and not notes.comes_back:
            return False
        if self._run.folder_name in (notes.worked_in or ()):
            return False  # copies of a project can differ, and in one of this name it has only ever worked
        # Some hosts bring programs of their own into the shell.
        hosts = notes.hosts or [""]
        if memory.trigger.startswith("program") and self._run.host and not {"", self._run.host} & set(hosts):
            return False
        vague = cause is None or cause.kind == "unknown"
        return memory.runs >= (RUNS_TO_HOLD + vague) * (1 + memory.contradictions)

    def _is_sure_enough_to_hold(self, memory: FailureMemory) -> bool:
        if not self._has_failed_enough(memory):
            return False
        from hotstove.guard.stale import may_be_stale

        return not may_be_stale(self._run, self._action, self._triggers[memory.trigger], memory)

    def _has_failed_enough(self, memory: FailureMemory) -> bool:
        if memory.origin == "automatic" and lifecycle.notes_of(memory).mended:
            return False
        if memory.is_shared:
            return memory.origin != "automatic" or not self._may_pass_as_a_success(memory)
        if memory.failures >= FAILURES_TO_HOLD or self._action.retry:
            return True
        if not (breaker.is_open(self._run) and breaker.in_streak(self._run, memory.seq)):
            return False
        cause = self._run.store.causes.get(memory.cause_id)
        return cause is not None and cause.kind != "unknown"  # one unexplained failure may be bad luck

    def _may_pass_as_a_success(self, memory: FailureMemory) -> bool:
        """In `pytest | tail`, the call can succeed although `pytest` fails, and that may be all that is wanted.

        So hotstove holds such a call only if that same call failed in earlier runs, and never reported a success
        when it did.
        """
        return is_piped(self._action, self._triggers[memory.trigger]) and (
            not memory.trigger.startswith("action ") or bool(lifecycle.notes_of(memory).hidden)
        )

    def _user_answered(self, subject: str) -> str:
        hold = self._run.state.first_held(subject)
        return "the user spoke" if hold and self._run.state.person_turns > hold.turns else ""

    def _hold(self, memory: FailureMemory) -> Decision:
        run, name = self._run, hold_id(self._run, memory.id)
        if retry := retries.use(run, name):
            return decide(run, "retry", Decision("allow", retry.why, name), self._call, self._now, memory)
        earlier = run.state.first_held(memory.id)
        if earlier is None and memory.origin == "automatic" and memory.is_shared:
            if memory.run_id != run.row.id and lifecycle.is_due_for_a_probe(memory, self._now):
                why = "let through, to see whether it still fails"
                return decide(run, "probe", Decision("allow", why, name), self._call, self._now, memory)
            run.store.memories.save(lifecycle.held_a_run(memory))
        kind, score = self._grade(memory, earlier)
        remedy = self._remedies.tell(memory.cause_id)
        if run.settings.mode == "advise":
            reason = reasons.advice_reason(run, memory, name, remedy)
        else:
            reason = reasons.hold_reason(run, memory, name, kind, remedy)
        would = Decision("ask" if score == 0.5 else "deny", reason, name)
        decision = decide(run, kind, would, self._call, self._now, memory, score)
        self._note_hold(memory.id, earlier, unscored=score is None)
        return Decision() if earlier and decision.action == "advise" else decision  # advice is given once

    def _grade(self, memory: FailureMemory, earlier: Hold | None) -> tuple["DecisionKind", float | None]:
        """Returns the kind of hold and its score. A first hold is scored later, by what the agent does next."""
        state = self._run.state
        if not memory.retry_condition:
            return "operator", 0.5
        if earlier is None or self._was_issued_with(earlier):
            return "held", None
        state.ignored_holds += 1
        self._run.store.decisions.set_score(self._run.row.id, earlier.decision, None)
        state.unscored = [number for number in state.unscored if number != earlier.decision]
        if state.ignored_holds >= IGNORED_TO_ESCALATE and self._run.settings.mode != "advise":
            return "escalated", 0.5
        return "repeated", 0.0

    def _was_issued_with(self, earlier: Hold) -> bool:
        if self._action.key in earlier.actions:
            return False
        if self._now is not None and earlier.at is not None:
            return abs(self._now - earlier.at) < ISSUED_TOGETHER_SECONDS
        return earlier.seq == self._run.row.calls

    def _note_hold(self, subject: str, earlier: Hold | None, unscored: bool) -> None:
        state = self._run.state
        hold = earlier or Hold(self._run.row.calls, state.person_turns, state.decisions, self._now, [])
        state.note_hold(subject, hold._replace(actions=[*hold.actions[-7:], self._action.key]))
        if unscored and earlier is None and self._run.settings.mode != "observe":
            state.unscored = [*state.unscored[-20:], state.decisions]

    def _note_met(self, memory: FailureMemory, why: str) -> None:
        met = Decision("allow", f"its retry condition was met: {why}", hold_id(self._run, memory.id))
        decide(self._run, "met", met, self._call, self._now, memory, 1.0)

    def _advise(self, memory: FailureMemory) -> Decision:
        """One failure may be bad luck, so the first repeat gets advice and is not held."""
        run, name = self._run, hold_id(self._run, memory.id)
        if not run.store.runs.mention(run.row.id, memory.cause_id, "check", run.row.calls):
            return Decision()
        remedy = self._remedies.tell(memory.cause_id)
        would = Decision("advise", reasons.advice_reason(run, memory, name, remedy), name)
        return decide(run, "advised", would, self._call, self._now, memory)

    def _own_rules(self) -> Decision | None:
        from hotstove.guard.own_rules import objection

        found = objection(self._action)
        return self._ask(lambda name, holds: reasons.rules_reason(name, *found, holds)) if found else None

    def _new_approach(self) -> Decision:
        from hotstove.guard.new_risks import new_danger

        danger = new_danger(self._run, self._action)
        if danger and any(
            self._remedies.is_followed(each, only_if_told=True) for each in breaker.causes(self._run)
        ):
            return Decision()
        attempts = len({attempt for attempt, _ in self._run.state.streak})
        return (
            self._ask(lambda name, holds: reasons.risk_reason(name, danger, attempts, holds))
            if danger
            else Decision()
        )

    def _ask(self, reason: Callable[[str, bool], str]) -> Decision:
        """Holds a risky call for the user. `reason` takes the hold's id, and whether the mode allows holds."""
        run, name = self._run, hold_id(self._run, f"risk {self._action.key}")
        if retry := retries.use(run, name):
            return decide(run, "retry", Decision("allow", retry.why, name), self._call, self._now)
        return decide(
            run,
            "risky",
            Decision("ask", reason(name, run.settings.mode != "advise"), name),
            self._call,
            self._now,
        )
