import gzip
import os
import re
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
from support import PIP_GUARD, PYTHON_THEN_PYTHON3, no_file, ok, play_runs

from hotstove.server.middleware import MAX_BODY

SKILLS = "/api/autonomy/failure-skills"
WHERE = {"project": "shop", "machine": "laptop", "cwd": "/srv/shop"}
MISTAKE = PYTHON_THEN_PYTHON3[0]
PREDICTION = {
    "run_id": "deploy",
    "repo": "shop",
    "action": "deploy",
    "preconditions": [],
    "expected_delta": ["2.0 is live"],
    "success_criteria": ["it serves 2.0"],
}


def post(client, route, body=None, code=200):
    reply = client.post(route if route.startswith("/") else f"/api/v1/{route}", json=body)
    assert reply.status_code == code, reply.text
    return reply.json()


@pytest.fixture
def draft(agent):
    for number in range(3):
        for call in PYTHON_THEN_PYTHON3:
            post(agent, "record", {"run_id": f"run-{number}", **WHERE, **call})
    (made,) = post(agent, f"{SKILLS}/run")["drafts"]
    return made


def test_the_loop_over_http(agent, draft):
    run = {"run_id": "next", **WHERE}
    assert "python3" in post(agent, "briefing", run)["text"]
    call = run | {"tool": "bash", "input": MISTAKE["input"]}
    decision = post(agent, "check", call)
    assert (decision["action"], decision["held"]) == ("deny", True)
    post(agent, "retry", {"id": decision["id"], "why": "flaky", "times": 9}, 422)
    post(agent, "retry", {"id": decision["id"], "why": "flaky"})
    assert not post(agent, "check", call)["held"]
    for _ in range(2):
        assert post(agent, "record", run | MISTAKE | {"call_id": "once"})["cause"]["subject"] == "python"
    assert agent.get("/api/v1/causes").json()["items"][0]["failures"] == 4


def test_the_three_routes_of_the_contract(agent, reviewer, draft, cli, home):
    assert agent.get(SKILLS).json() == {
        "clusters": cli("causes", "--json"),
        "drafts": cli("skills", "--json"),
    }
    assert post(agent, f"{SKILLS}/run")["drafts"] == []
    decision = {"id": draft["id"], "decision": "approve", "note": "read it"}
    post(agent, f"{SKILLS}/review", decision, 403)
    post(reviewer, f"{SKILLS}/review", decision | {"id": "nothing"}, 404)
    post(reviewer, f"{SKILLS}/review", decision | {"version": "older"}, 409)
    assert post(reviewer, f"{SKILLS}/review", decision | {"version": draft["version"]})["status"] == "active"
    (logged,) = agent.get(f"/api/v1/skills/{draft['id']}").json()["reviews"]
    assert (logged["note"], logged["text"]) == (
        "read it",
        next(home.glob(".claude/skills/*/SKILL.md")).read_text(),
    )


def test_two_reviewers_cannot_both_win(client, draft, home):
    def decide(decision):
        return client("review-token").post(f"{SKILLS}/review", json={"id": draft["id"], "decision": decision})

    with ThreadPoolExecutor(6) as pool:
        replies = sorted(pool.map(decide, ["approve", "reject"] * 3), key=lambda reply: reply.status_code)
    assert [reply.status_code for reply in replies] == [200] + [409] * 5
    assert bool(list(home.glob(".claude/skills/*"))) is (replies[0].json()["status"] == "active")


def test_high_risk_needs_its_acknowledgement(reviewer, memory):
    play_runs(memory, 3, PIP_GUARD, ok("pip install --break-system-packages requests"))
    decision = {"id": post(reviewer, f"{SKILLS}/run")["drafts"][0]["id"], "decision": "approve"}
    assert "`accept_risk`" in post(reviewer, f"{SKILLS}/review", decision, 422)["error"]
    post(reviewer, f"{SKILLS}/review", decision | {"accept_risk": True})


def test_every_route_but_health_needs_a_token(client, agent):
    document = agent.get("/openapi.json").json()
    routes = [(method, path) for path, methods in document["paths"].items() for method in methods]
    routes += [("get", path) for path in ("/", "/openapi.json", "/review", "/sign-in", "/nowhere")]
    for stranger in (client(), client("wrong")):
        open_routes = [path for method, path in routes if stranger.request(method, path).status_code != 401]
        assert open_routes == ["/health"]


def test_other_sites_cannot_drive_it(client, reviewer, draft, address):
    assert reviewer.get(SKILLS, headers={"Host": "evil.example"}).status_code == 400
    for origin in ("http://evil.example", "null", "http://127.0.0.1:1"):
        assert reviewer.post(f"{SKILLS}/run", headers={"Origin": origin}).status_code == 403
    browser = client()
    cookie = browser.get("/sign-in?token=review-token").headers["set-cookie"].lower()
    assert "httponly" in cookie
    assert "review-token" not in cookie
    assert browser.get(SKILLS).status_code == 401
    form = {"decision": "approve", "version": draft["version"]}
    assert browser.post(f"/review/{draft['id']}", data=form).status_code == 403
    form["form_token"] = re.search(r'name="form_token" value="(\w+)"', browser.get("/review").text)[1]
    assert browser.post(f"/review/{draft['id']}", data=form, headers={"Origin": address}).status_code == 303


