"""The review page: it shows the drafts, and carries out a person's decisions on them."""

from pathlib import Path
from typing import Any

from fastapi import APIRouter, Request
from pydantic import ValidationError
from starlette.responses import RedirectResponse, Response

from hotstove.errors import HotstoveError, InputError, NotFound, StoreError
from hotstove.reports import listings, views
from hotstove.server.bodies import ReviewBody
from hotstove.server.pages import reviewers_form, show
from hotstove.server.replies import refusal_of
from hotstove.server.stores import stores_of
from hotstove.skills.document import MAX_BYTES
from hotstove.skills.review import Conflict, Reviewer, RiskNotAccepted
from hotstove.store.skills import Skill
from hotstove.store.store import Store

SHOWN_IN_QUEUE = 10

router = APIRouter()


def carry_out(reviewer: Reviewer, review: ReviewBody) -> Skill:
    skill, note = _unchanged_skill(reviewer, review.id, review.version), review.note or ""
    if review.decision == "reject":
        return reviewer.reject(skill, note)
    if review.decision == "retire":
        return reviewer.retire(skill, note)[0]
    return reviewer.approve(
        skill, reviewer.targets(skill), note, review.decision == "trial", review.accept_risk
    )


@router.get("/review")
@router.get("/review/{skill_id}")
async def queue(request: Request, skill_id: str = "", edit: bool = False, done: str = "") -> Response:
    def gather(store: Store) -> views.View:
        return _view(Reviewer(store, stores_of(request).settings), skill_id) | {
            "editing": edit,
            "done": store.skills.get(done),
        }

    return await show(request, "review.html", gather)


@router.post("/review/{skill_id}")
async def decide(request: Request, skill_id: str) -> Response:
    """Handle the review form. After an error, show the draft again with the person's edit and note kept."""
    form, settings = await reviewers_form(request), stores_of(request).settings
    try:
        where = await stores_of(request).use_store(
            lambda store: _submit(Reviewer(store, settings), skill_id, form)
        )
    except (StoreError, NotFound):
        raise
    except HotstoveError as error:
        problem = (
            f"{error} Tick the box to accept that." if isinstance(error, RiskNotAccepted) else str(error)
        )
        kept = {
            "problem": problem,
            "editing": "text" in form,
            "typed": form.get("text"),
            "note": form.get("note", ""),
        }
        return await show(
            request,
            "review.html",
            lambda store: _view(Reviewer(store, settings), skill_id) | kept,
            refusal_of(error).status,
        )
    return RedirectResponse(where, 303)


def _submit(reviewer: Reviewer, skill_id: str, form: dict[str, str]) -> str:
    """Save the edit or carry out the decision, and return the address of the next page."""
    version = form.get("version", "-")
    if form.get("decision") == "edit":
        if len(text := form.get("text", "")) > MAX_BYTES:
            raise InputError(f"`text` is longer than the limit of {MAX_BYTES:,} characters")
        return f"/review/{reviewer.edit(_unchanged_skill(reviewer, skill_id, version), text).id}"
    given: dict[str, Any] = {
        "decision": form.get("decision"),
        "note": form.get("note"),
        "accept_risk": "accept_risk" in form,
    }
    try:
        review = ReviewBody(id=skill_id, version=version, **given)
    except ValidationError as error:
        raise InputError(f"`{error.errors()[0]['loc'][0]}`: {error.errors()[0]['msg']}") from None
    skill = carry_out(reviewer, review)
    return "/skills" if review.decision == "retire" else f"/review?done={skill.id}"


def _unchanged_skill(reviewer: Reviewer, reference: str, version: str | None) -> Skill:
    """Return the skill, or raise Conflict if it has changed since the reviewer read `version`."""
    skill = reviewer.current(reviewer.find(reference))
    if version not in (None, listings.version_of(skill)):
        raise Conflict(
            f"someone has changed this skill since you read it, and it is now {skill.status}. Read it again."
        )
    return skill


def _view(reviewer: Reviewer, reference: str) -> views.View:
    store, drafts = reviewer.store, reviewer.queue()
    view: views.View = {
        "skill": None,
        "done": None,
        "problem": "",
        "typed": None,
        "note": "",
        "editing": False,
        "queue": [],
    }
    if not (reference or drafts):
        return view
    skill = reviewer.find(reference) if reference else drafts[0]
    try:
        skill = reviewer.current(skill)
    except InputError as error:  # a person's edit has made the draft's file invalid
        view["problem"] = str(error)
    at = next((index for index, each in enumerate(drafts) if each.id == skill.id), 0)
    start = max(0, min(at - SHOWN_IN_QUEUE // 2, len(drafts) - SHOWN_IN_QUEUE))
    return view | {
        "skill": listings.show_skill(store, reviewer.folders, skill)
        | {"text": skill.text, "verdict": skill.verdict},
        "proof": listings.show_proof(store, skill),
        "reviews": store.skills.reviews(skill.id),
        "evidence": store.causes.failures(skill.cause_id, 3),
        "targets": [
            f"~/{path.relative_to(Path.home()).as_posix()}" if path.is_relative_to(Path.home()) else str(path)
            for path in reviewer.targets(skill)
        ],
        "queue": drafts[start : start + SHOWN_IN_QUEUE],
        "position": at + 1,
        "total": len(drafts),
    }
