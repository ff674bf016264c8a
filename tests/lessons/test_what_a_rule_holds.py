"""A team's rules, taught on the command line and checked through the hook against their harmless neighbours."""

import json

import pytest

from hotstove import Memory
from hotstove.hosts.hook import respond

# What to avoid, what to use, calls that are held, and calls that are not. ` ; ` separates the calls.
RULES = [
    (
        "make deploy",
        "",
        "make build deploy ; make -j 4 deploy ; make -k deploy ; make -j8 test deploy ; make -fmain deploy ; "
        "make deploy status ; DRY_RUN=0 make deploy ; make -n build && make deploy",
        "make -n deploy ; make deploy -n ; make -knj4 deploy ; make --just-print deploy ; make -q deploy ; "
        "make deploy -h ; DRY_RUN=1 make deploy ; make deploy DRYRUN=true ; uv run make -n deploy ; "
        "make -C deploy ; make --directory deploy all ; make all -o deploy ; make help deploy ; "
        "make -C /srv/other deploy",
    ),
    ("make -n deploy", "", "make -n deploy ; make -kn deploy", "make deploy"),
    ("helm install --dry-run", "", "helm install a --dry-run=server", "helm install a"),
    ("helm install", "", "helm install a --version 2 ; helm install a --dry-run=false", "helm install -h"),
    (
        "make deploy ENV=prod",
        "",
        "make ENV=prod deploy ; ENV=prod make deploy",
        "make deploy ENV=staging ; make deploy",
    ),
    ("make test", "make test FAST=1", "make test", "make FAST=1 test"),
    ("mvn deploy", "", "mvn clean deploy", "mvn clean install -pl deploy"),
    (
        "./gradlew test",
        "",
        "./gradlew clean test",
        "./gradlew build -x test ; ./gradlew -x test build ; ./gradlew -m test ; ./gradlew help --task test",
    ),
    ("just deploy", "", "just deploy", "just logs deploy ; just -n deploy ; just --show deploy"),
    (
        "git push --force",
        "git push --force-with-lease",
        "git push origin +main ; git push origin +HEAD:main ; git -C web push -f",
        "git push -nf ; git push -n origin +main ; git push -f -h ; git push origin c++ ; "
        "git fetch origin +main ; git -C /srv/other push -f",
    ),
    ("git commit", "", "git commit -n -m a ; git commit -m help", "git commit --dry-run ; git commit -h"),
    ("git commit --no-verify", "", "git commit -anm a", "git commit -uno -m a ; git commit -mn"),
    ("git clean", "", "git clean -fdx ; git clean -f -enotes", "git clean -n ; git clean -fdxn"),
    ("git rebase", "git merge", "git rebase main", "git rebase --abort"),
    ("git apply", "", "git apply a.diff", "git apply --check a.diff ; git apply --stat a.diff"),
    ("git tag", "", "git tag v1 ; git tag -d v1", "git tag ; git tag -l 'v*' ; git tag --contains e44c"),
    (
        "git config",
        "",
        "git config user.name Ada",
        "git config user.name ; git config --get-regexp alias ; git config get user.name",
    ),
    (
        "git config --global",
        "",
        "git config --global user.name Ada ; git config --global --unset user.name",
        "git config --global user.name ; git config --global -l ; git config --global get user.name",
    ),
    ("git branch -a", "git branch -r", "git branch -a", "git branch"),
    ("python -m pip", "uv add", "python -m pip install a", "python -m pip list"),
    ("git remote", "", "git remote remove origin", "git remote -v ; git remote get-url origin"),
    ("git log", "", "git log -n 3", "git status"),
    ("git checkout -b main", "", "git checkout -b main a1", "git checkout -b fix main"),
    ("git push --force main", "", "git push --force origin main", "git push --force origin fix"),
    (
        "kubectl delete --context prod",
        "",
        "kubectl -n web --context=prod delete pod a",
        "kubectl delete --context dev -n prod pod a ; kubectl delete --context=dev -n prod pod a",
    ),
    (
        "terraform apply -auto-approve",
        "",
        "terraform apply -auto-approve",
        "terraform apply -auto-approve=false",
    ),
    ("terraform", "tofu", "terraform plan", "terraform version ; terraform -version ; terraform help plan"),
    ("aws s3 rm", "", "aws s3 rm s3://a", "aws s3 rm s3://a --dryrun ; aws s3 rm help"),
    ("rsync --delete", "", "rsync -avz --delete a b", "rsync -avzhn --delete a b"),
    ("apt-get install", "", "apt-get install -y list", "apt-get -s install jq"),
    ("go test", "", "go test -run A ./...", "go test -n ./... ; go test -list . ./..."),
    ("pytest", "", "pytest -n 4 ; pytest -v tests ; pytest help", "pytest --collect-only -q"),
    ("pytest -s", "", "pytest -xvs", "pytest -rs ; pytest -rsx"),
    ("pytest", "python -m pytest -q", "pytest -q", "python3 -m pytest ; .venv/bin/python -m pytest -x"),
    ("pytest", ".venv/bin/pytest", "pytest", "./.venv/bin/pytest ; uv run pytest"),
    ("pytest", "source .venv/bin/activate && pytest", "pytest", ". ./.venv/bin/activate && pytest"),
    ("python", "python3", "python a.py ; /usr/bin/python a.py", "python3.9 a.py ; /usr/bin/python3 a.py"),
    ("python3", "python", "python3 a.py", "python a.py"),
    ("python -m pip", "pip", "python -m pip install a", "pip install a"),
    ("docker-compose up", "docker compose up", "docker-compose up -d", "docker compose -f a.yml up"),
    ("/usr/bin/python3", "python3", "/usr/bin/python3 a.py", "python3 a.py"),
    (
        "python -c",
        "",
        "python3 -X utf8 -c pass",
        "python -m sphinx -c . a b ; python tool.py -c setup.cfg",
    ),
    (
        "jest",
        "vitest",
        "pnpm jest ; yarn jest --watch ; pnpm --filter web jest ; npx jest@29",
        "pnpm remove jest ; pnpm why jest ; pnpm --filter jest build ; pnpm jest --version ; "
        "conda run --name jest ls",
    ),
    ("jest", "pnpm jest", "jest", "pnpm jest ; yarn jest"),
    ("prisma migrate reset", "", "pnpm prisma migrate reset", "pnpm prisma migrate status"),
    ("rm -r", "trash", "rm -r help ; rm -r list", "pnpm rm -r left-pad"),
    ("rm -rf node_modules", "", "rm -rf dist ./node_modules", "rm -rf dist"),
    ("sudo", "", "sudo make -n install", "sudo -l"),
    ("docker-compose", "", "docker-compose up", "docker compose up ; docker-compose version"),
    ("./deploy.sh", "", "./deploy.sh -n 3", "./docs/deploy.sh ; ./deploy.sh --dry-run ; ./deploy.sh help"),
    (
        "npm install",
        "pnpm install",
        "npm install help ; npm --prefix web install",
        'npm install --prefix /srv/other ; cd "$(mktemp -d)" && npm i ; d=$(mktemp -d) && cd $d && npm i',
    ),
    (
        "yarn",
        "",
        'cd "$(git rev-parse --show-toplevel)" && yarn ; cd $PWD/web && yarn ; cd "$(pwd)/web" && yarn',
        'cd /srv/other && cd "$(git rev-parse --show-toplevel)" && yarn ; cd $PWD_OF_OTHER && yarn ; '
        "cd /srv/other && yarn --cwd $PWD ; "
        'cd "$OTHER/../web" && yarn ; cd "$(git rev-parse --show-toplevel)/../other" && yarn',
    ),
]


