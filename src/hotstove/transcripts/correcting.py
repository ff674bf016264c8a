"""Gives stored calls the seconds and tokens that a transcript shows later. A hook or a scan has stored them."""

from collections import defaultdict

from hotstove.errors import InputError
from hotstove.pipeline.arguments import as_label, as_name
from hotstove.store.sent import SentRuns
from hotstove.store.spending import renew_figures
from hotstove.store.store import Store
from hotstove.transcripts.formats import hooks_know_seconds, hooks_lack_ids
from hotstove.transcripts.sharing import Figures

AT_A_TIME = 500


def correct(store: Store, found: list[Figures]) -> None:
    """Of several figures for one call, the last counts."""
    by_run: defaultdict[str, dict[str, Figures]] = defaultdict(dict)
    for each in found:
        try:
            run_id, call_id = as_name(each.run, "run"), as_label(each.call_id, "call_id") or ""
        except InputError:
            continue  # such a call was never stored
        by_run[run_id][call_id] = each
        if hooks_lack_ids(
            run_id.partition(":")[0]
        ):  # they may have put a subagent's calls in its parent's run
            by_run[run_id.partition("/")[0]][call_id] = each
    for run_id, figures in by_run.items():
        with store.transaction(run_id):
            _correct_run(store, run_id, figures)


def _correct_run(store: Store, run_id: str, figures: dict[str, Figures]) -> None:
    ids, keeps_seconds = list(figures), hooks_know_seconds(run_id.partition(":")[0])
    changed = {}
    for start in range(0, len(ids), AT_A_TIME):
        for call_id, seq, seconds, tokens in store.runs.figures_of(run_id, ids[start : start + AT_A_TIME]):
            new = figures[call_id]
            is_better = new.seconds is not None and (seconds is None or not keeps_seconds)
            now = (new.seconds if is_better else seconds, tokens if new.tokens is None else new.tokens)
            if now != (seconds, tokens):
                changed[seq] = now
    if changed:
        renew_figures(store.database, run_id, changed)
        SentRuns(store.database).send_again(run_id, min(changed))
