"""Checks what a machine sends up. Any holder of the agent token can send it, so no value is taken on trust."""

from typing import Annotated, Any, Literal

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    GetPydanticSchema,
    StrictBool,
    StrictStr,
    create_model,
)

from hotstove.pipeline.arguments import MAX_NAME, MAX_SECONDS, MAX_TIME, MAX_TOKENS, as_name
from hotstove.runs.refusals import MAX_REFUSALS, MAX_SCRIPT
from hotstove.server.bodies import Body
from hotstove.store.causes import Cause, FailureRow
from hotstove.store.decisions import DecisionRow
from hotstove.store.exposures import Exposure
from hotstove.store.runs import CallRow
from hotstove.team.pieces import MAX_ROWS, MAX_RUNS, MAX_TOLD, Mention

Name = Annotated[str, AfterValidator(lambda text: as_name(text, "a name", empty=True))]
Time = Annotated[float, Field(ge=0, le=MAX_TIME)]
Count = Annotated[int, Field(ge=0, lt=2**30)]
Id = Annotated[str, Field(pattern=r"^[\w.:-]{0,100}$")]
_Action = Literal["allow", "advise", "ask", "deny"]


def _rows(kind: Any, limit: int, /, **stricter: Any) -> GetPydanticSchema:
    """A list of the named tuple `kind`, each sent as an object. A field that it gains needs no change here."""
    usual = {int: Count, int | None: Count | None}
    types = {name: usual.get(each, each) for name, each in kind.__annotations__.items()} | stricter
    fields: Any = {name: (each, kind._field_defaults.get(name, ...)) for name, each in types.items()}
    config = ConfigDict(extra="forbid", strict=True, allow_inf_nan=False)
    model = create_model(kind.__name__, __config__=config, **fields)
    row: Any = Annotated[model, AfterValidator(lambda checked: kind(**vars(checked)))]
    rows = Annotated[list[row], Field(max_length=limit)]
    return GetPydanticSchema(lambda _, handler: handler.generate_schema(rows))


_ExitCode = Annotated[int, Field(gt=-(2**63), lt=2**63)]
_Refusal = Annotated[
    tuple[StrictStr, Count, Annotated[str, Field(max_length=MAX_SCRIPT)], StrictBool], Field(strict=False)
]
_Seconds = Annotated[float, Field(ge=0, le=MAX_SECONDS)]
_Tokens = Annotated[int, Field(ge=0, le=MAX_TOKENS)]
_Sum = Annotated[int, Field(ge=0, lt=2**63)]
_CALLS = _rows(CallRow, MAX_ROWS, at=Time, tool=Name, seconds=_Seconds | None, tokens=_Tokens | None)
_FAILURES = _rows(
    FailureRow, MAX_ROWS, at=Time, own_cause_id=Id, exit_code=_ExitCode | None, tokens=_Sum | None
)
_CAUSES = _rows(Cause, MAX_ROWS, id=Id, kind=Id, scope=Literal["run", "project", "machine"])
_DECISIONS = _rows(DecisionRow, MAX_ROWS, at=Time, id=Id, kind=Id, action=_Action, would=_Action)
_MENTIONS = _rows(Mention, MAX_TOLD, cause_id=Annotated[str, Field(max_length=MAX_NAME)], channel=Id)
_EXPOSURES = _rows(Exposure, MAX_TOLD, arm=Literal["briefed", "late", "shown", "withheld"])


class RunPiece(Body):
    id: Annotated[Name, Field(min_length=1)]
    project: Name
    machine: Name
    root: Name
    started_at: Time
    first_call: Id
    calls_before: Count  # how many of the run's calls the sender has had confirmed
    characters_told: Count = 0
    hook_seconds: _Seconds = 0.0
    hook_events: Count = 0
    undated: bool
    refusals: Annotated[list[_Refusal], Field(max_length=MAX_REFUSALS)]
    calls: Annotated[list[CallRow], _CALLS]
    failures: Annotated[list[FailureRow], _FAILURES]
    causes: Annotated[list[Cause], _CAUSES]
    decisions: Annotated[list[DecisionRow], _DECISIONS]
    mentions: Annotated[list[Mention], _MENTIONS]
    exposures: Annotated[list[Exposure], _EXPOSURES]


class Proposal(Body):
    project: Annotated[Name, Field(min_length=1)]
    text: str
    avoid: list[str] = Field(max_length=100)
    use: str
    at: Time


class UpBody(Body):
    """Each item is checked on its own, so that a bad one does not keep the others out."""

    runs: list[Any] = Field([], max_length=MAX_RUNS)
    proposals: list[Any] = Field([], max_length=MAX_RUNS)


class Answer(BaseModel):
    status: Literal["stored", "forgotten", "gap", "refused"]
    calls: int = Field(default=0, description="How many were new")
    why: str = ""


class UpReply(BaseModel):
    runs: list[Answer]
    proposals: list[Answer]
