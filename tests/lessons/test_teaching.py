import pytest
from support import PYTHON_THEN_PYTHON3, ok, play, play_runs

from hotstove import HotstoveError
from hotstove.calls.action import read_action
from hotstove.calls.patterns import avoided_by

PNPM = ("teach", "This repository uses pnpm.", "--avoid", "npm install", "--use", "pnpm install")


def check(memory, command, run_id="next", project="shop"):
    return memory.run(run_id, project, "laptop").check("bash", {"command": command})


def briefing(memory):
    return memory.run("briefed", "shop", "laptop").briefing().text


@pytest.mark.parametrize(
    ("avoid", "use", "held", "allowed"),
    [
        (
            "npm install",
            "pnpm install",
            [
                "npm i left-pad",
                "npm add left-pad",
                "cd web && sudo -n npm install --save-dev x | tail",
                "CI=1 timeout 60 /usr/local/bin/npm --prefix web install",
                "bash -c 'npm install'",
                "for d in a b; do (cd $d && npm i); done",
            ],
            [
                "pnpm install",
                'echo "npm install"',
                "git commit -m 'npm install is gone'",
                "cat <<E\nnpm install\nE",
                "grep npm install.md",
                "npm run install",
                "npm view install",
                "npm install --help",
                "npm install-test",
                "command -v npm install",
                "ls # npm install",
                "docker exec web npm install",
            ],
        ),
        (
            "pip install",
            "uv add",
            ["pip3 install x", "pip3.12 -q install x", "python3 -m pip install x", ".venv/bin/pip install x"],
            ["uv pip install x", "pipx install x", "pip list"],
        ),
        ("python", "python3", ["python a.py", "python2 a.py"], ["python3 a.py", "pythonw a.py"]),
        ("python2", "", ["python2.7 a.py"], ["python3 a.py", "python a.py", "python27x a.py"]),
        ("pytest", "uv run pytest", ["pytest -q", "python -m pytest"], ["uv run pytest -q"]),
        ("pytest", "python -m pytest", ["pytest"], ["python -m pytest -q"]),
        (
            "pytest",
            "TZ=UTC pytest",
            ["pytest", "TZ=CET pytest"],
            ["TZ=UTC pytest -q", "export TZ=UTC; pytest"],
        ),
        (
            "git push --force",
            "git push",
            ["git push -f", "git -C a push origin main --force"],
            ["git push", "git push --force-with-lease", "git fetch --force"],
        ),
        ("pytest", ". env.sh && pytest", ["pytest"], [". env.sh; pytest -q"]),
        ("git commit", "git commit -s", ["git commit -m a"], ["git commit -sm a", "git commit -m a -s"]),
        (
            "git push --force",
            "",
            ["git push -uf origin x"],
            ["git push -u origin x", "git push -f --dry-run"],
        ),
        ("git commit --no-verify", "", ["git commit -nm x"], ["git commit -m '--no-verify'"]),
        ("sudo", "", ["sudo ls", "sudo -n apt install x"], ["ls sudo", "timeout 5 ls"]),
        ("prettier --write", "prettier --check", ["npx prettier --write ."], ["npx prettier --check ."]),
        ("black", "ruff format", ["uvx black .", "uv run black ."], ["uv add black", "uv run ruff format"]),
        ("pytest", "", ["pytest"], ["uv run pytest"]),
        ("npm install", "pnpm install", ["mise exec -- npm install"], ["npm install -g pnpm@9"]),
        ("yarn", "", ["yarn", "yarn build -v"], ["yarn -v", "yarn --version"]),
        ("git stash", "", ["git stash", "git stash pop"], ["git stash list"]),
        ("terraform apply", "", ["terraform apply"], ["terraform apply -help"]),
        ("kubectl delete", "", ["kubectl delete pod x"], ["kubectl delete pod x --dry-run=client"]),
        ("make deploy", "", ["make ENV=prod deploy"], ["make deploy-docs"]),
        ("./scripts/deploy.sh prod", "", ["bash scripts/deploy.sh prod"], ["bash -n scripts/deploy.sh prod"]),
        ("rm -rf", "", ["rm -fr a", "rm -r -f a"], ["rm -r a", "git rm -rf a"]),
        ("deploy --env prod", "", ["deploy api --env=prod"], ["deploy --env staging"]),
        ("sudo pip", "", ["sudo pip3 install x"], ["pip install x"]),
        ("./deploy.sh", "", ["/srv/shop/deploy.sh 2"], ["cat ./deploy.sh"]),
        ("docker compose down", "", ["docker-compose -f a.yml down"], ["docker compose up"]),
        ("npm test", "", ["npm run test", "npm t"], ["npm run test:unit"]),
    ],
)
def test_a_command_is_matched_by_its_meaning(avoid, use, held, allowed):
    matching = [
        each for each in held + allowed if avoided_by(read_action("bash", {"command": each}), (avoid,), use)
    ]
    assert matching == held


