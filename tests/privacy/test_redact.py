import copy
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hotstove.privacy.redact import MAX_DEPTH, redact, redact_value

# Secrets are put together here so that no scanner takes this file for a leak.
BODY = "a1B2c3D4" * 5
WORD = "hunt" + "er2x"
KEY_LINE = "MIIEvQ" + "Ab3/" * 14
BEGIN, END = (f"-----{edge} RSA PRIVATE " + "KEY-----" for edge in ("BEGIN", "END"))

TOKENS = [
    *(
        prefix + BODY
        for prefix in (
            "sk-", "sk-proj-", "sk-ant-api03-", "ghp_", "gho_", "ghs_", "github_pat_", "glpat-", "glrt-",
            "AIza", "ya29.", "GOCSPX-", "xoxb-12-", "xapp-1-", "sk_live_", "rk_test_", "whsec_", "npm_",
            "pypi-Ag", "hf_", "dckr_pat_", "hvs.", "gsk_", "xai-", "lin_api_",
        )
    ),
    "xoxb-" + BODY[:10],
    "AKIA" + "A1B2" * 4,
    "ASIA" + "A1B2" * 4,
    "dop_v1_" + "a1" * 32,
    "shpat_" + "a1" * 16,
    "AGE-SECRET-" + "KEY-1" + BODY.upper(),
    "SG." + BODY[:22] + "." + BODY,
    "eyJ" + BODY + ".eyJ" + BODY + "." + BODY,
]  # fmt: skip

PLACES = [
    "curl -H 'Authorization: Bearer @@' https://example.com",
    'curl -H "authorization: Basic @@"',
    '{"Authorization": "token @@"}',
    "Authorization: @@",
    "X-Api-Key: @@",
    "PRIVATE-TOKEN: @@",
    "postgres://app:@@@db:5432/shop",
    "redis://:@@@db",
    "https://example.com/?a=1&access_token=@@&b=2",
    "https://example.com/?sig=@@&b=2",
    "tool --password @@ --verbose",
    "tool --token=@@",
    "tool --api-key '@@'",
    "mysql -u root -p@@ shop",
    "mysqldump -p'@@' shop",
    "curl -s -u admin:@@ https://example.com",
    "curl \\\n  --user 'admin:@@' https://example.com",
    "sshpass -p @@ ssh box",
    "docker login -u me -p @@",
    "redis-cli -h db -a @@ ping",
    "export DB_PASSWORD=@@; make",
    "PGPASSWORD=@@ psql",
    "STRIPE_KEY=@@",
    "$env:API_KEY = '@@'",
    "db:\n  password: @@\n  user: app",
    '{"client_secret": "@@", "id": 1}',
    '{\\"password\\": \\"@@\\"}',
    'api_key = "@@"',
    "aws_secret_access_key = @@",
    "aws configure set aws_secret_access_key @@",
    "//registry.example.com/:_authToken=@@",
    "Server=db;Pwd=@@;Port=1",
    "connect(user='a', password='@@')",
    "settings['PASSWORD'] = '@@'",
    "CREATE USER app WITH PASSWORD '@@';",
    "machine example.com login me password @@",
    "İİ password=@@",
]

ORDINARY = [
    "task-list",
    "task-list-of-many-hyphenated-words-2024",
    "sk-learn-is-a-library-for-machine-learning",
    "max_tokens=100",
    "TOKEN=$TOKEN",
    'TOKEN="${TOKEN:-}"',
    "TOKEN=$(gh auth token)",
    "token: ${{ secrets.TOKEN }}",
    'curl -H "Authorization: Bearer $TOKEN"',
    "postgres://app:$PASSWORD@db/shop",
    "mkdir -p x",
    "mysql -u root -p shop",
    "mysql -P3306 --protocol=tcp",
    "docker run -u 1000:1000 -p 80:80 app",
    "KeyError: 'STRIPE_KEY'",
    "Unexpected token: }",
    "SyntaxError: Unexpected token: identifier",
    "git checkout " + "3f2a9c1d" * 5,
    "git clone ssh://git@example.com:22/a/b.git",
    "http://localhost:3000/@scope/name",
    "fatal: could not read Password: No such device",
    'password authentication failed for user "app"',
    "Invalid password: must be longer",
    "error: the --password option is required",
    "usage: tool [--token TOKEN] [--password=PASSWORD]",
    "docker login --password-stdin",
    "psql --no-password shop1",
    "def login(password: str, token: Optional[str] = None):",
    "login(user=user, password=password)",
    "password = request.POST['password']",
    "token = self.next_token()",
    "if token == 'else':",
    "secret=secret,\\",
    "'cancelToken': defaultToConfig2,",
    "sorted(items, key=len)",
    "primary_key=True",
    "PWD=/srv/shop",
    "--- PASS: TestLogin2 (0.00s)",
    "cat: /etc/passwd: Permission denied",
    "tests/test_auth.py::test_password::case1",
    "ValueError: missing header " + BEGIN,
]