def test_an_agents_session_cannot_review_or_be_promoted(client, draft):
    browser = client()
    browser.get("/sign-in?token=agent-token")
    assert "cannot review" in browser.get("/review").text
    assert browser.post(f"/review/{draft['id']}", data={"decision": "approve"}).status_code == 403
    forged = f"reviewer.{browser.cookies['hotstove_session']}"
    assert client().get("/", headers={"Cookie": f"hotstove_session={forged}"}).status_code == 401


@pytest.mark.parametrize(
    ("change", "field"),
    [
        ({"ok": "yes"}, "ok"),
        ({"tool": ""}, "tool"),
        ({"at": "noon"}, "at"),
        ({"exit_code": 2**70}, "exit_code"),
        ({"okay": 1}, "okay"),
    ],
)
def test_bad_input_names_its_field(change, field, agent):
    assert f"`{field}`" in post(agent, "record", {"run_id": "r", **MISTAKE} | change, 422)["error"]


@pytest.mark.parametrize(
    "body",
    [
        b"{",
        b"[]",
        b"\xff",
        b"[" * 100_000,
        b'{"run_id": "r", "tool": "t", "input": %s}' % (b"[" * 900 + b"]" * 900),
    ],
    ids=range(5),
)
def test_a_strange_body_is_no_fault_of_the_server(body, agent):
    assert (
        agent.post("/api/v1/check", content=body, headers={"Content-Type": "application/json"}).status_code
        < 500
    )


def test_any_text_can_be_recorded_and_listed(agent):
    body = rb'{"run_id": "a\u0000b", "tool": "t", "input": {"\ud800": "\u0000"}, "ok": false, "output": "Error: \ud800 \u0000"}'
    assert (
        agent.post("/api/v1/record", content=body, headers={"Content-Type": "application/json"}).status_code
        == 200
    )
    assert agent.get("/api/v1/causes").json()["total"] == 1
    assert agent.get("/api/v1/causes?project=a%00").json()["total"] == 0


