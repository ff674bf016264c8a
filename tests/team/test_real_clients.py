"""Each real client, with a real server: only the main run waits for it, and every call arrives."""

import json
import subprocess

import httpx
import pytest
from clients import HOSTS, run_agent, say, shell, subagent, why_unavailable
from team.machines import PROJECT, Machine, server_process

from hotstove.memory import store_of

pytestmark = [
    pytest.mark.engines("sqlite"),
    pytest.mark.skipif(why_unavailable() is not None, reason=why_unavailable() or ""),
]

RULE = "Deploy only from the main branch."
# Put into the hook's launcher. It notes the route of each request.
WATCH = """\
    sys.addaudithook(
        lambda name, values: name == "urllib.Request" and open({log}, "a").write(values[0].split("/")[-1] + " ")
    )
"""


@pytest.mark.parametrize("host", HOSTS)
def test_a_new_machine_is_briefed_and_its_calls_arrive(host, memory, tmp_path):
    memory.teach(RULE, project=PROJECT)
    with server_process() as address:
        assert httpx.get(f"{address}/health", trust_env=False, timeout=60).is_success
        ada = Machine(tmp_path.resolve() / "ada", address)
        subprocess.run(["git", "init", "-q", ada.folder], check=True)
        ada.command("install", host)
        launcher, log = ada.data / "hotstove-hook.py", tmp_path / "requests"
        watch = WATCH.format(log=json.dumps(str(log)))
        launcher.write_text(launcher.read_text().replace("    main(", f"{watch}    main("))
        second = shell("cat notes.txt")
        if host != "codex":  # whose driver cannot start a subagent
            second = subagent("Look at the notes.", [second, say("None.")])
        script = [shell("cat deploy.toml"), second, say("Done.")]
        env = {"HOTSTOVE_HOME": str(ada.data)}
        session = run_agent(host, script, home=ada.home, project=ada.folder, env=env)
        was_late = any("in time" in each.read_text() for each in ada.data.glob("exchanges/*"))
        assert RULE in session.text(0) or was_late  # a busy test machine can miss the one second
        routes = log.read_text().split()
        was_cut_off = host == "opencode" and routes == [
            "down"
        ]  # OpenCode 1 exits without waiting for its hook
        assert routes == ["down", "up"] or was_late or was_cut_off
        assert ada.command("sync", "--json")["waiting"]["calls"] == 0
    assert store_of(memory).database.rows("SELECT COUNT(*) FROM failures") == [(2,)]
