"""Skill files that were edited, spoilt, left behind, or reached through a link."""

from pathlib import Path

import pytest
from support import PYTHON_THEN_PYTHON3, no_file, play_runs

from hotstove.memory import store_of
from hotstove.settings import Settings
from hotstove.skills.review import Reviewer

SPOILT = [b"---\nname: [\n---\nMy words.\n", b"caf\xe9 My words.", b"My words.\n" * 100_000, b""]
SPOILT_IDS = ["yaml", "latin-1", "huge", "empty"]


@pytest.fixture
def skill(memory, cli):
    play_runs(memory, 3, *PYTHON_THEN_PYTHON3)
    cli("consolidate")
    return cli("skills", "--json")[0]


@pytest.fixture
def project_skill(live, cli, project):
    play_runs(live, 3, no_file("a.toml"), project=None, machine=None, cwd=str(project))
    cli("consolidate")
    return cli("skills", "--json")[0]


def warnings(cli):
    return [each["text"] for each in cli("doctor", "--json")["findings"] if each["subject"] == "Skills"]


def link(path, target):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.symlink_to(target)


def test_an_edited_file_of_a_retired_skill_is_reported_until_it_has_gone(cli, skill):
    path = Path(cli("review", "approve", skill["id"], "--yes", "--json")["path"])
    assert warnings(cli) == []
    path.write_text("mine")
    said = [cli("review", "retire", skill["id"]).stderr, *warnings(cli)]
    said += [cli("skills", "sync").output for _ in range(2)]
    assert [f"{path} was edited by a person, so agents still load it" in each for each in said] == [True] * 4
    assert path.read_text() == "mine"
    path.parent.rename(path.parent.with_name("my-own"))
    assert "in line with the store" in cli("skills", "sync").stdout
    assert warnings(cli) == []


def test_a_folder_that_cannot_be_made_leaves_the_skill_a_draft(cli, skill, home):
    (home / ".agents").write_text("a file")
    assert "Nothing was published" in cli("review", "approve", skill["id"], "--yes", code=1).stderr
    assert cli("skills", "--json")[0]["status"] == "draft"
    assert not (home / ".claude").exists()


def test_uninstall_lists_the_skills_that_it_leaves(cli, skill, home, project):
    assert "skills stay" not in cli("uninstall").stdout
    cli("review", "approve", skill["id"], "--yes")
    said = cli("uninstall").stdout
    for folder in (".claude", ".agents"):
        assert f"{skill['id']}  {home / folder / 'skills' / skill['name'] / 'SKILL.md'}" in said
    assert "hotstove review retire ID" in said
    assert "skills stay" not in cli("uninstall", "--project", project).stdout


@pytest.mark.parametrize("spoilt", SPOILT, ids=SPOILT_IDS)
@pytest.mark.parametrize("how", ["command", "walk"])
def test_a_spoilt_draft_can_be_rejected(cli, skill, spoilt, how):
    Path(skill["path"]).write_bytes(spoilt)
    cli("review", "reject", skill["id"]) if how == "command" else cli("review", input="r\n")
    assert cli("skills", "--json")[0]["status"] == "rejected"
    assert Path(f"{skill['path']}.1.bak").read_bytes() == spoilt
    assert cli("skills").stderr == ""


@pytest.mark.parametrize("spoilt", SPOILT, ids=SPOILT_IDS)
@pytest.mark.parametrize("added", ["", "See the wiki.\n"])
def test_an_edit_mends_a_spoilt_draft(cli, memory, skill, spoilt, added):
    path, reviewer = Path(skill["path"]), Reviewer(store_of(memory), Settings())
    path.write_bytes(spoilt)
    cli("review", "approve", skill["id"], "--yes", code=2)
    stored, problem = reviewer.last_readable(reviewer.find(skill["id"]))
    assert str(path) in problem
    reviewer.edit(stored, stored.text + added)
    assert path.read_text() == stored.text + added
    assert Path(f"{path}.1.bak").read_bytes() == spoilt
    cli("review", "approve", skill["id"], "--yes")


@pytest.mark.parametrize("depth", [1, 2, 3, 4])
@pytest.mark.parametrize("to", [(), ("--to", ".claude/skills")])
def test_no_link_of_a_project_leads_a_skill_out_of_it(cli, project_skill, project, home, depth, to):
    parts = (".claude", "skills", project_skill["name"], "SKILL.md")
    outside = home.joinpath(*parts)
    outside.parent.mkdir(parents=True)
    link(project.joinpath(*parts[:depth]), home.joinpath(*parts[:depth]))
    refused = cli("review", "approve", project_skill["id"], "--yes", *to, code=1)
    assert f"leads through a link to {outside}" in refused.stderr
    assert not outside.exists()
    assert not (project / ".agents").exists()
    cli("review", "approve", project_skill["id"], "--yes", "--to", home / ".claude/skills")
    assert outside.exists()


def test_a_link_cannot_turn_a_skill_into_another_file(cli, project_skill, project):
    link(project / ".claude/skills" / project_skill["name"] / "SKILL.md", project / "CLAUDE.md")
    cli("review", "approve", project_skill["id"], "--yes", code=1)
    assert not (project / "CLAUDE.md").exists()


def test_a_link_that_arrives_after_approval_is_not_followed(cli, project_skill, project, home):
    cli("review", "approve", project_skill["id"], "--yes")
    (project / ".claude").rename(project / "old")
    (home / "skills").mkdir()
    link(project / ".claude/skills", home / "skills")
    assert "outside the project" in cli("skills", "sync").stderr
    assert "outside the project" in warnings(cli)[0]
    assert list((home / "skills").iterdir()) == []


def test_a_link_inside_the_project_shows_the_real_place_once(cli, project_skill, project):
    link(project / ".claude/skills", "../.agents/skills")
    shown = cli("review", "approve", project_skill["id"], "--yes").stdout
    assert shown.count("SKILL.md") == shown.count(str(project / ".agents/skills")) == 1
    assert (project / ".claude/skills" / project_skill["name"] / "SKILL.md").exists()


def test_the_users_own_link_is_followed_and_shown(cli, skill, home, tmp_path):
    (home / ".git").mkdir()
    link(home / ".claude", tmp_path)
    real = tmp_path.resolve() / "skills" / skill["name"] / "SKILL.md"
    assert str(real) in cli("review", "approve", skill["id"], "--yes").stdout
    assert real.exists()
    cli("review", "retire", skill["id"])
    assert not real.exists()
