"""`hotstove protocol` prints or installs the bundled skill that teaches agents to predict."""

from importlib.resources import files
from pathlib import Path

import click

from hotstove.cli.common import open_store, settings
from hotstove.cli.output import say
from hotstove.errors import HotstoveError
from hotstove.skills.document import checked_name
from hotstove.skills.folders import FILE_NAME, Folders
from hotstove.store.skills import Skill


@click.command()
@click.option("--install", is_flag=True, help="Publish it to your skill folders.")
@click.option(
    "--to", type=click.Path(file_okay=False, path_type=Path), help="Publish it to this skill folder."
)
def protocol(install: bool, to: Path | None) -> None:
    """Print the bundled skill that teaches agents to predict, observe and remember."""
    text = files("hotstove.predictions").joinpath(FILE_NAME).read_text(encoding="utf-8")
    if not (install or to):
        click.echo(text, nl=False)
        return
    name = checked_name(text, FILE_NAME)
    skill = Skill(name, "", name, "active", text, 0, "low", "", "", 0)
    folders = Folders(open_store(), settings())
    for folder in [to] if to else folders.destinations(skill):
        path = folder.absolute() / name / FILE_NAME
        if folders.belongs_to_a_person(path, text):
            raise HotstoveError(f"{path} is not as hotstove wrote it, and was left alone")
        folders.write(skill, path, "bundled")
        say(f"Wrote {path}")
