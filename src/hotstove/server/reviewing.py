"""The review page: it shows the drafts, and carries out a person's decisions on them."""

import json
from pathlib import Path
from typing import Any

from fastapi import APIRouter, Request
from pydantic import TypeAdapter, ValidationError
from starlette.responses import Response

from hotstove.errors import HotstoveError, InputError, NotFound, StoreError
from hotstove.reports import costs, listings, views
from hotstove.server.access import caller_of
from hotstove.server.bodies import ReviewBody
from hotstove.server.pages import redirect, reviewers_form, show
from hotstove.server.replies import refusal_of
from hotstove.server.stores import stores_of
from hotstove.skills.as_read import as_read, changed_lines, changed_since_read, latest
from hotstove.skills.document import MAX_BYTES, with_status
from hotstove.skills.links import link_problem
from hotstove.skills.review import Reviewer, RiskNotAccepted
from hotstove.skills.syncing import sync_skills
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
async def queue(request: Request, skill_id: str = "", edit: bool = False, saved: bool = False) -> Response:
    settings, asked = stores_of(request).settings, {"editing": edit, "saved": saved}
    return await show(
        request, "review.html", lambda store: _view(Reviewer(store, settings), skill_id) | asked
    )


@router.get("/review/{skill_id}/decided")
async def decided(request: Request, skill_id: str) -> Response:
    """Say how the skill now stands. The page has no buttons, so a second click decides nothing."""

    def gather(store: Store) -> views.View:
        reviewer = Reviewer(store, stores_of(request).settings)
        skill = reviewer.find(skill_id)
        left = sync_skills(store, reviewer.folders, [skill.id, skill.revises], dry_run=True).left
        return {"skill": skill, "drafts": len(reviewer.queue()), "left": left}

    return await show(request, "skill_decided.html", gather)


@router.post("/review/{skill_id}")
async def decide(request: Request, skill_id: str) -> Response:
    """Handle the review form. After an error, show the draft again with the person's edit and note kept."""
    form, settings = reviewers_form(request), stores_of(request).settings
    try:
        where = await stores_of(request).use_store(
            lambda store: _submit(Reviewer(store, settings, caller_of(request).name), skill_id, form)
        )
    except (StoreError, NotFound):
        raise
    except HotstoveError as error:
        problem = (
            f"{error} Tick the box to accept that." if isinstance(error, RiskNotAccepted) else str(error)
        )
        status = refusal_of(error).status
    else:
        return redirect(request, where)
    kept = {
        "problem": problem,
        "editing": "text" in form,
        "typed": form.get("text"),
        "note": form.get("note", ""),
    }
    return await show(
        request, "review.html", lambda store: _view(Reviewer(store, settings), skill_id, form) | kept, status
    )


def _submit(reviewer: Reviewer, skill_id: str, form: dict[str, str]) -> str:
    """Save the edit or carry out the decision, and return the address of the next page."""
    skill = latest(reviewer, skill_id)
    editing, text = form.get("decision") == "edit", form.get("text", "")
    next_page = f"/review/{skill.id}?saved=1" if editing else f"/review/{skill.id}/decided"
    read = _read_in(form, skill)
    if read and _was_sent_before(reviewer, skill, read, form):
        if editing and skill.status == "draft":
            reviewer.edit(skill, skill.text)  # which mends a spoilt file
        return next_page
    version = listings.version_of(as_read(reviewer, read)) if read else form.get("version", "-")
    if editing:
        if len(text) > MAX_BYTES:
            raise InputError(f"`text` is longer than the limit of {MAX_BYTES:,} characters")
        reviewer.edit(_unchanged_skill(reviewer, skill.id, version), text)
        return next_page
    given: dict[str, Any] = {
        "decision": form.get("decision"),
        "note": form.get("note"),
        "accept_risk": "accept_risk" in form,
    }
    try:
        review = ReviewBody(id=skill_id, version=version, **given)
    except ValidationError as error:
        raise InputError(f"`{error.errors()[0]['loc'][0]}`: {error.errors()[0]['msg']}") from None
    carry_out(reviewer, review)
    return next_page


def _was_sent_before(reviewer: Reviewer, now: Skill, read: Skill, form: dict[str, str]) -> bool:
    """Return true if the form asks for just what has been done, as after a double click."""
    if form.get("decision") == "edit":
        return form.get("text", "").splitlines() == now.text.splitlines()
    asked = (reviewer.name, form.get("decision"), form.get("note", ""), with_status(read.text, now.status))
    return any(
        (last.reviewer, last.decision, last.note, last.text) == asked
        for last in reviewer.store.skills.reviews(now.id)[-1:]
    )


def _read_field(skill: Skill) -> str:
    """Return the value of a form's field `read`. It is JSON, since browsers change line ends in plain text."""
    return json.dumps([skill.text, skill.name, skill.fix_key, skill.risk_reason])


def _read_in(form: dict[str, str], now: Skill) -> Skill | None:
    """Return the skill as the form's page showed it."""
    try:
        text, name, fix_key, risk_reason = TypeAdapter(tuple[str, str, str, str]).validate_json(
            form.get("read", "")
        )
    except ValidationError:
        return None
    return now._replace(text=text, name=name, fix_key=fix_key, risk_reason=risk_reason)


def _unchanged_skill(reviewer: Reviewer, reference: str, version: str | None) -> Skill:
    """Return the skill, or raise Conflict if it has changed since the reviewer read `version`."""
    skill = latest(reviewer, reference)
    if version not in (None, listings.version_of(skill)):
        raise changed_since_read(skill)
    return skill


def _view(reviewer: Reviewer, reference: str, refused: dict[str, str] | None = None) -> views.View:
    store, drafts = reviewer.store, costs.review_queue(reviewer)
    view: views.View = {
        "skill": None,
        "saved": False,
        "problem": "",
        "typed": None,
        "note": "",
        "editing": False,
        "queue": [],
    }
    if not (reference or drafts):
        return view
    skill = reviewer.find(reference) if reference else drafts[0]
    skill, spoilt = reviewer.last_readable(skill)
    links = map(link_problem, reviewer.targets(skill) if skill.status == "draft" else [])
    view["problem"] = spoilt or next(filter(None, links), "")
    at = next((index for index, each in enumerate(drafts) if each.id == skill.id), 0)
    start = max(0, min(at - SHOWN_IN_QUEUE // 2, len(drafts) - SHOWN_IN_QUEUE))
    read = _read_in(refused or {}, skill) or skill
    return view | {
        "read": _read_field(read),
        "read_again": _read_field(skill),
        "changes": changed_lines(read.text, skill.text),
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
