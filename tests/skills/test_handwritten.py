import pytest
from support import no_file, play

RULE = "Run `make db` before the tests."


@pytest.fixture
def write(home):
    def save(text, name="start-db/SKILL.md", encoding="utf-8"):
        path = home / "hotstove/skills/custom" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode(encoding))
        return path

    return save


@pytest.mark.parametrize(
    ("text", "name", "encoding"),
    [
        (f"---\nname: start-db\ndescription: Tests.\n---\n{RULE}", "other/SKILL.md", "utf-8"),
        (f"\r\n---\r\ndescription: Tests.\r\n---\r\n{RULE}", "start-db/SKILL.md", "utf-16"),
        (f"---\n---\n{RULE}", "Start DB/skill.md", "utf-8-sig"),
        (f"#\xa0The database\n\n{RULE}", "start-db.md", "utf-8"),
    ],
)
def test_it_is_picked_up_published_and_briefed(text, name, encoding, write, cli, home, project):
    path = write(text, name, encoding)
    (draft,) = cli("review", "--json")
    assert (draft["name"], draft["status"], draft["path"]) == ("start-db", "draft", str(path))
    assert cli("brief", "--json")["text"] == ""
    cli("review", "approve", "start-db", "--yes")
    published = (home / ".claude/skills/start-db/SKILL.md").read_text(encoding="utf-8")
    assert published.startswith("---\nname: start-db\ndescription: ")
    assert f"`start-db` says: {RULE}" in cli("brief").stdout
    assert cli("consolidate").stderr == ""
    assert [each["status"] for each in cli("skills", "--json")] == ["active"]
    assert path.read_bytes() == text.encode(encoding)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "tells an agent nothing"),
        (f"---\nname: a\n{RULE}", "line 1: the front matter needs a second line"),
        (f"---\nname: a\ndescription: Use: this\n---\n{RULE}", "line 3: the front matter is not YAML"),
        (f"---\nname: Start DB\n---\n{RULE}", "`name` must be"),
        (f"---\nmetadata:\n  cause: nope\n---\n{RULE}", "`nope` is not the id of a cause"),
    ],
)
def test_a_mistake_gets_a_message(text, message, write, cli):
    path = write(text)
    for command in ("skills", "review", "consolidate"):
        said = cli(command).stderr
        assert str(path) in said
        assert message in said
    assert cli("skills", "--json") == []


def test_a_change_is_read_and_after_approval_is_a_revision(write, cli, home, project):
    write("Old.")
    (first,) = cli("skills", "--json")
    write(RULE)
    cli("review", "approve", first["id"], "--yes")
    assert RULE in cli("brief").stdout
    write("Run `make up` first.")
    (second,) = cli("review", "--json")
    cli("review", "approve", second["id"], "--yes")
    assert [each["status"] for each in cli("skills", "--json")] == ["active", "retired"]
    assert "make up" in (home / ".claude/skills/start-db/SKILL.md").read_text(encoding="utf-8")


def test_a_rejected_one_keeps_its_file_and_does_not_come_back(write, cli):
    path = write(RULE)
    cli("review", "reject", "start-db")
    assert ([each["status"] for each in cli("skills", "--json")], path.exists()) == (["rejected"], True)


@pytest.mark.parametrize("by", ["folder", "cause"])
def test_it_can_be_for_one_project(by, write, live, cli, project, tmp_path):
    where = {"project": None, "machine": None, "cwd": str(project)}
    cause = play(live, "run", no_file("db.toml"), **where)[0].cause
    write(f"---\nmetadata:\n  cause: {cause.id}\n---\n{RULE}" if by == "cause" else RULE)
    cli("review", "approve", "start-db", "--yes", *(("--to", ".claude/skills") if by == "folder" else ()))
    assert (project / ".claude/skills/start-db/SKILL.md").exists()
    assert RULE in cli("brief").stdout
    assert RULE not in cli("brief", "--project", tmp_path).stdout
