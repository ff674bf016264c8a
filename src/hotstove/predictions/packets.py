"""Reads and validates the three packets that an agent sends: a prediction, an observation and a failure memory."""

import difflib
import re
from typing import Any, Literal, NamedTuple

from hotstove.errors import InputError
from hotstove.messages.wording import code
from hotstove.pipeline.arguments import as_name
from hotstove.predictions.criteria import cannot_fail
from hotstove.predictions.items import Item, as_item, as_items, as_text, is_nothing
from hotstove.predictions.loading import Given, fields_of
from hotstove.privacy.leaks import find_leaks

Verdict = Literal["PASS", "FLAG", "BLOCK"]
VERDICTS: tuple[Verdict, ...] = ("PASS", "FLAG", "BLOCK")

_EXAMPLES = {
    "run_id": "deploy-2.4.1",
    "repo": "shop",
    "action": "deploy release 2.4.1 to staging",
    "expected_delta": '["staging serves 2.4.1"]',
    "success_criteria": '["GET /version on staging returns 2.4.1"]',
    "preconditions": '["staging serves 2.4.0"]',
    "exit_code": "0",
    "verdict": "PASS",
    "actual_delta": '["staging serves 2.4.0"]',
    "redacted_summary": "the deploy left the old version in place",
    "inferred_reason": "the script skips the copy while a lock file exists",
}


class Statement(NamedTuple):
    """An agent's claim that a memory's retry condition is met, with its evidence."""

    memory: str
    evidence: str


class PredictionPacket(NamedTuple):
    run_id: str
    repo: str
    action: str
    expected_delta: list[Item]
    success_criteria: list[Item]
    preconditions: list[Item]
    relevant_beliefs: list[str]
    relevant_failures: list[str]
    conditions_met: list[Statement]
    command: str


class ObservationPacket(NamedTuple):
    run_id: str
    exit_code: int
    verdict: Verdict
    actual_delta: list[Item]
    evidence_refs: list[str]
    redacted_summary: str
    output: str  # for `output_matches`; never stored


class MemoryPacket(NamedTuple):
    run_id: str
    inferred_reason: str
    avoid_rule: str
    retry_condition: Any
    evidence_refs: list[str]
    belief: str


def read_prediction(given: Given) -> PredictionPacket:
    fields = fields_of(given)
    _check_names(fields, PredictionPacket._fields, "prediction")
    packet = PredictionPacket(
        as_name(_text(fields, "run_id"), "run_id"),
        as_name(_text(fields, "repo"), "repo"),
        _text(fields, "action"),
        _some_items(fields, "expected_delta"),
        _some_items(fields, "success_criteria"),
        as_items(fields["preconditions"], "preconditions"),
        _texts(fields, "relevant_beliefs"),
        [],  # the lookup fills it in
        _statements(fields.get("conditions_met")),
        _text(fields, "command", required=False),
    )
    for item in packet.success_criteria:
        if cannot_fail(item, packet.action):
            raise InputError(
                f"`success_criteria` has {code(item.text)}, which cannot fail. Name a result that could be "
                f"otherwise, such as {_example('success_criteria')}"
            )
    return packet


def read_observation(given: Given) -> ObservationPacket:
    fields = fields_of(given)
    _check_names(fields, ObservationPacket._fields, "observation")
    verdict, exit_code = _text(fields, "verdict").upper(), _text(fields, "exit_code")
    if verdict not in VERDICTS:
        raise InputError(f"`verdict` must be PASS, FLAG or BLOCK, not {code(verdict)}")
    if not re.fullmatch(r"-?[0-9]{1,10}", exit_code):
        raise InputError(f"`exit_code` must be a whole number, not {code(exit_code)}")
    summary = _text(fields, "redacted_summary")
    if leaks := find_leaks(summary):
        raise InputError(
            f"`redacted_summary` holds a {leaks[0].kind}, and it may be published. Leave that out, as in "
            f"{_example('redacted_summary')}, and put private details in `evidence_refs`."
        )
    return ObservationPacket(
        as_name(_text(fields, "run_id"), "run_id"),
        int(exit_code),
        verdict,
        as_items(fields["actual_delta"], "actual_delta"),
        _texts(fields, "evidence_refs"),
        summary,
        str(fields.get("output") or ""),
    )


def read_memory(given: Given) -> MemoryPacket:
    fields = fields_of(given)
    _check_names(
        fields,
        MemoryPacket._fields,
        "failure memory",
        ("state_before", "action_tried", "predicted", "actual"),
    )
    condition = fields.get("retry_condition")
    return MemoryPacket(
        as_name(_text(fields, "run_id"), "run_id"),
        _text(fields, "inferred_reason"),
        "; ".join(_texts(fields, "avoid_rule")),
        None if is_nothing(condition) or not condition else condition,
        _texts(fields, "evidence_refs"),
        _text(fields, "belief", required=False),
    )


def dump(packet: PredictionPacket | ObservationPacket | MemoryPacket) -> dict[str, Any]:
    def plainly(value: object) -> object:
        if isinstance(value, list):
            return [plainly(each) for each in value]
        if isinstance(value, Item):
            return value.dump()
        return value._asdict() if isinstance(value, Statement) else value

    return {name: plainly(value) for name, value in packet._asdict().items() if name != "output"}


def _example(field: str) -> str:
    return f"`{field}: {_EXAMPLES[field]}`"


def _check_names(
    fields: dict[str, Any], known: tuple[str, ...], what: str, filled_in: tuple[str, ...] = ()
) -> None:
    problems = [
        f"`{name}` is missing; add, say, {_example(name)}"
        for name in known
        if name in _EXAMPLES and name not in fields
    ]
    for name in [name for name in fields if name not in known + filled_in][:3]:
        close = difflib.get_close_matches(name[:60], known, n=1)
        hint = f"did you mean `{close[0]}`?" if close else f"the fields are {', '.join(known)}"
        problems.append(f"{code(name)} is not a field; {hint}")
    if problems:
        raise InputError(f"this {what} cannot be used:" + "".join(f"\n- {each}" for each in problems))


def _text(fields: dict[str, Any], name: str, required: bool = True) -> str:
    if not is_nothing(fields.get(name)):
        return as_text(fields[name], name)
    if required:
        raise InputError(f"`{name}` is empty. Give it a value, such as {_example(name)}")
    return ""


def _texts(fields: dict[str, Any], name: str) -> list[str]:
    return [item.text for item in as_items(fields.get(name), name) if not is_nothing(item.text)]


def _some_items(fields: dict[str, Any], name: str) -> list[Item]:
    items = as_items(fields[name], name)
    if not items or not all(item.text for item in items):
        raise InputError(f"`{name}` is empty. Say what will be different, such as {_example(name)}")
    return [item._replace(met=None, actual="") for item in items]


def _statements(value: object) -> list[Statement]:
    statements = []
    for each in value if isinstance(value, list) else [] if is_nothing(value) else [value]:
        if not isinstance(each, dict) or any(is_nothing(each.get(name)) for name in Statement._fields):
            raise InputError(
                "each of `conditions_met` needs `memory` and `evidence`, such as "
                '`{memory: 4f2a9c01be, evidence: "ls shows no deploy.lock"}`'
            )
        statements.append(
            Statement(*(as_item(each[name], f"conditions_met.{name}").text for name in Statement._fields))
        )
    return statements
