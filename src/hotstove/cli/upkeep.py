"""The commands that maintain the store: `consolidate`, `merge`, `export` and `import`."""

import gzip
import io
import os
import sys
import time
from collections.abc import Iterable
from contextlib import ExitStack
from typing import IO, Any, cast

import click

from hotstove._support.files import replacing
from hotstove.causes.kinds import headline
from hotstove.cli.common import json_option, open_store, resolve_project, settings
from hotstove.cli.output import print_json, say, warn
from hotstove.errors import InputError
from hotstove.lessons.states import merge as merge_causes
from hotstove.machine.projects import Project, find_project
from hotstove.maintenance.consolidation import consolidate as run_cycle
from hotstove.maintenance.export_file import read_export, write_export
from hotstove.maintenance.moving import Move
from hotstove.maintenance.old_secrets import redact_old_rows, secrets_in_typed_text
from hotstove.maintenance.public_export import add_lessons, public_lessons
from hotstove.maintenance.store_export import add_export, all_records, staged
from hotstove.messages.wording import count
from hotstove.reports.listings import find_cause
from hotstove.store.store import Store
from hotstove.store.taught import TaughtLesson
from hotstove.store.texts import Texts


@click.command()
@json_option
def consolidate(as_json: bool) -> None:
    """Run one maintenance cycle now: drafts, verdicts, effects, skill files, expiry and pruning."""
    store = open_store()
    _finish_upgrade(store, always_report=True)
    cycle = run_cycle(store, settings())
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
        for reason in cycle.files.left:
            warn(f"Left alone: {reason}")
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
@click.option("--public", is_flag=True, help="Only approved skills, beliefs and taught lessons, redacted.")
@click.option("--project", metavar="NAME", help="With --public: leave out the lessons of other projects.")
def export(file: str, public: bool, project: str | None) -> None:
    """Write the whole store to FILE, or to stdout. A name that ends in .gz is compressed."""
    store = open_store()
    if project is not None and not public:
        raise click.UsageError("--project goes with --public")
    project = resolve_project(store, project)
    if os.path.realpath(file) == os.path.realpath(store.database.name):
        raise InputError(f"{file} is the store itself. Name another file.")
    _finish_upgrade(store)
    records = list(public_lessons(store, project)) if public else all_records(store)
    with ExitStack() as stack:
        if file == "-":
            target: IO[bytes] = sys.stdout.buffer
        elif os.path.exists(file) and not os.path.isfile(file):  # a device or a pipe
            target = stack.enter_context(open(file, "wb"))
        else:
            target = stack.enter_context(replacing(file))
        if file.endswith(".gz"):
            target = cast("IO[bytes]", stack.enter_context(gzip.GzipFile("", "wb", 6, target)))
        write_export("lessons" if public else "store", records, target)
    if file != "-":
        warn(
            f"Wrote {file}. {'Read it before you share it.' if public else 'It is as private as the store.'}",
            "",
        )


@click.command("import")
@click.argument("file", type=click.File("rb"))
@click.option(
    "--same-as", metavar="NAME", help="The name that a whole export has for the project that you are in."
)
@json_option
def import_(file: IO[bytes], same_as: str | None, as_json: bool) -> None:
    """Add an export to this store; - is stdin. The lessons of a public export arrive as drafts.

    Run it in the project that the lessons are for. If an import is cut short, run it again.
    """
    store, here = open_store(), find_project(os.getcwd())
    kind, is_old, records = read_export(
        io.BufferedReader(cast("io.RawIOBase", file)), getattr(file, "name", "the input")
    )
    if kind == "store":
        added, told = _import_store(store, records, is_old, here, same_as)
        _finish_upgrade(store)
    elif same_as is None:
        added, told = _import_lessons(store, records, here)
    else:
        raise click.UsageError("--same-as goes with a whole export, and this one names no projects")
    print_json(added) if as_json else say("\n".join(told))


def _finish_upgrade(store: Store, always_report: bool = False) -> None:
    """Hooks may have finished it already, and they tell nobody what they had to leave."""
    if Texts(store.database).redacted_until() is None and not always_report:
        return
    while not redact_old_rows(store, settings()):
        time.sleep(0.2)  # another process is at it
    for sentence in secrets_in_typed_text(store):
        warn(sentence)


def _import_lessons(store: Store, records: Iterable[Any], here: Project) -> tuple[dict[str, int], list[str]]:
    drafts = add_lessons(store, settings(), records, here)
    told = [f"{count(len(drafts), 'new draft')} for `hotstove review`."]
    for each in drafts:
        where = f"the project {each.project}" if each.project else "every project"
        told.append(
            f"  {each.id}  {each.text if isinstance(each, TaughtLesson) else each.name} (for {where})"
        )
    if drafts:
        told.append("No agent is told one until you run `hotstove review approve ID`.")
    if any(each.project for each in drafts):
        told.append("If that is the wrong project, import the file again from the right one.")
    return {"drafts": len(drafts)}, told


def _import_store(
    store: Store, records: Iterable[Any], is_old: bool, here: Project, same_as: str | None
) -> tuple[dict[str, int], list[str]]:
    with staged(records, is_old) as export:
        move = Move(store, export, same_as)
        rows = add_export(store, export, is_old)
    renamed = move.finish(here)
    added = {name: rows[name] for name in ("runs", "calls", "failures", "skills")}
    told = [f"Added {', '.join(count(number, name[:-1]) for name, number in added.items())}."]
    if renamed:
        told.append(f"The project {renamed} is now {here.name}.")
    if missing := move.missing_folders():
        told.append(
            f"This machine has no folder for {count(len(missing), 'project')}, such as {missing[0]}. If you have one "
            "at another path, import the file again from there, with --same-as and its old path."
        )
    return added, told
