"""What the operating system says about paths, in any program's wording."""

import re

from hotstove.calls import paths, programs
from hotstove.calls.programs import names
from hotstove.causes.file_words import data_files
from hotstove.causes.records import Diagnosis
from hotstove.causes.rules import Hit, Reader, Rule
from hotstove.causes.volatile import is_scratch, is_temporary, steady_path

_SYSTEM = (
    "/usr/",
    "/etc/",
    "/var/",
    "/opt/",
    "/root",
    "/bin/",
    "/lib/",
    "/proc/",
    "/sys/",
    "/run/",
    "/dev/",
    "~",
)
_WINDOWS_SYSTEM = (":/windows/", ":/program files", ":/programdata/")
_CREATING = ("creat", "touch", "mkdir", "writ", "make dir", "output file", "mkstemp", "install")
_WRITING = (
    "'w",
    '"w',
    "'a'",
    "write",
    "mkdir",
    "makedirs",
    "tar c",
    "tar -c",
    "touch",
    "Create",
    "tee ",
    "mkstemp",
)
_SYSTEM_CALLS = names("open stat lstat mkdir chdir read remove readdir fork/exec")
_NOT_PATHS = names("error fatal open stat lstat read directory file failed reading enoent eacces e io")


def named_path(hit: Hit) -> str:
    """The path that an error line is about, as it was written."""
    if hit.value:
        return hit.value
    line = hit.line.replace("n't ", "not ")
    before, after = line[: hit.match.start()], line[hit.match.end() :]
    if before.startswith('Exception in thread "'):
        before = before.split('"', 2)[-1].lstrip()
    elif before[:4].isdigit():
        before = before.lstrip("0123456789/:.- ")
    if "Os {" in before:
        return ""
    if after.startswith(" -- "):
        return after.split()[-2] if after.endswith("Error)") else after[4:]
    if after.startswith((" - ", " @ ")):  # Ruby
        return after.partition(" - ")[2].partition(" (Errno")[0].strip("(").partition(", ")[0]
    quoted = r"""(?<![A-Za-z])b?['"`]([^'"`]{1,300})['"`]"""
    if any(quote in before + after for quote in "'\"`"):
        for candidates in (re.findall(quoted, after), re.findall(quoted, before)[::-1]):
            if candidates:
                return str(candidates[0])
    if after.startswith(": ") and after[2:].strip():
        tail = after[2:].split()[0].rstrip(".,")
        if tail.lower() not in _NOT_PATHS and not tail.startswith("("):
            return tail
    return _unquoted_path(before, hit.case.request)


def _unquoted_path(before: str, request: str) -> str:
    """The path in the text before an error's message: `a.txt`, for `cat: a.txt: `."""
    segments = [segment.split() for segment in before.rstrip(" :(-").split(": ")]
    for index, segment in reversed(list(enumerate(segments))):
        likely = [word for word in segment if _looks_like_path(word)]
        if likely and (index or len(segment) > 1 or len(segments) == 1):
            return likely[-1].strip("()[],")
        if not segment or segment[-1].lower() in _NOT_PATHS or segment[-1].isdigit():
            continue
        alone = len(segment) == 1 or segment[-1] in request.split()
        if (index and alone) or (len(segment) == 2 and segment[0] in _SYSTEM_CALLS):
            return segment[-1]
    return ""


def _looks_like_path(word: str) -> bool:
    return ("/" in word or "\\" in word or "." in word.strip(".")[1:]) and not word.endswith(
        ("Error", "Exception")
    )


def _with_its_spaces(hit: Hit, piece: str) -> str:
    """Few programs quote a path, so only the call shows that a space lies inside it."""
    action = hit.case.action
    words = (word for command in action.commands for word in command.argv)
    for known in (*action.paths, *words, action.directory):
        if " " in known and (start := hit.line.find(known)) >= 0:
            whole = known + hit.line[start + len(known) :].partition(" ")[0].rstrip(":,.'\"`)")
            if piece in whole and (not piece or piece in whole.split()):
                return whole
    return piece


def _subject(hit: Hit) -> tuple[str, str]:
    """The path as written and as resolved, taken from the call where the output has none."""
    case = hit.case
    written = _with_its_spaces(hit, named_path(hit).removeprefix("*** "))
    if case.action.paths and (not written or paths.basename(written) == paths.basename(case.action.paths[0])):
        return written, case.action.paths[0]
    if not written:
        nearby = re.search(
            r"""(?:path|file|open)\S* ['"`]?([\w.~-]*/[\w./-]+)""", hit.before(200) + hit.after(200)
        )
        written = nearby[1] if nearby else next(iter(data_files(case.request)), "")
    return written, hit.resolve(written) if written else ""


def about(hit: Hit, kind: str, written: str, path: str, suffix: str = "", need: str = "") -> Diagnosis:
    scope, local = "", None
    elsewhere = not paths.is_within(path, hit.case.action.directory or "?")
    if (elsewhere and is_temporary(path)) or is_scratch(path):
        scope = "run"
    elif elsewhere and (path.startswith(_SYSTEM) or path[1:].lower().startswith(_WINDOWS_SYSTEM)):
        scope, local = "machine", False
    # A project's root may have a generated name, and must stay as it is to be recognised.
    if elsewhere and is_temporary(path):
        subject = steady_path(path)
    else:
        folder, slash, name = path.rpartition("/")
        subject = folder + slash + steady_path(name)
    return hit.found(
        kind, subject[-140:] + suffix if suffix else subject, need or path, scope, local, written
    )


