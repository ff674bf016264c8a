"""After `forget`, the store and the skill folders hold nothing of it, or the command says what remains."""

import json

import pytest
from support import no_module, no_program, ok, play, play_runs

PRIVATE = "python payroll_of_ada.py --raise 12"


def everything(cli, home):
    files = b"".join(each.read_bytes() for each in home.rglob("*") if each.is_file())
    return cli("export").stdout + cli("export", "--public").stdout + files.decode("latin-1")


def approve(cli):
    cli("consolidate")
    skill = cli("skills", "--json")[0]
    cli("review", "approve", "--yes", skill["id"])
    return skill


@pytest.fixture
def cause(memory, cli):
    """Its approved skill quotes the private command of one run."""
    usual = "serve_the_whole_shop.py --port 8000 --reload"
    play_runs(memory, 3, no_program(f"python {usual}"), ok(f"python3 {usual}"))
    calls = no_program(PRIVATE), ok(PRIVATE.replace("python", "python3"))
    cause = play(memory, "private", *calls, project="payroll", cwd="/srv/payroll")[0].cause
    approve(cli)
    assert "payroll_of_ada" in cli("export", "--public").stdout
    return cause


@pytest.mark.parametrize("form", [("--run", "private"), ("--project", "payroll")])
def test_an_approved_skill_and_its_files_lose_the_command(form, cause, cli, home):
    cli("forget", *form)
    assert "payroll" not in everything(cli, home)
    assert "python3" in next(home.glob(".claude/skills/*/SKILL.md")).read_text()


def test_a_forgotten_cause_takes_its_skill_and_failed_command_along(cause, cli, home):
    assert "The other calls of its 4 runs stay" in cli("forget", "--cause", cause.id).stderr
    assert PRIVATE not in everything(cli, home)
    assert not list(home.rglob("SKILL.md"))


def test_a_skill_goes_when_only_the_forgotten_run_had_its_remedy(memory, cli, home):
    failed = no_module("python app.py", "billing")
    play_runs(memory, 3, failed)
    play(memory, "private", failed, ok("pip install payroll-of-ada"), ok("python app.py"))
    approve(cli)
    assert "payroll-of-ada" in cli("export", "--public").stdout
    assert "Removed the skill" in cli("forget", "--run", "private").stderr
    assert "payroll" not in everything(cli, home)


def test_a_quote_that_another_run_has_too_stays_and_is_named(cause, memory, cli):
    play(memory, "other", no_program(PRIVATE))
    assert "still quotes what other runs also have" in cli("forget", "--run", "private").stderr
    assert PRIVATE in cli("export", "--public").stdout


def test_what_a_person_wrote_stays_and_is_named(cause, cli, home, project):
    file = next(home.glob(".claude/skills/*/SKILL.md"))
    file.write_text(edited := file.read_text() + "\nMine.\n")
    cli("teach", "--yes", f"Ask before `{PRIVATE}`.")
    told = cli("forget", "--run", "private").stderr
    assert f"is still in {file}, line" in told
    assert f"`{PRIVATE}` is still in the lesson" in told
    assert file.read_text() == edited


def test_the_shared_file_is_named(live, cli, project):
    play(live, "private", no_program(PRIVATE), project=None, machine=None, cwd=str(project))
    (project / ".hotstove").mkdir()
    (project / ".hotstove/lessons.toml").write_text(f'[[lesson]]\ntext = "Ask before `{PRIVATE}`."\n')
    assert "lessons.toml, line 2" in cli("forget", "--run", "private").stderr


def test_a_transcripts_path_is_not_kept_and_it_is_not_learnt_again(cli, home, tmp_path):
    transcript = tmp_path / "merger-talks.jsonl"
    transcript.write_text(json.dumps({"run": "private", "project": "shop", **no_program(PRIVATE)}) + "\n")
    cli("scan", transcript)
    cli("forget", "--run", "private")
    for _ in range(2):
        cli("scan", transcript)
        left = everything(cli, home)
        assert "merger-talks" not in left
        assert "payroll" not in left
        transcript.write_text(transcript.read_text() + "\n")