@pytest.mark.parametrize("token", TOKENS, ids=lambda token: token[:8])
@pytest.mark.parametrize("around", ["@@", "use @@ now", '"a\\n@@"'])
def test_token_formats(token, around):
    assert redact(around.replace("@@", token)) == around.replace("@@", "[redacted]")


@pytest.mark.parametrize("place", PLACES)
def test_only_the_secret_is_replaced(place):
    cleaned = redact(place.replace("@@", WORD, 1))
    assert cleaned == place.replace("@@", "[redacted]", 1)
    assert redact(cleaned) is cleaned


@pytest.mark.parametrize(
    ("place", "secret"),
    [
        ("DB_PASSWORD=@@", "sword" + "fish"),
        ("DB_PASSWORD=@@", "sword." + "fish"),
        ("DB_PASSWORD=@@", "Tr0ub(" + "dor"),
        ("  password: @@", "sword" + "fish"),
        ("  password: @@", "correct_" + "horse"),
        ("tool --password @@", "sword" + "fish"),
        ("password = '@@'", "two " + "words"),
        ("password = '@@'", "$ecr" + "et99!"),
        ("password = '@@'", "$2b$12$" + BODY),
        ("API_TOKEN=@@ make", BODY * 20),
        ("https://me:@@@example.com/", "p@" + "ss"),
        ("https://@@@example.com/", BODY),
        ("curl -H 'Cookie: @@' x", "sid=" + WORD + "; theme=dark"),
        ("https://hooks.slack.com/services/@@", "T0/B0/" + BODY),
        ('{"auth": "@@"}', BODY),
    ],
)
def test_awkward_values(place, secret):
    assert redact(place.replace("@@", secret, 1)) == place.replace("@@", "[redacted]", 1)


@pytest.mark.parametrize("text", ORDINARY)
def test_ordinary_text_comes_back_as_the_same_object(text):
    assert redact(text) is text


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\\n"])
@pytest.mark.parametrize(
    "lines",
    [(BEGIN, KEY_LINE, "Ab==", END), (BEGIN, KEY_LINE, KEY_LINE[:9]), (KEY_LINE, KEY_LINE, "Ab==", END)],
    ids=["whole", "no end", "no beginning"],
)
def test_private_keys(lines, newline):
    assert redact("key: " + newline.join(lines) + "\nError: bad key") == "key: [redacted]\nError: bad key"


def test_values_are_redacted_by_key_and_by_content():
    value = {
        "password": "x",
        "headers": {"Authorization": "Bearer " + WORD, "X-Api-Key": WORD, "Accept": "*/*"},
        "steps": [{"command": "tool --token=" + WORD}, 3, None],
        "argv": ["tool", "--password", WORD, "--verbose"],
        "token": WORD,
        "max_tokens": 100,
        "key": "Enter",
        "api_key": "$KEY",
    }
    before = copy.deepcopy(value)
    assert redact_value(value) == {
        **value,
        "password": "[redacted]",
        "headers": {"Authorization": "[redacted]", "X-Api-Key": "[redacted]", "Accept": "*/*"},
        "steps": [{"command": "tool --token=[redacted]"}, 3, None],
        "argv": ["tool", "--password", "[redacted]", "--verbose"],
        "token": "[redacted]",
    }
    assert value == before


def test_depth_is_bounded():
    cycle = []
    cycle.append(cycle)
    assert str(redact_value(cycle)) == "[" * MAX_DEPTH + "'[redacted]'" + "]" * MAX_DEPTH


pieces = st.sampled_from([*TOKENS[::6], *PLACES, *ORDINARY, BEGIN, END, KEY_LINE, *" \n'\"=:\\"])
texts = st.lists(pieces | st.text(max_size=4), max_size=6).map(lambda p: "".join(p).replace("@@", WORD))


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(texts)
def test_redaction_is_idempotent(text):
    once = redact(text)
    assert redact(once) is once


@settings(derandomize=True, max_examples=200, deadline=None, database=None)
@given(texts, st.sampled_from(TOKENS), texts)
def test_no_context_hides_a_token(before, token, after):
    assert f" {token} " not in redact(f"{before} {token} {after}")


def test_plain_words_near_a_telling_word_do_not_import_the_general_rule():
    script = (
        "import sys; from hotstove.privacy.redact import redact\n"
        "redact('grep -n token src/auth.py | head -20'); print('hotstove.privacy.nearby' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "False"


def test_a_clean_command_compiles_and_imports_nothing_costly():
    script = (
        "import re, sys, typing; before = set(sys.modules); re.purge()\n"
        "from hotstove.privacy import redact, terminal\n"
        "terminal.plain(redact.redact_value({'command': 'git status && pytest -q'})['command'])\n"
        "print(len(re._cache), {'dataclasses', 'pathlib'} & set(sys.modules) - before)"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "0 set()"
