"""Every kind of cause: its usual scope, and how it is put in words."""

from hotstove._support.light_typing import NamedTuple


class Kind(NamedTuple):
    scope: str  # a rule may choose another for one failure
    local: bool  # its subjects usually mean something only inside one project
    wording: str  # {0} is the subject, {1} its first word and {2} the rest; `headline` fills the others


KINDS = {
    "missing-command": Kind("machine", False, "`{0}` is not installed"),
    "missing-module": Kind("project", False, "{language} cannot import `{2}`"),
    "missing-package": Kind("project", False, "`{1}` cannot find the package `{2}`"),
    "missing-path": Kind("project", True, "`{0}` does not exist"),
    "missing-env": Kind("project", False, "the variable `{0}` is not set"),
    "missing-ref": Kind("project", True, "git does not know `{0}`"),
    "missing-target": Kind("project", True, "`{1}` has no target or script `{2}`"),
    "missing-tool": Kind("machine", False, "the tool `{0}` is not available"),
    "wrong-type": Kind("project", True, "`{before}` {after}"),
    "exists": Kind("project", True, "`{0}` already exists"),
    "permission": Kind("project", True, "permission is denied for `{0}`"),
    "not-allowed": Kind("machine", False, "a policy or sandbox does not allow `{0}`"),
    "package-guard": Kind("machine", False, "`{1}` refuses to install: {2}"),
    "dependency": Kind("project", False, "a dependency does not fit: `{0}`"),
    "config": Kind("project", True, "setup is missing: `{0}`"),
    "conflict": Kind("project", True, "git stops at `{0}`"),
    "lock": Kind("project", True, "`{0}` is locked by another process"),
    "port-in-use": Kind("project", False, "port `{0}` is already in use"),
    "disk-full": Kind("machine", False, "no space is left for `{0}`"),
    "resources": Kind("machine", False, "the machine runs out of {0}"),
    "timeout": Kind("project", True, "`{0}` runs past its time limit"),
    "unreachable": Kind("project", False, "nothing answers at `{0}`"),
    "unknown-host": Kind("machine", False, "the host name `{0}` does not resolve"),
    "tls": Kind("machine", False, "no trusted connection can be made to `{0}`"),
    "auth": Kind("project", False, "`{0}` wants valid credentials"),
    "forbidden": Kind("project", False, "access to `{0}` is forbidden"),
    "rate-limit": Kind("project", False, "`{0}` limits the rate of requests"),
    "http-not-found": Kind("project", False, "the server has no `{0}`"),
    "bad-request": Kind("project", False, "`{before}` rejects the request with `{after}`"),
    "server-error": Kind("project", False, "`{0}` answers with a server error"),
    "bad-argument": Kind("machine", False, "`{program}` rejects a call because of `{last}`"),
    "shell-syntax": Kind("machine", False, "the shell trips on {0}"),
    "not-read": Kind("machine", False, "file tools refuse to change a file that was {0}"),
    "too-large": Kind("machine", False, "`{0}` refuses a result over its size limit"),
    "db-schema": Kind("project", True, "the database has no {1} `{2}`"),
    "db-constraint": Kind("run", True, "a row breaks the constraint `{0}`"),
    "bad-data": Kind("project", True, "`{0}` is malformed"),
    "edit-mismatch": Kind("run", True, "an edit does not apply to `{before}`: {after}"),
    "syntax": Kind("run", True, "`{before}` has a syntax error: `{after}`"),
    "compile": Kind("run", True, "`{before}` does not compile: `{after}`"),
    "lint": Kind("run", True, "`{0}` reports findings"),
    "test-failure": Kind("run", True, "`{0}` fails"),
    "runtime": Kind("run", True, "code raises `{0}`"),
    "crash": Kind("run", True, "`{before}` crashes: {after}"),
    "unknown": Kind("project", True, "a call fails with `{0}`"),
}

# These pass by themselves, so what ran before the next success is no remedy.
TRANSIENT = frozenset({"unreachable", "rate-limit", "lock", "server-error", "unknown-host"})

