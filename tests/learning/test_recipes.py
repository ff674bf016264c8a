import json
import sqlite3
from contextlib import closing

import pytest
from support import MONOREPO, Agent, bad, edit, no_program, ok, play, play_runs, red_test

NO_TEAM = bad("ship up api", "ship: error: TEAM is not set")
NO_BUNDLE = bad("TEAM=web ship up api", "ship: error: nothing to upload")
SHIPS = ok("export TEAM=web; ship pack api && ship up api")
RECIPE = "export TEAM=web && ship pack api && ship up api"


def lines(memory, run_id="next"):
    return memory.run(run_id, "shop", "laptop").briefing().text.splitlines()[1:]


def test_four_runs_of_a_model_give_two_recipes_and_one_draft(cli):
    assert cli("scan", MONOREPO, "--json")["drafts"] == 1
    preview = (
        "export SHIPIT_TEAM=retail && shipit bundle @shop/api && shipit preview @shop/api --target stg-eu2"
    )
    assert cli("brief", "--project", "shop").stdout.splitlines()[1:] == [
        "- To run the checks, run `npm install && npm run compile -w @shop/money`, start "
        "`node infra/local/fakes/catalog.js` in the background, then run `npm run check -w @shop/api` (worked in 4 runs).",
        f"- For `shipit preview`, run `{preview}` (worked in 4 runs).",
    ]
    assert [cause["fix"]["text"] for cause in cli("causes", "--json")] == [f"run `{preview}`"] * 3
    assert [skill["name"] for skill in cli("skills", "--json")] == ["run-shipit-preview"]
    backtest = cli("skills", "run-shipit-preview", "--json")["proof"]["backtest"]
    assert (backtest["fix_worked"], backtest["fix_failed"]) == (4, 0)


def test_one_run_that_met_error_after_error_is_enough(memory):
    play(memory, "one", NO_TEAM, NO_BUNDLE, SHIPS)
    assert lines(memory) == [f"- For `ship up`, run `{RECIPE}` (seen once)."]


@pytest.mark.parametrize(
    "calls",
    [
        (ok("npm test"),),
        (ok("npm ci"), edit(), ok("npm test"), ok("git add -A && git commit -m done")),
        (red_test(), edit(), ok("pytest -q")),
        (ok("export TEAM=web; ship up api; ship tidy"),),
    ],
)
def test_what_agents_get_right_the_first_time_needs_no_words(memory, calls):
    play_runs(memory, 3, *calls)
    assert [line for line in lines(memory) if "ship up" not in line] == []


def test_the_recipe_is_what_every_run_did(memory):
    for number, extra in enumerate(("make docs", "cat README.md", "./seed.sh")):
        play(
            memory,
            f"run-{number}",
            ok("make db"),
            ok(extra),
            edit(),
            ok(f"DB=test pytest tests/test_{number}.py | tail"),
        )
    assert lines(memory) == [
        "- To run the tests, run `make db && DB=test pytest tests/test_2.py` (worked in 3 runs). The value `tests/test_2.py` varies."
    ]


def test_steps_in_other_folders_keep_them(memory):
    play_runs(memory, 2, ok("cd lib && make"), ok("cd /srv/shop/app/web && npm test"))
    assert "`cd lib && make && cd ../app/web && npm test`" in lines(memory)[0]


def test_what_the_agent_tried_again_shows_which_command_of_a_chain_failed(memory):
    refused = bad("make check && git commit -m a && ship up", "checked\npolicy: the commit is not signed off")
    play_runs(memory, 2, refused, ok("git commit -s -m a && ship up"))
    assert [line.partition(", as in")[0] for line in lines(memory)] == ["- With `git commit`, add `-s`"]


def test_a_failure_that_nothing_but_a_changed_retry_shows_is_learnt_from(memory):
    play_runs(
        memory, 2, ok("forge gen; git status", "Profil fehlt"), ok("forge gen --profile dev; git status")
    )
    assert lines(memory) == ["- For `forge gen`, run `forge gen --profile dev` (worked in 2 runs)."]


def test_a_recipe_with_a_high_risk_step_is_never_told(memory, cli):
    stale = bad("ship up api", "ship: error: the cache is stale")
    play_runs(memory, 3, stale, ok("rm -rf .cache && ship pack api && ship up api"))
    assert "rm " not in "".join(lines(memory)) + play(memory, "later", stale)[0].advice
    assert {(each["risk"], each["status"]) for each in cli("lessons", "--json")} == {("high", "draft")}


