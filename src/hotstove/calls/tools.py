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
    "strreplaceeditor strreplacebasededittool",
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
