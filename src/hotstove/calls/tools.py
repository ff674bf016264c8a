"""What kind of tool a name stands for, across hosts, and which of its arguments mean what."""

from hotstove._support.light_typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from hotstove.calls.records import Family, Shell

_NAMES: "dict[Family, str]" = {
    "read": "read readfile readtextfile fileread view viewfile openfile readmanyfiles readmultiplefiles "
    "getfileinfo notebookread viewimage",
    "search": "grep glob ls grepsearch searchfiles listdir listdirectory listfiles searchfilecontent "
    "findfiles filesearch codebasesearch websearch googlewebsearch",
    "write": "write writefile filewrite createfile writetofile",
    "edit": "edit editfile fileedit multiedit replace applypatch patch notebookedit strreplace "
    "strreplaceeditor strreplacebasededittool replaceinfile",
    "wait": "wait sleep job bashoutput taskoutput waitagent waitfor monitor",
    "note": "think updateplan todowrite todoread writetodos taskcreate taskupdate tasklist taskget",
}
_FAMILIES: "dict[str, Family]" = {name: family for family, names in _NAMES.items() for name in names.split()}

WINDOWS_SHELLS: "dict[str, Shell]" = {"powershell": "powershell", "pwsh": "powershell", "cmd": "cmd"}
COMMAND_ARGUMENTS = ("command", "cmd")
DIRECTORY_ARGUMENTS = ("workdir", "cwd", "dir_path", "directory", "working_directory", "workingDirectory")
LIMIT_ARGUMENTS = ("timeout", "timeout_ms", "timeoutMs", "timeout_seconds", "timeoutSeconds", "timeout_sec")
BACKGROUND_ARGUMENTS = ("run_in_background", "is_background", "background")
PATH_ARGUMENTS = (
    *("file_path", "filePath", "path", "absolute_path", "notebook_path", "target_file", "filename"),
    *("file", "dir_path", "dirPath"),
)
# They explain a call to a person. On an unknown tool they may be real arguments, so there they count.
COSMETIC_ARGUMENTS = frozenset(
    {"description", "explanation", "instruction", "justification", "reason", "summary", "thought"}
    | {"max_output_tokens", "yield_time_ms", "prefix_rule"}
)

_READING_VERBS = ("get", "list", "read", "search", "find", "lookup", "describe", "show", "view")
_CHANGING_VERBS = (
    "ack acquire add append apply approve archive assign cancel claim clean cleanup clear close consume convert "
    "copy create del delete destroy disable download drop edit enable erase exec execute fix flush format generate "
    "import increment init insert install kill lock mark merge migrate modify move overwrite patch pop post prune "
    "publish purge push put rebuild refactor refresh reindex reload remove rename repair replace reset restart "
    "restore rewrite run save send set start stop sub submit substitute swap sync toggle transform truncate "
    "unlock update upload upsert write"
)
_CHANGING_WORDS = frozenset(_CHANGING_VERBS.split()) | {"and", "or", "then", "n"}
# An argument with one of these words in its name brings something to write, or asks for a change.
_CHANGING_ARGUMENT_WORDS = frozenset(
    {"new", "replace", "replacement", "replacements", "repl", "rewrite", "substitute", "substitution", "edit"}
    | {
        "edits",
        "patch",
        "diff",
        "content",
        "contents",
        "write",
        "save",
        "create",
        "delete",
        "remove",
        "update",
    }
    | {"fix", "apply", "inplace", "destination", "dest"}
)
_OPERATION_ARGUMENTS = ("action", "operation", "op", "method", "mode")


def sounds_like_a_read(tool: str, arguments: dict[str, Any]) -> bool:
    """Whether an unknown tool only reads: `search_issues` does, `search_replace` does not. In doubt it writes."""
    if "hotstove" in tool:
        return True  # if asking our MCP server about a hold counted as a change, it would lift the hold
    words = _words(tool.rpartition("__")[2]) or [""]
    reads = words[0] in _READING_VERBS or words[-1] == "read"
    return reads and _CHANGING_WORDS.isdisjoint(words) and not asks_for_a_change(arguments)


def asks_for_a_change(arguments: dict[str, Any]) -> bool:
    """Whether an argument does, such as `replacement=""` or `mode="delete"`. `include_diff=True` does not."""
    for name, value in arguments.items():
        if value is None or value is False or name in PATH_ARGUMENTS:
            continue
        words = _words(str(name))
        if words[:1] != ["include"] and not _CHANGING_ARGUMENT_WORDS.isdisjoint(words):
            return True
        if name in _OPERATION_ARGUMENTS and not _CHANGING_WORDS.isdisjoint(_words(str(value))):
            return True
    return False


def _words(name: str) -> list[str]:
    """`find`, `replace` for `find_replace`, `findReplace` and `FIND-REPLACE`."""
    name = name[:100]
    spaced = (
        f" {letter}" if letter.isupper() and before.islower() else letter if letter.isalnum() else " "
        for before, letter in zip(f" {name}", name, strict=False)
    )
    return "".join(spaced).lower().split()


def family_of(tool: str, arguments: dict[str, Any]) -> "Family":
    family = _FAMILIES.get(tool.lower().replace("_", "").replace("-", ""))
    if family == "edit" and arguments.get("command") in ("view", "create"):
        return "read" if arguments["command"] == "view" else "write"
    if family:
        return family
    return "shell" if _is_script(arguments.get("command")) or _is_script(arguments.get("cmd")) else "other"


def _is_script(value: object) -> bool:
    if isinstance(value, list):
        return bool(value) and all(isinstance(word, str) for word in value)
    return isinstance(value, str)
