"""What the pages ask of the store must not grow with it. benchmarks/pages.py has their times."""

import pytest
from support import no_program, play_runs, red_test

from hotstove.memory import store_of
from hotstove.reports import costs, views
from hotstove.reports.paging import Place
from hotstove.settings import Settings
from hotstove.skills.drafting import draft_skills
from hotstove.skills.review import Reviewer


@pytest.fixture
def statements(memory, monkeypatch):
    """Given some work, returns the SQL that it sends."""
    database = store_of(memory).database

    def sent_by(work):
        sent, send = [], database.send
        with monkeypatch.context() as patch:
            patch.setattr(database, "send", lambda to, sql, values: sent.append(sql) or send(to, sql, values))
            work()
        return sent

    return sent_by


def test_the_review_queue_takes_no_more_statements_with_more_drafts(memory, statements):
    store, counts = store_of(memory), []
    reviewer = Reviewer(store, Settings())
    for programs in (["rg"], ["jq", "yq", "fd"]):
        for program in programs:
            play_runs(memory, 3, no_program(f"{program} x"), name=program)
        draft_skills(store, Settings())
        counts.append(len(statements(lambda: costs.review_queue(reviewer))))
    assert len(costs.review_queue(reviewer)) == 4
    assert counts[0] == counts[1]


def test_lists_of_causes_ask_nothing_of_the_whole_store_twice(memory, statements):
    store = store_of(memory)
    play_runs(memory, 3, no_program("rg x"))
    overview = statements(lambda: views.overview(store, None))
    listing = statements(lambda: views.causes(store, None, "open", "", Place()))
    for sent in (overview, listing):
        assert sum("JOIN learnt" in sql and "r.id = ?" not in sql for sql in sent) == 1
        assert sum("FROM hourly_calls" in sql for sql in sent) == 1
    assert not any("FROM calls" in sql for sql in listing)


@pytest.mark.parametrize(("project", "calls"), [(None, 6), ("shop", 4), ("unused", 0)])
def test_the_quick_total_equals_that_of_the_causes(memory, project, calls):
    play_runs(memory, 2, no_program("rg x"), red_test(), seconds=1.5, tokens=100)
    play_runs(memory, 2, no_program("jq x"), name="other", project="blog")
    history = store_of(memory).history
    assert costs.figures(history.spent(project)) == costs.figures_of(history.tallies(project))
    assert history.spent(project).calls == calls


def test_a_projects_folders_can_be_taken_from_its_latest_runs_only(memory):
    for number in range(3):
        play_runs(memory, 1, no_program("rg x"), name=f"r{number}", cwd=f"/srv/{number}", at=1000.0 + number)
    runs = store_of(memory).runs
    assert runs.roots("shop", "laptop") == ["/srv/2", "/srv/1", "/srv/0"]
    assert runs.roots("shop", "laptop", 2) == ["/srv/2", "/srv/1"]


@pytest.mark.parametrize(("project", "matches"), [(None, 1), ("shop", 1), ("blog", 0)])
def test_a_search_counts_work_in_progress_without_tallying_it(memory, statements, project, matches):
    play_runs(memory, 2, no_program("rg x"), red_test())
    play_runs(memory, 2, no_program("rg x"), name="other", project="blog")
    store = store_of(memory)
    (red,) = [each.cause for each in store.history.tallies() if each.cause.scope == "run"]
    for state, shown in (("open", 0), ("all", matches)):
        view = views.causes(store, project, state, red.id, Place())
        assert (view["in_tabs"]["open"], view["in_tabs"]["all"], len(view["causes"])) == (0, matches, shown)
    sent = statements(lambda: views.causes(store, project, "open", red.id, Place()))
    assert ["scope <> 'run'" in sql for sql in sent if "COUNT(DISTINCT run_id)" in sql] == [True]
