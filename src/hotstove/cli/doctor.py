"""`hotstove doctor`."""

import click

from hotstove.cli.common import json_option
from hotstove.cli.output import print_json, say, styled
from hotstove.installing.checkup import check_everything
from hotstove.messages.wording import count

_STYLES = {"ok": "green", "warning": "yellow", "fault": "red"}


@click.command()
@json_option
def doctor(as_json: bool) -> None:
    """Try each installed hook, check the store, and say how to mend what is wrong."""
    findings = check_everything()
    faults, warnings = (sum(each.status == status for each in findings) for status in ("fault", "warning"))
    if as_json:
        print_json({"ok": not faults, "findings": [each._asdict() for each in findings]})
    else:
        for each in findings:
            say(styled(f"{each.status:<9}", _STYLES[each.status]) + styled(f"{each.subject}: {each.text}"))
            if each.mend:
                say(f"{'':<9}{each.mend}")
        say(f"\n{count(faults, 'fault')} and {count(warnings, 'warning')}.", "bold")
    if faults:
        raise click.exceptions.Exit(1)