def test_a_recipe_that_is_followed_and_fails_is_corrected(memory):
    play_runs(memory, 3, NO_TEAM, NO_BUNDLE, SHIPS)
    unsigned = bad(RECIPE, "ship: error: the bundle is not signed")
    play(memory, "changed", unsigned, ok("export TEAM=web; ship sign api && ship up api"))
    assert "ship pack api && ship sign api && ship up api" in lines(memory)[0]


def test_a_recipe_that_is_followed_and_keeps_failing_is_dropped(memory):
    play_runs(memory, 3, NO_TEAM, NO_BUNDLE, SHIPS)
    broken = bad(RECIPE, "ship: error: this service was shut down")
    play(memory, "first", broken)
    assert "(worked in 3 of 4 runs)" in lines(memory)[0]
    play(memory, "second", broken)
    assert RECIPE not in "".join(lines(memory, "later"))


def test_runs_that_follow_a_recipe_keep_it_told(memory):
    play_runs(memory, 2, NO_TEAM, NO_BUNDLE, SHIPS)
    for number in range(50):
        assert RECIPE in lines(memory, f"told-{number}")[0]
        play(memory, f"told-{number}", ok(RECIPE))


def test_it_is_pushed_once_before_a_call_that_lacks_a_part(memory):
    play_runs(memory, 1, NO_TEAM, NO_BUNDLE, SHIPS)
    agent = Agent(memory)
    agent.run.briefing()
    assert agent.does(ok("ship up --help; ship up -h"), ok("ship status")).action == "allow"
    decision = agent.does(ok("TEAM=web ship up api -v"))
    assert (decision.action, RECIPE in decision.reason) == ("advise", True)
    agent.does(NO_BUNDLE)
    assert sum(RECIPE in text for text in agent.told) == 1


def test_a_run_that_follows_it_in_several_calls_hears_nothing(memory):
    play_runs(memory, 2, NO_TEAM, NO_BUNDLE, SHIPS)
    agent = Agent(memory)
    agent.does(ok("ship pack api"), ok("TEAM=web ship up api"))
    assert "".join(agent.told) == ""


def test_it_comes_after_the_failure_and_in_every_hold(memory):
    play_runs(memory, 1, NO_TEAM, NO_BUNDLE, SHIPS)
    assert RECIPE in play(memory, "unchecked", NO_BUNDLE)[0].advice
    agent = Agent(memory)
    assert RECIPE in agent.is_stuck_on(NO_TEAM).reason
    assert RECIPE in agent.does(NO_TEAM).reason


def test_a_habit_is_pushed_for_an_error_that_no_run_has_met(memory):
    for name in ("alpha", "beta"):
        play(
            memory,
            name,
            bad(f"ruby {name}.rb", f"cannot load such file -- {name} (LoadError)"),
            ok(f"bundle exec ruby {name}.rb"),
        )
    advice = play(memory, "new", bad("ruby gamma.rb", "cannot load such file -- gamma (LoadError)"))[0].advice
    assert "use `bundle exec ruby` instead of `ruby`" in advice


@pytest.mark.parametrize("gone", ["file", "script", "program"])
def test_a_lesson_whose_file_script_or_program_is_gone_is_not_told(live, project, monkeypatch, gone):
    (project / "fake.js").touch()
    (project / "package.json").write_text(json.dumps({"scripts": {"check": "x"}}))
    (project / "bin").mkdir()
    (project / "bin/seed").touch(0o755)
    monkeypatch.setenv("PATH", str(project / "bin"))
    play_runs(
        live,
        2,
        ok("seed && node fake.js &"),
        ok("npm run check"),
        project=None,
        machine=None,
        cwd=str(project),
    )
    assert "fake.js" in live.run("before").briefing().text
    if gone == "script":
        (project / "package.json").write_text('{"scripts": {}}')
    else:
        (project / ("fake.js" if gone == "file" else "bin/seed")).unlink()
    assert live.run("after").briefing().text == ""


@pytest.mark.engines("sqlite")
def test_calls_that_were_stored_without_details_still_give_their_lessons(cli, memory, home):
    """Store format 1 kept a call's text and effects, and a failure's commands."""
    cli("scan", MONOREPO)
    play_runs(memory, 2, no_program("rg a"), ok("grep -R a ."), machine="box", cwd="/home/dev/shop")
    before = cli("brief", "--project", "shop").stdout
    with closing(sqlite3.connect(home / "hotstove/hotstove.db", isolation_level=None)) as database:
        database.executescript(
            "UPDATE calls SET detail = NULL; DELETE FROM learnt; DELETE FROM goal_tries; DELETE FROM fix_attempts"
        )
    assert cli("brief", "--project", "shop").stdout == before
