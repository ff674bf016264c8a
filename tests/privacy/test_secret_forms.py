"""A secret beside a telling word reaches no byte of the store, whatever the syntax. Ids and hashes stay."""

import json
from pathlib import Path

import pytest

from hotstove import Memory
from hotstove.privacy.echoes import without_variable_values
from hotstove.privacy.redact import redact, redact_value

pytestmark = pytest.mark.engines("sqlite")

# Made up, and put together here so that no scanner takes this file for a leak.
RANDOM = ("Zq7Xw9" + "Kp2mTb", "k3v9x2m8" + "q7w1z5r4t6", "9f86d081884c7d65" + "9a2feaa0c55ad015")
WEAK = "sword" + "fish"

# `§` stands for the secret. In the first two lists, the syntax leaves no doubt even about a plain word.
SURE_COMMANDS = [
    "mysql -e 'show tables;' -u root -p§",
    "openssl rsa -in a.pem -passin pass:§",
    "keytool -list -storepass §",
    "echo § | docker login --password-stdin",
    "SSHPASS=§ sshpass -e ssh box",
    "psql -c \"create user a password '§'\"",
    "psql postgres://app:ab/§@db/shop",
    "zip -r -P § a.zip src",
    "redis-cli -a § ping",
    "sqlcmd -U sa -P §",
]
SURE_OUTPUTS = [
    "DB_PASSWORD_PRODUCTION=§",
    "DB_PASSWORD=ab&§",
    "<password>§</password>",
    "- name: DB_PASSWORD\n  value: §",
    "Command '['tool', '--password', '§']' returned non-zero exit status 1.",
]
SURE_ARGUMENTS = [
    '[{"name": "X-Api-Key", "value": "§"}]',
    '[["X-Api-Key", "§"]]',
    '{"selector": "#password", "value": "§"}',
]
COMMANDS = [
    "python -c \"import os; os.environ.setdefault('DB_PASSWORD','§')\"",
    "python -c \"requests.get(url, auth=('bob','§'))\"",
    "gh secret set N --body §",
]
OUTPUTS = ["API_KEY_OPENAI=§", "X-Api-Key:[§]"]
FURTHER = Path(__file__).with_name("secret_forms.txt").read_text(encoding="utf-8").splitlines()


def cases(sure, others=()):
    return [(form, RANDOM) for form in others] + [(form, (*RANDOM, WEAK)) for form in sure]


def kept_after(home, calls):
    """Every byte that is on disk once these calls have failed."""
    with Memory() as memory:
        for number, (tool, given, output) in enumerate(calls):
            memory.run(f"run-{number}", "shop").record(tool, given, ok=False, exit_code=1, output=output)
        kept = b"".join(path.read_bytes() for path in home.rglob("*") if path.is_file())
    assert b"[redacted]" in kept
    return kept.decode("latin-1").lower()


def leaked(secrets, kept):
    return [secret for secret in secrets if secret.lower() in kept]


@pytest.mark.parametrize(("form", "secrets"), cases(SURE_COMMANDS, COMMANDS))
def test_a_secret_in_a_command_and_its_bare_echo(home, form, secrets):
    calls = [("bash", {"command": form.replace("§", each)}, f"error: refused {each}") for each in secrets]
    assert leaked(secrets, kept_after(home, calls)) == []


@pytest.mark.parametrize(("form", "secrets"), cases(SURE_OUTPUTS, OUTPUTS))
def test_a_secret_in_output_and_its_bare_echo(home, form, secrets):
    outputs = [f"{form.replace('§', each)}\nerror: no" for each in secrets]
    outputs += [f"{form.replace('§', each)}\n\n\nerror: refused {each}" for each in RANDOM]
    assert leaked(secrets, kept_after(home, [("bash", {"command": "make"}, each) for each in outputs])) == []


@pytest.mark.parametrize(("form", "secrets"), cases(SURE_ARGUMENTS))
def test_a_secret_in_arguments_and_its_bare_echo(home, form, secrets):
    calls = [
        ("send", {"with": json.loads(form.replace("§", each))}, f"Error: bad {each}") for each in secrets
    ]
    assert leaked(secrets, kept_after(home, calls)) == []


@pytest.mark.parametrize(
    "command",
    [
        "deploy --as $TOKEN",
        'psql "host=db ${DB_PASSWORD}"',
        "printenv API_KEY && make",
        "deploy $env:GH_TOKEN",
    ],
)
def test_the_echo_of_a_variable_that_an_earlier_call_set(home, command):
    calls = [("bash", {"command": command}, f"error: refused {each}") for each in RANDOM]
    assert leaked(RANDOM, kept_after(home, calls)) == []


@pytest.mark.parametrize(
    ("command", "output"),
    [
        ("cd $PWD && make $TARGET", f"error: build {RANDOM[0]} is unknown"),
        ("for key in a; do grep token $key; done", f"error: build {RANDOM[0]} is unknown"),
        ("deploy --as $TOKEN", "error: 94a0cb3 changes /srv/shop/src/app2.py, request id: Zq7Xw9Kp2mTb"),
    ],
)
def test_other_variables_and_harmless_values_stay(command, output):
    assert without_variable_values(command, output) == output


def test_further_forms_that_no_pattern_names(home):
    calls = []
    for text in (form.replace("§", secret) for form in FURTHER for secret in RANDOM):
        if text.startswith('{"'):
            calls.append(("send", json.loads(text), "Error: no"))
        else:
            text = text.replace("\\n", "\n")
            calls += [("bash", {"command": text}, "error: no"), ("bash", {"command": "make"}, text)]
    assert leaked(RANDOM, kept_after(home, calls)) == []


