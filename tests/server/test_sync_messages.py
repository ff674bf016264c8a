"""What a person is told about the server at a run's start."""

from support import ok, play

from hotstove import Memory
from hotstove.memory import store_of
from hotstove.settings import Settings
from hotstove.team import exchange


def test_a_corrected_token_is_no_longer_said_to_be_refused(address, tmp_path, monkeypatch):
    monkeypatch.setattr(exchange, "START_SECONDS", 30)
    wrong = Settings(server=address, agent_token="wrong", send_projects=("shop",))
    with Memory(tmp_path / "laptop.db", live=False) as laptop:
        store = store_of(laptop)
        assert "refused the token" in exchange.at_start(store, wrong, "shop", "laptop")
        play(laptop, "run", ok("ls"))
        assert "refused the token" in exchange.send_up(store, wrong, 30).attempt.problem
        assert exchange.at_start(store, wrong._replace(agent_token="agent-token"), "shop", "laptop") == ""
