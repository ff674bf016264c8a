"""A briefing has room for two trials."""

import pytest
from support import Agent, no_file, no_program, ok, play_runs

from hotstove.memory import store_of


@pytest.fixture
def drafts(memory, cli):
    """The newest first, so that the last to go on trial is the oldest draft."""
    for name in ("rg", "jq", "fd"):
        play_runs(memory, 4, no_program(f"{name} x"), name=name)
        cli("consolidate")
    return store_of(memory).skills.all("draft")[::-1]


def start(cli, skill):
    return cli("review", "approve", skill.id, "--trial", "--yes").stdout


def enrolled(memory, run_id, project="shop", machine="laptop"):
    """Play a run, and return the skills in whose trials it took part."""
    run, store = memory.run(run_id, project, machine), store_of(memory)
    run.briefing()
    run.record(**ok("ls"))
    return {
        skill.id
        for skill in store.skills.all()
        if any(each.run_id == run_id for each, _ in store.exposures.of_skill(skill.id))
    }


def summary(cli, skill):
    return cli("skills", skill.id, "--json")["effect"]["summary"]


@pytest.mark.parametrize("begun", [True, False])
def test_a_third_trial_waits_until_one_has_ended(memory, cli, drafts, begun):
    first, second, third = drafts
    assert "waits" not in start(cli, first) + start(cli, second)
    if begun:
        enrolled(memory, "early")
    assert f"behind the trials of {first.name} and {second.name}" in start(cli, third)
    assert enrolled(memory, "one") == {first.id, second.id}
    assert summary(cli, third) == f"Trial: waiting for room, behind {first.name} and {second.name}."
    assert cli("skills", third.id).stdout.startswith(f"{third.id}  waiting")
    cli("review", "retire", first.id)
    assert summary(cli, first).startswith("Trial: retired before a verdict; the cause came back")
    assert summary(cli, third).startswith("Trial: no verdict yet")
    assert enrolled(memory, "two") == {second.id, third.id}


def test_a_trial_that_runs_is_not_pushed_out_when_older_ones_reach_its_runs(memory, cli, drafts):
    play_runs(memory, 4, no_file("a.toml"), name="blog", project="blog", machine="server")
    cli("consolidate")
    other = store_of(memory).skills.all("draft")[-1]
    assert "waits" not in "".join(start(cli, each) for each in (*drafts[:2], other))
    assert len(enrolled(memory, "one")) == 2
    assert other.id in enrolled(memory, "two", "blog", "server")
    assert enrolled(memory, "three", "blog", "laptop") == {drafts[0].id, drafts[1].id, other.id}


def test_a_waiting_trial_keeps_no_hold_from_any_run(memory, cli, drafts):
    for skill in drafts:
        start(cli, skill)
    for number in range(12):
        agent = Agent(memory, f"work-{number}")
        assert "approved skill" not in agent.is_stuck_on(no_program("rg x")).reason


def test_a_trial_retired_before_any_run_says_so(cli, drafts):
    start(cli, drafts[0])
    cli("review", "retire", drafts[0].id)
    assert summary(cli, drafts[0]).startswith("Trial: retired before a verdict")
