"""Finds the commands in a model's prose, whether or not it has put them in backticks."""

import html
import re

from hotstove._support.light_typing import NamedTuple
from hotstove.calls.known_programs import known
from hotstove.calls.programs import has_subcommands, names, plain_name

MAX_COMMAND = 300  # characters, of one that is not set as code

# As in Markdown, a span ends at as many backticks as opened it, and within its paragraph. Here it opens only
# before a word, so that a stray backtick does not swallow the start of the next span.
_SPAN = r"(?<!`)(?P<ticks>``+|`(?=\S)|`(?= [^`\n]+ `(?!\w)))(?!`)(?P<code>(?:.|\n(?!\s*\n))+?)(?<!`)(?P=ticks)(?!`)"
_CODE = re.compile(rf"{_SPAN}|<(?P<tag>code|kbd|samp|tt)>(?P<tagged>[^<]*)</(?P=tag)>")
_START = re.compile(r"(?<![\w./~$-])[\w./~][\w./~-]*")
_WORD = re.compile(r""" ?(?:"[^"\n]*"|'[^'\n]*'|[^\s"'`]+)""")
_TO_RUN = re.compile(r"(?i)\b(?:(?:re-?)?run|running|execute|invoke|try|type):? [*_\"'“‘]*$")
_ENGLISH = names(
    "a after again also an and are as at because before but by can does failed fails first for from has helps "
    "here if in instead is it may must needs not of on once only or passes rather should so succeeds that the "
    "then this to until was when which while will with without worked works"
)
_VERBS = names(
    "add apply build checkout ci clean clone commit compose config delete deploy destroy exec fetch init install "
    "lint merge migrate prune publish pull push rebase remove reset restart restore rm run start stash stop "
    "switch sync test uninstall update upgrade"
)


class Mention(NamedTuple):
    start: int
    end: int
    command: str


def commands_in(prose: str) -> list[Mention]:
    """In the order of the text. All that is set as code counts as a command."""
    found, start = [], 0
    for span in _CODE.finditer(prose):
        code = span["code"] or html.unescape(span["tagged"])
        found += [*_bare_commands(prose, start, span.start()), Mention(*span.span(), " ".join(code.split()))]
        start = span.end()
    return found + _bare_commands(prose, start, len(prose))


def _bare_commands(prose: str, start: int, end: int) -> list[Mention]:
    found = []
    while first := _START.search(prose, start, end):
        command = _up_to_the_english(prose, first.start(), min(end, first.start() + MAX_COMMAND))
        is_to_run = bool(_TO_RUN.search(prose, max(0, first.start() - 16), first.start()))
        if command and _is_a_command(command.split(), is_to_run):
            start = first.start() + len(command)
            found.append(Mention(first.start(), start, command))
        else:
            start = first.end()
    return found


def _up_to_the_english(prose: str, start: int, end: int) -> str:
    """`git reset --hard`, of "git reset --hard to fix it" and of "git reset --hard, then"."""
    at = start
    while (word := _WORD.match(prose, at, end)) and word[0].strip().rstrip(".,;:!?") not in _ENGLISH:
        if word[0][0] in "\"'" and prose[at - 1] != "=":
            break  # the quotation that the command stands in has ended
        if word[0].startswith((" (", " —", " –")):
            break
        bare = word[0] if word[0] in (" .", " ..") else re.sub(r"(?:[.,;:!?)”’]|\*\*)+$", "", word[0])
        at += len(bare)
        if bare != word[0]:
            break
    return prose[start:at].rstrip()


def _is_a_command(words: list[str], is_to_run: bool) -> bool:
    """Many programs are English words too, so "make sure" needs more than a name, and "make clean" has it."""
    program, following = plain_name(words[0]), "".join(words[1:2])
    entry, has_an_option = known(program), any(re.match(r"--?[A-Za-z]", word) for word in words[1:])
    if "/" in words[0]:
        return is_to_run or program.endswith(".sh")
    if not entry.names:
        return is_to_run and has_an_option
    if entry.wraps is not None and not has_an_option:  # "Run time grows" is no call of `time`
        return bool(known(plain_name(following)).names) or (
            program == "sudo" and (is_to_run or len(words) > 2)
        )
    return (
        is_to_run
        or bool(re.match(r"--?[A-Za-z]|[\w~.-]*[./]\w", following))
        or (has_subcommands(program) and (following in _VERBS or has_an_option))
    )
