"""Reads an outcome from a tool's text, for formats that any harness may write and that have no error flag."""

import json
import re

from hotstove._support.fields import (
    as_arguments,
    as_exit_code,
    as_mapping,
    as_text,
    content_text,
    unwrap_tool_result,
)
from hotstove._support.light_typing import Any
from hotstove.calls.action import read_action
from hotstove.calls.records import Outcome
from hotstove.calls.tools import family_of
from hotstove.causes.diagnose import diagnose
from hotstove.transcripts.reply_headers import never_ran, parse_reply

_CODES = ("exit_code", "exitCode", "returncode", "return_code")
_STREAMS = ("output", "output_head", "output_tail", "stdout", "stderr", "error", "exception_info")
_NEVER_RAN = re.compile(
    r"The user doesn't want to (?:proceed|take this action)|\[Request interrupted by user"
    r"|Command not executed|action was not executed|Your bash command contained syntax errors and was NOT"
    r"|Operation '.{0,200}' is not supported by this environment"
)
_ERROR = re.compile(
    r"\s*(?:(?:Error|ERROR|error|[A-Z]\w{0,60}(?:Error|Exception))[:(]|<tool_use_error>|\[ERROR\]"
    r"|Error (?:executing|calling|invoking|running|validating|occurred|while|in tool)\b"
    r"|An error occurred (?:while|during)|Traceback \(most recent call last\):|Unknown (?:tool|action)\b"
    r"|Tool (?:call|execution) failed|MCP error -?\d)"
)
_TIMED_OUT = re.compile(
    r"The last command <command>.*?</command> timed out and has been killed"
    r"|The command '.*?' was cancelled because it took more than|\s*EXECUTION TIMED OUT",
    re.DOTALL,
)
_TAGGED = re.compile(
    r"\s*(?:Observation: )?(?:<exception>(.*?)</exception>\s*)?<returncode>(-?\d{1,9})</returncode>",
    re.DOTALL,
)
_TRAILER = re.compile(
    r"\[(?:The command completed with|Command finished with) exit code (-?\d{1,9})[^\n]*\]"
    r"|\[exit_code\] (-?\d{1,9})|\[?Exit [Cc]ode:? (-?\d{1,9})\]?"
    r"|\[(?:Current working directory|Python interpreter): .*\]|\[metadata\] .*|Process Group PGID: .*|"
)
_FLAGGED = "[error] tool reported failure"


def result_text(content: object) -> str:
    return json.dumps(content, sort_keys=True) if isinstance(content, dict) else content_text(content)


def error_flag(*holders: dict[str, Any]) -> bool | None:
    """Whether these objects say that the call failed. None if they do not say."""
    for holder in holders:
        for key in ("is_error", "isError", "tool_result_is_error", "success"):
            if isinstance(flag := holder.get(key), bool):
                return flag != (key == "success")
        if holder.get("status") == "error":
            return True
    return None


def exit_code_in(*holders: dict[str, Any]) -> int | None:
    codes = (as_exit_code(holder.get(key)) for holder in holders for key in _CODES)
    return next((code for code in codes if code is not None), None)


def is_wrapped(text: str) -> bool:
    """Whether a message in the user's role is mini-swe-agent's report of a command."""
    if _TAGGED.match(text) or _TIMED_OUT.match(text):
        return True
    return "returncode" in as_arguments(text)


def outcome_of(
    tool: str, arguments: dict[str, Any], text: str, failed: bool | None = None, code: int | None = None
) -> Outcome | None:
    """Return None if the call never ran. `failed` and `code` come from other fields of the record."""
    if text.rstrip().endswith(_FLAGGED):
        text, failed = text.rstrip().removesuffix(_FLAGGED).rstrip(), True
    family = family_of(tool, arguments)
    if family == "shell":
        text, found = _unwrap(text, code, echoes_code="$?" in as_text(arguments.get("command")))
        code = found if code is None else code
    if code in (None, -1) and (_NEVER_RAN.match(text.lstrip()) or never_ran(text)):
        return None
    if code is not None:
        return Outcome(not (code or failed), None if code == -1 else code, text)
    if failed is None and family == "shell":
        failed = bool(_TIMED_OUT.match(text)) or _shell_failed(arguments, text)
    elif failed is None:
        failed = bool(_ERROR.match(text)) or (family != "read" and _is_error_object(as_arguments(text)))
    return Outcome(not failed, None, unwrap_tool_result(text, failed)[0])


def _is_error_object(value: dict[str, Any]) -> bool:
    """A larger object with a `status` or an `error` may just describe something that failed."""
    flag = error_flag(value)
    return len(value) <= 4 and (bool(value.get("error")) if flag is None else flag)


def _shell_failed(arguments: dict[str, Any], output: str) -> bool:
    """Judge a command that has no exit code by its output alone, as if a pipe had hidden the code."""
    if output.startswith(("Error: ", "<tool_use_error>")) or _is_error_object(as_arguments(output)):
        return True
    script = read_action("bash", arguments).script.rstrip()
    mask = "\ntrue" if "\n" in script.lstrip() else " | cat"  # no pipe can follow a here-document's last line
    return diagnose(read_action("bash", {"command": script + mask}), Outcome(True, 0, output)) is not None


def _unwrap(text: str, known: int | None, echoes_code: bool) -> tuple[str, int | None]:
    if tagged := _TAGGED.match(text):
        rest = text[tagged.end() :].lstrip()
        tags = ("output",) if rest.startswith("<output>") else ("output_head", "output_tail")
        parts = [rest.partition(f"<{tag}>")[2].rpartition(f"</{tag}>")[0].removeprefix("\n") for tag in tags]
        return "\n".join(filter(None, (*parts, tagged[1]))), int(tagged[2])
    wrapped = as_arguments(text)
    code = exit_code_in(wrapped, as_mapping(wrapped.get("metadata")))
    if code is not None and any(key in wrapped for key in _STREAMS):
        return "\n".join(filter(None, (as_text(wrapped.get(key)) for key in _STREAMS))), code
    if (reply := parse_reply(text)).output != text:
        return reply.output, reply.exit_code
    for output, code in (unwrap_tool_result(text, failed=True), _without_trailers(text)):
        is_its_own = echoes_code and not text.rstrip().endswith("]")
        if code is not None and known in (None, code) and not is_its_own:
            return output, code
    return text, None


def _without_trailers(text: str) -> tuple[str, int | None]:
    lines, code = text.split("\n"), None
    while lines and (trailer := _TRAILER.fullmatch(lines[-1])):
        if trailer.lastindex:
            if code not in (None, int(trailer[trailer.lastindex])):
                break
            code = int(trailer[trailer.lastindex])
        lines.pop()
    return "\n".join(lines), code
