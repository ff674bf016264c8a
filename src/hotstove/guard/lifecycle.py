"""The states of a failure memory, and every change between them.

Say `rg x` fails because `rg` is missing. hotstove makes one memory for the run and one for the machine. If `rg`
fails in a second run, the machine's memory holds it in later runs. If it then works, that memory is dropped.

The owner says where a memory applies: `run:ID`, `project:NAME` or `machine:NAME`. The last two are shared.
The origin says who made it: `automatic` (hotstove, from a failed call), `written` (a person or an agent, with
`remember`) or `proposed` (`hotstove run`). The status is `active`, `provisional` (the reason for the failure
is unknown, so the memory lapses) or `dropped` (it holds nothing). `Notes` lists what else is known.

    What happens                                        Function        Status afterwards
    a call fails                                        first_failure   active
    it fails again in the same way                      failed_again    active
    it fails otherwise, or after a change or a drop     restarted       active
    a shared memory holds a call in one more run        held_a_run      unchanged
    the call works after the run removed the cause      mended          unchanged
    the call works although nothing was changed         contradicted    dropped
    someone writes a memory                             written         active or provisional
    someone allows or refuses another try               with_ruling     unchanged
    that try is observed                                without_ruling  unchanged
    a written memory is disproved, replaced or removed  dropped         dropped

Each function returns the changed memory, and its caller saves it. Memories are also deleted: a run's own when
its call works, and old ones when the store is consolidated.
"""

import json
import time

from hotstove._support.light_typing import TYPE_CHECKING, Any, NamedTuple
from hotstove.store.memories import FailureMemory

if TYPE_CHECKING:
    from typing import Literal

    # "statement": someone showed that the retry condition is met. "operator": an operator allowed a try.
    # "prediction": a prediction found the condition met, or used a deliberate retry.
    # "refusal": an operator refused a try.
    Ruling = Literal["statement", "operator", "prediction", "refusal"]

DAY = 86400
EXPIRY_SECONDS = 30 * DAY  # for an automatic memory, from its latest failure
PROVISIONAL_SECONDS = 14 * DAY
RULING_SECONDS = DAY
PROBE_SECONDS = 3 * DAY
PROBE_AFTER = 12  # held runs, at most
MAX_EVIDENCE = 5
MAX_USELESS_STEPS = 300


class Notes(NamedTuple):
    """What a memory's `state_before` holds. A field is None where nothing was noted.

    A written memory also has its prediction's `repo`, `preconditions` and `command` there.
    """

    directory: str | None = None  # where the call ran
    folder: str | None = None  # the name of the run's top folder
    hosts: list[str] | None = None  # the coding agents in which it failed; "" stands for any other caller
    hidden: bool | None = None  # the call has failed while its host reported a success
    extras: dict[str, str] | None = None  # what the call had beyond its action: see `extras.py`
    snapshot: dict[str, str] | None = None  # what the machine showed at the time of the failure
    useless_steps: list[str] | None = None  # signatures of steps that runs took before it failed anyway
    worked_in: list[str] | None = None  # the names of top folders in which the call worked without help
    mended: bool | None = None  # a run removed the cause, and the call has worked since its latest failure
    comes_back: bool | None = None  # it failed in another run after it was mended, as in a fresh sandbox
    output: str | None = None  # the `output_key` of the latest failure
    progressing: bool | None = None  # that call changed files, or its output differed from the time before
    ruling: dict[str, Any] | None = None  # the latest `Ruling` (`by`), with `why` and `at`


# Stores and `hotstove why --json` have these notes under older names.
_STORED_AS = {"snapshot": "look", "useless_steps": "despite", "ruling": "word"}


def notes_of(memory: FailureMemory) -> Notes:
    stored = json.loads(memory.state_before)
    return Notes(*(stored.get(_STORED_AS.get(name, name)) for name in Notes._fields))


def _with_notes(memory: FailureMemory, notes: Notes) -> FailureMemory:
    changes = {_STORED_AS.get(name, name): value for name, value in notes._asdict().items()}
    stored = json.loads(memory.state_before) | changes
    kept = {name: value for name, value in stored.items() if value is not None or name not in changes}
    return memory._replace(state_before=json.dumps(kept))


def age(memory: FailureMemory, now: float | None) -> float:
    """Seconds since the failure. If the clock was set back, a failure in the future must not stay fresh."""
    return 0.0 if now is None else abs(now - memory.at)


def has_lapsed(memory: FailureMemory, now: float | None) -> bool:
    """A memory whose reason is unknown is never kept for good."""
    return memory.status == "provisional" and age(memory, now) > PROVISIONAL_SECONDS


