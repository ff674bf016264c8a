"""The route from which a machine fetches a project's lessons."""

from typing import Annotated

from fastapi import APIRouter, Request
from pydantic import Field

from hotstove.lessons.team_copy import as_json
from hotstove.server import bodies
from hotstove.server.replies import Json
from hotstove.server.stores import stores_of
from hotstove.store.store import Store
from hotstove.team.copying import Question, make_copy, version_of
from hotstove.team.receiving import MAX_ASKED, PATH

router = APIRouter(tags=["sync"])

Ids = Annotated[list[Annotated[str, Field(max_length=64)]], Field(max_length=MAX_ASKED)]


class DownBody(bodies.Body):
    project: bodies.Location
    machine: bodies.Location
    unreviewed_fixes: bool = True
    skills: Ids = Field([], description="The ids of the skills that the machine has.")
    causes: Ids = Field([], description="The ids of the causes that it has met in the project.")
    marks: Ids = Field([], description="Hashes of its runs, to learn which were forgotten.")
    version: bodies.Location = Field("", description="Of its copy. If that is current, no `copy` is sent.")


@router.post(PATH)
async def sync_down(body: DownBody, request: Request) -> Json:
    """The lessons, rules and skills for one project on one machine. Only hotstove itself reads this reply."""
    stores, asked = stores_of(request), Question(**body.model_dump(exclude={"version"}))

    def work(store: Store) -> dict[str, str]:
        version = version_of(store, stores.settings, asked)
        if version == body.version:
            return {"version": version}
        return {"version": version, "copy": as_json(make_copy(store, stores.settings, asked))}

    return Json(await stores.use_store(work))
