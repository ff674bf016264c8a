"""The route from which a machine fetches a project's lessons."""

from typing import Annotated

from fastapi import APIRouter, Request
from pydantic import Field

from hotstove.calls.digest import digest
from hotstove.lessons.team_copy import as_json
from hotstove.server import bodies
from hotstove.server.copies import copies_of
from hotstove.server.replies import Json
from hotstove.server.stores import stores_of
from hotstove.team.copying import Held, Place, state_of, with_answers
from hotstove.team.receiving import MAX_ASKED, MAX_WAIT, PATH

router = APIRouter(tags=["sync"])

Ids = Annotated[list[Annotated[str, Field(max_length=64)]], Field(max_length=MAX_ASKED)]


class DownBody(bodies.Body):
    project: bodies.Location
    machine: bodies.Location
    unreviewed_fixes: bool = True
    skills: Ids = Field([], description="The ids of the skills that the machine has.")
    causes: Ids = Field([], description="The ids of the causes that it has met in the project.")
    marks: Ids = Field([], description="Hashes of its runs, to learn which were forgotten.")
    wait: float = Field(0, ge=0, le=MAX_WAIT, description="Seconds to wait for the newest runs to count.")
    version: bodies.Location = Field("", description="Of its copy. If that is current, no `copy` is sent.")


@router.post(PATH)
async def sync_down(body: DownBody, request: Request) -> Json:
    """The lessons, rules and skills for one project on one machine. Only hotstove itself reads this reply."""
    stores = stores_of(request)
    place = Place(body.project, body.machine, body.unreviewed_fixes and stores.settings.unreviewed_fixes)
    held = Held(body.skills, body.causes, body.marks)
    state = await stores.use_store(lambda store: state_of(store, place))
    if body.version == digest(repr((place, held, state))):
        return Json({"version": body.version})
    made = await copies_of(stores).get(stores, place, state, body.wait)
    copy = await stores.use_store(
        lambda store: as_json(with_answers(store, made.copy, place, held, made.state == state))
    )
    return Json({"version": digest(repr((place, held, made.state))), "copy": copy})
