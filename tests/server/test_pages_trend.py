"""In a browser: the overview's trend, and the times of causes."""

import pytest
from support import no_program, play_runs
from trends import play_a_falling_rate, play_day

from hotstove.memory import store_of
from hotstove.reports.trend import trend_of


def heights(page, selector):
    return [each.bounding_box()["height"] for each in page.locator(selector).all()]


def test_the_bars_fall_with_the_rate_while_use_grows(page, memory):
    play_a_falling_rate(memory)
    play_day(memory, 10, 1, 1)
    play_day(memory, 21, 200, 200, project="blog")
    memory.teach("Use `grep -R`.", project="shop")
    page.goto("/sign-in?token=review-token")
    for width in (1280, 360):
        page.set_viewport_size({"width": width, "height": 800})
        page.goto("/?project=shop")
        assert heights(page, "g:not(.few) > rect.rate") == pytest.approx([150, 75, 37.5, 18.75], abs=0.1)
        assert heights(page, ".few > rect.rate") == [150]
        assert heights(page, "rect.use")[-1] == max(heights(page, "rect.use"))
        page.get_by_text("Show as a table").click()
        assert page.evaluate("document.documentElement.scrollWidth") <= width
    summary = trend_of(store_of(memory), "shop").summary
    assert "fell from 40" in summary
    assert summary in page.get_by_role("img").get_attribute("aria-label")
    assert page.locator(".figures tr").last.inner_text().split() == ["23", "Mar", "2026", "800", "5", "5"]
    assert "after the last call Lesson taught: Use grep -R." in page.inner_text(".marks")
    assert page.locator(".mark").count() == 1


def test_calls_without_times_are_not_shown_as_of_the_moment_they_were_read(page, memory):
    cause = play_runs(memory, 2, no_program("rg todo"))
    page.goto("/sign-in?token=review-token")
    assert "Left out of the trend: 2 calls without a time." in page.inner_text("#trend")
    for path in ("/", "/causes", f"/causes/{cause.id}"):
        page.goto(path)
        assert "last seen" not in page.inner_text("main")
        assert page.locator("main rect, main time").count() == 0
    assert "date unknown" in page.inner_text("main")
    play_day(memory, 0, 5, 1)
    page.reload()
    assert page.locator("#bars svg").get_attribute("aria-label").startswith("1 failure over time")
    assert "Not charted: 2 failures without a time." in page.inner_text("#bars")
    page.goto("/causes")
    assert page.locator("main time").get_attribute("title") == "2026-03-02 12:00:00 UTC"
