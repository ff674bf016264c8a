"""The pages show the same costs as the command line, in the same order."""

from support import no_program, play, play_runs, red_test


def test_pages_rank_by_cost_and_say_what_is_unknown(memory, page):
    play_runs(memory, 4, no_program("gti status"), name="typo")
    play_runs(memory, 2, no_program("rg todo"), name="slow", seconds=49, tokens=30_000)
    page.goto("/sign-in?token=review-token")
    for path in ("/causes", "/"):
        page.goto(path)
        rows = page.locator("tr:has([data-row])").all()
        figures = [row.locator("td").all_inner_texts()[-3:] for row in rows]
        assert figures == [["2", "98 s", "60k"], ["4", "unknown", "unknown"]]
    card = " ".join(page.inner_text("#cost").split())
    assert "Time spent at least 98 s" in card
    assert "Hook time unknown" in card
    page.click("[data-row]")
    assert "Time spent 98 s Tokens spent 60k" in " ".join(page.inner_text("aside").split())


def test_the_overview_has_the_cost_of_all_failures_as_status_does(memory, page):
    play_runs(memory, 2, no_program("rg todo"), seconds=1, tokens=100)
    play(memory, "red", red_test(), seconds=40, tokens=100)
    page.goto("/sign-in?token=review-token")
    card = " ".join(page.inner_text("#cost").split())
    assert "Calls spent 3 Time spent 42 s Tokens spent 300" in card
    assert "Of that, causes that came back cost 2 calls, 2 s and 200 tokens." in card
