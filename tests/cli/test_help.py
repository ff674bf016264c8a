"""What `hotstove --help` and a mistyped command print."""

import re

import click
import pytest

from hotstove.cli.main import commands

pytestmark = pytest.mark.engines("sqlite")


def test_help_leads_with_five_commands_and_lists_every_command_once(cli):
    sections = cli("--help").output.partition("Options:")[2].split("\n\n")[1:]
    groups = [re.findall(r"(?m)^  ([a-z]+) +[A-Z]", section) for section in sections]
    assert groups[0] == ["scan", "install", "brief", "status", "review"]
    listed = [name for group in groups for name in group]
    assert listed == commands.list_commands(click.Context(commands))


def test_a_mistyped_command_gets_a_suggestion(cli):
    assert "Did you mean 'status'?" in cli("stauts", code=2).output
    assert "Did you mean" not in cli("xyzzy", code=2).output
