"""In a browser: searching the causes."""

from support import PYTHON_THEN_PYTHON3, bad, no_program, play, play_runs, red_test


def search(page, words):
    page.get_by_label("Search the causes").fill(words)
    with page.expect_navigation():
        page.keyboard.press("Enter")
    return page.locator("a[data-row]").all_inner_texts()


def test_words_are_found_in_titles_error_text_remedies_and_ids(page, memory):
    rg = play_runs(memory, 2, no_program("rg todo"), name="rg")
    play_runs(memory, 3, *PYTHON_THEN_PYTHON3)
    play_runs(
        memory, 2, bad("cargo build", "Compiling 50%_done\nbash: cargo: command not found", 127), name="c"
    )
    play_runs(memory, 2, no_program("Überprüfe x"), name="u")
    page.goto("/sign-in?token=review-token")
    page.goto("/causes")
    titles = page.locator("a[data-row]").all_inner_texts()
    assert len(titles) == 4
    for title in titles:
        assert search(page, title) == [title]
    for words, program in (
        ("installed   RG", "rg"),
        ('"`rg` is not installed."', "rg"),
        ("bash: rg: command not found", "rg"),
        (rg.id[:6], "rg"),
        ("use python3 instead", "python"),
        ("compiling installed", "cargo"),
        ("50%_done", "cargo"),
        ("ÜBERPRÜFE", "Überprüfe"),
    ):
        assert search(page, words) == [f"{program} is not installed"], words
    for words in ("rg python3", "5%done", "comp_ling"):
        assert search(page, words) == []
        assert "No cause matches" in page.inner_text("main")


def test_the_page_says_when_matches_lie_under_another_tab(page, memory, cli):
    play(memory, "red", red_test())
    play_runs(memory, 2, no_program("fd x"), name="fd")
    cli("ignore", play_runs(memory, 2, no_program("rg x")).id)
    page.goto("/sign-in?token=review-token")
    page.goto("/causes")
    assert search(page, "not installed") == ["fd is not installed"]
    assert "1 more cause under another tab matches" in page.get_by_role("status").inner_text()
    assert page.locator(".tabs a").all_inner_texts() == [
        "Open 1",
        "Regressed",
        "Resolved",
        "Ignored 1",
        "All 2",
    ]
    assert search(page, "test_total") == []
    assert "1 cause under another tab matches" in page.get_by_role("status").inner_text()
    with page.expect_navigation():
        page.get_by_role("link", name="Show all matches").click()
    assert page.locator("a[data-row]").count() == 1
