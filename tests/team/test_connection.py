"""The settings that choose a server and its projects, and what each kind of reply is reported as."""

import json
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from hotstove.settings import Settings, load_settings
from hotstove.team.connection import PROTOCOL, NoAnswer, Server, ServerError, configured_server, is_sent

OURS = {"hotstove-protocol": str(PROTOCOL)}


@pytest.fixture
def answering():
    """Starts a server on loopback that always gives one reply, and returns a connection and the paths asked for."""
    started, over = [], threading.Event()

    def start(status, headers, body, drips=False):
        paths = []

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                paths.append(self.path)
                self.rfile.read(int(self.headers["content-length"]))
                self.send_response(status)
                for name, value in headers.items():
                    self.send_header(name, value)
                self.end_headers()
                with suppress(OSError):
                    while drips and not over.wait(0.01):
                        self.wfile.write(b" ")
                    self.wfile.write(body if isinstance(body, bytes) else json.dumps(body).encode())

            def log_message(self, *_):
                pass

        started.append(server := ThreadingHTTPServer(("127.0.0.1", 0), Handler))
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        return Server(f"http://127.0.0.1:{server.server_port}", "the-token"), paths

    yield start
    over.set()
    for server in started:
        server.shutdown()
        server.server_close()


@pytest.mark.parametrize(
    ("status", "headers", "body", "message"),
    [
        (401, OURS, {"error": "this needs a token"}, "refused the token"),
        (404, {}, {"error": "Not Found"}, "an older hotstove.*Upgrade hotstove there"),
        (401, {}, {"error": "this needs a token"}, "an older hotstove"),
        (409, {"hotstove-protocol": str(PROTOCOL + 1)}, {}, "a newer hotstove.*on this machine"),
        (200, {"hotstove-protocol": str(PROTOCOL - 1)}, {}, "an older hotstove"),
        (503, OURS, {"error": "its disk is full"}, "cannot work now.*its disk is full"),
        (502, {}, b"<h1>Bad gateway</h1>", r"cannot work now \(502\)"),
        (200, {}, b"<h1>Sign in to the hotel's network</h1>", "does not answer as hotstove does"),
        (200, OURS, [], "does not answer as hotstove does"),
        (200, OURS | {"content-length": "100"}, {}, "cut short"),
        (307, {"location": "/elsewhere"}, b"", "redirect"),
        (422, OURS, {"error": "\x1b[31mbad\nthe-token"}, r"refused the request \(422\): bad \[token\]$"),
    ],
)
def test_a_reply_that_cannot_be_used_is_explained(answering, status, headers, body, message):
    server, paths = answering(status, headers, body)
    with pytest.raises(ServerError, match=message):
        server.post("/sync", {}, 30)
    assert paths == ["/sync"]


def test_a_reply_that_never_ends_is_given_up(answering):
    server, _ = answering(200, OURS, {}, drips=True)
    with pytest.raises(NoAnswer, match="did not answer in time"):
        server.post("/sync", {}, 0.2)


def test_plain_http_never_goes_through_a_proxy(answering, monkeypatch):
    proxy, asked_of_the_proxy = answering(200, OURS, {})
    monkeypatch.setenv("http_proxy", proxy.url)
    monkeypatch.setenv("no_proxy", "")
    assert answering(200, OURS, {"a": 1})[0].post("/sync", {}, 30) == {"a": 1}
    assert asked_of_the_proxy == []


@pytest.mark.parametrize(
    "url", ["https://memory.example", "http://localhost:1", "http://127.0.0.1:1", "http://[::1]:1/inner"]
)
def test_an_address_as_people_paste_it(url):
    assert configured_server(Settings(server=f" {url}/\r\n", agent_token="t \n")).url == url


@pytest.mark.parametrize(
    "url",
    ["http://memory.example", "HTTP://192.0.2.1", "http://localhost.example", "http://127.0.0.1.example"],
)
def test_plain_http_to_another_machine_needs_permission(url):
    with pytest.raises(ServerError, match="allow_plain_http"):
        configured_server(Settings(server=url, agent_token="t"))
    assert configured_server(Settings(server=url, agent_token="t", allow_plain_http=True))


@pytest.mark.parametrize(
    "url",
    [
        "memory.example",
        "ftp://a",
        "https://",
        "https://a:port",
        "https://[a",
        "https://u:swordfish@a",
        "https://a b",
    ],
)
def test_a_bad_address_is_refused_and_not_repeated(url):
    with pytest.raises(ServerError, match="must look like") as raised:
        configured_server(Settings(server=url, agent_token="t"))
    assert "swordfish" not in str(raised.value)


@pytest.mark.parametrize("token", ["", "a\r\nb: c", "é"])
def test_a_token_must_fit_a_header(token):
    with pytest.raises(ServerError, match="the agent token"):
        configured_server(Settings(server="https://memory.example", agent_token=token))


@pytest.mark.parametrize(
    "pattern",
    [
        "*",
        "git.example/acme/*",
        "Git.Example/Acme/Shop",
        "https://git.example/acme/shop.git",
        "git@git.example:acme/shop.git",
        "ssh://git@git.example:2222/acme/shop/",
    ],
)
def test_a_project_is_listed_in_any_spelling(pattern):
    settings = Settings(send_projects=(pattern,))
    assert is_sent(settings, "git.example/acme/shop")
    assert is_sent(settings, "git.example/acme-private/shop") == (pattern == "*")


def test_only_listed_projects_are_sent(home):
    assert not is_sent(Settings(server="https://memory.example"), "git.example/acme/shop")
    settings = Settings(send_projects=("~/work/*", "shop", ""))
    names = (f"{home.as_posix()}/work/a", f"{home.as_posix()}/diary", "shop", "git.example/me/shop", "")
    assert [is_sent(settings, name) for name in names] == [True, False, True, False, False]


def test_a_project_cannot_choose_the_server_or_have_itself_sent(project):
    (project / ".hotstove.toml").write_text(
        'server = "https://a.example"\nagent_token = "t"\nsend_projects = ["*"]\nallow_plain_http = true\n'
    )
    settings = load_settings(str(project))
    assert len(settings.problems) == 4
    assert settings._replace(problems=()) == Settings()


def test_variables_overrule_the_users_file(configure, monkeypatch):
    configure(
        'server = "https://a.example"\nagent_token = "t"\nsend_projects = ["*"]\nallow_plain_http = true'
    )
    monkeypatch.setenv("HOTSTOVE_SERVER", "https://b.example")
    monkeypatch.setenv("HOTSTOVE_SEND_PROJECTS", "a, b/*,")
    monkeypatch.setenv("HOTSTOVE_ALLOW_PLAIN_HTTP", "False")
    assert load_settings() == Settings(
        server="https://b.example", agent_token="t", send_projects=("a", "b/*")
    )


def test_a_mistyped_token_is_not_repeated(configure):
    configure('agent_token = ["swordfish"]')
    (problem,) = load_settings().problems
    assert problem.endswith("`agent_token` must be text in quotes")
