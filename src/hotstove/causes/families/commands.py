"""Programs that are not installed."""

import re

from hotstove.calls.paths import basename
from hotstove.calls.programs import names
from hotstove.causes.records import Diagnosis
from hotstove.causes.rules import Hit, Rule

_DECLARING = names("declare export local typeset")
_LAUNCHERS = names("env xargs make nohup timeout sudo exec nice time find stdbuf")


def missing_command(hit: Hit, name: str = "") -> Diagnosis:
    name = name or hit.value
    if ("/" in name or "\\" in name) and not name.startswith(("/usr/", "/bin/")):
        path = hit.resolve(name.replace("\\", "/"))
        return hit.found("missing-path", path, path, word=name)
    # Only zsh puts the name last, and only zsh ties `path` to PATH.
    if "command not found: " in hit.line and _overwrites(hit, "path", name):
        return hit.found("shell-syntax", "a variable named path", word=name)
    if _overwrites(hit, "PATH", name):
        return hit.found("shell-syntax", "an overwritten PATH", word=name)
    return hit.found("missing-command", basename(name), basename(name), word=name)


def _overwrites(hit: Hit, variable: str, program: str) -> bool:
    """Whether the script gives the search path an unrelated value before it runs the program."""
    loop = re.search(rf"\bfor (?:\w+ )?{variable} in [^\n;]*[;\n]\s*do\b", hit.case.action.script)
    if loop and program in hit.case.action.script[loop.end() :]:
        return True
    overwritten = False
    for command in hit.case.action.commands:
        declared = command.argv[1:] if command.program in _DECLARING else ()
        values = [word for word in (*command.env, *declared) if word.startswith(f"{variable}=")]
        assigns = any(not re.search(r"(?i)\$\{?path\b|(?<![\w/])(?:/usr)?/bin\b", word) for word in values)
        if command.program == program and (overwritten or assigns):
            return True
        lasts = assigns and (not command.argv or bool(declared))
        overwritten = overwritten or lasts or (command.program == "read" and variable in command.argv)
    return False


def _launched(hit: Hit) -> Diagnosis | None:
    launcher, name = hit.groups
    if basename(launcher).partition("[")[0] not in _LAUNCHERS or "." in name.rstrip("0123456789."):
        return None
    if basename(launcher) == "find" and f"-exec {name}" not in hit.case.request:
        return None
    return missing_command(hit, name)


def _spawned(hit: Hit) -> Diagnosis | None:
    before = hit.before(400)
    if "_execute_child" not in before and "child_exception_type" not in before:
        return None
    return None if f"cwd='{hit.value}" in hit.case.request else missing_command(hit)


RULES = (
    Rule(
        "command not found",
        "not found",
        r"command not found: <w>|<w>: command not found(?!: )|(?:sh|\d): (?:exec: )?([^\s:]+): not found$"
        r"|^command <q> not found|<q>: executable file not found|executable <w> not found",
        missing_command,
    ),
    Rule("interpreter not found", "bad interpreter", r"<w>: bad interpreter: no such", missing_command),
    Rule(
        "program cannot be started",
        "enoent|cannot run program|failed to run command|failed to spawn|can't exec|fish: unknown command",
        r"spawn(?:sync)? <w> ENOENT|(?:cannot run program|can't exec) <q>.*no such"
        r"|failed to run command <q>: no such|failed to spawn:? <q>|unknown command:? <w>",
        missing_command,
    ),
    Rule(
        "Ruby cannot start the program",
        "no such file",
        r"in .(?:exec|spawn|system|popen|`)': .* - <w>",
        missing_command,
        also="(errno::",
    ),
    Rule("launcher cannot find the program", "no such file", r"^(\S+): <w>: no such file", _launched),
    Rule(
        "subprocess cannot find the program",
        "no such file",
        r"\[Errno 2\] no such file or directory: <q>",
        _spawned,
        also="[errno",
    ),
)
