"""Running the rules over a call's output, and choosing among those that match."""

import re
import sys
from collections.abc import Iterator

from hotstove.causes.case import Case
from hotstove.causes.index import SIGNS, TIERS
from hotstove.causes.mentions import is_aside, may_be_a_failed_test
from hotstove.causes.records import Diagnosis
from hotstove.causes.rules import Hit, Rule, expand
from hotstove.causes.text import words

_LINES_AT_EACH_END = 16
_REACH = 500  # characters kept on each side of a key, in a very long line


_gates = [[(family, frozenset(gate.encode().split())) for family, gate in tier.items()] for tier in TIERS]
_keyed: dict[str, list[tuple[str, Rule]]] = {}
_patterns: dict[str, re.Pattern[str]] = {}


def rules_of(family: str) -> tuple[Rule, ...]:
    name = f"hotstove.causes.families.{family}"
    __import__(name)
    rules: tuple[Rule, ...] = sys.modules[name].RULES
    return rules


def match(case: Case) -> Diagnosis | None:
    """The best diagnosis that any rule offers. A rule of an earlier tier wins, as it is nearer the root cause."""
    present = words(case.lower)
    present.update(sign.encode() for sign in SIGNS if sign in case.lower)
    for tier in _gates:
        found: list[tuple[int, Diagnosis]] = []
        for family, gate in tier:
            if not gate.isdisjoint(present):
                found += _findings(case, family)
                if found and "\n" not in case.text:
                    break
        if found and tier is _gates[0] and may_be_a_failed_test(case.lower):
            from hotstove.causes.failed_tests import without_logs

            found = without_logs(case, found, names_a_test=bool(_findings(case, "runners")))
        if found:
            return _choose(case, found)
    return None


def _choose(case: Case, found: list[tuple[int, Diagnosis]]) -> Diagnosis:
    """Within one command the first error causes the rest, but a script's status is its last command's."""
    offset, first = min(found, key=lambda finding: finding[0])
    commands, working = case.action.commands, case.working()
    if len(found) > 1 and len(working) > 1:
        carries_on = any(
            command.joint in (";", "||") for command in commands[working[0] + 1 : working[-1] + 1]
        )
        last_offset, last = max(found, key=lambda finding: finding[0])
        if carries_on and case.text.count("\n", offset, last_offset) > 1:
            return last
    return first


def _findings(case: Case, family: str) -> list[tuple[int, Diagnosis]]:
    if family not in _keyed:
        _keyed[family] = [(key, rule) for rule in rules_of(family) for key in rule.keys.split("|")]
    found: list[tuple[int, Diagnosis]] = []
    lower = case.lower
    for key, rule in [each for each in _keyed[family] if each[0] in lower]:
        try:
            for hit in _hits(case, key, rule):
                if any(hit.offset == offset for offset, _ in found):
                    break
                if diagnosis := rule.read(hit):
                    found.append((hit.offset, diagnosis))
                    break
        except Exception as error:
            from hotstove.messages.fault_log import log_fault

            log_fault(f"the rule `{rule.name}`", error)  # the other rules still get their turn
    return found


def _lines(lower: str, key: str) -> Iterator[tuple[int, int]]:
    """Where the first and the last few lines that hold `key` start and end."""
    spans, end = [], 0
    while (at := lower.find(key, end)) >= 0:
        start = max(lower.rfind("\n", 0, at) + 1, at - _REACH)
        end = lower.find("\n", at + len(key))
        end = min(len(lower) if end < 0 else end, at + _REACH)
        spans.append((start, end))
    yield from spans[:_LINES_AT_EACH_END]
    yield from spans[_LINES_AT_EACH_END:][-_LINES_AT_EACH_END:]


def _hits(case: Case, key: str, rule: Rule) -> Iterator[Hit]:
    for start, end in _lines(case.lower, key):
        line, lower = case.text[start:end], case.lower[start:end]
        if not any(sign in lower for sign in rule.also.split("|")) or is_aside(lower, key):
            continue
        source = rule.pattern or re.escape(key)
        if source not in _patterns:
            _patterns[source] = re.compile(expand(source), re.IGNORECASE | re.ASCII)
        if matched := _patterns[source].search(line):
            yield Hit(case, rule.name, line, start, matched)
