"""PowerShell spreads an error over many lines. This puts each on one, as `Speaker: message`."""

import re

_WIDTHS = (79, 80, 119, 120)  # at which a console breaks a line within a word
_MAX_MESSAGE = 8  # lines
_SOURCE = r"At (?:line:\d+|.{1,300}:\d+) char:\d+ *$"


def unfold(text: str) -> str:
    lines = text.split("\n")
    return "\n".join(_unfold_5(lines) if "+ CategoryInfo" in text else _unfold_7(lines))


def _unfold_7(lines: list[str]) -> list[str]:
    """`Speaker:`, `Line |`, the source, its underline, and the message behind bars."""
    result: list[str] = []
    in_view = False
    for line in lines:
        margin, bar, rest = line.partition("|")
        if line.strip() == "Line |" and result:
            result[-1] = result[-1].partition(": ")[0].rstrip(": ") + ":"
            in_view = True
        elif not (in_view and bar and not margin.strip(" 0123456789")):
            result.append(line)
            in_view = False
        elif not margin.strip() and rest.strip(" ~"):
            result[-1] += " " + rest.strip()
    return result


def _unfold_5(lines: list[str]) -> list[str]:
    """The wrapped message, `At line:1 char:1`, the source and the category. A parser's message is third."""
    result: list[str] = []
    start = 0  # where the text since the last error begins
    source = -1  # where this error's source was
    in_details = False
    for line in lines:
        if line.lstrip().startswith("+ CategoryInfo"):
            if "ParserError" in line and 0 <= source < len(result):
                result[source:] = ["ParserError: " + _joined(result[source:])]
            else:
                _join_message(result, max(start, len(result) - _MAX_MESSAGE), "RemoteException" in line)
            start, source, in_details = len(result), -1, True
        elif in_details and line.startswith("   "):
            continue
        elif re.match(_SOURCE, line):
            source, in_details = len(result) if source < 0 else source, False
        elif source < 0 or not line.startswith("+ "):
            result.append(line)
            in_details = False
    return result


def _join_message(lines: list[str], start: int, from_program: bool) -> None:
    for index in range(len(lines) - 1, start - 1, -1):
        speaker, colon, _ = lines[index].partition(" : ")
        if colon and (" " not in speaker or "\\" in speaker):
            message = _joined(lines[index:]).partition(" : ")[2]
            # PowerShell also formats whatever a program writes to standard error as an error of its own.
            lines[index:] = [message if from_program else f"{speaker}: {message}"]
            return


def _joined(lines: list[str]) -> str:
    return "".join(line if line.endswith(" ") or len(line) in _WIDTHS else line + " " for line in lines)
