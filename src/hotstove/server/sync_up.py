"""The route by which machines send their runs, and the lessons that their agents proposed."""

from collections.abc import Callable
from typing import Any

from fastapi import APIRouter, Request
from pydantic import ValidationError

from hotstove.errors import InputError, StoreError
from hotstove.lessons.proposals import propose_for_agent
from hotstove.lessons.teaching import new_lesson
from hotstove.messages.fault_log import log_fault
from hotstove.privacy.redact import redact
from hotstove.server.arriving_runs import take_in
from hotstove.server.stores import stores_of
from hotstove.server.sync_bodies import Answer, Proposal, RunPiece, UpBody, UpReply
from hotstove.store.store import Store
from hotstove.team.pieces import PATH

router = APIRouter(tags=["sync"])


@router.post(PATH)
async def sync_up(body: UpBody, request: Request) -> UpReply:
    """Store pieces of runs, and learn from them. A call is stored once, however often it is sent."""
    return await stores_of(request).use_store(
        lambda store: UpReply(
            runs=[_answer(_take_run, store, each) for each in body.runs],
            proposals=[_answer(_take_proposal, store, each) for each in body.proposals],
        )
    )


def _answer(take: Callable[[Store, Any], Answer], store: Store, item: Any) -> Answer:
    """Only a store that is down fails the whole request."""
    try:
        return take(store, item)
    except StoreError:
        raise
    except ValidationError as error:
        first = error.errors()[0]
        why = f"`{'.'.join(map(str, first['loc']))[:100]}`: {first['msg']}"
    except InputError as error:
        why = str(error)
    except Exception as error:
        log_fault("sync", error)
        why = "the server could not read it. `hotstove doctor` on the server shows the fault."
    return Answer(status="refused", why=redact(why))


def _take_run(store: Store, item: Any) -> Answer:
    return take_in(store, RunPiece.model_validate(item))


def _take_proposal(store: Store, item: Any) -> Answer:
    given = Proposal.model_validate(item)
    project = store.projects.current_name(given.project, "")
    with store.transaction("lessons"):
        if store.forgetting.covers("project", given.project, given.at):
            return Answer(status="forgotten")
        propose_for_agent(store, new_lesson(given.text, given.avoid, given.use, project=project))
    return Answer(status="stored")
