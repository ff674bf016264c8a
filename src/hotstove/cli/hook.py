"""The help for `hotstove hook`. For speed, `__main__` answers real events without loading Click."""

import click

from hotstove._support.host_registry import HOSTS
from hotstove.hosts.hook import main

HOST_NAMES = " or ".join(", ".join(HOSTS).rsplit(", ", 1))


@click.command(help=f"Answer one hook event on stdin: for {HOST_NAMES}.")
@click.argument("host")
def hook(host: str) -> None:
    main(host)
