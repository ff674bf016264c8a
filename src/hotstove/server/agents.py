"""The routes that an agent calls as it works."""

import time
from collections.abc import Callable
from functools import partial
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Body, Request

from hotstove.errors import InputError
from hotstove.lessons import teaching
from hotstove.lessons.listing import lesson_of_taught
from hotstove.lessons.proposals import propose_for_agent
from hotstove.memory import Memory
from hotstove.pipeline.arguments import as_name
from hotstove.reports.listings import show_lesson
from hotstove.run import Run
from hotstove.server import bodies
from hotstove.server.access import caller_of
from hotstove.server.middleware import require_reviewer
from hotstove.server.replies import Json, Refusal
from hotstove.server.stores import stores_of
from hotstove.store.store import Store
from hotstove.store.taught import TaughtLesson

router = APIRouter(prefix="/api/v1", tags=["agents"])

Packet = Annotated[dict[str, Any], Body(description="As in docs/protocol.md. No check in it is run.")]


def _run(memory: Memory, body: bodies.RunBody) -> Run:
    return memory.run(body.run_id, body.project or "", body.machine or "", cwd=body.cwd)


@router.post("/check", response_model=bodies.Decision)
async def check(body: bodies.CheckBody, request: Request) -> Json:
    """Whether a call should run."""
    at = time.time() if body.at is None else body.at
    decision = await stores_of(request).use(
        lambda memory: _run(memory, body).check(
            body.tool, body.input, cwd=body.cwd, at=at, call_id=body.call_id
        )
    )
    return Json(decision._asdict() | {"held": decision.held})


@router.post("/record", response_model=bodies.Result)
async def record(body: bodies.RecordBody, request: Request) -> Json:
    """Learn from a call that has run. A 200 means that it is stored."""
    names = ("ok", "cwd", "exit_code", "output", "call_id", "turn", "seconds", "tokens")
    given = {name: getattr(body, name) for name in names}
    at = time.time() if body.at is None else body.at
    cause, advice = await stores_of(request).use(
        lambda memory: _run(memory, body).record(body.tool, body.input, at=at, **given)
    )
    return Json(
        {"cause": cause and {"id": cause.id, "kind": cause.kind, "subject": cause.subject}, "advice": advice}
    )


@router.post("/briefing", response_model=bodies.Briefing)
async def briefing(body: bodies.RunBody, request: Request) -> Json:
    """What to tell the agent before its first call."""
    return Json((await stores_of(request).use(lambda memory: _run(memory, body).briefing()))._asdict())


@router.post("/user-turn")
async def user_turn(body: bodies.RunBody, request: Request) -> Json:
    """A person has spoken in the run."""
    await stores_of(request).use(lambda memory: _run(memory, body).user_turn())
    return Json({})


@router.post("/retry")
async def retry(body: bodies.RetryBody, request: Request) -> Json:
    """Let a held call run again. With the agent's token this has a budget."""
    by_agent = caller_of(request).role != "reviewer"
    await stores_of(request).use(
        lambda memory: memory.retry(body.id, body.why, body.times, by_agent=by_agent)
    )
    return Json({})


@router.post("/predict")
async def predict(packet: Packet, request: Request) -> Json:
    """Its `decision` is proceed, do-not-repeat or operator."""
    prediction = await stores_of(request).use(lambda memory: memory.predict(packet, run_checks=False))
    return Json(prediction._asdict() | {"held": prediction.held})


@router.post("/observe")
async def observe(packet: Packet, request: Request) -> Json:
    """Compare a run with its prediction, by the results that the caller reports."""
    return Json(
        (await stores_of(request).use(lambda memory: memory.observe(packet, run_checks=False))).as_json()
    )


@router.post("/remember")
async def remember(packet: Packet, request: Request) -> Json:
    """Write the failure memory of an observed run."""
    return Json((await stores_of(request).use(lambda memory: memory.remember(packet)))._asdict())


@router.post("/met")
async def met(body: bodies.MetBody, request: Request) -> Json:
    """State that a written memory's retry condition is met."""
    await stores_of(request).use(lambda memory: memory.met(body.memory, body.evidence))
    return Json({})


@router.post("/decide")
async def decide(body: bodies.DecideBody, request: Request) -> Json:
    """An operator's decision. It needs the review token."""
    require_reviewer(request)
    await stores_of(request).use(lambda memory: memory.decide(body.id, body.decision, body.why))
    return Json({})


@router.post("/propose")
async def propose(body: bodies.LessonBody, request: Request) -> Json:
    """Propose a lesson. No agent is told it until a person approves it."""
    return await _save(request, body, propose_for_agent)


@router.post("/teach")
async def teach(body: bodies.LessonBody, request: Request) -> Json:
    """Add a person's lesson. It needs the review token."""
    if caller_of(request).role != "reviewer":
        raise Refusal(403, "only a person may teach. Send the same body to /api/v1/propose.")
    return await _save(request, body, partial(teaching.teach, reviewer=caller_of(request).name))


async def _save(
    request: Request, body: bodies.LessonBody, save: Callable[[Store, TaughtLesson], TaughtLesson]
) -> Json:
    if (body.project is None) == (body.machine is None):
        raise InputError("give either `project` or `machine`")
    where = {
        name: as_name(value, name)
        for name, value in (("project", body.project), ("machine", body.machine))
        if value
    }

    def work(store: Store) -> TaughtLesson:
        project, machine = where.get("project", ""), where.get("machine", "")
        return save(
            store, teaching.new_lesson(body.text, body.avoid, body.use, project=project, machine=machine)
        )

    return Json(show_lesson(lesson_of_taught(await stores_of(request).use_store(work))))


@router.get("/closeout")
async def closeout(run_id: str, request: Request, lang: Literal["en", "zh"] = "en") -> Json:
    """A predicted run in five lines."""
    return Json((await stores_of(request).use(lambda memory: memory.closeout(run_id, lang)))._asdict())
