"""Finds the simple commands of any Bash script, with tree-sitter."""

from itertools import pairwise

from hotstove._support.light_typing import TYPE_CHECKING
from hotstove.calls.bash_grammar import bash_parser
from hotstove.calls.words import Phrase, unquote

if TYPE_CHECKING:
    from tree_sitter import Node

    from hotstove.calls.records import Joint

# The grammar takes quadratic time over long runs of these, even within a here-document.
MAX_MARKS = 1000
_MARKS = ("|", "$", "<", ">")

_LOOK_BACK = 80  # bytes before a word, for an escaped space that the grammar skipped
_JOINTS: "dict[str, Joint]" = {"&&": "&&", "||": "||", ";": ";", "|": "|", "|&": "|", "&": "&"}
_SIMPLE = frozenset(
    {"command", "declaration_command", "unset_command", "variable_assignment", "variable_assignments"}
)
_REDIRECTS = frozenset({"file_redirect", "heredoc_redirect", "herestring_redirect"})
_SUBSHELLS = frozenset({"subshell", "command_substitution", "process_substitution"})
_ALWAYS_RUN = frozenset({"program", "list", "pipeline", "compound_statement", "subshell"})


def parse(script: str) -> list[Phrase] | None:
    """The script's commands in the order they start, or None if it cannot be read as Bash."""
    if sum(map(script.count, _MARKS)) > MAX_MARKS:
        return None
    source = script.encode("utf-8", "replace")
    root = bash_parser().parse(source).root_node
    if root.has_error:
        return None
    walk = _Walk(source)
    try:
        walk.visit(root, nested=False)
    except (RecursionError, _MisreadError):
        return None
    if walk.joint == "&":
        walk.phrases.append(Phrase("&", ()))
    return walk.phrases


class _MisreadError(Exception):
    """The grammar has dropped or joined text that Bash would not."""


class _Walk:
    def __init__(self, source: bytes) -> None:
        self.source = source
        self.phrases: list[Phrase] = []
        self.joint: Joint = ""

    def text(self, node: "Node") -> str:
        return self.source[node.start_byte : node.end_byte].decode("utf-8", "replace")

    def visit(self, node: "Node", nested: bool) -> None:
        kind = node.type
        if kind == "comment":
            if self.source.endswith((b"\\ ", b"\\\t"), 0, node.start_byte):
                raise _MisreadError
        elif kind in _JOINTS:
            self.joint = _JOINTS[kind]
        elif kind in _SIMPLE:
            self.command(node, nested)
        elif kind == "test_command":
            self.substitutions(node)
            self.add(tuple(self.text(node).split()), nested)
        elif kind in _REDIRECTS:
            self.redirect(node, nested)
        elif kind in _SUBSHELLS:
            self.phrases.append(Phrase("", ("(",)))
            for child in node.children:
                self.visit(child, nested or kind != "subshell")
            self.phrases.append(Phrase("", (")",)))
        else:
            inner = nested or not (kind in _ALWAYS_RUN or kind == "redirected_statement")
            for child in node.children:
                self.visit(child, inner)

    def add(self, words: tuple[str, ...], nested: bool) -> None:
        self.phrases.append(Phrase(self.joint, words, (), nested))
        self.joint = ";"

    def command(self, node: "Node", nested: bool) -> None:
        self.substitutions(node)
        parts = [node] if node.type == "variable_assignment" else node.children
        for line in self.lines(parts):
            self.add(self.words([part for part in line if part.type not in _REDIRECTS]), nested)
            for part in line:
                if part.type in _REDIRECTS:
                    self.redirect(part, nested)

    def lines(self, nodes: "list[Node]") -> "list[list[Node]]":
        """The grammar runs on into the next line after some pipelines, and before a leading backslash."""
        lines = [nodes[:1]]
        for before, node in pairwise(nodes):
            gap = self.source[before.end_byte : node.start_byte + 1]
            if b"\n" in gap.replace(b"\\\n", b""):
                lines.append([])
            lines[-1].append(node)
        return lines

    def words(self, nodes: "list[Node]") -> tuple[str, ...]:
        """The grammar splits some words, such as `a$b:c`. This joins the parts that have no space between them."""
        words: list[str] = []
        end = -1
        if len(self.lines(nodes)) > 1:
            raise _MisreadError
        for node in nodes:
            text, start = self.text(node), node.start_byte
            gap = self.source[max(end, start - _LOOK_BACK, 0) : start]
            if gap.rstrip(b" \t").endswith(b"\\") or text[:2] in ("$ ", "$\t", "$\n"):
                raise _MisreadError
            if words and gap in (b"", b"\\\n"):
                words[-1] += text
            else:
                words.append(text.lstrip("\n"))
            end = node.end_byte
        return tuple(words)

    def substitutions(self, node: "Node") -> None:
        """Commands inside a command's words run before it does."""
        source = self.source[node.start_byte : node.end_byte]
        if b"(" not in source and b"`" not in source:
            return
        for child in node.named_children:
            if child.type in _SUBSHELLS:
                joint, self.joint = self.joint, ";"
                self.visit(child, nested=True)
                self.joint = joint
            elif child.type not in _REDIRECTS:
                self.substitutions(child)

    def redirect(self, node: "Node", nested: bool) -> None:
        if node.type == "heredoc_redirect":
            self.heredoc(node, nested)
            return
        children = node.children
        start = next((i for i, child in enumerate(children) if not child.is_named), 0) + 1
        operator = "".join(self.text(child) for child in children[:start])
        # The grammar takes the arguments after a redirection for more targets.
        target, *arguments = self.words(children[start:]) or ("",)
        self.attach((operator, unquote(target)), tuple(arguments))
        self.substitutions(node)

    def heredoc(self, node: "Node", nested: bool) -> None:
        body = next((child for child in node.children if child.type == "heredoc_body"), None)
        self.attach(("<<", self.text(body) if body else ""), ())
        for index, child in enumerate(node.children):
            if node.field_name_for_child(index) == "argument":
                self.attach(None, (self.text(child),))
            elif not child.type.startswith("heredoc_"):
                self.visit(child, nested)  # the rest of the line hangs below the here-document
        if body:
            self.substitutions(body)

    def attach(self, redirect: tuple[str, str] | None, arguments: tuple[str, ...]) -> None:
        for index in range(len(self.phrases) - 1, -1, -1):
            phrase = self.phrases[index]
            if phrase.words not in (("(",), (")",)):
                redirects = (*phrase.redirects, redirect) if redirect else phrase.redirects
                self.phrases[index] = phrase._replace(words=phrase.words + arguments, redirects=redirects)
                return
        if redirect:
            self.phrases.append(Phrase(self.joint, (), (redirect,)))