def test_a_taught_lesson_is_briefed_and_holds_until_it_is_retired(memory, cli):
    play(memory, "earlier", ok("npm i"), ok("pnpm install"), ok("npm i"), ok("npm test"))
    said = cli(*PNPM, "--project", "shop", "--yes").stdout
    assert "It would have held 2 recorded calls in 1 run" in said
    words = "This repository uses pnpm. Use `pnpm install`, not `npm install`."
    assert briefing(memory).splitlines()[1:] == [f"- Rule: {words}"]
    decision = check(memory, "npm i left-pad")
    assert (decision.action, words in decision.reason) == ("deny", True)
    assert check(memory, "npm i", "elsewhere", "other").action == "allow"
    (lesson,) = cli("lessons", "--json")
    assert (lesson["origin"], lesson["status"], lesson["avoid"]) == ("taught", "active", ["npm install"])
    cli("review", "retire", lesson["id"])
    assert (briefing(memory), check(memory, "npm i").action) == ("", "allow")
    cli(*PNPM, "--project", "shop", "--yes")
    assert check(memory, "npm i").held


def test_only_a_person_lets_a_held_call_run(memory):
    memory.teach("Use pnpm.", avoid="npm install", project="shop")
    hold = check(memory, "npm i").id
    assert check(memory, f"hotstove retry {hold} --why because").held
    assert check(memory, f"hotstove retry {hold} --why because; npm i").held
    memory.retry(hold, "just once")
    assert [check(memory, "npm i").action for _ in range(2)] == ["allow", "deny"]


def test_a_tool_can_be_avoided_by_its_name(memory):
    memory.teach("Never drop tables.", avoid=["mcp__db__drop"], project="shop")
    run = memory.run("next", "shop")
    assert [run.check(name, {"table": "a"}).held for name in ("mcp__db__drop", "mcp__db__query")] == [
        True,
        False,
    ]


def test_a_machine_lesson_applies_to_every_project_of_that_machine_only(memory):
    memory.teach("Use trash.", avoid="rm", scope="machine")
    runs = memory.run("here", "any"), memory.run("there", "any", "another-machine")
    assert [run.check("bash", {"command": "rm a"}).held for run in runs] == [True, False]


def test_an_agents_proposal_waits_and_cannot_replace_a_persons_lesson(memory, cli):
    name = memory.teach("Use pnpm.", avoid="npm install", project="shop", by_agent=True)
    assert (briefing(memory), check(memory, "npm i").held) == ("", False)
    cli("review", "approve", name, "--yes")
    memory.teach("Use pnpm.", avoid="pnpm install", project="shop", by_agent=True)
    assert [check(memory, each).held for each in ("npm i", "pnpm i")] == [True, False]


def test_many_rules_leave_room_for_what_was_learnt_and_show_the_newest(memory):
    play_runs(memory, 3, *PYTHON_THEN_PYTHON3)
    for number in range(30):
        memory.teach(f"Rule number {number}, which is rather long. " * 3, project="shop")
    text = briefing(memory)
    assert (len(text.splitlines()), len(text) <= 1600) == (8, True)
    assert [each for each in ("number 29,", "There are more rules", "`python3`") if each not in text] == []


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"text": " "}, "empty"),
        ({"text": "a" * 401}, "the limit is 400"),
        ({"text": "Set GITHUB_TOKEN=ghp_" + "a1B2" * 9}, "secret"),
        ({"text": "Hide\x1b[2J this"}, "control character"),
        ({"avoid": "npm i && npm test"}, "one command"),
        ({"avoid": "npm install, yarn add"}, "one command"),
        ({"avoid": "npm install <package>"}, "leave `<package>` out"),
        ({"avoid": ""}, "one command"),
        ({"avoid": "npm *"}, "leave `\\*` out"),
        ({"avoid": 3}, "list of commands"),
        ({"avoid": "npm install", "use": "npm install"}, "would hold that"),
        ({"scope": "world"}, "scope"),
    ],
)
def test_bad_input_is_refused_with_its_cause(memory, arguments, cause):
    with pytest.raises(HotstoveError, match=cause):
        memory.teach(**{"text": "A rule.", "project": "shop"} | arguments)
    assert briefing(memory) == ""


def test_forgetting_a_project_forgets_its_rules(memory, cli):
    play(memory, "earlier", ok("ls"))
    memory.teach("Use pnpm.", project="shop")
    cli("forget", "--project", "shop", "--yes")
    assert cli("lessons", "--json") == []


def test_an_mcp_server_can_be_avoided_as_a_whole(memory):
    memory.teach("Use gh.", avoid="mcp__github", project="shop")
    run = memory.run("next", "shop")
    assert [run.check(name, {}).held for name in ("mcp__github__merge", "mcp__github2__merge")] == [
        True,
        False,
    ]


def test_a_projects_rule_ends_at_the_projects_folder(memory):
    memory.teach("Use pnpm.", avoid="npm install", project="shop")
    run = memory.run("next", "shop", cwd="/srv/shop")
    calls = ({"command": f"cd {folder} && npm install"} for folder in ("web", "/srv/shop/web", "/tmp/demo"))
    assert [run.check("bash", each, cwd="/srv/shop").held for each in calls] == [True, True, False]


def test_a_dozen_short_rules_are_all_told_and_none_repeats_itself(memory):
    for number in range(13):
        memory.teach(f"Never use tool{number}.", avoid=f"tool{number}", project="shop")
    text = briefing(memory)
    assert (len(text.splitlines()), text.count("Never use"), "Do not use" in text) == (8, 13, False)
