from support import PIP_GUARD, no_program, ok, play, play_runs, red_test


def sign_in(page):
    page.goto("/")
    page.get_by_label("Token").fill("review-token")
    page.keyboard.press("Enter")
    page.get_by_text("Costliest causes").wait_for()


def test_the_overview_and_the_cause_say_how_to_end_it(page, memory):
    play(memory, "other", ok("brew install jq"))
    play_runs(memory, 2, no_program("rg todo"), machine="<b>laptop")
    play_runs(memory, 2, PIP_GUARD, name="pip")
    sign_in(page)
    endings = page.locator("#endings")
    assert "Install rg on the machine <b>laptop" in endings.inner_text()
    assert endings.locator("pre").all_inner_texts() == ["python3 -m venv .venv"]
    endings.get_by_role("link", name="pip refuses").click()
    page.get_by_text("Occurrences").wait_for()
    assert endings.locator("pre").inner_text() == "python3 -m venv .venv"


def test_without_an_ending_there_is_no_card(page, memory):
    cause = play_runs(memory, 3, red_test())
    sign_in(page)
    assert "To end it" not in page.inner_text("main")
    page.goto(f"/causes/{cause.id}")
    assert "To end it" not in page.inner_text("main")
