"""Detects a success criterion that cannot fail, such as "the command completed"."""

import re

from hotstove.predictions import phrases
from hotstove.predictions.items import Item

_ONLY_ENDS = phrases.stems("complete completion finish done ran executed ended returned exited terminated")
_ONLY_PRAISES = phrases.stems(
    "work succeed success successful successfully ok okay fine good well expected properly"
)
_ANYTHING = phrases.stems(
    "command script job task step process action thing everything all something anything looks went goes"
)
_ALWAYS_SUCCEEDS = r"(?:^|\|\||;)\s*(?:true|:|exit 0|echo\b[^|&;]*)\s*$"


def cannot_fail(item: Item, action: str) -> bool:
    if item.check:
        kind, value, _ = item.check
        if kind == "output_matches":
            # A long pattern, or one with `{n}`, can backtrack for ever even on empty text and hang the server.
            is_small = len(value) <= 40 and "{" not in value
            return is_small and all(re.search(value, text) for text in ("", "\0"))
        return kind == "succeeds" and bool(re.search(_ALWAYS_SUCCEEDS, value))
    if re.fullmatch(r"(?:命令|脚本|任务)?已?(?:执行|运行)?(?:完成|完毕|结束|成功)了?。?", item.text):
        return True
    text = re.sub(r"(?i)\b(?:with no|without|no)(?: any)? (?:errors?|problems?|issues?)\b", "fine", item.text)
    said = phrases.stems(text) - _ANYTHING - {"it", "run", "runs"}
    about_the_end = not said.isdisjoint(_ONLY_ENDS)
    return not said - _ONLY_ENDS - _ONLY_PRAISES - (phrases.stems(action) if about_the_end else set())
