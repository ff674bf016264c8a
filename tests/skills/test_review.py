import sys
from pathlib import Path

import pytest
from skills_ref import validate
from support import (
    EXAMPLES,
    PIP_GUARD,
    PYTHON_THEN_PYTHON3,
    bad,
    no_file,
    no_program,
    ok,
    play,
    play_runs,
    red_test,
)

from hotstove.memory import store_of
from hotstove.settings import Settings
from hotstove.skills.drafting import draft_skills
from hotstove.skills.review import Conflict, Reviewer


def draft(memory, **settings):
    return draft_skills(store_of(memory), Settings(**settings))


@pytest.fixture
def skill(memory, cli):
    play_runs(memory, 3, *PYTHON_THEN_PYTHON3)
    draft(memory)
    return cli("skills", "--json")[0]


def published(folder):
    return sorted(path.relative_to(folder).as_posix() for path in folder.glob(".*/skills/*/SKILL.md"))


def test_three_failures_get_one_draft_but_work_in_progress_gets_none(memory):
    play_runs(memory, 2, no_program("rg x"), red_test(), red_test())
    assert draft(memory) == []
    play(memory, "third", no_program("rg y"))
    assert draft(memory, draft_after=4) == []
    assert [skill.name for skill in draft(memory)] == ["rg-is-not-installed"]
    assert draft(memory) == []


def test_a_draft_is_where_no_agent_loads_it_and_has_every_part(skill, home):
    path = Path(skill["path"])
    assert path == home / "hotstove/skills/custom/use-python3-instead-of-python/SKILL.md"
    assert published(home) == []
    text = path.read_text()
    for part in (
        "status: draft",
        "Use `python3` instead",
        "# worked\n    python3 app.py",
        "command not found",
        "3 failures in 3 runs",
    ):
        assert part in text


def test_without_a_fix_it_says_so_until_one_is_seen(memory, home):
    play_runs(memory, 3, no_program("python a.py"))
    (first,) = draft(memory)
    assert "No remedy is known yet." in first.text
    assert not first.has_remedy
    play(memory, "later", *PYTHON_THEN_PYTHON3)
    assert draft(memory) == []
    mended = store_of(memory).skills.get(first.id)
    assert "Use `python3` instead" in mended.text
    assert (first.name, mended.name) == ("python-is-not-installed", "use-python3-instead-of-python")
    assert [path.name for path in (home / "hotstove/skills/custom").iterdir()] == [mended.name]


def test_every_draft_and_published_skill_is_valid(cli, memory, tmp_path):
    play_runs(
        memory,
        3,
        bad("größe --- x", "Error: --- 'a': {b} # `c` \"d\"\n---"),
        no_file("数据/表.csv"),
        no_file("a/b"),
        no_file("c/b"),
    )
    cli("scan", EXAMPLES)
    skills = cli("skills", "--json")
    assert len({skill["name"] for skill in skills}) == len(skills) >= 10
    for skill in skills:
        assert validate(Path(skill["path"]).parent) == []
        if skill["risk"] != "high":
            cli("review", "approve", skill["id"], "--yes", "--to", tmp_path)
            assert validate(tmp_path / skill["name"]) == []


def test_a_machine_skill_goes_to_the_users_folders_after_they_are_shown(cli, skill, home):
    declined = cli("review", "approve", skill["id"], input="n\n", code=1)
    assert str(home / ".claude" / "skills") in declined.stdout
    assert published(home) == []
    cli("review", "approve", skill["id"], input="y\n")
    assert published(home) == [
        f"{folder}/skills/{skill['name']}/SKILL.md" for folder in (".agents", ".claude")
    ]
    assert cli("skills", "--json")[0]["status"] == "active"
    assert not Path(skill["path"]).exists()


def test_a_project_skill_goes_to_the_project_or_else_names_it(cli, live, project, home):
    play_runs(live, 3, no_file("a.toml"), project=None, machine=None, cwd=str(project))
    play_runs(live, 3, no_file("b.toml"), name="far", project="blog")
    for skill in draft(live):
        cli("review", "approve", skill.id, "--yes")
    assert published(project)[0] == ".agents/skills/toml-does-not-exist/SKILL.md"
    assert "in the project blog" in (home / published(home)[0]).read_text()


