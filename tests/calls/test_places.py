"""What happens in a container, on a remote host or in the host's sandbox says nothing about this machine."""

import pytest
from support import Agent, bad, fixes_of, no_program, ok, play, play_runs

from hotstove.calls.known_programs import has_trait
from hotstove.calls.remote_commands import _READERS

NO_GIT = "bash: line 1: git: command not found"
NOT_IN_IMAGE = 'OCI runtime exec failed: exec: "git": executable file not found in $PATH: unknown'
BUILD_FAILS = (
    "#6 0.21 /bin/sh: 1: git: not found\n"
    'ERROR: failed to solve: process "/bin/sh -c git clone x" did not complete successfully: exit code: 127'
)
WEB, PROD, IMAGE = "in the container `web`", "on the remote host `prod`", "in the image that is being built"
NO_DNS = "curl: (6) Could not resolve host: api.example.com"
LEAVING = [
    {"dangerouslyDisableSandbox": True},
    {"sandbox_permissions": "require_escalated", "justification": "it needs the network"},
    {"with_escalated_permissions": True},
    {"additional_permissions": {"network": True}},
]


def by(tool, call):
    return call | {"tool": tool}


def briefing(memory, project="shop"):
    return memory.run(f"briefed-{project}", project, "laptop").briefing().text


def test_each_reader_is_for_a_program_that_reaches_elsewhere():
    assert [name for name in _READERS if not has_trait(name, "reaches-elsewhere")] == []


@pytest.mark.parametrize(
    ("command", "output", "place"),
    [
        ("docker exec -it -u root -e A=1 web git status", NOT_IN_IMAGE, WEB),
        ("sudo timeout 9 podman exec web sh -c 'git status'", "sh: 1: git: not found", WEB),
        ("docker compose -f dev.yml exec -T web git status", NOT_IN_IMAGE, WEB),
        ("docker-compose run --rm web git status", NO_GIT, WEB),
        ("docker run --rm -v .:/app node:20 git status", NO_GIT, "in a container of the image `node:20`"),
        ("git pull && docker exec web git status", NOT_IN_IMAGE, WEB),
        ("docker exec web git log | head", "sh: 1: git: not found", WEB),
        ("cd api && docker build -t shop .", BUILD_FAILS, IMAGE),
        ("npm run build && docker build .", "#6 0.21 /bin/sh: 1: git: not found", IMAGE),
        ("watch docker exec web git status", NO_GIT, WEB),
        ("op run -- ssh prod git status", NO_GIT, PROD),
        ("sudo docker exec web ls", "sudo: a password is required", ""),
        ("make image", BUILD_FAILS, IMAGE),
        ("kubectl -n prod exec -it api -c app -- git status", NO_GIT, "in the pod `api`"),
        ("ssh -p 22 -o BatchMode=yes me@prod 'cd app && git pull'", NO_GIT, PROD),
        ("bash -c 'ssh prod ./deploy.sh'", NO_GIT, PROD),
        ("ssh prod <<EOF\ngit pull\nEOF", NO_GIT, PROD),
        ("scp a prod: && ssh prod ./deploy.sh", NO_GIT, PROD),
        ("git push && ssh prod git pull", f"Everything up-to-date\n{NO_GIT}", PROD),
        ("git push -q && ssh prod git pull", NO_GIT, f"either on this machine or {PROD}"),
        ("ssh prod docker ps", "bash: docker: command not found", PROD),
        ("ssh prod git pull", "ssh: Could not resolve hostname github.com: Name or service not known", PROD),
        ("ssh prod cat /etc/app.conf", "cat: /etc/app.conf: No such file or directory", PROD),
        ("vagrant ssh -c 'git status'", NO_GIT, "in a virtual machine"),
        ("wsl git status", NO_GIT, "in WSL"),
        ("docker exec web git status", "bash: docker: command not found", ""),
        ("timeout 5 ssh prod ls", "bash: timeout: command not found", ""),
        ("docker exec web ls", "Cannot connect to the Docker daemon at unix:///var/run/docker.sock.", ""),
        ("docker exec web ls", "Error response from daemon: No such container: web", ""),
        ("ssh prod git pull", "ssh: Could not resolve hostname prod: Name or service not known", ""),
        ("ssh prod ls", "me@10.0.0.5: Permission denied (publickey).", ""),
        ("ssh prod cat a.json | jq .", "bash: jq: command not found", ""),
        ("ssh prod ls > out/list", "bash: out/list: No such file or directory", ""),
        ("git pull && docker build .", NO_GIT, ""),
        ("docker compose up -d && python app.py", "ModuleNotFoundError: No module named 'flask'", ""),
    ],
)
def test_a_failure_has_a_place(memory, command, output, place):
    cause = play(memory, "run", bad(command, output, 127))[0].cause
    assert cause.place == place
    assert not (place and cause.scope == "machine")


@pytest.mark.parametrize(
    ("there", "place"),
    [
        (by("mcp__ssh__exec", no_program("git status")), "where the tool `mcp__ssh__exec` runs commands"),
        (by("cloud_box", no_program("git status")), "where the tool `cloud_box` runs commands"),
        (bad("git status", NO_GIT, 127, host="prod"), PROD),
        (bad("docker exec web git status", NOT_IN_IMAGE, 127), WEB),
        (bad("ssh prod git status", NO_GIT, 127), PROD),
    ],
)
def test_a_program_that_is_missing_elsewhere(memory, there, place):
    play_runs(memory, 3, there, ok("git status"))
    assert f"`git` is not installed {place}" in briefing(memory)
    assert briefing(memory, "blog") == ""
    agent = Agent(memory, "next")
    assert agent.does(ok("git status")).action == "allow"
    assert agent.does(ok("apt-get install git"), there).held


