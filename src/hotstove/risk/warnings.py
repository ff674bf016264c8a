"""Tells what a paragraph warns against from what it recommends. In doubt, it recommends."""

import re

from hotstove.risk.markdown import SPAN

_VERB = r"(?:run|use|try|execute|call|type|pass|add|do)"
_WARNS = re.compile(
    r"\b(?:never|(?:do|must|should|may)(?: not|n'?t)|(?<!to )avoid|no need|instead of|rather than"
    rf"|under no circumstances|ask (?:\w+ ){{0,2}}before|(?:not|without(?= using| {SPAN}))(?= (?:with |using )?{SPAN}))(?!\w)"
)
# After these, a "not" urges: "Do not forget to run", "Never skip `make clean`".
_URGES = re.compile(
    r" (?:\w+ )?(?:forget|hesitate|fail|neglect|miss|mind|worry|afraid|scared|delay|postpone|put off|think twice|hurts?"
    rf"|not|avoid|refuse|(?:skip|omit|leave out|stop)\w*(?= (?:\w+ ){{0,3}}{SPAN}| running))\b"
)
_CONDITION = re.compile(r"\b(?:if|when|whenever|unless|why|that|which|because|since)\b[^,.;:!?]*$")
_LIST = re.compile(rf"{SPAN}(?:, {SPAN}){{0,20}},? (?:or|nor|and) {SPAN}")
_ENDS = re.compile(
    rf"[.;!?,](?=\s|$)|:(?=\s(?!{SPAN})|$)|[—–|()]| --? "
    r"|\b(?:but|so|just|then|instead|without|until|unless|before|except|other than|always|please|simply)\b"
    rf"|(?<!\bor )(?<!\bnor )(?<!\bto )(?<!never )(?<!not )(?<!n't )(?!do not)\b{_VERB}\b"
)
_OWN_VERB = re.compile(
    rf"(?:, (?:ever|under any \w+|for any reason),| ever| just| simply| blindly| be)*(?: {_VERB}\b)?"
)
_FORBIDDEN = re.compile(
    rf"{SPAN} (?:(?:must|should) (?:never|not) be (?:run|used)|is (?:forbidden|not allowed|never allowed))\b"
)
_INTRODUCES = re.compile(
    rf"(?:^|[.!?] )(?:(?:never|do not|don't) {_VERB}|avoid(?: running| using)?)"
    r"(?: any of)?(?: this| these| the following)?(?: commands?)?:$"
)


def recommended(words: str) -> str:
    """The words, with a semicolon for each character that is part of a warning. Nothing else moves."""
    lowered = _lowered(words)
    lowered = _LIST.sub(lambda found: found[0].replace(",", " "), lowered)
    kept, end = list(words), 0
    for warning in _WARNS.finditer(lowered):
        start = warning.start()
        if start < end:
            continue
        if urges := _URGES.match(lowered, warning.end()):
            end = urges.end()
        elif warning[0].startswith("do") and _CONDITION.search(lowered[max(0, start - 40) : start]):
            continue
        else:
            verb = _OWN_VERB.match(lowered, warning.end())
            ending = _ENDS.search(lowered, verb.end() if verb else warning.end())
            end = ending.start() if ending else len(words)
            if next_line := re.search(r"\n[A-Z]", words[start:end]):
                end = start + next_line.start()
            kept[start:end] = ";" * (end - start)
            if ending and ending[0] == "without":  # "never push without `X`" recommends it
                end = ending.end()
    for found in _FORBIDDEN.finditer(lowered):
        kept[found.start()] = ";"
    return "".join(kept)


def introduces_a_warning(words: str) -> bool:
    """Whether it ends like "Never run these:", so that the next block or list is no advice."""
    return bool(_INTRODUCES.search(_lowered(words)[-200:]))


def _lowered(words: str) -> str:
    """Of the same length, which `str.lower` does not promise."""
    return "".join(each.lower()[0] for each in words).replace("’", "'").replace("\n", " ")
