"""Plays scenarios.jsonl: model-written stories of calls that must, or must not, be held.

A step is a call (`tool`, `input`, `ok`, `exit_code`, `output`), a `batch` of calls that are issued together,
a `user_turn`, or a file that a person makes (`create`). A call's `expect` is `runs`, `held` or `either`.
`says` and `never_says` are texts that its reason or advice must, or must not, contain.
"""

import json
from pathlib import Path

import pytest

from hotstove import Memory

FILE = Path(__file__).with_name("scenarios.jsonl")
SCENARIOS = [json.loads(line) for line in FILE.read_text(encoding="utf-8").splitlines()]


def as_list(value):
    return [value] if isinstance(value, str) else value


@pytest.mark.parametrize("scenario", SCENARIOS, ids=lambda scenario: scenario["name"])
def test_scenario(scenario, tmp_path, store_location):
    with Memory(live=scenario["live"]) as memory:
        for step in scenario["steps"]:
            run = memory.run(step.get("run", "run"), str(tmp_path))
            if "user_turn" in step:
                run.user_turn()
            if "create" in step:
                (tmp_path / step["create"]).touch()
            calls = step.get("batch", [step] if "tool" in step else [])
            for call, decision in [
                (call, run.check(call["tool"], call["input"], cwd=tmp_path)) for call in calls
            ]:
                assert call["expect"] in ("either", "held" if decision.held else "runs"), decision.reason
                said = decision.reason
                if not decision.held:
                    outcome = {name: call[name] for name in ("ok", "exit_code", "output")}
                    said += run.record(call["tool"], call["input"], cwd=tmp_path, **outcome).advice
                assert all(text in said for text in as_list(call.get("says", [])))
                assert not any(text in said for text in as_list(call.get("never_says", [])))