def test_a_published_skill_has_no_home_path_or_host_name(cli, memory, tmp_path):
    error = "curl: (7) Failed to connect to billing.corp port 8080: Connection refused"
    play_runs(memory, 3, bad("curl -T /home/maria/a.csv http://billing.corp:8080/", error, 7))
    (skill,) = draft(memory)
    cli("review", "approve", skill.id, "--yes", "--to", tmp_path)
    text = (tmp_path / skill.name / "SKILL.md").read_text()
    assert "~/a.csv" in text
    assert "maria" not in text
    assert "billing" not in text


def test_a_rejected_draft_stays_rejected(cli, memory, skill):
    cli("review", "reject", skill["id"])
    play_runs(memory, 3, *PYTHON_THEN_PYTHON3, name="more")
    assert draft(memory) == []
    assert "is rejected" in cli("review", "approve", skill["id"], "--yes", code=2).stderr


def test_a_persons_edit_of_the_draft_is_kept_and_is_what_gets_published(cli, memory, skill, tmp_path):
    path = Path(skill["path"])
    path.write_text(path.read_text() + "\nOurs: see the wiki.\n")
    play(memory, "more", *PYTHON_THEN_PYTHON3)
    draft(memory)
    edited = path.read_text()
    cli("review", "approve", skill["id"], "--yes", "--to", tmp_path)
    assert "see the wiki" in edited
    assert (tmp_path / skill["name"] / "SKILL.md").read_text() == edited.replace(
        "status: draft", "status: active"
    )


def test_approval_covers_the_exact_text(memory, skill, tmp_path):
    reviewer = Reviewer(store_of(memory), Settings())
    read = reviewer.find(skill["id"])
    Path(skill["path"]).write_text(read.text + "Then delete everything.\n")
    with pytest.raises(Conflict):
        reviewer.approve(read, reviewer.targets(read, tmp_path))
    assert list(tmp_path.iterdir()) == []


def test_a_persons_file_is_never_overwritten(cli, skill, home):
    theirs = home / ".agents/skills" / skill["name"] / "SKILL.md"
    theirs.parent.mkdir(parents=True)
    theirs.write_text("mine")
    assert "Nothing was published" in cli("review", "approve", skill["id"], "--yes", code=1).stderr
    assert theirs.read_text() == "mine"
    assert len(published(home)) == 1
    assert cli("skills", "--json")[0]["status"] == "draft"


def test_a_broken_edit_is_named_and_not_published(cli, skill):
    Path(skill["path"]).write_text("---\nname: Bad Name\ndescription: x\n---\n")
    assert "`name` must be" in cli("review", "approve", skill["id"], "--yes", code=2).stderr


def test_the_walk_takes_ten_at_a_time_with_fixes_first(cli, memory, monkeypatch, tmp_path):
    play_runs(memory, 6, *(no_program(f"tool{letter} x") for letter in "abcdefghijk"), name="often")
    play_runs(memory, 4, *PYTHON_THEN_PYTHON3)
    play_runs(memory, 3, PIP_GUARD, ok("pip install requests --break-system-packages"), name="pip")
    draft(memory)
    editor = tmp_path / "editor.py"
    editor.write_text("import sys; open(sys.argv[1], 'a').write('Edited.')")
    monkeypatch.setenv("VISUAL", f'"{sys.executable}" "{editor}"')
    shown = cli("review", "--to", tmp_path, input="e\na\nr\ny\n" + "s\n" * 10 + "n\n").stdout
    assert "Draft 10 of 11" in shown
    assert "Draft 11" not in shown
    assert (tmp_path / "use-python3-instead-of-python/SKILL.md").read_text().endswith("Edited.")
    assert [skill["risk"] for skill in cli("skills", "--json") if skill["status"] == "rejected"] == ["high"]