def test_a_large_body_is_refused_before_it_is_read(address, agent):
    with socket.create_connection(("127.0.0.1", int(address.rpartition(":")[2]))) as connection:
        head = f"POST /api/v1/record HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer agent-token\r\nContent-Length: {MAX_BODY + 1}\r\n\r\n"
        connection.sendall(head.encode())
        assert connection.recv(100).startswith(b"HTTP/1.1 413")
    assert agent.post("/api/v1/record", content=iter([b" " * (MAX_BODY // 4)] * 5)).status_code == 413
    headers = {"Content-Type": "application/json", "Content-Encoding": "gzip"}
    assert (
        agent.post("/v1/traces", content=gzip.compress(b" " * 9 * MAX_BODY), headers=headers).status_code
        == 413
    )


def test_listings_take_a_projects_short_name(agent, reviewer, memory):
    for number, project in enumerate(("example.com/team/shop", "blue/api", "green/api", "")):
        play_runs(memory, 3, no_file(f"file{number}"), name=f"run{number}", project=project)
    play_runs(memory, 3, *PYTHON_THEN_PYTHON3, project="example.com/team/shop")
    reviewer.post(f"{SKILLS}/run").raise_for_status()

    def listed(route, project):
        return agent.get(f"/api/v1/{route}", params={"project": project}).raise_for_status().json()

    for route in ("causes", "skills", "scores"):
        assert listed(route, "shop") == listed(route, "example.com/team/shop")
        for name, why in (("api", "could be any of"), ("mall", "no run was recorded")):
            assert listed(route, name)["items"] == []
            assert why in listed(route, name)["note"]
    assert listed("causes", "shop")["total"] == 2
    assert listed("skills", "shop")["total"] > 0
    for name in ("", "(none)"):
        assert [each["subject"] for each in listed("causes", name)["items"]] == ["file3"]


def test_listings_are_paged(agent, memory):
    play_runs(memory, 1, *map(no_file, "abcdf"))
    pages = [agent.get(f"/api/v1/causes?limit=2&offset={offset}").json() for offset in (0, 2, 4)]
    assert [page["next_offset"] for page in pages] == [2, 4, None]
    assert sorted(each["subject"] for page in pages for each in page["items"]) == list("abcdf")


def test_the_protocol_runs_no_check_and_looks_at_no_file(agent, reviewer, tmp_path):
    check = {
        "text": "2.0 is live",
        "succeeds": f"\"{sys.executable}\" -c \"open(r'{tmp_path / 'ran'}', 'w')\"",
    }
    post(agent, "predict", PREDICTION | {"preconditions": [check], "expected_delta": [check]})
    seen = {"run_id": "deploy", "exit_code": 0, "verdict": "PASS", "redacted_summary": "done"}
    assert post(agent, "observe", seen | {"actual_delta": [check | {"met": False}]})["needs_memory"]
    post(
        agent,
        "remember",
        {"run_id": "deploy", "inferred_reason": "no key", "retry_condition": {"exists": str(tmp_path)}},
    )
    assert not (tmp_path / "ran").exists()
    assert agent.get("/api/v1/closeout?run_id=deploy").json()["failure_memory"] == "written"
    reworded = post(agent, "predict", PREDICTION | {"run_id": "reworded", "preconditions": ["it is May"]})
    assert [each["retry_condition"]["kind"] for each in reworded["relevant_failures"]] == ["path-exists"]
    again = PREDICTION | {"run_id": "again"}
    assert post(agent, "predict", again)["decision"] == "do-not-repeat"
    post(agent, "decide", {"id": "again", "decision": "allow", "why": "fine"}, 403)
    post(reviewer, "decide", {"id": "again", "decision": "allow", "why": "fine"})
    assert not post(agent, "predict", again)["held"]
    assert agent.get("/api/v1/scores").json()["asked"] == 1


@pytest.mark.parametrize("timer", [0.1])
def test_the_timer_drafts(agent, memory):
    play_runs(memory, 3, MISTAKE)
    for _ in range(300):
        if agent.get("/api/v1/skills?status=draft").json()["total"]:
            return
        time.sleep(0.1)
    pytest.fail("no draft was made")


@pytest.mark.engines("postgres")
def test_a_database_that_is_down_gives_503_until_it_returns(store_location, agent, monkeypatch):
    import psycopg

    admin, name = store_location.partition("?")[0], store_location.rpartition("=")[2]
    monkeypatch.setenv("HOTSTOVE_DB", f"{admin.rpartition('/')[0]}/{name}")
    call = {"run_id": "r", **MISTAKE}
    with psycopg.connect(admin, autocommit=True) as connection:

        def cut(allowed):
            connection.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS {allowed}")
            connection.execute(
                "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE datname = %s", [name]
            )

        connection.execute(f"CREATE DATABASE {name}")
        post(agent, "record", call)
        cut(False)
        post(agent, "record", call, 503)
        assert [agent.get(path).status_code for path in ("/health", "/")] == [503, 503]
        for _ in range(2):  # the second time, no request has met the outage
            cut(True)
            post(agent, "record", call)
    assert agent.get("/api/v1/causes").json()["items"][0]["failures"] == 3


def test_the_command_prints_a_link_that_signs_in(store_location):
    command = [sys.executable, "-m", "hotstove", "serve", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=os.environ) as server:
        try:
            _, link, token = (server.stdout.readline().split()[-1] for _ in range(3))
            with httpx.Client(trust_env=False, follow_redirects=True, timeout=30) as browser:
                assert link.startswith("http://127.0.0.1:")
                assert "Nothing has been recorded yet" in browser.get(link).text
                headers = {"Authorization": f"Bearer {token.partition('=')[2]}"}
                assert browser.get(link.partition("/sign-in")[0] + SKILLS, headers=headers).status_code == 200
        finally:
            server.terminate()


def test_schemathesis_finds_no_server_error(address, draft, tmp_path, home):
    options = "--checks not_a_server_error --max-examples 15 --seed 1 --generation-database none --phases coverage,fuzzing"
    command = [
        sys.executable,
        "-c",
        "from schemathesis.cli import schemathesis; schemathesis()",
        "run",
        f"{address}/openapi.json",
    ]
    command += ["-H", "Authorization: Bearer review-token", *options.split()]
    done = subprocess.run(
        command,
        cwd=tmp_path,
        capture_output=True,
        encoding="utf-8",
        env=os.environ | {"NO_PROXY": "*", "PYTHONUTF8": "1"},
    )
    assert done.returncode == 0, done.stdout[-4000:]
    assert not (home / "hotstove/errors.log").exists()


def test_an_agent_proposes_a_lesson_and_only_a_reviewer_teaches(agent, reviewer):
    lesson = {"text": "Use pnpm.", "avoid": ["npm install"], "project": "shop"}
    call = {"run_id": "next", **WHERE, "tool": "bash", "input": {"command": "npm i"}}
    assert "/api/v1/propose" in post(agent, "teach", lesson, 403)["error"]
    assert post(agent, "propose", lesson)["status"] == "draft"
    assert not post(agent, "check", call)["held"]
    assert post(reviewer, "teach", lesson)["status"] == "active"
    assert post(agent, "propose", lesson | {"avoid": ["ls"]})["avoid"] == ["npm install"]
    assert post(agent, "check", call)["held"]
    post(agent, "propose", {"text": "For no project."}, 422)
    for number in range(21):
        post(agent, "propose", lesson | {"text": f"Rule {number}."}, 200 if number < 20 else 422)
