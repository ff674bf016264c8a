"""The lessons page: it lists the lessons, teaches one, and carries out a person's decisions on them."""

from collections import Counter

from fastapi import APIRouter, Request
from starlette.responses import Response

from hotstove.errors import InputError, NotFound
from hotstove.lessons import teaching
from hotstove.lessons.lesson import Lesson
from hotstove.lessons.listing import STATUS_AFTER, all_lessons, decide_on, find_lesson
from hotstove.lessons.taught import words_of
from hotstove.machine.projects import this_machine
from hotstove.reports import views
from hotstove.reports.listings import history_of, show_lesson
from hotstove.reports.paging import Place, page_of
from hotstove.server.access import caller_of
from hotstove.server.pages import chosen_project, redirect, reviewers_form, show
from hotstove.server.places import AskedPlace
from hotstove.server.stores import stores_of
from hotstove.skills.drafting import draft_skills
from hotstove.skills.review import Conflict
from hotstove.store.store import Store
from hotstove.store.taught import TaughtLesson

LESSONS_PAGE = 20
SHOWN_CALLS = 10
_FIELDS = ("text", "avoid", "use", "for")

router = APIRouter()


@router.get("/lessons")
async def lessons(request: Request, place: AskedPlace, project: str = "") -> Response:
    return await show(request, "lessons.html", lambda store: _view(request, store, place))


@router.get("/lessons/{lesson_id}/decided")
async def decided(request: Request, lesson_id: str, taught: bool = False) -> Response:
    """Say how the lesson now stands. The page has no buttons, so a second click decides nothing."""
    return await show(
        request,
        "lesson_decided.html",
        lambda store: {"lesson": show_lesson(_find(store, lesson_id)), "taught": taught},
    )


@router.post("/lessons")
async def teach(request: Request, project: str = "") -> Response:
    """Preview the lesson, or save it if it is the one that was previewed. What was typed is always kept."""
    form, stores = reviewers_form(request), stores_of(request)
    typed = {name: form.get(name, "") for name in _FIELDS}
    kept: views.View = {"typed": typed}
    try:
        avoid = filter(str.strip, typed["avoid"].splitlines())
        lesson = teaching.new_lesson(
            typed["text"], avoid, typed["use"], project=typed["for"], machine=this_machine()
        )
    except InputError as error:
        kept["problem"] = str(error)
        return await show(request, "lessons.html", lambda store: _view(request, store, Place()) | kept, 422)
    version = f"{lesson.id}.{lesson.version}"
    if form.get("save") == version:
        await stores.use_store(lambda store: teaching.teach(store, lesson, caller_of(request).name))
        return redirect(request, f"/lessons/{lesson.id}/decided?taught=1")
    kept["preview"] = await stores.use_store(lambda store: _preview(store, lesson) | {"version": version})
    return await show(request, "lessons.html", lambda store: _view(request, store, Place()) | kept)


@router.post("/lessons/{lesson_id}")
async def decide(request: Request, lesson_id: str) -> Response:
    form, stores = reviewers_form(request), stores_of(request)

    def work(store: Store) -> str:
        lesson = _decide(store, lesson_id, form, caller_of(request).name)
        draft_skills(store, stores.settings)  # a draft may recommend the lesson that was just rejected
        return lesson.id

    return redirect(request, f"/lessons/{await stores.use_store(work)}/decided")


def _find(store: Store, lesson_id: str) -> Lesson:
    lesson = find_lesson(store, lesson_id)
    if lesson is None or lesson.kind in ("skill", "belief"):
        raise NotFound("no lesson has that id")
    return lesson


def _decide(store: Store, lesson_id: str, form: dict[str, str], reviewer: str) -> Lesson:
    lesson, status = _find(store, lesson_id), STATUS_AFTER.get(form.get("decision", ""))
    if status is None:
        raise InputError("`decision` must be approve, reject or retire")
    if form.get("version") != _version(lesson):
        raise Conflict(
            f"this lesson has changed since you read it, and its status is {lesson.status}. Read it again."
        )
    if status == "active" and lesson.risk == "high" and "accept_risk" not in form:
        raise InputError(f"this lesson is high risk: it {lesson.reason}. Tick the box to accept that.")
    return decide_on(store, lesson, status, "", reviewer)


def _version(lesson: Lesson) -> str:
    return f"{lesson.status}.{lesson.version}"


def _preview(store: Store, lesson: TaughtLesson) -> views.View:
    matches = teaching.would_have_held(store, lesson)
    return {
        "text": words_of(lesson),
        "avoids": bool(lesson.avoid),
        "held": len(matches),
        "runs": len({each.run_id for each in matches}),
        "calls": Counter(each.call for each in matches).most_common(SHOWN_CALLS),
    }


def _view(request: Request, store: Store, place: Place) -> views.View:
    project = chosen_project(request, store)
    found = all_lessons(store, project)
    proposed = {each.id: each.taught for each in found if each.taught and each.status == "draft"}
    found.sort(key=lambda each: each.id not in proposed)
    projects = [each for each in store.runs.projects() if each]
    listed = page_of(found, lambda each: each.id, place, LESSONS_PAGE)
    shown = [
        show_lesson(each)
        | {
            "version": _version(each),
            "history": history_of(store, each),
            "preview": _preview(store, proposed[each.id]) if each.id in proposed else None,
        }
        for each in listed.rows
    ]
    return {
        "lessons": shown,
        "projects": projects,
        "typed": dict.fromkeys(_FIELDS, "") | {"for": project or next(iter(projects), "")},
        "preview": None,
        "problem": "",
        "page": listed,
    }
