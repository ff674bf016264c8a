"""The API routes that list causes, skills and scores, and the three under `/api/autonomy/failure-skills`."""

from collections.abc import Callable, Sequence
from typing import Annotated, Any, Literal, TypeVar

from fastapi import APIRouter, Query, Request

from hotstove.errors import InputError, NotFound
from hotstove.maintenance.consolidation import consolidate
from hotstove.privacy.redact import redact_value
from hotstove.reports import listings
from hotstove.reports.project_names import project_named
from hotstove.reports.score import report
from hotstove.server.access import caller_of
from hotstove.server.bodies import Offset, ReviewBody
from hotstove.server.middleware import require_reviewer
from hotstove.server.replies import Json
from hotstove.server.reviewing import carry_out
from hotstove.server.stores import stores_of
from hotstove.skills.folders import Folders
from hotstove.skills.review import Reviewer
from hotstove.store.skills import Skill
from hotstove.store.store import Store

router = APIRouter(prefix="/api", tags=["listings"])

Limit = Annotated[int, Query(ge=1, le=500)]
_Item = TypeVar("_Item")


async def _reply(request: Request, work: Callable[[Store], object]) -> Json:
    return Json(await stores_of(request).use_store(lambda store: redact_value(work(store))))


async def _reply_for_project(
    request: Request, given: str | None, work: Callable[[Store, str | None], dict[str, Any]]
) -> Json:
    """A name that fits no project, or several, has always had an empty list for an answer. A `note` says why."""

    def for_project(store: Store) -> object:
        try:
            project = given and project_named(store, given)
        except (InputError, NotFound) as error:
            return work(store, given) | {"note": str(error)}
        return work(store, project)

    return await _reply(request, for_project)


def _paged(
    found: Sequence[_Item], limit: int, offset: int, show: Callable[[list[_Item]], object]
) -> dict[str, Any]:
    following = offset + limit if offset + limit < len(found) else None
    return {
        "items": show(list(found[offset : offset + limit])),
        "total": len(found),
        "next_offset": following,
    }


def _skills(request: Request, store: Store, skills: list[Skill]) -> list[listings.Json]:
    folders = Folders(store, stores_of(request).settings)
    return [listings.show_skill(store, folders, skill) for skill in skills]


@router.get("/v1/causes")
async def causes(
    request: Request, project: str | None = None, limit: Limit = 100, offset: Offset = 0
) -> Json:
    """Every cause, those of most runs first."""
    return await _reply_for_project(
        request,
        project,
        lambda store, name: _paged(
            store.history.tallies(name), limit, offset, lambda some: listings.list_causes(store, some)
        ),
    )


@router.get("/v1/causes/{id}")
async def cause(id: str, request: Request) -> Json:
    """One cause, with its fixes and examples."""
    return await _reply(request, lambda store: listings.show_cause(store, listings.find_cause(store, id)))


@router.get("/v1/skills")
async def skills(
    request: Request,
    project: str | None = None,
    status: Literal["draft", "trial", "active", "rejected", "retired"] | None = None,
    limit: Limit = 100,
    offset: Offset = 0,
) -> Json:
    """Approved skills first, then the drafts in the order of their review."""

    def work(store: Store, name: str | None) -> dict[str, Any]:
        found = listings.ordered_skills(Reviewer(store, stores_of(request).settings), name)
        wanted = [each for each in found if status in (None, each.status)]
        return _paged(wanted, limit, offset, lambda some: _skills(request, store, some))

    return await _reply_for_project(request, project, work)


@router.get("/v1/skills/{id}")
async def skill(id: str, request: Request) -> Json:
    """One skill, with its text, proof and reviews."""
    return await _reply(
        request, lambda store: listings.skill_in_full(Reviewer(store, stores_of(request).settings), id)
    )


@router.get("/v1/scores")
async def scores(
    request: Request, project: str | None = None, limit: Limit = 100, offset: Offset = 0
) -> Json:
    """`no_repeat_failed_action` in all and by day, and a page of it by run, the latest first."""

    def work(store: Store, name: str | None) -> dict[str, Any]:
        scored = report(store.decisions.scored(name))
        return _paged(scored.pop("runs")[::-1], limit, offset, list) | scored

    return await _reply_for_project(request, project, work)


@router.get("/autonomy/failure-skills")
async def failure_skills(request: Request) -> Json:
    """All causes as `clusters`, and all skills as `drafts`."""

    def work(store: Store) -> object:
        clusters = listings.list_causes(store, store.history.tallies())
        return {"clusters": clusters, "drafts": listings.list_skills(store, stores_of(request).settings)}

    return await _reply(request, work)


@router.post("/autonomy/failure-skills/run")
async def run_consolidation(request: Request) -> Json:
    """One consolidation cycle now. `drafts` are those newly made."""

    def work(store: Store) -> object:
        cycle = consolidate(store, stores_of(request).settings)
        return {"drafts": _skills(request, store, cycle.drafts if cycle else []), "ran": cycle is not None}

    return await _reply(request, work)


@router.post("/autonomy/failure-skills/review")
async def review(body: ReviewBody, request: Request) -> Json:
    """Decide on a skill. It needs the review token. Of two who decide at once, the second gets 409."""
    require_reviewer(request)
    settings = stores_of(request).settings
    return await _reply(
        request,
        lambda store: _skills(
            request, store, [carry_out(Reviewer(store, settings, caller_of(request).name), body)]
        )[0],
    )
