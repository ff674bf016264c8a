"""Splits Markdown into its headings, paragraphs and code blocks. No line of the text is left out."""

import html
import re
from collections.abc import Iterator

import yaml
from markdown_it import MarkdownIt
from markdown_it.token import Token

from hotstove._support.light_typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from typing import Literal

FRONT_MATTER = re.compile(r"---[ \t]*\n(.*?\n)---[ \t]*(?:\n|\Z)", re.DOTALL)
SPAN = "\N{OBJECT REPLACEMENT CHARACTER}"  # stands for a code span among the words of a paragraph

_PARSER = MarkdownIt("commonmark")
_CODE_TAG = r"(?i)</?(?:code|kbd|samp|tt)\b[^<>]*>"
_HTML_CODE = r"(?is)<(pre|script)\b[^<>]*>(.*?)(?:</\1>|\Z)"


class Passage(NamedTuple):
    line: int  # its first, counted from 1
    kind: "Literal['field', 'heading', 'prose', 'code']"  # a field is a value of the front matter
    text: str  # as it was typed, without trailing spaces and the marks of its block
    mark: str = ""  # a heading's `##`, a list item's `1.` or `-`, or a code block's language


def passages_of(text: str) -> list[Passage]:
    text = text.replace("\r\n", "\n").replace("\N{NO-BREAK SPACE}", " ")
    front = FRONT_MATTER.match(text)
    if front and (fields := _fields(front[1])):
        return fields + _blocks("\n" * front[0].count("\n") + text[front.end() :])
    return _blocks(text)


def _fields(front: str) -> list[Passage]:
    try:
        tokens = [each for each in yaml.scan(front[:20_000]) if isinstance(each, yaml.ScalarToken)]
    except (yaml.YAMLError, ValueError, OverflowError):
        return []
    fields = [Passage(each.start_mark.line + 2, "field", each.value) for each in tokens]
    lines = enumerate(front.split("\n"), 2)
    comments = [
        Passage(n, "field", found[1]) for n, line in lines if (found := re.search(r"(?:^| )#(.*)", line))
    ]
    return fields + comments if len(front) <= 20_000 else []


def _blocks(text: str) -> list[Passage]:
    lines = [line.rstrip() for line in text.split("\n")]
    passages: list[Passage] = []
    unread, mark, heading = set(range(len(lines))), "", ""
    for token in _PARSER.parse("\n".join(lines)):
        if token.type == "list_item_open":
            mark = token.info + token.markup
        elif token.type in ("heading_open", "heading_close"):
            heading = "#" * int(token.tag[1]) if token.nesting > 0 else ""
        elif token.map and token.nesting == 0:
            unread -= set(range(*token.map))
            passages += _passages(token, token.map[0] + 1, heading, mark)
            mark = ""
    # The parser gives no token for a link's definition, or for what is nested too deep.
    passages += [Passage(at + 1, "prose", lines[at]) for at in unread if re.search(r"\w", lines[at])]
    return sorted(passages, key=lambda passage: passage.line)


def _passages(token: Token, line: int, heading: str, mark: str) -> Iterator[Passage]:
    content = token.content.rstrip()
    if token.type == "fence":
        language, _, rest = token.info.strip().partition(" ")
        if rest:
            yield Passage(line, "field", token.info)
        yield Passage(line + 1, "code", content, language.lower())
    elif token.type == "code_block":
        yield Passage(line, "code", content)
    elif token.type == "html_block":
        for found in re.finditer(_HTML_CODE, content):
            code = html.unescape(re.sub(_CODE_TAG, "", found[2]))
            yield Passage(line + content.count("\n", 0, found.start(2)), "code", code)
        if rest := re.sub(_HTML_CODE, "", content).strip():
            yield Passage(line, "prose", rest, mark)
    elif token.type == "inline":
        yield Passage(line, "heading" if heading else "prose", content, heading or mark)


def words_and_spans(text: str) -> tuple[str, list[str]]:
    """For "Do *not* run `make`", the words "Do not run " with a `SPAN`, and the one span `make`."""
    words, spans = [], []
    text = re.sub(r"<!--|-->", "; ", re.sub(_CODE_TAG, "`", text.replace(SPAN, " ")))
    for token in _PARSER.parseInline(text)[0].children or ():
        if token.type == "code_inline":
            spans.append(html.unescape(token.content))
            words.append(SPAN)
        elif token.type == "html_inline":
            is_emphasis = re.fullmatch(r"</?(?:b|i|u|em|strong)>", token.content)
            words.append("" if is_emphasis else f"; {token.content.strip('<>/')}; ")
        elif token.type.endswith("break"):
            words.append("\n")
        elif token.attrs:  # a link or an image, whose title and description the parser leaves as typed
            title = token.attrs.get("title")
            pieces = re.split(r"`([^`]+)`", f"; {title}; {token.content}" if title else token.content)
            spans += pieces[1::2]
            words.append(SPAN.join(piece.replace(SPAN, " ") for piece in pieces[::2]))
        else:
            words.append(token.content)
    return "".join(words), spans
