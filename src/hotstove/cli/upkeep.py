"""The commands that maintain the store: `consolidate`, `merge`, `export` and `import`."""

import gzip
import io
import os
import sys
from contextlib import ExitStack
from typing import IO, cast

import click

from hotstove._support.files import replacing
from hotstove.causes.kinds import headline
from hotstove.cli.common import json_option, open_store, settings
from hotstove.cli.output import print_json, say, warn
from hotstove.errors import InputError
from hotstove.lessons.states import merge as merge_causes
from hotstove.maintenance.consolidation import consolidate as run_cycle
from hotstove.maintenance.export_file import read_export, write_export
from hotstove.maintenance.public_export import add_lessons, public_lessons
from hotstove.maintenance.store_export import add_records, all_records
from hotstove.messages.wording import count
from hotstove.reports.listings import find_cause


@click.command()
@json_option
def consolidate(as_json: bool) -> None:
    """Run one maintenance cycle now: drafts, verdicts, effects, skill files, expiry and pruning."""
    cycle = run_cycle(open_store(), settings())
    if cycle is None:
        print_json({"ran": False}) if as_json else say(
            "Another cycle is running, so this one has nothing to do."
        )
    elif as_json:
        skills = {name: [each.id for each in getattr(cycle, name)] for name in ("verdicts", "flagged")}
        print_json(
            {"ran": True}
            | cycle._asdict()
            | skills
            | {"drafts": len(cycle.drafts), "files": cycle.files._asdict()}
        )
    else:
        say(
            f"Drafted {count(len(cycle.drafts), 'skill')}, resolved {count(cycle.resolved, 'cause')}, expired "
            f"{count(cycle.expired, 'memory', 'memories')} and pruned {count(cycle.pruned, 'old run')}."
        )
        for skill in cycle.verdicts:
            say(f"The trial of {skill.name} has its verdict: {skill.verdict}.", "bold")
        for skill in cycle.flagged:
            say(f"{skill.name}: {skill.flag}. To retire it: `hotstove review retire {skill.id}`", "yellow")


@click.command()
@click.argument("cause_id", metavar="ID")
@click.argument("into", metavar="[INTO]", required=False)
@click.option("--undo", is_flag=True, help="Make the cause its own again.")
def merge(cause_id: str, into: str | None, undo: bool) -> None:
    """Count one cause's failures, past and future, as another's."""
    if undo == (into is not None):
        raise click.UsageError("give the cause to merge it into, or --undo")
    store = open_store()
    cause, target = find_cause(store, cause_id), find_cause(store, into) if into else None
    merge_causes(store, cause, target)
    if target:
        say(
            f"Merged into: {headline(target.kind, target.subject, target.place)}. To undo: `hotstove merge {cause.id} --undo`"
        )
    else:
        say(f"A cause of its own again: {headline(cause.kind, cause.subject, cause.place)}.")


@click.command()
@click.argument("file", metavar="[FILE]", default="-")
@click.option("--public", is_flag=True, help="Only the approved skills, safe to share.")
def export(file: str, public: bool) -> None:
    """Write the whole store to FILE, or to stdout. A name that ends in .gz is compressed."""
    store = open_store()
    if os.path.realpath(file) == os.path.realpath(store.database.name):
        raise InputError(f"{file} is the store itself. Name another file.")
    with ExitStack() as stack:
        if file == "-":
            target: IO[bytes] = sys.stdout.buffer
        elif os.path.exists(file) and not os.path.isfile(file):  # a device or a pipe
            target = stack.enter_context(open(file, "wb"))
        else:
            target = stack.enter_context(replacing(file))
        if file.endswith(".gz"):
            target = cast("IO[bytes]", stack.enter_context(gzip.GzipFile("", "wb", 6, target)))
        write_export(
            "lessons" if public else "store", public_lessons(store) if public else all_records(store), target
        )
    if file != "-":
        warn(
            f"Wrote {file}. {'Read it before you share it.' if public else 'It is as private as the store.'}",
            "",
        )


@click.command("import")
@click.argument("file", type=click.File("rb"))
@json_option
def import_(file: IO[bytes], as_json: bool) -> None:
    """Add an export to this store; - is stdin. Shared lessons arrive as drafts."""
    store = open_store()
    kind, records = read_export(
        io.BufferedReader(cast("io.RawIOBase", file)), getattr(file, "name", "the input")
    )
    if kind == "lessons":
        added = {"drafts": len(add_lessons(store, settings(), records))}
        told = f"{count(added['drafts'], 'new draft')} for `hotstove review`."
    else:
        rows = add_records(store, records)
        added = {name: rows[name] for name in ("runs", "calls", "failures", "skills")}
        told = f"Added {', '.join(count(number, name[:-1]) for name, number in added.items())}."
    print_json(added) if as_json else say(told)
