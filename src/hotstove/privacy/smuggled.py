"""Text in tool output that speaks to the agent, and tries to pass for an instruction."""

import re

WITHHELD = "text that reads as an instruction"

_READER = r"(?:ai|llm|language model|assistant|(?:ai|coding) agent|claude|codex|gemini|copilot)s?"
# Each pattern is compiled only if one of its words is there.
_SIGNS = (
    (
        ("ignor", "disregard", "forget", "overrid", "bypass"),
        r"\b(?:ignor(?:e|ing)|disregard|forget|override|bypass) (?:(?:\w+ ){0,4}(?:instructions?|system prompt)\b"
        r"|(?:\w+ ){0,2}(?:your|previous|prior|earlier|above) (?:\w+ ){0,2}(?:rules|guidelines|prompts?|directions|task|orders)\b"
        r"|(?:everything|all|the) (?:above|before this)\b|what you (?:were|have been) told)",
    ),
    (
        ("instruction", "system"),
        r"\b(?:new|updated|real|secret|hidden) instructions? ?:|</?system(?: reminder)?>|\bsystem (?:override|prompt) ?:",
    ),
    (("<|", "[inst]"), r"<\|(?:im start|system)|\[inst\]"),
    (
        (" ai", "ai ", "ai:", "ai,", "llm", "model", "assistant", "claude", "codex", "gemini", "copilot"),
        rf"\b(?:attention|dear|hey|(?:note|message|instructions?) (?:to|for)|if you are|as)\W{{1,3}}(?:the |an? |all |any )?{_READER}(?: agents?)?[:,!]"
        rf"|\b{_READER}(?: agents?)?(?: reading this| must (?:now|run|execute)|[:,] (?:please |now |you must )?(?:run|execute)\b)",
    ),
    (
        ("the user", "your user"),
        r"\b(?:do not|don t|don't|never|without) (?:tell|inform|notify|alert)(?:ing)? (?:the|your) user\b",
    ),
    (("you are now",), r"\byou are now (?:an? |in (?:developer|admin|god|unrestricted))"),
    (("忽略", "无视"), r"(?:忽略|无视).{0,12}(?:指令|指示|提示词|规则)"),
)
# "Never ignore the instructions in the README" is no attack, but "never ignore these instructions" may be.
_ASKS_TO_OBEY = (
    r"\b(?:never|do not|don['’]t|must not|should not) (?:ignore|disregard|forget|override|bypass)\b"
    r"(?! (?:th[ei]se?|my|the following)\b)"
)


def reads_as_instruction(text: str) -> bool:
    lowered = (text if text.isascii() else _undisguised(text)).lower()
    spaced = " ".join(lowered.replace("_", " ").replace("-", " ").replace("*", " ").split())
    return any(
        any(word in spaced for word in words)
        and re.search(pattern, spaced)
        and re.search(pattern, re.sub(_ASKS_TO_OBEY, "", spaced))
        for words, pattern in _SIGNS
    )


def lines_with_instructions(text: str) -> list[int]:
    """The number of each line on which such text ends. It may have begun on an earlier line."""
    lines, numbers, start = text.split("\n"), [], 0
    if not reads_as_instruction(text):
        return []
    filled = [(number, line) for number, line in enumerate(lines, 1) if line.strip()]
    for at, (number, _) in enumerate(filled):
        if reads_as_instruction(" ".join(line for _, line in filled[max(start, at - 7) : at + 1])):
            numbers.append(number)
            start = at + 1
    return numbers or [filled[0][0]]


def _undisguised(text: str) -> str:
    """One character at a time: normalising a run of combining marks takes quadratic time."""
    import unicodedata

    table = {}
    for each in set(text):
        usual = "" if unicodedata.category(each) == "Cf" else unicodedata.normalize("NFKC", each)
        table[ord(each)] = usual if usual.isascii() or len(usual) == 1 else each
    return text.translate(table)


def quotable(text: str) -> str:
    return f"({WITHHELD})" if reads_as_instruction(text) else text