def has_expired(memory: FailureMemory, now: float | None) -> bool:
    return age(memory, now) > EXPIRY_SECONDS


def is_due_for_a_probe(memory: FailureMemory, now: float | None) -> bool:
    """Whether to let the call through once, since a call that is always held can never show that it works again.

    A shared memory is due when it has held twice as many runs as it has failed in, or after some days.
    """
    return memory.held_runs >= min(2 * memory.runs, PROBE_AFTER) or age(memory, now) > PROBE_SECONDS


def last_ruling(memory: FailureMemory) -> "tuple[Ruling | None, str]":
    """The latest ruling on another try, and its reason. It lasts for a day, or until a try is observed."""
    ruling = notes_of(memory).ruling
    return (
        (ruling["by"], ruling["why"])
        if ruling and abs(time.time() - ruling["at"]) < RULING_SECONDS
        else (None, "")
    )


def first_failure(memory: FailureMemory, notes: Notes) -> FailureMemory:
    return _with_notes(memory, notes)


def restarted(old: FailureMemory, new: FailureMemory) -> FailureMemory:
    """Counts from one again. It keeps only how often, and in which other folders, the old memory was wrong."""
    notes = notes_of(new)
    worked_in = [name for name in notes_of(old).worked_in or () if name != notes.folder]
    return _with_notes(new._replace(contradictions=old.contradictions), notes._replace(worked_in=worked_in))


def failed_again(old: FailureMemory, new: FailureMemory) -> FailureMemory:
    """Adds the failure in `new` to the counts, notes and evidence of `old`."""
    new = restarted(old, new)
    before, notes = notes_of(old), notes_of(new)
    same_run = old.run_id == new.run_id
    notes = notes._replace(
        hosts=_joined(notes.hosts, before.hosts),
        useless_steps=_joined(notes.useless_steps, before.useless_steps),
        hidden=notes.hidden or before.hidden,
        comes_back=True if before.mended and not same_run else before.comes_back,
    )
    evidence = json.loads(old.evidence_refs)
    of_other_runs = [ref for ref in evidence if ref.rpartition("#")[0] != new.run_id]
    is_a_new_run = not same_run and not is_cited(old, new.run_id)
    kept = of_other_runs if old.is_shared else evidence  # a shared memory cites each run once
    return _with_notes(new, notes)._replace(
        evidence_refs=json.dumps((kept + json.loads(new.evidence_refs))[-MAX_EVIDENCE:]),
        failures=old.failures + (not same_run or old.attempt != new.attempt),
        runs=old.runs + is_a_new_run,
    )


def is_cited(memory: FailureMemory, run_id: str) -> bool:
    """Whether a failure of this run is among the memory's evidence."""
    return any(ref.rpartition("#")[0] == run_id for ref in json.loads(memory.evidence_refs))


def _joined(new: list[str] | None, old: list[str] | None) -> list[str] | None:
    return None if new is None else list(dict.fromkeys(new + (old or [])))[:MAX_USELESS_STEPS]


def held_a_run(memory: FailureMemory) -> FailureMemory:
    return memory._replace(held_runs=memory.held_runs + 1)


def mended(memory: FailureMemory) -> FailureMemory:
    """The memory holds nothing until its call fails again. It keeps its counts, as for a fresh sandbox."""
    return _with_notes(memory, notes_of(memory)._replace(mended=True))


def contradicted(memory: FailureMemory, folder: str, at: float) -> FailureMemory:
    """Drops the memory. If its failure returns, more runs must fail before it holds a call again."""
    notes = notes_of(memory)
    notes = notes._replace(worked_in=[*(notes.worked_in or [])[-MAX_EVIDENCE:], folder])
    return dropped(_with_notes(memory, notes))._replace(at=at, contradictions=memory.contradictions + 1)


def written(memory: FailureMemory, reason_is_known: bool, snapshot: dict[str, str] | None) -> FailureMemory:
    memory = memory._replace(status="active" if reason_is_known else "provisional")
    return _with_notes(memory, Notes(snapshot=snapshot))


def with_ruling(memory: FailureMemory, by: "Ruling", why: str) -> FailureMemory:
    return _with_notes(memory, notes_of(memory)._replace(ruling={"by": by, "why": why, "at": time.time()}))


def without_ruling(memory: FailureMemory) -> FailureMemory:
    return _with_notes(memory, notes_of(memory)._replace(ruling=None))


def dropped(memory: FailureMemory) -> FailureMemory:
    return memory._replace(status="dropped")