@pytest.mark.parametrize("form", ["auth=('bob', '§')", "API_KEY_OPENAI=§", "gh secret set N --body '§'"])
@pytest.mark.parametrize("secret", ["k8(Qz;2L]mX:" + "v7Tb", RANDOM[2] * 2, "Zq7X/w9K+p2mTb" + "4Vn8/Lc3R=="])
def test_a_generated_value_goes_whole(form, secret):
    assert redact(form.replace("§", secret)) == form.replace("§", "[redacted]")


@pytest.mark.parametrize("secret", [RANDOM[0], WEAK])
@pytest.mark.parametrize(
    ("command", "output"),
    [
        ("source .env", ".env: line 3: §: command not found"),
        ("source .env", "bash: §: command not found"),
        ("source .env.local && make", ".env.local:3: command not found: §"),
        (". ./.env", "sh: 3: ./.env: §: not found"),
        ("./start.sh", "/srv/shop/.env: line 3: §: command not found"),
        ("export $(cat .env | xargs)", "bash: export: `§!': not a valid identifier"),
        ("source .env", ".env: line 1: syntax error near unexpected token `('\n.env: line 1: `PW=a(§'"),
        ("DB_PASSWORD=ab&§ make", "bash: §: command not found"),
    ],
)
def test_a_piece_that_the_shell_echoes_reaches_no_other_project(home, cli, command, output, secret):
    call = ("bash", {"command": command.replace("§", secret)}, output.replace("§", secret))
    assert leaked([secret], kept_after(home, [call] * 3)) == []
    with Memory() as memory:
        memory.run("elsewhere", "other").record("bash", {"command": "ls"}, ok=True)
    briefing = cli("brief", "--project", "other").output
    assert secret not in briefing
    assert "redacted" not in briefing


@pytest.mark.parametrize(
    ("command", "name"),
    [
        ("source .env && pnpm test", "pnpm"),
        ("PGPASSWORD=postgres postgres -V", "postgres"),
        ("source .env; ./x.sh", "jq"),
    ],
)
def test_a_missing_program_keeps_its_name(cli, memory, command, name):
    said = f"{'./x.sh: line 2' if name == 'jq' else 'bash'}: {name}: command not found"
    memory.run("r", "shop").record("bash", {"command": command}, ok=False, exit_code=127, output=said)
    assert [cause["subject"] for cause in cli("causes", "--all", "--json")] == [name]


@pytest.mark.parametrize(
    "text",
    [
        "3f2a9c1 Rotate the password\n9b1d7e4 Fix auth",
        "git revert " + "3f2a9c1d" * 5 + " # the token change",
        "index a0cfed0995..b4fb55c1b4 100644\n--- a/auth/token.py",
        "invalid token (request 123e4567-e89b-42d3-a456-426614174000)",
        "invalid api key, request_id: req_011CUx8Kq2Zw9Lm3Vb7Tn5Ry",
        "cannot read the secret in /tmp/tmpx8k2q9zv/a.txt",
        "secret not found for pod web-7d9f8b6c5d-x2k4p",
        "auth@sha256:" + "3f2a9c1d" * 8,
        "Primary key on PostgreSQL, with x86_64 and utf8mb4",
        "password hashed by PBKDF2PasswordHasher or pbkdf2_sha256",
        "PASSWORD_FILE=/run/secrets/db1",
        "TOKEN_EXPIRES=2026-01-02T03:04:05Z",
        "vault token create -ttl=1h30m45s",
        "git log -p 28c98d4113..HEAD -- auth.py",
        "pytest -k TestOAuth2Login -p no:cacheProvider",
        "mkdir -p Build2024 out/Zq7Xw9Kp2m && cp -a README.md Backup01",
        "grep -P '^[A-Z]{2}[a-z]+$' -w getUserName2",
        "docker run -p 8080:80 -w $PWD -a STDOUT shop",
        "Fix the login (Shop#12) with Alice@2",
        "token at %Y-%m-%dT%H:%M:%S",
    ],
)
def test_hashes_paths_and_ids_near_a_telling_word_stay(text):
    assert redact(text) is text


def test_ids_beside_a_telling_field_stay():
    value = {
        "subject": "API_KEY",
        "id": "9f86d08188",
        "run_id": RANDOM[0],
        "runs": ["9f86d08188"],
        "kind": "auth",
    }
    assert redact_value(value) == value


@pytest.mark.parametrize("secret", ["Maple" + "Tiger4777!", "RLZ5#fbci" + "$x9g(1CJ", "P@ssw" + "0rd2024"])
@pytest.mark.parametrize(
    "form",
    [
        "echo 'deploy:§' | sudo chpasswd",
        "db.auth('admin','§')",
        "requirepass §",
        "Login failed for admin with password §",
        "ipmitool -U admin -P '§' power status",
        "ldapsearch -x -w § uid=bob",
    ],
)
def test_a_password_with_signs_goes_in_any_syntax(form, secret):
    cleaned = redact(form.replace("§", secret))
    assert cleaned.replace("deploy:", "") == form.replace("§", "[redacted]").replace("deploy:", "")


@pytest.mark.parametrize("secret", [RANDOM[1], "QB7x#FcSv" + "$AxR(maZ"])
@pytest.mark.parametrize(
    "form",
    [
        '{"sql": "update users set password = ?", "params": ["§"]}',
        '{"path": "secret/prod/stripe", "data": {"live": "§"}}',
    ],
)
def test_a_field_tells_of_the_data_beside_it(form, secret):
    assert redact_value(json.loads(form.replace("§", secret))) == json.loads(form.replace("§", "[redacted]"))
