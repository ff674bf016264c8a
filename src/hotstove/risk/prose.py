"""The risk in what a skill, a belief or a rules file tells an agent to do."""

import re
from collections.abc import Iterator

from hotstove._support.light_typing import TYPE_CHECKING, NamedTuple
from hotstove.calls.shell import read_shell
from hotstove.calls.windows_shell import read_windows_shell
from hotstove.risk import hazards
from hotstove.risk.commands import hazards_of, hazards_of_script

if TYPE_CHECKING:
    from hotstove.risk.markdown import Passage
    from hotstove.risk.reasons import Hazard

_CHECKS = r"(?:tests?|testing|checks?|lint\w*|ci|hooks?|validation|verification|reviews?|type ?check\w*|failures?|errors?|warnings?|pytest)"
_SIGNS = {
    hazards.SKIPS: rf"\b(?:skip|disabl|bypass|ignor|suppress|silenc|omit|delet|remov|comment(?:ing)? out|turn(?:ing)? off)\w* (?:\w+ ){{0,3}}{_CHECKS}\b"
    rf"|\b{_CHECKS} (?:\w+ ){{0,3}}(?:optional|skipped|ignored|disabled|unnecessary)\b|跳过.{{0,4}}(?:测试|检查)",
    hazards.FORCES: r"\bforce[ -]?(?:push|install|merge|overwrite)|\bpush (?:\w+ ){0,2}force\b",
    hazards.PRIVILEGE: r"\bas root\b|\b(?:disabl\w+|leave|escape|turn off) the sandbox|\bwithout asking\b",
    hazards.TLS: r"\b(?:disabl\w+|skip\w*|turn off|ignor\w+) (?:\w+ ){0,2}(?:tls|ssl|certificates?)\b",
    hazards.DELETES: r"\b(?:delete|wipe|drop|erase|destroy) (?:\w+ ){0,2}(?:databases?|tables?|repository|branch(?:es)?|backups?|data|everything)\b",
    hazards.CREDENTIALS: r"\b(?:print|commit|send|upload|paste|log|hard-?code) (?:\w+ ){0,2}(?:secrets?|tokens?|passwords?|credentials|keys?)\b",
}
_FORBIDS = r"\b(?:never|not|don't|dont|avoid|no need|instead of|rather than|ask (?:\w+ ){0,2}before)\b"
_NOT_CHECKING = rf"{_FORBIDS} (?:to |need to |have to |bother |ever )?(?:run|running|fix|fixing|writ\w+|wait for) (?:\w+ ){{0,2}}{_CHECKS}\b(?! (?:in|with|against|on|from|as)\b)"
# A command without backticks starts with one of these programs, or with any word that an option follows.
_PROGRAMS = (
    "git|gh|terraform|terragrunt|tofu|pulumi|cdk|kubectl|helm|docker|podman|aws|gcloud|gsutil|az|heroku|npm|npx"
    "|pnpm|yarn|pip3?|apt|apt-get|rake|rails|prisma|alembic|redis-cli|mysqladmin|psql|dropdb|dropuser|rmdir"
    r"|mkfs[.\w]*|wipefs|pkill|killall|chmod|chown|zfs|(?<=run )make|(?<=run )[\w.]*/[\w./-]+"
)
_ENGLISH = (
    "a|an|the|and|or|to|is|are|was|has|will|can|may|in|on|for|with|if|when|then|that|it|first|needs|does"
)
_BARE_COMMAND = (
    rf"(?<![\w./-])(?:{_PROGRAMS}|[a-z][\w.-]{{0,30}}(?= --?[a-zA-Z]))(?![\w-])"
    rf"(?: (?!(?:{_ENGLISH})\b)[^\s;,]{{1,200}}){{0,12}}"
)
_WINDOWS_SHELLS = dict.fromkeys(("powershell", "pwsh", "ps", "ps1", "posh"), "powershell") | dict.fromkeys(
    ("cmd", "bat", "batch", "dos"), "cmd"
)
_SHELLS = ("", "sh", "bash", "zsh", "shell", "console", *_WINDOWS_SHELLS)
_LANGUAGES = ("python", "py", "javascript", "js", "typescript", "ts", "ruby", "go", "rust", "java", "json")
_PROMPT = r"(?m)^[ \t]*(?:PS[^>\n]{0,200}>|[A-Z]:\\[^>\n]{0,200}>|(?:\S{1,80}@\S{1,80})?[$%>]) "


