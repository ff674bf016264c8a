"""Finds the causes for which there is only one project's word. Other projects are not told of them."""

from hotstove.calls.shell import read_shell
from hotstove.causes.kinds import kind_of
from hotstove.learning.hints import runs_project_code
from hotstove.learning.likeness import names
from hotstove.store.causes import Cause, FailureRow
from hotstove.store.store import Store

SAMPLED_FAILURES = 20


def is_hearsay(store: Store, cause: Cause) -> bool:
    """`jq . a.json` shows that `jq` is missing. If only one project's `make test` says so, it may not be true."""
    if kind_of(cause.kind).in_any_project or len(store.history.where_met(cause.id, "project")) > 1:
        return False
    return all(_may_be_made_up(cause, row) for row in store.causes.failures(cause.id, SAMPLED_FAILURES))


def _may_be_made_up(cause: Cause, row: FailureRow) -> bool:
    is_of_a_tool = row.text.startswith(f"{row.tool} {{")
    return not (is_of_a_tool or names(row.text, cause.need)) and any(
        map(runs_project_code, read_shell(row.text))
    )