# Subjects that a rule writes itself, and that read badly in their kind's usual wording.
_PHRASES = {
    ("config", "git repository at ."): "the working directory is not a git repository",
    ("missing-target", "pytest tests that match"): "`pytest` selects no tests",
    ("not-read", "not read first"): "file tools refuse to change a file that has not been read",
    ("not-read", "changed since it was read"): "file tools refuse a file that has changed since it was read",
    ("disk-full", "the disk"): "the disk is full",
    ("dependency", "lock file out of date"): "the lock file is out of date",
    ("dependency", "Cython cannot compile the sources"): "the installed Cython cannot compile the sources",
    ("dependency", "extension built for another numpy"): "an extension was built for another NumPy",
    ("dependency", "setuptools finds several top-level packages"): (
        "setuptools refuses to build, as it finds several top-level packages"
    ),
    ("config", "git identity"): "git has no user name and email to commit with",
    ("config", "git upstream"): "the branch has no upstream",
    ("config", "Django settings"): "Django's settings are not configured",
    ("config", "terminal"): "there is no terminal for interactive commands",
    ("config", "display"): "there is no display for graphical programs",
    ("conflict", "behind remote"): "the branch is behind its remote",
    ("conflict", "diverged branches"): "the branch and its remote have diverged",
    ("conflict", "local changes"): "uncommitted changes are in git's way",
    ("conflict", "unfinished operation"): "a merge or rebase is unfinished",
    ("conflict", "nothing to commit"): "there is nothing to commit",
    ("conflict", "empty stash"): "the stash is empty",
    ("conflict", "unrelated histories"): "the branches share no history",
    ("bad-data", "git objects"): "the repository has missing or corrupt objects",
    ("permission", "apt"): "`apt` needs root",
    ("not-allowed", "sudo"): "`sudo` needs a password or is not allowed",
    ("dependency", "pip build"): "`pip` fails to build a package from source",
    ("package-guard", "pip externally managed environment"): (
        "`pip` refuses to install into the system's Python, which is externally managed"
    ),
}
_LANGUAGES = {"php": "PHP"}
# Forms of subject with a wording of their own: (kind, text in the subject, wording). "^" marks its start.
_FORMS = (
    ("conflict", "^merge ", "`{2}` has a merge conflict"),
    ("conflict", "^ignored ", "git ignores `{2}`"),
    ("config", "^git repository at ", "`{last}` is not a git repository"),
    ("config", "^git remote ", "git has no remote `{last}`"),
    ("config", "^git safe.directory ", "git distrusts `{last}`, which another user owns"),
    ("config", "^database ", "the database `{2}` does not exist"),
    ("config", "^role ", "the database role `{2}` does not exist"),
    ("dependency", "^build ", "the package `{2}` fails to build"),
    ("dependency", " has no ", "the installed version of `{1}` has no `{last}`"),
    ("dependency", "^wrong ", "the installed `{second}` is not the version required"),
    ("dependency", " version conflict", "the required versions conflict for `{1}`"),
    ("dependency", " has a syntax error here", "the installed `{1}` was written for another Python"),
    ("missing-module", "^library ", "the library `{2}` cannot be found"),
    ("missing-module", "^c ", "the header `{2}` cannot be found"),
    ("bad-argument", ": a pattern that", "`{before}` takes a pattern that starts with a dash for an option"),
    ("bad-argument", ": a newline in", "`{before}` rejects a newline in its pattern without `--multiline`"),
    ("exists", "^table ", "the table `{2}` already exists"),
    ("bad-argument", ": ", "`{before}` rejects its arguments: `{after}`"),
    ("bad-argument", " -", "`{program}` rejects `{last}`"),
    ("bad-data", " read by ", "`{last}` is given malformed input"),
    ("port-in-use", "^of ", "the port that `{2}` wants is already in use"),
    ("http-not-found", "^GitHub ", "GitHub has no such `{2}`"),
    ("syntax", "^inline code: ", "inline code has a syntax error: `{after}`"),
    ("compile", "^the program: ", "the program does not link: `{after}`"),
)


def headline(kind: str, subject: str) -> str:
    """The cause as a plain sentence fragment, such as "`rg` is not installed"."""
    if (kind, subject) in _PHRASES:
        return _PHRASES[kind, subject]
    # A subject comes from tool output, and must not be able to close its quotation.
    subject = " ".join(subject.replace("`", "'").split())
    first, _, rest = subject.partition(" ")
    before, _, after = subject.partition(": ")
    program, _, last = subject.rpartition(" ")
    wording = KINDS.get(kind, KINDS["unknown"]).wording
    wording = next((form for each, sign, form in _FORMS if each == kind and sign in f"^{subject}"), wording)
    if kind == "unknown" and after and (" " not in before or after.startswith("exit status")):
        wording = "`{before}` fails with `{after}`"
    return wording.format(
        subject,
        first,
        rest,
        before=before,
        after=after,
        program=program,
        second=rest.partition(" ")[0],
        last=last,
        language=_LANGUAGES.get(first, first.capitalize()),
    )