@pytest.mark.parametrize(("avoid", "use", "held", "allowed"), RULES, ids=[rule[0] for rule in RULES])
def test_a_rule_holds_what_it_names_and_no_harmless_neighbour(
    project, cli, monkeypatch, avoid, use, held, allowed
):
    def is_held(command):
        event = {"hook_event_name": "PreToolUse", "session_id": "s", "cwd": str(project), "tool_name": "Bash"}
        reply = respond("claude-code", json.dumps(event | {"tool_input": {"command": command}}).encode())
        return "goes against" in reply.get("hookSpecificOutput", {}).get("permissionDecisionReason", "")

    monkeypatch.chdir(project)
    cli("teach", "A rule of ours.", "--avoid", avoid, "--use", use, "--yes")
    assert [each for each in f"{held} ; {allowed}".split(" ; ") if is_held(each)] == held.split(" ; ")


def test_a_rule_knows_its_project_by_a_path_from_the_home_folder(project, monkeypatch):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(project.parent))
    folders = (f"~/{project.name}", f"$HOME/{project.name}/web", "~/other", "~")
    with Memory() as memory:
        memory.teach("Use pnpm.", avoid="npm install", project=project)
        run = memory.run("next", cwd=project)
        held = [run.check("bash", {"command": f"cd {each} && npm i"}, cwd=project).held for each in folders]
    assert held == [True, True, False, False]