def _path(kind: str, suffix: str = "") -> Reader:
    def read(hit: Hit) -> Diagnosis | None:
        written, path = _subject(hit)
        return about(hit, kind, written, path, suffix) if path else None

    return read


def _not_a_directory(hit: Hit) -> Diagnosis | None:
    written, path = _subject(hit)
    # The program wanted `a/b`, but `a` is a file and not a directory.
    if "/" in written.strip("/") and not any(word in hit.line for word in ("cd: ", "Error", "scandir")):
        path = path.rpartition("/")[0]
    return about(hit, "wrong-type", written, path, ": is not a directory") if path else None


def _missing(hit: Hit) -> Diagnosis | None:
    written, path = _subject(hit)
    return missing(hit, written, path, _creates(hit, written)) if path else None


def missing(hit: Hit, written: str, path: str, creates: bool) -> Diagnosis:
    if creates and "/" in written.replace("\\", "/").strip("/"):
        path = path.rpartition("/")[0]
    return about(hit, "missing-path", written, path)


def _tool_missing(hit: Hit) -> Diagnosis | None:
    files = hit.case.action.paths
    if not files and hit.line.rstrip(". ").endswith("specified") and not named_path(hit):
        return None  # Windows says this of a program too, so a file in the call would be a guess
    return about(hit, "missing-path", "", files[0]) if files else _missing(hit)


def _creates(hit: Hit, written: str) -> bool:
    line, request = hit.line.lower().replace(written.lower(), ""), hit.case.request
    if hit.case.action.family == "write" or any(sign in line for sign in _CREATING):
        return True
    if f"> {written}" in request or f">{written}" in request or "(child)" in line or line.startswith("tee:"):
        return True
    if line.startswith("tar: ") and "cannot open" in line:
        return "tar c" in request or "tar -c" in request
    if paths.basename(written).startswith("tmp") and "tempfile" in hit.before(600):
        return True
    near = [row for row in (request + hit.before(300)).split("\n") if written in row]
    return "Error" in hit.line and any(sign in row for row in near for sign in _WRITING)


def _denied(hit: Hit) -> Diagnosis | None:
    written, path = _subject(hit)
    if not path or "publickey" in hit.line:
        return None
    return denied(hit, written, path, _creates(hit, written))


def denied(hit: Hit, written: str, path: str, creates: bool) -> Diagnosis:
    if path.startswith(("/var/lib/apt", "/var/lib/dpkg", "/var/cache/apt")):
        return hit.found("permission", "apt", path, "machine", False)
    runs = hit.case.outcome.exit_code == 126 or written.endswith(".sh")
    shell_opens = (
        paths.basename(hit.line.partition(":")[0]) in programs.ANY_SHELL
        and not runs
        and written not in hit.case.request
    )
    if "-packages/" in path:
        return about(hit, "permission", written, path.partition("-packages/")[0] + "-packages", need=path)
    if not runs and (shell_opens or creates or "read-only" in hit.line.lower()):
        return about(hit, "permission", written, path.rpartition("/")[0] or path, need=path)
    return about(hit, "permission", written, path)


RULES = (
    Rule("no such file or directory", "no such file or directory|directory nonexistent", "", _missing),
    Rule(
        "file not found",
        "not found|does not exist|doesn't exist|cannot find|could not find|can't cd|cannot open"
        "|unable to access jarfile|nosuchfileexception",
        r"(?:file|directory|path|folder|source) (?:was )?(?:not found|does not exist): ?([^\s:]+)"
        r"|(?:file|directory|path|folder) <w> (?:was |is )?(?:not found|does not exist|doesn't exist)"
        r"|(?:cannot|could not) find (?:the )?(?:path|file|directory) (?!specified)<w>|can't cd to <w>"
        r"|cannot open <w>: no such file|access jarfile <w>|NoSuchFileException: <w>",
        _missing,
        also="file|directory|path|folder|source|cd to",
    ),
    Rule(
        "file does not exist",
        "file does not exist|file not found|directory does not exist|path does not exist"
        "|system cannot find the",
        "",
        _tool_missing,
    ),
    Rule(
        "permission denied",
        "permission denied|operation not permitted|read-only file system|access is denied",
        "",
        _denied,
    ),
    Rule("access denied", "accessdeniedexception", r"Exception: <w>", _denied),
    Rule(
        "needs root",
        "are you root|problem unlinking the file /var/cache/apt|w: problem unlinking",
        "",
        lambda hit: hit.found("permission", "apt", "", "machine", False),
    ),
    Rule("file exists", "file exists|file already exists", "", _path("exists")),
    Rule(
        "is a directory",
        "is a directory|illegal operation on a directory",
        "",
        _path("wrong-type", ": is a directory"),
    ),
    Rule("not a directory", "not a directory", "", _not_a_directory),
    Rule("directory not empty", "directory not empty", "", _path("wrong-type", ": is not empty")),
    Rule(
        "loop of links",
        "too many levels of symbolic links|too many symbolic links",
        "",
        _path("wrong-type", ": is a loop of links"),
    ),
    Rule(
        "not a program for this machine",
        "exec format error|cannot execute binary file|required file not found",
        r"^(?:\S+: (?:line \d+: )?)?(\S+): cannot execute|exec format error",
        _path("wrong-type", ": cannot be run here"),
    ),
    Rule("file is busy", "text file busy|resource busy|used by another process", "", _path("lock")),
)
