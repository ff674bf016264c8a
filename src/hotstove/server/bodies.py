"""The bodies of the API's requests, and of the replies that agents depend on."""

from typing import Annotated, Any, Literal

from fastapi import Query
from pydantic import BaseModel, ConfigDict, Field

from hotstove.pipeline.arguments import MAX_NAME
from hotstove.predictions.statements import OperatorDecision
from hotstove.skills.review import ReviewDecision

Name = Annotated[str, Field(min_length=1, max_length=MAX_NAME)]
Location = Annotated[str, Field(max_length=MAX_NAME)]
Note = Annotated[str, Field(max_length=2000)]
Offset = Annotated[int, Query(ge=0, le=10**9)]


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)


class Error(BaseModel):
    error: str


class RunBody(Body):
    run_id: Name
    project: Location | None = None
    machine: Location | None = None
    cwd: Location | None = None


class CheckBody(RunBody):
    tool: Name
    input: Any
    at: float | str | None = Field(None, description="Seconds since 1970, or ISO 8601. Default: now.")
    call_id: Name | None = Field(None, description="Give one, and a request can safely be sent again.")


class RecordBody(CheckBody):
    ok: bool
    exit_code: int | None = None
    output: Any = None
    turn: Name | int | None = None
    seconds: float | None = Field(None, description="How long the call ran")
    tokens: int | None = Field(None, description="The call's share of the model's request that issued it")


class RetryBody(Body):
    id: Name
    why: Note
    times: int = 1


class MetBody(Body):
    memory: Name
    evidence: Note


class DecideBody(Body):
    id: Name = Field(description="A held run, or a memory")
    decision: OperatorDecision
    why: Note


class LessonBody(Body):
    text: Note
    avoid: list[Note] = Field([], max_length=100, description="Commands or tool names, whose calls are held")
    use: Note = ""
    project: Name | None = Field(None, description="Give this, or `machine`")
    machine: Name | None = Field(None, description="The lesson is for every project on this machine")


class ReviewBody(Body):
    id: Name
    decision: ReviewDecision
    note: Note | None = None
    accept_risk: bool = False
    version: Name | None = Field(None, description="The skill's `version` as it was read. Another gives 409.")


class Briefing(BaseModel):
    text: str
    causes: list[str]


class Decision(BaseModel):
    action: Literal["allow", "advise", "ask", "deny"]
    held: bool
    reason: str
    id: str


class Cause(BaseModel):
    id: str
    kind: str
    subject: str


class Result(BaseModel):
    cause: Cause | None
    advice: str
