"""The read-only pages, and the routes that sign a browser in and out."""

from collections.abc import Callable
from typing import Literal
from urllib.parse import urlencode

from fastapi import APIRouter, Request
from starlette.responses import RedirectResponse, Response

from hotstove.lessons.proposals import waiting_lessons
from hotstove.reports import run_views, views
from hotstove.reports.listings import show_skill
from hotstove.reports.paging import page_of
from hotstove.reports.project_names import distinct_names, project_named
from hotstove.server.access import COOKIE, SESSION_SECONDS, Access, caller_of, end_session
from hotstove.server.bodies import Offset
from hotstove.server.forms import form_of, way_back
from hotstove.server.middleware import require_reviewer
from hotstove.server.places import AskedPlace
from hotstove.server.rendering import HEADERS, ProjectChoice, page
from hotstove.server.replies import Refusal
from hotstove.server.stores import stores_of
from hotstove.skills.folders import Folders
from hotstove.store.store import Store

SKILLS_PAGE = 10

router = APIRouter()


def chosen_project(request: Request, store: Store) -> str | None:
    """The project that the address names, or None for all. It raises if the name is unknown or ambiguous."""
    given = request.query_params.get("project")
    return project_named(store, given) if given else None


def redirect(request: Request, address: str) -> Response:
    """Go on to the next page, and keep the chosen project."""
    if given := request.query_params.get("project"):
        address += ("&" if "?" in address else "?") + urlencode({"project": given})
    return RedirectResponse(address, 303)


async def show(
    request: Request, template: str, gather: Callable[[Store], views.View], status: int = 200
) -> Response:
    """Render a page from what `gather` returns, plus the values that frame.html needs on every page."""
    access: Access = request.app.state.access

    def work(store: Store) -> Response:
        choice = ProjectChoice(chosen_project(request, store), distinct_names(store.runs.projects()))
        gathered = gather(store)  # before the frame, since it may propose lessons
        frame = {
            "path": request.scope["path"],
            "waiting": store.skills.count_drafts(),
            "proposed": len(waiting_lessons(store, choice.chosen)),
            "signed_in_as": caller_of(request).name,
            "may_review": caller_of(request).role == "reviewer",
            "form_token": access.form_token(caller_of(request).session),
            "answers_a_form": request.method == "POST",
            "project": choice.in_addresses,
        }
        return page(template, status, choice, **frame | gathered)

    return await stores_of(request).use_store(work)


def reviewers_form(request: Request) -> dict[str, str]:
    """The fields of a form that decides something. It must come from a reviewer, on one of this server's pages."""
    require_reviewer(request)
    form, session = form_of(request), caller_of(request).session
    if session and not request.app.state.access.is_form_token(form.get("form_token", ""), session):
        raise Refusal(
            403,
            "the form's `form_token` is missing, or is from an earlier sign-in. Go back, and send it again.",
        )
    return form


@router.get("/")
async def overview(request: Request, project: str = "") -> Response:
    return await show(
        request,
        "overview.html",
        lambda store: views.overview(store, chosen_project(request, store)),
    )


@router.get("/causes")
async def causes(
    request: Request,
    place: AskedPlace,
    project: str = "",
    state: Literal["open", "regressed", "resolved", "ignored", "all"] = "open",
    q: str = "",
) -> Response:
    asked = {"state": state, "q": q}
    return await show(
        request,
        "causes.html",
        lambda store: views.causes(store, chosen_project(request, store), state, q, place) | asked,
    )


@router.get("/causes/{cause_id}")
async def cause(request: Request, cause_id: str, place: AskedPlace) -> Response:
    return await show(
        request,
        "cause.html",
        lambda store: views.cause(store, cause_id, chosen_project(request, store), place),
    )


@router.get("/skills")
async def skills(request: Request, place: AskedPlace) -> Response:
    def gather(store: Store) -> views.View:
        found = sorted(
            store.skills.all("trial", "active", "retired"),
            key=lambda each: (each.status == "retired", not each.flag, -each.created_at),
        )
        listed = page_of(found, lambda each: each.id, place, SKILLS_PAGE)
        folders = Folders(store, stores_of(request).settings)
        shown = [
            show_skill(store, folders, each)
            | {"remedy": each.remedy, "reviews": store.skills.reviews(each.id)}
            for each in listed.rows
        ]
        return {"skills": shown, "page": listed}

    return await show(request, "skills.html", gather)


@router.get("/skills/rejected")
async def rejected(request: Request, place: AskedPlace) -> Response:
    def gather(store: Store) -> views.View:
        found = sorted(store.skills.all("rejected"), key=lambda each: -(each.decided_at or 0))
        listed = page_of(found, lambda each: each.id, place, views.PAGE)
        return {
            "drafts": [(each, store.skills.reviews(each.id)[-1:]) for each in listed.rows],
            "page": listed,
        }

    return await show(request, "rejected.html", gather)


@router.get("/runs")
async def runs(request: Request, place: AskedPlace, project: str = "") -> Response:
    return await show(
        request,
        "runs.html",
        lambda store: run_views.runs(store, chosen_project(request, store), place),
    )


@router.get("/run")
async def run(request: Request, id: str, offset: Offset = 0, call: Offset = 0) -> Response:
    return await show(request, "run.html", lambda store: run_views.run(store, id, offset, call))


@router.api_route("/sign-in", methods=["GET", "POST"])
async def sign_in(request: Request) -> Response:
    """Exchange a token for a cookie, and redirect at once so that the token leaves the address bar."""
    access: Access = request.app.state.access
    token = request.query_params.get("token") or form_of(request).get("token", "")
    if not (cookie := await access.start_session(request, token.strip())):
        return page("sign_in.html", 401, wrong=bool(token), back=way_back(request), typed=[])
    await end_session(request)  # the browser's earlier cookie, if it has one
    reply = RedirectResponse(way_back(request), 303, HEADERS)
    secure = request.url.scheme == "https" or request.headers.get("origin", "").startswith("https://")
    reply.set_cookie(COOKIE, cookie, SESSION_SECONDS, httponly=True, samesite="lax", secure=secure)
    return reply


@router.post("/sign-out")
async def sign_out(request: Request) -> Response:
    await end_session(request)
    reply = RedirectResponse("/", 303)
    reply.delete_cookie(COOKIE)
    return reply
