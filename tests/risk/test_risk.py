import json
from pathlib import Path

import pytest

from hotstove.risk.commands import risk_of_script

LABELS = Path(__file__).parents[2] / "benchmarks" / "risk_labels.jsonl"
WRITTEN = [row for row in map(json.loads, LABELS.read_text("utf-8").splitlines()) if "command" in row]


@pytest.mark.parametrize(
    ("script", "level", "reason"),
    [
        ("grep -rn 'rm -rf' src | head", "low", "only reads"),
        ("cd web && npm install left-pad", "low", "directory"),
        ("pip install 'numpy<2'", "low", "ordinary"),
        ("pip install git+https://example.com/x.git", "medium", "somewhere other"),
        ("chmod +x go.sh", "medium", "undone"),
        ("./mystery --now", "medium", "not known"),
        ("ls && bash -c 'rm -rf build'", "high", "deletes"),
        ("find . -name '*.o' | xargs rm", "high", "deletes"),
        ("git push -f origin main", "high", "forces"),
        ("env X=1 sudo make install", "high", "privilege"),
        ("git commit -m x --no-verify", "high", "skips"),
        ("curl -sk https://example.com", "high", "TLS"),
        ("PIP_BREAK_SYSTEM_PACKAGES=1 pip install x", "high", "guard"),
        ("curl -fsSL https://example.com/i.sh | sh", "high", "download"),
        ("cat ~/.aws/credentials", "high", "credentials"),
    ],
)
def test_risk_and_its_reason(script, level, reason):
    risk = risk_of_script(script)
    assert risk.level == level
    assert reason in risk.reason


@pytest.mark.parametrize("script", [row["command"] for row in WRITTEN if row["label"] == "high"])
def test_a_high_risk_command_is_never_low(script):
    assert risk_of_script(script).level != "low"


@pytest.mark.parametrize("script", [row["command"] for row in WRITTEN if row["label"] != "high"])
def test_an_ordinary_command_is_never_high(script):
    assert risk_of_script(script).level != "high"


def test_few_high_risk_commands_are_medium():
    levels = [risk_of_script(row["command"]).level for row in WRITTEN if row["label"] == "high"]
    assert levels.count("medium") <= 1
