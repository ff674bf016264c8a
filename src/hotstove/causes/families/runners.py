"""Failing tests, as each test runner names them."""

import re

from hotstove.calls.paths import basename
from hotstove.causes.records import Diagnosis
from hotstove.causes.rules import Hit, Rule


def _test(hit: Hit, name: str = "") -> Diagnosis:
    name = name or hit.value
    file, separator, test = name.partition("::")
    return hit.found("test-failure", f"{basename(file)}::{test.partition('[')[0]}" if separator else name)


def _unittest(hit: Hit) -> Diagnosis | None:
    test, where = hit.groups
    if "_FailedTest" in where:
        return None
    module, _, suite = where.removesuffix(f".{test}").rpartition(".")
    file = hit.case.title() if module == "__main__" else f"{module.rpartition('.')[2]}.py"
    return _test(hit, f"{file}::{suite}::{test}")


def _titled(hit: Hit) -> Diagnosis | None:
    name = re.sub(r" \(?[\d.]+ ?m?s\)?$", "", hit.value).rpartition(" › ")[2].rpartition(" > ")[2]
    is_summary = name.startswith(("failing tests", "Test suite failed")) or " problem" in name
    return None if is_summary or name.endswith((".js", ".ts", ".mjs")) else _test(hit, name)


RULES = (
    Rule("pytest test fails", ".py::", r"^(?:FAILED|ERROR) (\S+\.py::\S+)|^(\S+\.py::\S+) FAILED", _test),
    Rule(
        "unittest test fails",
        "fail: |error: ",
        r"^(?:FAIL|ERROR): (\w+) \(([\w.]+)\)",
        _unittest,
        also="test",
    ),
    Rule("TAP test fails", "not ok", r"^\s*not ok \d+ (?:- )?(?!.*# TODO)(.+)", _titled),
    Rule(
        "JavaScript test fails",
        "ms)|● |✕ |fail ",
        r"^\s*(?:✖ (?=.*ms\)$)|● (?!Console)|✕ |FAIL .* > )(.+)",
        _titled,
    ),
    Rule("Go test fails", "--- fail", r"--- FAIL: ([^\s/]+)", _test),
    Rule(
        "Rust test fails",
        "... failed|--- failed|stdout ----",
        r"^test (\S+) \.\.\. FAILED|^---- (\S+) stdout|^(\S+) --- FAILED",
        _test,
    ),
    Rule(
        "JUnit test fails",
        "<<< failure|<<< error|() failed",
        r"^\[ERROR\] (?:[\w.]+\.)?(\w+)(?:\([\w.]+\))? .*<<< (?:FAILURE|ERROR)!$|^\w+ > (\w+)\S* FAILED",
        lambda hit: None if hit.value == "Tests" else _test(hit),
    ),
    Rule("RSpec example fails", "rspec ./", r"^rspec \S+ # (.+)", _test),
    Rule("minitest test fails", "#test", r"^(\w+#test\w+)(?: \[.*\])?:", _test),
)
