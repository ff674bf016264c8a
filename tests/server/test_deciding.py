"""In a browser: a decision is about the text that was read, and nothing that was typed is lost."""

import re

import pytest
from support import PYTHON_THEN_PYTHON3, no_program, ok, play_runs

PHONE = {"width": 375, "height": 700}
EDITOR = "The skill's text"


@pytest.fixture
def drafts(page, memory, cli):
    """The ids of two drafts, of which the page shows the first."""
    play_runs(memory, 4, *PYTHON_THEN_PYTHON3)
    play_runs(memory, 3, no_program("pip list"), ok("pip3 list"), name="pip")
    cli("consolidate")
    page.goto("/sign-in?token=review-token")
    page.goto("/review")
    first, second = (each["id"] for each in cli("review", "--json"))
    return first, second


@pytest.fixture
def stored(cli):
    return lambda skill_id: cli("skills", skill_id, "--json")


def press(page, name, role="button"):
    with page.expect_navigation():
        page.get_by_role(role, name=name).first.click()


def click_again_and_again(page, control):
    """Click the control, and then the same spot on whatever has appeared there."""
    control.scroll_into_view_if_needed()
    box = control.bounding_box()
    for _ in range(3):
        page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        page.wait_for_timeout(450)
        page.wait_for_load_state()


def add_to_the_text(page, words):
    press(page, "Edit", "link")
    page.get_by_label(EDITOR).fill(typed := page.get_by_label(EDITOR).input_value() + words)
    return typed


def test_repeated_clicks_back_and_resending_decide_only_the_draft_that_was_read(page, drafts, stored):
    with page.expect_request(lambda request: request.method == "POST") as sent:
        click_again_and_again(page, page.get_by_role("button", name="Approve"))
    page.get_by_text("is now active").wait_for()
    assert page.locator("main button").count() == 0
    page.go_back()
    assert page.url.endswith(drafts[0])
    assert page.get_by_role("button", name="Approve").count() == 0
    again = page.request.post(sent.value.url, data=sent.value.post_data)
    assert "is now active" in again.text()
    assert [len(stored(each)["reviews"]) for each in drafts] == [1, 0]


def test_repeated_enter_decides_one_draft_and_a_rejected_one_is_listed(page, drafts, stored, cli):
    page.get_by_label("Note").fill("too vague")
    page.keyboard.press("Escape")
    page.keyboard.press("r")
    for _ in range(3):
        page.keyboard.press("Enter")
        page.get_by_text("is now rejected").wait_for()
    assert [stored(each)["status"] for each in drafts] == ["rejected", "draft"]
    press(page, "Next draft", "link")
    press(page, "Rejected drafts", "link")
    assert stored(drafts[0])["name"] in page.inner_text("main")
    assert "too vague" in page.inner_text("main")
    assert re.search(rf"{drafts[0]} .* rejected", cli("skills").stdout)


def test_a_click_that_opens_a_draft_cannot_also_approve_it(page, drafts, stored):
    page.set_viewport_size(PHONE)
    page.goto(f"/review/{drafts[1]}")
    box = page.get_by_role("button", name="Approve").bounding_box()
    page.goto("/skills")
    page.mouse.click(box["x"] + 20, box["y"] + 10)
    page.goto(f"/review/{drafts[1]}")  # as if a link had been on that spot
    page.mouse.click(box["x"] + 20, box["y"] + 10)
    page.get_by_text("A second click on the same spot").wait_for()
    assert stored(drafts[1])["status"] == "draft"
    page.mouse.move(200, 200)
    press(page, "Approve")
    assert stored(drafts[1])["status"] == "active"


def test_repeated_clicks_decide_one_lesson_and_retire_none(page, memory, cli):
    lessons = [memory.teach(f"Use {each}.", project="shop", by_agent=True) for each in ("pnpm", "ruff")]
    page.goto("/sign-in?token=review-token")
    page.goto("/lessons")
    click_again_and_again(page, page.get_by_role("button", name="Approve").first)
    page.goto("/lessons")
    click_again_and_again(page, page.get_by_text("Retire", exact=True))
    assert sorted(cli("lessons", each, "--json")["status"] for each in lessons) == ["active", "draft"]


def test_retiring_a_skill_needs_a_confirmation_and_names_a_file_that_stays(page, drafts, stored, home):
    press(page, "Approve")
    assert page.get_by_role("alert").count() == 0
    (published,) = home.glob(".claude/skills/*/SKILL.md")
    published.write_text(published.read_text() + "By hand.")
    page.goto(f"/review/{drafts[0]}")
    click_again_and_again(page, page.get_by_text("Retire", exact=True))
    assert stored(drafts[0])["status"] == "active"
    press(page, "Yes, retire")
    assert stored(drafts[0])["status"] == "retired"
    assert str(published) in page.get_by_role("alert").inner_text()


def test_a_second_save_shows_both_edits_and_erases_neither(page, drafts, stored):
    other = page.context.new_page()
    other.goto("/review")
    mine = add_to_the_text(page, "Mine.\n")
    theirs = add_to_the_text(other, "Theirs.\n")
    press(other, "Save")
    click_again_and_again(page, page.get_by_role("button", name="Save"))
    assert "someone has edited" in page.get_by_role("alert").inner_text().lower()
    assert "+Theirs." in page.inner_text("main")
    page.goto(page.url)  # the kept edit still remembers what it started from
    press(page, "Save")
    assert (page.get_by_label(EDITOR).input_value(), stored(drafts[0])["text"]) == (mine, theirs)
    page.get_by_label(EDITOR).fill(theirs + "Mine.\n")
    page.get_by_label("Replace that version").check()
    press(page, "Save")
    assert stored(drafts[0])["text"] == theirs + "Mine.\n"


