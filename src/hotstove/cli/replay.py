"""`hotstove replay` shows which calls in a transcript the guard would have held."""

from collections import Counter
from contextlib import closing
from pathlib import Path

import click

from hotstove.cli.common import json_option, settings
from hotstove.cli.output import print_json, print_table, say
from hotstove.cli.transcript_files import (
    chosen_files,
    paths_argument,
    read_with_progress,
    report_skips,
    skips_as_json,
)
from hotstove.messages.wording import count, percent, sentence
from hotstove.transcripts.replaying import Held, Replay

SHOWN = 8


@click.command()
@paths_argument
@json_option
def replay(paths: tuple[Path, ...], as_json: bool) -> None:
    """Show what the guard would have done on transcripts. Your store is not touched."""
    settings()
    with closing(Replay()) as job:
        read_with_progress(chosen_files(paths), job.read)
        runs = job.runs
    report_skips(job.skips)
    right = job.held - job.wrong
    if as_json:
        counts = {
            "runs": runs,
            "calls": job.calls,
            "failures": job.failures,
            "held": job.held,
            "wrong": job.wrong,
        }
        rates = {
            "precision": right / job.held if job.held else None,
            "recall": right / job.failures if job.failures else None,
        }
        print_json(
            counts | rates | {"holds": [hold._asdict() for hold in job.holds]} | skips_as_json(job.skips)
        )
        return
    say(
        f"Of {count(job.calls, 'call')} in {count(runs, 'run')}, the guard would have held {job.held:,}.",
        "bold",
    )
    if not job.held:
        return
    say(
        f"Right: {right:,} ({percent(right, job.held)}), which is {percent(right, job.failures)} of all failures."
    )
    say(f"Wrong: {job.wrong:,}, which would have worked.\n")
    reasons = Counter(_why(hold) for hold in job.holds if hold.right)
    print_table(("Held rightly", "Calls>"), reasons.most_common(SHOWN))
    if wrong := [hold for hold in job.holds if not hold.right]:
        say()
        print_table(("Held wrongly", "Because"), ((hold.call, _why(hold)) for hold in wrong[:SHOWN]))
    say("\nA recorded agent cannot heed a hold, so this does not show what it would have done next.", "dim")


def _why(hold: Held) -> str:
    why = hold.reason.splitlines()[0].split(": ", 2)[-1].rstrip(".")
    return f"High risk after a streak of failures: {why}" if "high risk" in hold.reason else sentence(why)
