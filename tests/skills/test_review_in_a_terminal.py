"""`hotstove review` while the draft changes: the decision is about what was read, and no edit is lost."""

import sys
import tempfile
from types import SimpleNamespace

import pytest
from support import PYTHON_THEN_PYTHON3, play_runs

from hotstove.cli import review
from hotstove.memory import store_of
from hotstove.settings import Settings
from hotstove.skills.drafting import draft_skills
from hotstove.skills.review import Reviewer


@pytest.fixture
def reviewer(memory, monkeypatch, tmp_path):
    """A second reviewer. The first one's editor adds `Mine.` to the text."""
    play_runs(memory, 3, *PYTHON_THEN_PYTHON3)
    draft_skills(store_of(memory), Settings())
    editor = tmp_path / "editor.py"
    editor.write_text("import sys; open(sys.argv[1], 'a').write('Mine.')")
    monkeypatch.setenv("VISUAL", f'"{sys.executable}" "{editor}"')
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    return Reviewer(store_of(memory), Settings())


@pytest.fixture
def meanwhile(monkeypatch):
    """Does something once, after the draft was shown and before the person answers."""

    def plan(work):
        ask = review._ask

        def ask_later(*arguments):
            monkeypatch.setattr(review, "_ask", ask)
            work()
            return ask(*arguments)

        monkeypatch.setattr(review, "_ask", ask_later)

    return plan


def test_a_consolidation_does_not_change_what_is_approved(reviewer, meanwhile, memory, cli, home):
    (read,) = reviewer.queue()

    def consolidate():
        play_runs(memory, 2, *PYTHON_THEN_PYTHON3, name="later")
        draft_skills(reviewer.store, Settings())
        assert reviewer.find(read.id).text != read.text

    meanwhile(consolidate)
    cli("review", input="a\n")
    (published,) = home.glob(".claude/skills/*/SKILL.md")
    assert published.read_text() == read.text.replace("status: draft", "status: active")


def test_an_edit_does_not_erase_another_and_is_kept_in_a_file(reviewer, meanwhile, cli, tmp_path):
    (read,) = reviewer.queue()
    meanwhile(lambda: reviewer.edit(read, read.text + "Theirs.\n"))
    assert "+Theirs." in cli("review", input="e\n\nq\n").stdout
    assert reviewer.find(read.id).text == read.text + "Theirs.\n"
    assert [each.read_text() for each in tmp_path.glob(f"{read.name}-*.md")] == [read.text + "Mine."]


def test_an_edit_of_a_draft_that_was_rejected_meanwhile_is_kept(reviewer, meanwhile, cli, tmp_path):
    (read,) = reviewer.queue()
    meanwhile(lambda: reviewer.reject(read))
    shown = cli("review", input="e\n")
    (kept,) = tmp_path.glob(f"{read.name}-*.md")
    assert kept.read_text() == read.text + "Mine."
    assert kept.name in shown.stderr.replace("\n", "")


def test_retire_asks_a_person_at_a_terminal(reviewer, cli, monkeypatch):
    (draft,) = reviewer.queue()
    cli("review", "approve", draft.id, "--yes")
    monkeypatch.setattr(review, "sys", SimpleNamespace(stdin=SimpleNamespace(isatty=lambda: True)))
    cli("review", "retire", draft.id, input="\n", code=1)
    assert reviewer.find(draft.id).status == "active"
    cli("review", "retire", draft.id, input="y\n")
    assert reviewer.find(draft.id).status == "retired"
