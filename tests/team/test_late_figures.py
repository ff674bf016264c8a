"""Tokens that a scan finds after a run was sent reach the team's server."""

from team.machines import server_process
from transcripts.samples import jsonl, plain

from hotstove import Memory
from hotstove.memory import store_of
from hotstove.settings import Settings
from hotstove.team import exchange
from hotstove.transcripts.scanning import Scan


def test_changed_figures_are_sent_again(memory, tmp_path):
    path, rows = tmp_path / "t.jsonl", store_of(memory).database.rows
    with server_process() as address, Memory(tmp_path / "laptop.db", live=False) as laptop:
        settings = Settings(server=address, agent_token="agent-token", send_projects=("*",))
        for tokens in (None, 90):
            failure = plain("rg x", ok=False, output="rg: command not found", seconds=2, tokens=tokens)
            path.write_text(jsonl([plain(project="shop", tokens=5), failure, plain()]))
            Scan(laptop).read(path)
            assert exchange.sync(store_of(laptop), settings, [], "laptop")[0].attempt.problem == ""
            calls = rows("SELECT seconds, tokens, timed FROM calls ORDER BY seq")
            assert calls == [(None, 5, 0), (2, tokens, 0), (None, None, 0)]
            assert rows("SELECT seconds, tokens FROM failures") == [(2, tokens)]