def test_a_refused_decision_keeps_its_note_and_needs_the_new_text_to_be_read(page, drafts, stored):
    other = page.context.new_page()
    other.goto("/review")
    add_to_the_text(other, "Theirs.\n")
    press(other, "Save")
    page.get_by_label("Note").fill("my note")
    press(page, "Approve")
    assert page.get_by_label("Note").input_value() == "my note"
    page.mouse.move(0, 0)
    page.get_by_role("button", name="Approve").click()
    assert stored(drafts[0])["status"] == "draft"
    page.get_by_label("I have read the text").check()
    press(other, "Reject")
    press(page, "Approve")
    assert "is now rejected" in page.get_by_role("alert").inner_text()
    assert "my note" in page.inner_text("main")


@pytest.mark.parametrize("words", ["", "Mine.\n"])
def test_after_a_consolidation_the_text_that_was_read_is_published(
    page, drafts, stored, memory, cli, home, words
):
    read = add_to_the_text(page, words) if words else stored(drafts[0])["text"]
    before = stored(drafts[0])["text"]
    play_runs(memory, 2, *PYTHON_THEN_PYTHON3, name="later")
    cli("consolidate")
    assert stored(drafts[0])["text"] != before
    if words:
        press(page, "Save")
    press(page, "Approve")
    (published,) = home.glob(".claude/skills/*/SKILL.md")
    assert published.read_text() == read.replace("status: draft", "status: active")


def test_a_remedy_that_came_after_the_draft_was_opened_is_not_approved(page, memory, cli, stored):
    play_runs(memory, 3, PYTHON_THEN_PYTHON3[0])
    cli("consolidate")
    page.goto("/sign-in?token=review-token")
    page.goto("/review")
    play_runs(memory, 3, *PYTHON_THEN_PYTHON3, name="later")
    cli("consolidate")
    press(page, "Approve")
    assert "New evidence has changed" in page.get_by_role("alert").inner_text()
    assert [each["status"] for each in cli("skills", "--json")] == ["draft"]


def test_an_edit_outlasts_a_server_that_is_down_and_comes_back_with_a_new_token(
    page, drafts, stored, serving
):
    with serving() as address:
        page.goto(f"{address}/review")
        typed = add_to_the_text(page, "Mine.\n")
        editor = page.url
    with page.expect_event("requestfailed"):
        page.get_by_role("button", name="Save").click()
    page.wait_for_url("chrome-error://**")
    with serving(int(address.rpartition(":")[2]), review_token="new-token"):
        page.goto(editor)
        page.get_by_label("Token").fill("new-token")
        press(page, "Sign in")
        assert page.get_by_label(EDITOR).input_value() == typed
        press(page, "Save")
    assert stored(drafts[0])["text"] == typed


@pytest.mark.parametrize(
    ("path", "label", "button"),
    [
        ("/review?edit=1", EDITOR, "Save"),
        ("/review", "Note", "Reject"),
        ("/lessons", "What agents should know", "Preview"),
    ],
)
def test_every_form_keeps_its_text_when_the_sign_in_has_ended(page, drafts, path, label, button):
    typed = "Try <b>this</b> with PASSWORD=hunter2hunter2"
    page.goto(path)
    page.get_by_label(label).fill(typed)
    page.context.clear_cookies()
    press(page, button)
    assert typed in page.inner_text("main")
    page.get_by_label("Token").fill("review-token")
    press(page, "Sign in")
    assert page.get_by_label(label).input_value() == typed
    page.request.get("/sign-in?token=review-token")  # as from another tab, which makes this form old
    press(page, button)
    press(page, "Go back", "link")
    assert page.get_by_label(label).input_value() == typed


def test_a_saved_or_cancelled_edit_is_not_brought_back(page, drafts):
    saved = add_to_the_text(page, "Saved.\n")
    press(page, "Save")
    add_to_the_text(page, "Cancelled.\n")
    press(page, "Cancel", "link")
    assert add_to_the_text(page, "Again.\n") == saved + "Again.\n"
    press(page, "Save")
    assert page.get_by_role("alert").count() == 0


def test_a_page_speaks_of_no_flags(page, drafts, stored, home):
    taken = home / ".claude/skills" / stored(drafts[0])["name"] / "SKILL.md"
    taken.parent.mkdir(parents=True)
    taken.write_text("My own.")
    press(page, "Approve")
    assert "Nothing was published" in page.get_by_role("alert").inner_text()
    assert " --" not in page.get_by_role("alert").inner_text()


def test_on_a_phone_the_proof_is_in_view_with_approve(page, drafts):
    page.set_viewport_size(PHONE)
    proof = page.get_by_role("group", name="Proof")
    above, below = proof.bounding_box(), page.get_by_role("button", name="Approve").bounding_box()
    assert "PASS" in proof.inner_text()
    assert 0 < above["y"] < below["y"] < PHONE["height"]
