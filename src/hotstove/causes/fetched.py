"""Text that a call fetched for the agent to read. A comment that quotes an error is not a failure of the call."""

import re

from hotstove.calls.goals import purpose_of
from hotstove.calls.known_programs import has_trait
from hotstove.calls.programs import ANY_SHELL, asks_for_help, names, plain_name, speaker_of
from hotstove.calls.records import Command
from hotstove.causes.text import clean

_FETCHING = names("api graphql query read cat tail history events comments")
_SHORT_REPLY = 1_000
_JSON_TEXT = r'"([\w@.-]{1,60})": ?"(?:[^"\\\n]|\\.)*"?'
_PARAGRAPH = r"<(?:p|li|td|span|div)\b[^<>\n]{0,200}>[^<\n]*"
_FILTER_FAILED = ('File "<string>"', "[eval]", "-e:1", "at -e line")
_ERROR_FIELD = r"(?i)err|message|msg|detail|reason|status|code|exception|fault|level|severity"
_ERROR_LABEL = r"(?i)\W{0,3}(?:[\w./-]{1,40}: |error\b|fatal\b|usage\b|HTTP \d|unknown |cannot |could not |failed to |unable to )"
_REPLY_STATUS = r"(?:< )?HTTP/[\d.]+ \d|(?i:(?:< )?retry-after:|.{0,200}<title>(?:error )?[45]\d\d )"


def fetches_text(command: Command) -> bool:
    """Whether the command prints what a service or database holds: `gh api`, `curl`, `tracker show 12`."""
    if has_trait(command.program, "http") or has_trait(command.program, "downloads"):
        return True
    if has_trait(command.program, "database"):
        return any(word.lower().startswith("select ") for word in command.argv)
    purpose = purpose_of(command)
    asks = purpose.reports or not _FETCHING.isdisjoint(purpose.head.split()[1:])
    return asks and not asks_for_help(command)


def without_fetched_text(commands: tuple[Command, ...], active: list[Command], output: str) -> str:
    """The part of a successful call's output in which its `active` commands may have reported a failure."""
    text = _without_data(commands, clean(output))
    fetching = [command for command in active if fetches_text(command)]
    picked = any(map(_picks_fields, commands))
    if any(command not in fetching and not _is_filter(command) for command in active) or not fetching:
        return _labelled_lines(text) if picked and len(active) == 1 else text
    if any(map(_is_filter, active)) and any(sign in text for sign in _FILTER_FAILED):
        return text
    if not picked and _may_be_an_error(text, any(has_trait(each.program, "http") for each in fetching)):
        return text
    return _signed_lines(commands, text, with_status=not picked)


def _without_data(commands: tuple[Command, ...], text: str) -> str:
    """Blanks out the fields of JSON data, and the call's own sentences, such as a commit's message."""
    for command in commands:
        for word in command.argv[1:] if command.joint != "||" else ():
            if word.count(" ") > 1:
                text = text.replace(word, "…")
    return re.sub(_PARAGRAPH, "", re.sub(_JSON_TEXT, _only_errors, text))


def _labelled_lines(text: str) -> str:
    if "Traceback" in text:
        return text
    return "\n".join(line for line in text.split("\n") if re.match(_ERROR_LABEL, line))


def _may_be_an_error(text: str, is_http: bool) -> bool:
    """A failed request gives one short reply. A program that fails prints its error in place of the data."""
    is_list = text.startswith("[") or text.count('"message"') > 1
    if (is_http or text.startswith("{")) and not is_list and len(text) <= _SHORT_REPLY:
        return True
    return not is_http and (bool(re.match(_ERROR_LABEL, text)) or text.startswith("Traceback"))


def _signed_lines(commands: tuple[Command, ...], text: str, with_status: bool) -> str:
    """The lines that start with the name of one of the call's programs, or give a reply's HTTP status."""
    speakers = {command.program for command in commands} | {"parse error"}
    called = {word for command in commands for word in (*command.wrappers, *command.argv[:1])}
    return "\n".join(
        line
        for line in text.split("\n")
        if (": " in line and speaker_of(line) in speakers)
        or (speaker_of(line) in ANY_SHELL and not called.isdisjoint(line.split(": ")))
        or (with_status and re.match(_REPLY_STATUS, line))
    )


def _only_errors(field: re.Match[str]) -> str:
    return field[0] if re.search(_ERROR_FIELD, field[1]) else f'"{field[1]}": ""'


def _is_filter(command: Command) -> bool:
    """`| python -c …` and `| python -m json.tool` only rework what was fetched."""
    is_inline = has_trait(plain_name(command.program), "interpreter") and bool(command.argv[1:])
    return command.joint == "|" and (
        "json.tool" in command.argv or (is_inline and purpose_of(command).inline)
    )


def _picks_fields(command: Command) -> bool:
    """Whether it prints chosen fields of the data. A server's error would not be among them."""
    if _is_filter(command):
        return "json.tool" not in command.argv
    if command.program not in ("jq", "yq") and "--jq" not in command.argv:
        return False
    return any(word[:1] != "-" and word != "." for word in command.argv[1:])
