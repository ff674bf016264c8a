"""Each wording gets its diagnosis, and no rule is dead."""

import json
import re
from pathlib import Path

import pytest

from benchmarks.causes import diagnose_row, load
from hotstove.causes import matching
from hotstove.causes.index import SIGNS, TIERS
from hotstove.causes.kinds import headline, kind_of
from hotstove.causes.rules import expand
from hotstove.causes.text import words
from hotstove.messages.fault_log import recent_faults

HERE = Path(__file__).parent
GATES = {family: gate for tier in TIERS for family, gate in tier.items()}


def read_cases():
    text = (HERE / "wordings.txt").read_text(encoding="utf-8")
    for call, output, expected in re.findall(r"^([$@][^\n]*)\n(.*?)^=> ([^\n]+)", text, re.M | re.S):
        mark, _, rest = call.partition(" ")
        if mark == "@":
            tool, _, arguments = rest.partition(" ")
            row = {"tool": tool, "input": json.loads(arguments), "exit_code": None}
        else:
            row = {"tool": "bash", "input": {"command": rest}, "exit_code": int(mark[1:] or 1)}
        yield {**row, "cwd": "/p", "ok": row["exit_code"] == 0, "output": output}, expected.split(" | ")


CASES = list(read_cases())


@pytest.mark.parametrize(("row", "expected"), CASES, ids=[" ".join(expected) for _, expected in CASES])
def test_wording(row, expected):
    diagnosis = diagnose_row(row)
    assert not recent_faults(0)
    assert list((diagnosis or ["none"])[: len(expected)]) == expected
    if diagnosis:
        assert diagnosis.kind == "unknown" or kind_of(diagnosis.kind) is not kind_of("unknown")
        assert "``" not in headline(diagnosis.kind, diagnosis.subject)


def test_every_rule_has_an_example():
    rows = [row for row, _ in CASES] + load(HERE / "captured.jsonl")
    used = {diagnosis.rule for diagnosis in map(diagnose_row, rows) if diagnosis}
    assert [
        rule.name for family in GATES for rule in matching.rules_of(family) if rule.name not in used
    ] == []


def test_every_family_is_in_the_index():
    folder = Path(matching.__file__).with_name("families")
    assert {path.stem for path in folder.glob("[a-z]*.py")} == set(GATES)


@pytest.mark.parametrize("family", GATES)
def test_every_key_opens_its_gate(family):
    gate = set(GATES[family].encode().split())
    for rule in matching.rules_of(family):
        re.compile(expand(rule.pattern))
        for key in rule.keys.split("|"):
            assert key == key.lower()
            assert gate & (words(key) | {sign.encode() for sign in SIGNS if sign in key}), key