@pytest.mark.parametrize(
    "there", [lambda line: by("mcp__ssh__exec", ok(line)), lambda line: ok(f"ssh prod {line}")]
)
def test_a_program_that_is_missing_here(memory, there):
    play_runs(memory, 3, no_program("git status"), there("git status"))
    agent = Agent(memory, "next")
    assert agent.does(there("git status"), there("apt-get install git")).action == "allow"
    assert agent.does(no_program("git status")).held
    assert "`git` is not installed (3 runs)" in briefing(memory)


def test_an_install_in_the_container_lifts_its_hold_and_is_its_remedy(memory):
    fails = bad("docker exec web git status", NOT_IN_IMAGE, 127)
    for name in ("one", "two"):
        agent = Agent(memory, name)
        agent.is_stuck_on(fails)
        assert not agent.does(ok("docker exec web apk add git"), ok("docker exec web git status")).held
    assert "In the container `web`, " in briefing(memory)
    assert "`docker exec web apk add git`" in briefing(memory)


def test_a_fix_stays_in_its_place(memory):
    calls = no_program("python app.py"), ok("python3 app.py")
    play_runs(memory, 3, *(by("mcp__ssh__exec", each) for each in calls))
    assert "`python` is not installed where the tool `mcp__ssh__exec` runs commands" in briefing(memory)
    assert Agent(memory, "here").does(ok("python app.py")).action == "allow"
    play_runs(memory, 3, *calls, name="local")
    assert Agent(memory, "there").does(by("mcp__box__run", ok("python app.py"))).action == "allow"


def test_a_remedy_can_go_through_a_container(memory):
    cause = play_runs(
        memory, 2, no_program("php artisan migrate"), ok("docker compose exec app php artisan migrate")
    )
    assert "docker compose exec app php" in fixes_of(memory, cause)[0].text


@pytest.mark.parametrize("failure", [no_program("git status"), bad("make version", NO_GIT, 2)])
@pytest.mark.parametrize(
    ("later", "ends"),
    [
        ([ok("./setup.sh"), ok("git log | head; ls")], True),
        ([ok("git status || true")], False),
        ([ok("source env.sh"), ok("git log; ls")], False),
        ([by("mcp__ssh__exec", ok("git status"))], False),
    ],
)
def test_a_success_here_ends_not_installed(memory, failure, later, ends):
    play_runs(memory, 3, failure)
    play(memory, "later", *later)
    assert ("`git` is not installed" not in briefing(memory)) == ends


@pytest.mark.parametrize(
    ("command", "output"),
    [
        ("gh pr list", 'Post "https://api.github.com/graphql": tls: failed to verify: x509: OSStatus -26276'),
        ("git add .", "fatal: Unable to create '/srv/shop/.git/index.lock': Operation not permitted"),
        ("git add .", "fatal: Unable to create '/srv/shop/.git/index.lock': Read-only file system"),
        ("docker ps", "dial unix /var/run/docker.sock: connect: operation not permitted"),
        (
            "python serve.py",
            "    self.socket.bind(address)\nPermissionError: [Errno 1] Operation not permitted",
        ),
        ("npm start", "Error: listen EPERM: operation not permitted 0.0.0.0:3000"),
        (
            "touch /opt/a",
            "touch: /opt/a: Operation not permitted\n<sandbox_violations>\ntouch deny(1) file-write",
        ),
    ],
)
def test_the_sandbox_is_blamed_and_a_repeat_is_not_held(memory, command, output):
    assert play_runs(memory, 3, bad(command, output)).kind == "sandbox"
    assert "he sandbox blocks" in briefing(memory)
    assert not Agent(memory, "next").does(bad(command, output)).held


@pytest.mark.parametrize(
    ("command", "output"),
    [
        ("git add .", "fatal: Unable to create '/srv/shop/.git/index.lock': File exists."),
        ("chown me .git/a", "chown: changing ownership of '.git/a': Operation not permitted"),
        ("curl https://api.example.com", NO_DNS),
    ],
)
def test_an_ordinary_refusal_is_not_the_sandbox(memory, command, output):
    assert play(memory, "run", bad(command, output))[0].cause.kind != "sandbox"


@pytest.mark.parametrize("leaving", LEAVING)
def test_a_success_outside_shows_that_it_was_the_sandbox(memory, leaving):
    command = "curl https://api.example.com"
    for number in range(4):
        agent = Agent(memory, f"run-{number}")
        assert not agent.does(bad(command, NO_DNS, 6), ok(command, **leaving)).held
    told = briefing(memory)
    assert "sandbox blocks `api.example.com` (4 runs)" in told
    assert "outside the sandbox" not in told + "".join(agent.told)
    cause = play(memory, "last", bad(command, NO_DNS, 6))[0].cause
    assert {fix.risk for fix in fixes_of(memory, cause)} == {"high"}
    assert play(memory, "outside", bad(command, NO_DNS, 6, **leaving))[0].cause.kind == "unknown-host"


@pytest.mark.parametrize("leaving", LEAVING)
def test_the_call_that_leaves_the_sandbox_is_never_held(memory, leaving):
    agent = Agent(memory)
    agent.does(no_program("a"), no_program("b"))
    agent.is_stuck_on(no_file := bad("cat /opt/a", "cat: /opt/a: No such file or directory"))
    assert not agent.does(ok(no_file["input"]["command"], **leaving)).held
