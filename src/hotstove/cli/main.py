"""The command group, and the one place where errors become messages and exit codes."""

import os
import sys
from importlib import import_module
from typing import Any

import click

from hotstove.errors import HotstoveError, InputError, StoreError

# The sections of `--help`, with each command's file. A file is imported only when its command is used.
_SECTIONS = {
    "Start here": {
        "scan": "scan",
        "install": "install",
        "brief": "causes",
        "status": "status",
        "review": "review",
    },
    "Read and teach lessons": {
        name: name for name in ("causes", "lessons", "skills", "teach", "share", "draft")
    },
    "Deal with held calls": {
        **dict.fromkeys(("why", "retry", "ignore"), "holds"),
        "replay": "replay",
        "score": "score",
    },
    "Look after the installation and the store": {
        "doctor": "doctor",
        "uninstall": "install",
        **dict.fromkeys(("export", "import", "consolidate", "merge"), "upkeep"),
        "forget": "holds",
        "leaks": "leaks",
    },
    "Connect a browser, a team or an agent": {
        name: name for name in ("serve", "token", "sync", "mcp", "hook")
    },
    "Predict and check a risky action, such as a deploy": {
        "run": "run",
        **dict.fromkeys(
            ("predict", "observe", "remember", "met", "decide", "believe", "closeout"), "packets"
        ),
        "runs": "runs",
        "protocol": "protocol",
    },
}
_FILES = {name: file for section in _SECTIONS.values() for name, file in section.items()}
# On Windows, Click expands `*`, `~`, `$NAME` and `%NAME%` in every argument, even a quoted one. That suits
# paths, but these commands take sentences and command lines.
_TAKE_TEXT = frozenset({"run", "teach", "draft", "met", "decide", "believe", "retry"})


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_FILES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _FILES:
            return None
        module = import_module(f"hotstove.cli.{_FILES[cmd_name]}")
        return next(
            each
            for each in vars(module).values()
            if isinstance(each, click.Command) and each.name == cmd_name
        )

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        """Click suggests only commands that are already imported, and none of ours is."""
        if args[0] not in _FILES and not ctx.resilient_parsing:
            from difflib import get_close_matches

            if close := get_close_matches(args[0], _FILES, 1):
                ctx.fail(f"No such command {args[0]!r}. Did you mean {close[0]!r}?")
        return super().resolve_command(ctx, args)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, names in _SECTIONS.items():
            found = [command for name in names if (command := self.get_command(ctx, name))]
            with formatter.section(title):
                formatter.write_dl([(f"{each.name:<11}", each.get_short_help_str(200)) for each in found])

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (click.ClickException, click.exceptions.Exit, click.Abort, BrokenPipeError, EOFError):
            raise
        except Exception as error:
            _report(error, f"hotstove {ctx.invoked_subcommand}")
            ctx.exit(2 if isinstance(error, InputError) else 1)


def _report(error: Exception, where: str) -> None:
    from hotstove.cli.output import warn
    from hotstove.messages.fault_log import log_fault, log_path

    if isinstance(error, HotstoveError | OSError):
        warn(f"Error: {error}", "red")
        if isinstance(error, StoreError) and error.mend:
            warn(error.mend)
    else:
        log_fault(where, error)
        warn(
            f"Error: a fault in hotstove ({type(error).__name__}: {error}). It is logged in {log_path()}.",
            "red",
        )


@click.group(
    cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100}
)
@click.version_option(package_name="hotstove", prog_name="hotstove")
def commands() -> None:
    """A failure memory for AI agents. Each command has its own --help."""


def main() -> None:
    # Python gives a pipe on Windows a code page that lacks most characters. Agents read UTF-8.
    encoding = "utf-8" if sys.platform == "win32" and "PYTHONIOENCODING" not in os.environ else None
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(encoding=encoding, errors="replace")
    commands(prog_name="hotstove", windows_expand_args=_TAKE_TEXT.isdisjoint(sys.argv[1:2]))
