"""What an engineer would check, for a cause with no safe remedy. It is never a claim that one was seen."""

from hotstove.messages.wording import code
from hotstove.store.causes import Cause

# A key is a kind, or a kind and a subject. `{need}` is what the call lacked.
_CHECKS = {
    "missing-command": (
        "Look for it under another name or in the project's own environment (`.venv/bin`, "
        "`node_modules/.bin`), and check `PATH`. See whether an installed program does the same job."
    ),
    "missing-module": (
        "Check which interpreter or toolchain runs the code: the project may have an environment of its "
        "own. If {need} is the project's own code, check the working directory and the import path."
    ),
    "missing-package": (
        "Check its exact name and version in the project's dependency list. Do not try similar names. Check"
        " that this version exists for this platform and language version."
    ),
    "missing-path": (
        "List the nearest folder that exists, or search for the file's name, before you try another path. "
        "Check the working directory: a relative path may be meant from somewhere else."
    ),
    "missing-env": (
        "Look in the README and any example environment file for what {need} should be. Set it in the same "
        "command: a shell may not keep variables from one call to the next."
    ),
    "missing-ref": (
        "List what exists with `git branch -a` or `git tag`. Fetch it: a shallow or partial clone may not "
        "have it."
    ),
    "missing-target": (
        "Read the build file for the targets that it really has, and see which one CI runs. Check the "
        "directory: each package of a repository may have its own."
    ),
    "missing-tool": (
        "Check its exact name in the list of tools. If it belongs to a server, check that this is connected."
    ),
    "permission": (
        "Look at its owner and mode with `ls -ld`, and at who you are with `id`. Run a script through its "
        "interpreter, or write to a folder that you own."
    ),
    "permission apt": (
        "Check whether you need the package at all: it may be installed already. Install a language's "
        "library with that language's own package manager, in the project's environment."
    ),
    "not-allowed": (
        "Do the work in a way that the policy allows. Do not disguise the same action. If it is still "
        "needed, tell the user what was refused and why you need it."
    ),
    "package-guard": (
        "Use the project's own environment, or make one (for Python, `python3 -m venv .venv`), and install "
        "there. For a command-line program, use the system's package manager or an isolated installer."
    ),
    "dependency": (
        "Compare the language version here with the one that the project's pins were made for. Old pins "
        "often have no build for a new interpreter. Install from the project's lock or requirements file, "
        "into a clean environment."
    ),
    "config": (
        "Check that the working directory is the one that the command expects. Look in the README, the "
        "contributing guide or the CI script for a setup step or a wrapper."
    ),
    "conflict": (
        "Run `git status` and finish or abort what is in progress. Bring in the other side's changes and "
        "resolve them. Do not force, or discard work, unasked."
    ),
    "exists": ("Look at what is there, and use it if it is what you wanted. Otherwise choose another name."),
    "lock": (
        "Wait, and do not run such commands in parallel. Find the process that holds the lock. Remove a "
        "lock only when you know that its owner is gone."
    ),
    "port-in-use": (
        "See what listens there: it may be the server that you want. Otherwise use a free port. Stop only a"
        " process that you started."
    ),
    "timeout": (
        "Run the smallest part that answers your question, such as one test file. Check that it is not "
        "waiting for input, a pager or a watcher."
    ),
    "unreachable": (
        "Check that the service runs, and look in the README or compose file for how it is started. Compare"
        " the host and port with the project's configuration."
    ),
    "unknown-host": (
        "Check the name's spelling, and whether it needs a VPN or a container's network. Check whether this"
        " environment has network access at all. If not, work with what is here."
    ),
    "tls": (
        "Check the clock, the host name, and whether a proxy or a private authority signs the certificate. "
        "Point the client to the right certificate. Do not switch verification off."
    ),
    "auth": (
        "Check how the project passes credentials, and that this call sends them. If they are missing or "
        "expired, ask the user. Do not search the machine for others."
    ),
    "forbidden": (
        "Check which account is used, and which role or scope this needs. If it is still needed, tell the "
        "user what was refused and why you need it."
    ),
    "rate-limit": (
        "Wait as long as the reply says. Send fewer requests: batch them, and reuse earlier answers."
    ),
    "http-not-found": (
        "Compare the path and version with the service's routes or documentation. Look the id up in a "
        "listing. Some services also answer 404 where access is missing."
    ),
    "server-error": (
        "Read the server's log for the request. Try once more after a pause, if repeating it is safe."
    ),
    "bad-argument": (
        "Read the help or schema of the installed version. It may differ from the one that you remember. If"
        " a plugin adds the option, check that it is installed."
    ),
    "shell-syntax": (
        "Put URLs, patterns and anything with brackets or `&` in single quotes. Check which shell runs the "
        "command: zsh, dash and PowerShell differ from Bash."
    ),
    "not-read": (
        "Read the file with the file-reading tool. A `cat` in the shell may not count. Read it again after "
        "a formatter or a script has changed it."
    ),
    "too-large": ("Ask for a range or a page. Search for what you need, and read only around it."),
    "db-schema": (
        "List the real tables and columns. Check that this is the right database, and that its migrations "
        "ran."
    ),
    "bad-data": (
        "Look at the data where the error points: it may be empty, cut short or in another format. Make it "
        "again from its source, rather than repairing it blindly."
    ),
}


def checks_for(cause: Cause) -> str:
    """One or two sentences, or "" for an error that hotstove does not know."""
    checks = _CHECKS.get(f"{cause.kind} {cause.subject}") or _CHECKS.get(cause.kind, "")
    return checks.format(need=code(cause.need) if cause.need else "it")
