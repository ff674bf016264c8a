import json
import re
import subprocess
import sys
from pathlib import Path

import httpx
import pytest
from support import PYTHON_THEN_PYTHON3, play_runs

from hotstove.cli.serve import warn_of_plain_http
from hotstove.memory import store_of
from hotstove.privacy.redact import redact

REVIEW = "/api/autonomy/failure-skills/review"
LESSON = {"text": "Use pnpm.", "project": "shop"}


@pytest.fixture(autouse=True)
def local_user(monkeypatch):
    monkeypatch.setenv("LOGNAME", "operator")


@pytest.fixture
def make(cli):
    return lambda name, role="reviewer": cli("token", "add", name, "--role", role).stdout.strip()


@pytest.fixture
def draft(memory, cli):
    play_runs(memory, 3, *PYTHON_THEN_PYTHON3)
    cli("consolidate")
    return cli("skills", "--json")[0]["id"]


def steps(history):
    return [(each["decision"], each["reviewer"]) for each in history]


def status(address, token="", cookie=""):
    headers = {"Authorization": f"Bearer {token}"} if token else {"Cookie": f"hotstove_session={cookie}"}
    return httpx.get(address, headers=headers, trust_env=False).status_code


def cookie_for(address, token):
    return httpx.post(f"{address}/sign-in", data={"token": token}, trust_env=False).cookies[
        "hotstove_session"
    ]


def test_a_token_is_shown_once_and_never_stored_or_exported(make, cli, memory, address):
    secret = make("ada")
    cookie, database = cookie_for(address, secret), store_of(memory).database
    stored = str([database.rows(f"SELECT * FROM {table}") for table in ("tokens", "sign_ins")])
    assert "ada" in stored and secret[-20:] not in stored and cookie not in stored
    (digest,) = database.column("SELECT digest FROM tokens")
    assert (status(address, digest), status(address, cookie=digest)) == (401, 401)
    (listed,) = cli("token", "list", "--json")
    assert (listed["name"], listed["role"], listed["created_by"]) == ("ada", "reviewer", "operator")
    for text in (str(listed), cli("token", "list").output, cli("export").stdout, redact(f"got {secret}")):
        assert secret[-20:] not in text and digest not in text


def test_bad_input_makes_no_token(make, cli):
    make("ada")
    assert "already" in cli("token", "add", "ada", "--role", "agent", code=2).output
    assert "--role" in cli("token", "add", "bo", code=2).output
    for name in ("", "review token", "a\n", "<b>", "x" * 65):
        assert "name" in cli("token", "add", name, "--role", "agent", code=2).output
    assert len(cli("token", "--json")) == 1


def test_an_agents_token_cannot_decide(make, client, draft):
    agent = client(make("ci", "agent"))
    assert agent.post("/api/v1/propose", json=LESSON).status_code == 200
    assert agent.post("/api/v1/teach", json=LESSON).status_code == 403
    assert agent.post(REVIEW, json={"id": draft, "decision": "approve"}).status_code == 403


def test_a_revocation_holds_at_once_on_every_server_and_for_browsers(make, cli, address, serving):
    ada, bo = make("ada"), make("bo")
    cookie = cookie_for(address, ada)
    with serving() as second:

        def statuses():
            return [status(each, *given) for each in (address, second) for given in ([ada], ["", cookie])]

        assert statuses() == [200] * 4
        cli("token", "revoke", "ada")
        assert statuses() == [401] * 4
        assert [status(second, each) for each in (make("ada"), bo, "review-token")] == [200] * 3
        assert statuses() == [401] * 4


def test_changing_the_shared_token_signs_out_only_its_own_browsers(make, serving):
    with serving() as first:
        cookies = [cookie_for(first, each) for each in (make("ada"), "review-token")]
    with serving(review_token="") as restarted:
        assert [status(restarted, cookie=each) for each in (*cookies, "made-up")] == [200, 401, 401]
        assert httpx.post(f"{restarted}/sign-in", data={"token": ""}, trust_env=False).status_code == 401


def test_serve_makes_up_no_token_beside_named_ones(make):
    secret = make("ada")
    make("ci", "agent")
    command = [sys.executable, "-m", "hotstove", "serve", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as server:
        try:
            assert status(server.stdout.readline().split()[-1], secret) == 200
        finally:
            server.terminate()
        assert re.fullmatch(r"Sign in: \S+/sign-in with your named token\n", server.stdout.read())


def test_only_an_address_beyond_loopback_is_warned_of(capsys):
    for address in ("127.0.0.1", "::1", "0.0.0.0", "::", "192.0.2.7"):
        warn_of_plain_http(address)
    assert re.findall(r"on (\S+) without TLS", capsys.readouterr().err) == ["0.0.0.0", "::", "192.0.2.7"]


def test_history_says_who_decided_and_the_public_export_does_not(make, client, cli, draft):
    ada = client(make("ada.l"))
    path = Path(cli("skills", draft, "--json")["path"])
    path.write_text(path.read_text() + "\nCheck the version first.\n")
    ada.post(REVIEW, json={"id": draft, "decision": "approve"}).raise_for_status()
    lesson = ada.post("/api/v1/teach", json=LESSON).json()["id"]
    cli("review", "retire", lesson)
    cli("review", "approve", lesson, "--yes")
    public = cli("export", "--public").stdout
    assert "pnpm" in public and "python3" in public and "ada.l" not in public and "operator" not in public
    client("review-token").post(REVIEW, json={"id": draft, "decision": "retire"}).raise_for_status()

    of_skill = [("edit", ""), ("approve", "ada.l"), ("retire", "review token")]
    assert steps(ada.get(f"/api/v1/skills/{draft}").json()["reviews"]) == of_skill
    of_lesson = [("teach", "ada.l"), ("retire", "operator"), ("approve", "operator")]
    assert steps(cli("lessons", lesson, "--json")["history"]) == of_lesson
    assert "approve by ada.l" in cli("skills", draft).output
    assert "teach by ada.l" in cli("lessons", lesson).output
    assert "Approved by ada.l" in ada.get("/skills").text
    assert "Taught by ada.l" in ada.get("/lessons").text
    assert json.dumps("ada.l") in cli("export").stdout


def test_a_reviewer_edits_and_rejects_in_a_browser_until_the_token_is_revoked(page, make, cli, draft):
    page.goto("/sign-in")
    page.get_by_label("Token").fill(make("ada"))
    page.get_by_role("button", name="Sign in").click()
    page.get_by_text("signed in as ada").wait_for()
    page.goto(f"/review/{draft}?edit=1")
    editor = page.locator("textarea[name=text]")
    editor.fill(editor.input_value() + "\nCheck the version first.\n")
    page.get_by_role("button", name="Save and prove again").click()
    page.get_by_text("by ada,").wait_for()
    page.get_by_role("button", name="Reject").press("Enter")
    page.get_by_text("is now rejected").wait_for()
    page.goto("/skills/rejected")
    page.get_by_text("by ada").wait_for()
    assert steps(cli("skills", draft, "--json")["reviews"]) == [("edit", "ada"), ("reject", "ada")]
    cli("token", "revoke", "ada")
    page.reload()
    page.get_by_label("Token").wait_for()
