"""What the pages say of a waiting trial, a spoilt draft file and a link out of the project."""

from pathlib import Path

import pytest
from support import PYTHON_THEN_PYTHON3, no_file, no_program, play_runs


@pytest.fixture
def signed_in(page):
    page.goto("/sign-in?token=review-token")
    return page


def drafts(cli):
    cli("consolidate")
    return cli("skills", "--json")


def test_a_waiting_trial_and_a_retired_one_say_so(signed_in, memory, cli):
    play_runs(memory, 3, *(no_program(f"{name} x") for name in ("rg", "jq", "fd")))
    first, _, third = skills = drafts(cli)
    for skill in skills:
        cli("review", "approve", skill["id"], "--trial", "--yes")
    signed_in.goto("/skills")
    waiting = signed_in.locator(".skill", has=signed_in.get_by_text("waiting", exact=True))
    assert waiting.get_by_role("link").inner_text() == third["name"]
    cli("review", "retire", first["id"])
    signed_in.reload()
    assert waiting.count() == 0
    assert signed_in.get_by_text("retired before a verdict").count() == 1


@pytest.mark.parametrize("decision", ["Reject", "Edit"])
def test_a_spoilt_draft_file_blocks_neither_reject_nor_edit(signed_in, memory, cli, decision):
    play_runs(memory, 3, *PYTHON_THEN_PYTHON3)
    (skill,) = drafts(cli)
    Path(skill["path"]).write_text("---\nname: [\n---\n")
    signed_in.goto(f"/review/{skill['id']}?edit={decision == 'Edit'}")
    assert "SKILL.md" in signed_in.get_by_role("alert").inner_text()
    with signed_in.expect_navigation():
        signed_in.get_by_role("button", name="Save" if decision == "Edit" else "Reject").click()
    assert signed_in.get_by_role("alert").count() == 0
    assert cli("skills", skill["id"], "--json")["status"] == ("draft" if decision == "Edit" else "rejected")


def test_a_link_out_of_the_project_is_shown_and_refused(signed_in, live, cli, project, tmp_path):
    play_runs(live, 3, no_file("a.toml"), project=None, machine=None, cwd=str(project))
    (outside := tmp_path.resolve() / "outside").mkdir()
    (project / ".claude").mkdir()
    (project / ".claude/skills").symlink_to(outside)
    signed_in.goto(f"/review/{drafts(cli)[0]['id']}")
    assert str(outside) in signed_in.get_by_role("alert").inner_text()
    with signed_in.expect_navigation():
        signed_in.get_by_role("button", name="Approve").click()
    assert "Nothing was published" in signed_in.get_by_role("alert").inner_text()
    assert list(outside.iterdir()) == []