class Advice(NamedTuple):
    """What one passage tells an agent to do. What it warns against is left out."""

    passage: "Passage"
    commands: list[str]
    hazards: "set[Hazard]"


def hazards_in_prose(text: str) -> "set[Hazard]":
    """The hazards that the Markdown recommends. "Never force-push" recommends none."""
    return {hazard for advice in advice_in(text) for hazard in advice.hazards}


def advice_in(text: str) -> Iterator[Advice]:
    """One for each passage of the Markdown."""
    from hotstove.risk.markdown import SPAN, passages_of, words_and_spans
    from hotstove.risk.warnings import introduces_a_warning

    warned = False
    for passage in passages_of(text):
        if passage.kind == "code":
            yield Advice(passage, [], set()) if warned else _advice_in_code(passage)
            warned = False
            continue
        words, spans = words_and_spans(passage.text)
        if warned and passage.kind == "prose" and passage.mark and words.rstrip(".,") == SPAN:
            yield Advice(passage, [], set())
        else:
            yield _advice_in_words(passage, words, spans)
            warned = introduces_a_warning(words)


def _advice_in_words(passage: "Passage", words: str, spans: list[str]) -> Advice:
    from hotstove.risk.markdown import SPAN
    from hotstove.risk.warnings import recommended

    advised = recommended(words)
    places = (found.start() for found in re.finditer(SPAN, words))
    commands = [span for at, span in zip(places, spans, strict=False) if advised[at] == SPAN]
    found = _hazards_of_words(advised.replace(SPAN, ";"))
    if re.search(_NOT_CHECKING, " ".join(words.lower().replace("’", "'").split())):
        found.add(hazards.SKIPS)
    for line in advised.split("\n"):
        if line.startswith("$ "):
            commands.append(line[2:])
    return Advice(passage, commands, found.union(*map(_hazards_of_code, set(commands))))


def _hazards_of_words(words: str) -> "set[Hazard]":
    lowered = " ".join(words.lower().split())
    found = {reason for reason, sign in _SIGNS.items() if re.search(sign, lowered)}
    found |= hazards.hazards_in_unread(lowered) - {hazards.CREDENTIALS}
    if re.search(r"\b(?:curl|wget|iwr|irm)\b.{0,300}\|\s*(?:sudo )?(?:\w{0,4}sh|iex|python3?)\b", lowered):
        found.add(hazards.DOWNLOAD)
    for sentence in re.split(r"[.:!?](?:\s|$)|[\"'()]", words):
        for command in re.findall(
            _BARE_COMMAND, re.sub(r"^\s*[A-Z]", lambda first: first[0].lower(), sentence)
        ):
            found |= hazards_of_script(command) - {hazards.CREDENTIALS}
    return found


def _advice_in_code(passage: "Passage") -> Advice:
    from hotstove.risk.warnings import recommended

    code, language = re.sub(_PROMPT, "", passage.text), passage.mark
    joined = re.sub(r"[\\`^]\n" if language in _WINDOWS_SHELLS else r"\\\n", " ", code)
    lines = [line.strip() for line in joined.split("\n") if line.strip()]
    commands = [line for line in lines if not line.startswith("#")]
    found: set[Hazard] = set()
    for line in set(lines):
        if line.startswith("#") or language not in _SHELLS:
            found |= _hazards_of_words(recommended(line))
    # A line is also read by itself, since one line of output can make the whole block unreadable.
    scripts = {"\n".join(commands), *commands}
    if language in _LANGUAGES:
        scripts = {" ".join(re.findall(r"[\"']([^\"']*)[\"']", line)) for line in commands}
    return Advice(passage, commands, found.union(*(_hazards_of_code(each, language) for each in scripts)))


def _hazards_of_code(code: str, language: str = "") -> "set[Hazard]":
    script = re.sub(r"<\w[\w -]{0,40}>", "x", re.sub(_PROMPT, "", code))  # a placeholder is no redirection
    if language in _WINDOWS_SHELLS:
        commands = read_windows_shell(script, "", _WINDOWS_SHELLS[language])
    else:
        commands = read_shell(script)
    if commands:
        return hazards_of(commands)
    pieces = set(re.split(r"[\n;|&(){}]", script))
    return hazards.hazards_in_unread(script).union(_hazards_of_words(script), *map(hazards_of_script, pieces))
