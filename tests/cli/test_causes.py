"""The commands say of causes what the pages say."""

import pytest
from support import bad, no_program, ok, play_runs

CONFLICT = bad("npm install", "npm ERR! code ERESOLVE\nnpm ERR! ERESOLVE unable to resolve dependency tree")


@pytest.mark.parametrize("command", ["status", "causes", "lessons"])
def test_two_projects_of_one_name_are_told_apart(memory, cli, command):
    for team in ("blue", "red"):
        play_runs(
            memory, 3, CONFLICT, ok("npm install --force"), name=team, project=f"example.com/{team}/api"
        )
    text = cli(command).output
    assert "blue/api" in text
    assert "red/api" in text
    assert "example.com" not in text
    assert "`api`" not in text


def test_status_says_how_to_end_a_conflict_of_versions(memory, cli):
    play_runs(memory, 2, CONFLICT)
    ending = cli("status").output.partition("To end it for good")[2]
    assert "Find versions that work together for the packages that the project `shop` needs." in ending


def test_one_cause_is_counted_for_the_chosen_project(memory, cli):
    cause = play_runs(memory, 2, no_program("rg todo"), name="shop")
    play_runs(memory, 5, no_program("rg todo"), name="blog", project="blog")
    assert cli("causes", cause.id, "--json")["failures"] == 7
    shown = cli("causes", cause.id, "--project", "shop", "--json")
    assert (shown["failures"], shown["calls_spent"]) == (2, 2)
    assert [each["run"] for each in shown["examples"]] == ["shop-1"]


def test_an_example_without_a_time_is_not_dated_by_when_it_was_read(memory, cli):
    cause = play_runs(memory, 1, no_program("rg todo"))
    assert "date unknown  run-0" in cli("causes", cause.id).output
