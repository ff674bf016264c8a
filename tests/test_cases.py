"""Small inputs with their right answers. `cases/cases.json` says what each one is about."""

import json
import re

import pytest
from support import MONOREPO, ROOT

FOLDER = ROOT / "tests" / "cases"
CASES = [
    case
    for case in json.loads((FOLDER / "cases.json").read_text())
    if case["group"] in ("remedy", "truth", "correction")
]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["file"])
def test_case(case, cli):
    file = MONOREPO if case["file"] == MONOREPO.name else FOLDER / case["file"]
    scanned = cli("scan", file, "--json")
    if case["check"] == "brief":
        output = cli("brief", "--project", case["project"]).stdout
    elif case["check"] == "scan":
        output = json.dumps(scanned)
    else:
        output = json.dumps(cli(case["check"], *[file] * (case["check"] == "replay"), "--json"))
    assert [pattern for pattern in case["expect"] if not re.search(pattern, output)] == [], output
    assert [pattern for pattern in case["forbid"] if re.search(pattern, output)] == [], output
