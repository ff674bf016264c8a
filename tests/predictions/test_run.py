import json
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from hotstove.predictions.running import log_path

TOKEN = "ghp_" + "a1B" * 12
RUN = [sys.executable, "-m", "hotstove", "run"]
posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals and modes")

pytestmark = pytest.mark.usefixtures("project", "store_location")


def run(code, *flags):
    return subprocess.run([*RUN, *flags, "--", sys.executable, "-c", code], capture_output=True, text=True)


def packet(**more):
    fields = {
        "run_id": "r",
        "repo": ".",
        "action": "build",
        "preconditions": [],
        "success_criteria": "out.txt changes",
    }
    Path("p.json").write_text(json.dumps(fields | more))
    return "--packet", "p.json"


def test_every_kind_of_check_is_observed(cli):
    Path("old").write_text("")
    flags = [
        "--exists",
        "new",
        "--absent",
        "old",
        "--changed",
        "new",
        "--contains",
        "new",
        "2.0",
        "--output-matches",
        "^ok$",
    ]
    flags += ["--check", f'"{sys.executable}" -c "open(\'new\')"']
    assert run("pass", "--id", "idle", *flags).returncode == 1
    done = run(
        "import os; os.remove('old'); open('new', 'w').write('2.0'); print('ok')", "--id", "busy", *flags
    )
    assert (done.returncode, done.stdout) == (0, "ok\n")
    for name, met in (("idle", False), ("busy", True)):
        seen = cli("runs", name, "--json")["packets"][1]
        assert [item["met"] for item in seen["items"]] == [met] * 6
    assert seen["actual_delta"] == ["new created", "old deleted"]


def test_a_failure_passes_its_exit_code_on_and_proposes_a_memory(cli):
    code = "import sys; print('cat: deploy.toml: No such file or directory', file=sys.stderr); sys.exit(7)"
    assert run(code, "--exists", "out").returncode == 7
    (listed,) = cli("runs", "--json")
    assert listed["memory"]["inferred_reason"] == "`deploy.toml` does not exist"
    held = run(code, "--exists", "out")
    assert (held.returncode, "Verdict" in held.stderr) == (3, False)
    Path("deploy.toml").write_text("")
    assert run(code, "--exists", "out").returncode == 7


def test_a_program_that_is_missing_is_a_failure_like_any_other(cli):
    assert (
        subprocess.run([*RUN, "--exists", "out", "--", "no-such-program"], capture_output=True).returncode
        == 127
    )
    assert cli("runs", "--json")[0]["memory"]["retry_condition"]["kind"] == "program"


def test_a_line_may_end_as_on_windows():
    assert run("import os; os.write(1, b'ok\\r\\n')", "--output-matches", "^ok$").returncode == 0


@pytest.mark.skipif(sys.platform != "win32", reason="only Windows has batch files")
def test_a_batch_file_is_found_and_its_arguments_stay_text(tmp_path, monkeypatch):
    (tmp_path / "my tools").mkdir()
    script = "import json, sys; print(json.dumps(sys.argv[1:]))"
    (tmp_path / "my tools/ship.cmd").write_text(f'@"{sys.executable}" -c "{script}" %*\n')
    monkeypatch.setenv("PATH", str(tmp_path / "my tools"), prepend=";")

    def ship(*words):
        return subprocess.run([*RUN, "--absent", "x", "--", "ship", *words], capture_output=True, text=True)

    words = ["--to", "a b", "a&b", "a>x", "", "my folder\\"]
    done = ship(*words)
    assert (done.returncode, json.loads(done.stdout)) == (0, words)
    refused = ship("%PATH%")
    assert (refused.returncode, refused.stdout) == (126, "")
    assert "a batch file cannot be given" in refused.stderr


def test_plain_words_wait_for_an_observer(cli):
    done = run("open('out.txt', 'w')", *packet(expected_delta=["out.txt is created", "the site is faster"]))
    assert done.returncode == 0
    assert "hotstove observe" in done.stderr
    seen = {"run_id": "r", "exit_code": 0, "verdict": "PASS", "redacted_summary": "built"}
    cli("observe", "-", input=json.dumps(seen | {"actual_delta": ["the site is faster"]}))
    assert cli("closeout", "r", "--json")["verdict"] == "PASS"


@posix
def test_the_log_is_private_and_holds_no_secret():
    done = run(
        f"print('token {TOKEN}'); print('x' * 70 + '\\n' * 5_000_000 + 'end')", "--id", "r", "--absent", "x"
    )
    log = Path(log_path("r"))
    assert len(done.stdout) > 5_000_000 > log.stat().st_size
    assert log.stat().st_mode & 0o077 == 0
    assert log.read_text().startswith("token [redacted]")
    assert log.read_text().endswith("end\n")


@posix
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_output_streams_and_a_signal_is_passed_on(number, cli):
    command = [
        *RUN,
        "--id",
        "r",
        "--exists",
        "x",
        "--",
        sys.executable,
        "-uc",
        "print('up'); import time; time.sleep(60)",
    ]
    with subprocess.Popen(
        command,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background job inherits "ignore"
    ) as process:
        assert process.stdout.readline() == b"up\n"
        process.send_signal(number)
        assert process.wait(30) == 128 + number
    (listed,) = cli("runs", "--json")
    assert (listed["status"], listed["memory"]) == ("interrupted", None)


def test_the_bundled_skill_is_valid_and_its_packets_work(cli, tmp_path):
    from skills_ref import validate

    cli("protocol", "--to", tmp_path)
    assert validate(tmp_path / "hotstove-protocol") == []
    blocks = [block for block in cli("protocol").stdout.split("\n\n") if block.strip().startswith("run_id")]
    for stage, block, code in zip(("predict", "observe", "remember"), blocks, (0, 1, 0), strict=True):
        cli(stage, "-", input=block, code=code)
