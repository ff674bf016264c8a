"""Gathers what each page shows."""

from operator import truediv
from typing import Any

from hotstove.lessons.states import state_of
from hotstove.reports import costs, listings
from hotstove.reports.paging import Place, page_from, page_of
from hotstove.reports.score import summary
from hotstove.reports.search import search
from hotstove.reports.trend import FEW_CALLS, axis_of, trend_of
from hotstove.store.history import Tally
from hotstove.store.latest import Key, Latest
from hotstove.store.runs import NO_HOUR
from hotstove.store.store import Store

View = dict[str, Any]

PAGE = 25
SPARK_SLOTS = 18
TABS = ("open", "regressed", "resolved", "ignored", "all")
_STATES = {"open": ("new", "ongoing", "regressed")}


def overview(store: Store, project: str | None) -> View:
    calls = store.over_time.calls(project)
    trend = trend_of(store, project, calls=calls)
    listings.learn_latest(store)
    tallies = store.history.tallies(project, lasting=True)
    costliest = costs.ranked(each for each in tallies if not each.cause.ignored)
    return {
        "trend": trend,
        "few_calls": FEW_CALLS,
        "runs": store.overview.count_runs(project),
        "spent": costs.figures(store.history.spent(project)),
        "spent_on_recurring": costs.figures_of(costs.came_back(tallies)),
        "own_cost": costs.own_cost(store, project),
        "held": store.decisions.count_holds(project)["held"],
        "score": summary(store.decisions.scored(project)),
        "causes": _rows(store, costliest[:10], project, calls, with_endings=True),
    }


def causes(store: Store, project: str | None, state: str, words: str, place: Place) -> View:
    """With `words`, `in_tabs` says how many causes match under each tab."""
    listings.learn_latest(store)
    tallies = {
        each.cause.id: each for each in costs.ranked(store.history.tallies(project, lasting=state != "all"))
    }
    searched = [each.cause for each in tallies.values()]
    if words.strip() and state != "all":  # only the number of these matches is shown, so they need no tally
        searched += store.overview.work_in_progress(project)
    matches = search(store, searched, words, project)
    tallied = [tallies[each.id] for each in matches if each.id in tallies]
    tabs = {tab: [each for each in tallied if _is_under(tab, each)] for tab in TABS}
    in_tabs = {tab: len(each) for tab, each in tabs.items()} | {"all": len(matches)}
    found = tabs[state]
    page = page_of(found, lambda each: each.cause.id, place, PAGE)
    return {
        "causes": _rows(store, page.rows, project, store.over_time.calls(project), with_endings=False),
        "total": len(found),
        "in_tabs": in_tabs if words.strip() else dict.fromkeys(TABS),
        "page": page,
    }


def _is_under(tab: str, tally: Tally) -> bool:
    return tab == "all" or (tally.cause.scope != "run" and state_of(tally) in _STATES.get(tab, (tab,)))


def cause(store: Store, reference: str, project: str | None, place: Place) -> View:
    found = listings.find_cause(store, reference)
    axis = axis_of(store.over_time.calls(project))
    by_hour, _ = store.over_time.of_cause(found.id, project)
    occurrences = page_from(
        lambda start, limit: Latest(store.database, *start[:3]).failures(found.id, project, limit),
        lambda row: str(Key(row.at, row.run_id, row.seq)),
        place,
        PAGE,
    )
    return {
        "cause": listings.show_cause(store, found, project),
        "axis": axis,
        "failures": axis.values(by_hour),
        "untimed": by_hour.get(NO_HOUR, 0),
        "elsewhere": project is not None
        and store.history.where_met(found.id, "project") not in ([], [project]),
        "page": occurrences,
        "skills": store.skills.of_cause(found.id),
    }


def _rows(
    store: Store, tallies: list[Tally], project: str | None, calls: dict[int, int], with_endings: bool
) -> list[View]:
    """`last_at` is None for a cause whose failures all came without a time.

    `spark` has its failures for each call, so that more use alone does not raise the bars.
    """
    listed = listings.list_learnt_causes(store, tallies, with_endings)
    axis = axis_of(calls, SPARK_SLOTS)
    made = [max(each, FEW_CALLS) for each in axis.values(calls)]
    over_time = (store.over_time.of_cause(each.cause.id, project) for each in tallies)
    return [
        shown | {"last_at": last_at, "spark": list(map(truediv, axis.values(by_hour), made))}
        for (by_hour, last_at), shown in zip(over_time, listed, strict=True)
    ]
