"""What is known about common programs: their subcommands, and whether they only read or install."""

from itertools import takewhile

from hotstove.calls.records import Command


def names(text: str) -> frozenset[str]:
    return frozenset(text.split())


_READERS = names(
    "cat tac bat ls dir head tail grep egrep fgrep ag ack wc nl uniq cut tr diff cmp comm file stat pwd "
    "which whereis type command whoami id echo printf true false : test [ [[ printenv du df ps "
    "pgrep jq less more basename dirname realpath readlink md5sum sha1sum sha256sum shasum uname "
    "column xxd od hexdump strings lsof ss netstat free uptime nproc seq rev fold paste zcat zgrep man dig "
    "nslookup ping ldd nm exit get-content get-childitem select-string test-path get-command findstr where "
    "get-item get-location get-process get-date gc gci sls select-object sort-object measure-object "
    "format-table format-list out-string out-null write-output write-host resolve-path"
)
# These only read, unless they are given one of these options.
_READERS_UNLESS = {
    "sed": ("-i", "--in-place"),
    "yq": ("-i", "--inplace"),
    "sort": ("-o", "--output"),
    "awk": ("-i",),
    "tree": ("-o",),
    "fd": ("-x", "-X", "--exec"),
    "find": ("-delete", "-exec", "-ok", "-fprint", "-fls"),
    "curl": (
        "-X",
        "-d",
        "-F",
        "-T",
        "-o",
        "-O",
        "-c",
        "-K",
        "--config",
        "--cookie-jar",
        "--remote-name",
        "--request",
        "--data",
        "--form",
        "--json",
        "--output",
        "--up",
    ),
}
# The same, for options that count only as whole words: `date -Iseconds` sets nothing.
_READERS_UNLESS_EXACTLY = {"rg": names("--pre"), "date": names("-s --set"), "env": names("-C -S")}
_CHANGING_REFS = names("-d -D -m -M -f -u --delete --move --force --set-upstream-to --unset-upstream")
_READING_SUBCOMMANDS = {
    "git": names(
        "status log diff show rev-parse rev-list ls-files ls-tree ls-remote grep blame describe cat-file "
        "merge-base shortlog for-each-ref show-ref check-ignore"
    ),
    "pip": names("list show freeze check index"),
    "npm": names("ls list view outdated why"),
    "docker": names("ps images logs inspect version info"),
    "kubectl": names("get describe logs version"),
    "cargo": names("tree metadata"),
    "go": names("version list doc"),
}
_INSTALLING = {
    **dict.fromkeys(("pip", "pipx", "brew", "gem", "apt", "apt-get", "dnf", "yum"), names("install")),
    **dict.fromkeys(("conda", "mamba", "micromamba"), names("install create")),
    **dict.fromkeys(("npm", "pnpm", "yarn", "bun"), names("install i add ci")),
    **dict.fromkeys(("poetry", "pdm", "cargo", "bundle", "apk", "rustup"), names("install add sync")),
    **dict.fromkeys(("pyenv", "asdf", "mise", "nvm", "choco", "winget", "scoop"), names("install")),
    "uv": names("add sync install"),
    "go": names("get install"),
    "composer": names("install require"),
}
# Programs that only read and can stand in for each other.
_ALIKE_READERS = (
    names("rg grep egrep ag ack findstr select-string"),
    names("tree fd find ls dir rg get-childitem"),
    names("cat bat less more type get-content"),
    names("xxd od hexdump"),
    names("curl wget"),
    names("ss netstat lsof"),
    names("md5sum md5 sha1sum sha256sum shasum"),
    names("which command type where"),
    names("dig nslookup host"),
)
_GENERAL = names("git gh timeout xargs tar zip unzip date env cd cp mv kill taskkill sudo open")
_WITH_SUBCOMMANDS = names("gh make just mvn gradle gradlew terraform helm npx dotnet systemctl aws gcloud")
_TAKES_VALUE = {
    "git": names("-C -c --git-dir --work-tree"),
    "make": names("-C -f"),
    "npm": names("--prefix -w --workspace"),
    "pnpm": names("-C --dir -F --filter"),
    "yarn": names("--cwd"),
    "docker": names("-f --file -p --project-name --context"),
    "pip": names("-i --index-url --extra-index-url -f --find-links -t --target -c --python --only-binary"),
    "kubectl": names("-n --namespace --context"),
    **dict.fromkeys(("conda", "mamba", "micromamba"), names("-n -c -p --name --channel --prefix")),
}
# Programs that fail without the files they are given, and how many operands come before those.
_NEED_FILES = {
    **dict.fromkeys(("cat", "head", "tail", "wc", "nl", "cd", "source", "less", "sort", "find"), 0),
    **dict.fromkeys(("sed", "awk", "jq"), 1),
}
_WINDOWS_NEED_FILES = frozenset({"cat", "type", "gc", "get-content", "cd", "set-location"})
_INTERPRETERS = frozenset({"python", "node", "bash", "sh", "ruby", "perl"})


def invocation(command: Command) -> tuple[str, tuple[str, ...]]:
    """The program that does the work, and its arguments: `pip` for `pip3`, `uv pip` and `python -m pip`."""
    name, arguments = command.program, command.argv[1:]
    if name.startswith("py") and name.rstrip("0123456789.") in ("python", "py", "pypy"):
        if len(arguments) > 1 and arguments[0] == "-m":
            return arguments[1], arguments[2:]
        return "python", arguments
    if name == "uv" and arguments[:1] == ("pip",):
        return "pip", arguments[1:]
    return ("pip" if name.rstrip("0123456789.") == "pip" else name), arguments


def operands(name: str, arguments: tuple[str, ...]) -> list[str]:
    """The arguments that are neither options nor, as far as is known, the values of options."""
    valued = _TAKES_VALUE.get(name, ())
    return [
        word
        for index, word in enumerate(arguments)
        if not word.startswith("-") and (index == 0 or arguments[index - 1] not in valued)
    ]


def is_own_script(word: str) -> bool:
    """Whether a program is a project's own, as `bin/test` is, whatever standard one shares its name."""
    word = word.replace("\\", "/")
    return "/" in word and not word.startswith(("/usr/", "/bin/", "/opt/homebrew/"))


def has_subcommands(name: str) -> bool:
    return name in _WITH_SUBCOMMANDS or name in _READING_SUBCOMMANDS or name in _INSTALLING


def read_alike(first: str, second: str) -> bool:
    return any(first.lower() in group and second.lower() in group for group in _ALIKE_READERS)


def is_general_tool(name: str, missing: bool) -> bool:
    """Whether agents use it in any project. They reach for `python` in all, but for its packages only in some."""
    reads = name in _READERS or name in _READERS_UNLESS or any(name in group for group in _ALIKE_READERS)
    return reads or name in _GENERAL or (missing and name == "python")


def takes_value(name: str, option: str) -> bool:
    return option in _TAKES_VALUE.get(name, ())


def own_arguments(command: Command) -> tuple[str, ...] | None:
    """The arguments, if the command starts hotstove itself in any of the usual ways."""
    name, arguments = invocation(command)
    if name == "hotstove":
        return arguments
    if name in ("uv", "uvx", "pipx", "poetry", "pdm", "python"):
        for index, word in enumerate(arguments):
            if word.rpartition("/")[2] == "hotstove" and arguments[index - 1 : index] not in (
                ("--from",),
                ("--with",),
                ("install",),
            ):
                return arguments[index + 1 :]
    return None


def asks_for_help(command: Command) -> bool:
    if command.argv[1:] == ("help",):  # `mkdir help` asks for none
        return has_subcommands(command.program) or "/" in command.argv[0]
    return command.argv[-1:] in (("--help",), ("--version",)) or command.argv[1:] in (("-h",), ("-V",))


def only_reads(command: Command) -> bool:
    """Whether the program changes nothing. Its redirections are another matter."""
    name, arguments = invocation(command)
    if name in ("uniq", "xxd") and not asks_for_help(command):  # a second file is the output
        return sum(not word.startswith("-") and not word[:1].isdigit() for word in arguments) < 2
    if name == "hostname":
        return all(word.startswith("-") for word in arguments)
    if asks_for_help(command):
        return True
    if name.lower() in _READERS:
        return not is_own_script(command.argv[0])
    if (own := own_arguments(command)) is not None:
        return own[:1] != ("run",)  # or asking about a hold would lift it
    if name in _READERS_UNLESS_EXACTLY:
        return _READERS_UNLESS_EXACTLY[name].isdisjoint(word.partition("=")[0] for word in arguments)
    if name in _READERS_UNLESS:
        changing = _READERS_UNLESS[name]
        letters = {option[1] for option in changing if len(option) == 2}
        if name == "awk" and any(map(_awk_acts, arguments)):
            return False
        if name == "sed" and any(map(_sed_acts, sed_scripts(arguments))):
            return False
        return not any(
            word.startswith(changing) or (_is_cluster(word) and not letters.isdisjoint(word[1:]))
            for word in arguments
        )
    words = operands(name, arguments)
    if name == "gh":
        return words[1:2] in (["list"], ["view"], ["status"], ["diff"], ["checks"])
    if name == "git" and any(map(_git_acts, arguments)):
        return False
    if name == "git" and words[:1] == ["config"]:
        asks = any(word in ("-l", "--list") or word.startswith("--get") for word in arguments)
        return asks or (
            len(words) == 2 and not any(word.startswith(("--unset", "--remove")) for word in arguments)
        )
    if name == "git" and words in (["branch"], ["tag"], ["remote"], ["stash", "list"], ["worktree", "list"]):
        return _CHANGING_REFS.isdisjoint(word.partition("=")[0] for word in arguments)
    return bool(words) and words[0] in _READING_SUBCOMMANDS.get(name, ())


def _awk_acts(program: str) -> bool:
    packed = program.replace(" ", "")
    return any(mark in packed for mark in ("system(", ">", "|getline")) or (
        "print" in packed and '|"' in packed
    )


def sed_scripts(arguments: tuple[str, ...]) -> list[str]:
    named = [arguments[index + 1] for index, word in enumerate(arguments[:-1]) if word == "-e"]
    return named or operands("sed", arguments)[:1]


def _sed_acts(script: str) -> bool:
    """Whether it has `w` (write) or `e` (execute), as a command or as a flag of `s`."""
    for step in script.replace("\n", ";").split(";"):
        step = step.lstrip("0123456789,$!{ ")
        delimiter = step[1] if step[:1] == "s" and step[1:] else "/"
        parts = step.replace("\\" + delimiter, "").split(delimiter)
        if any(
            part.lstrip("gpiI0123456789 ").startswith(("w ", "W ", "e ")) for part in parts[:1] + parts[2:]
        ):
            return True
        if parts[-1].strip("gpiI0123456789} ") == "e":
            return True
    return False


def _git_acts(word: str) -> bool:
    """Whether it names a file to write, or is a setting that names a program to run."""
    key, equals, value = word.lower().partition("=")
    if key in ("--output", "--open-files-in-pager", "--upload-pack"):
        return True
    runs = key.endswith((".pager", ".external", "command", ".fsmonitor", ".textconv"))
    return runs and bool(equals) and "." in key and value not in ("", "cat", "false")


def _is_cluster(word: str) -> bool:
    return word[:1] == "-" and word[1:2].isalpha()


def installed_packages(command: Command) -> list[str] | None:
    """What the command installs (nothing by name, for `npm ci`), or None if it is no installer."""
    name, arguments = invocation(command)
    if name not in _INSTALLING:
        return None
    words = operands(name, arguments)
    if name == "yarn" and not words:
        return []
    if name == "go" and words[:2] in (["mod", "tidy"], ["mod", "download"]):
        return []
    if words[:1] in (["tool"], ["python"], ["component"], ["target"], ["toolchain"]):
        words = words[1:]
    return words[1:] if words and words[0] in _INSTALLING[name] else None


def needs_files(command: Command) -> bool:
    """Whether the program fails if a file that it is given does not exist."""
    name, _ = invocation(command)
    if command.in_windows_shell and name.lower() in _WINDOWS_NEED_FILES:
        return True
    return name in _NEED_FILES or name in _INTERPRETERS


def needed_files(command: Command) -> list[str]:
    name, arguments = invocation(command)
    if command.in_windows_shell:
        words = [word.replace("\\", "/") for word in arguments if word.lower() not in ("-path", "-raw")]
        plain = name.lower() in _WINDOWS_NEED_FILES and not any(mark in "".join(words) for mark in ",%")
        words = words if plain and not any(word[:1] in "-/" for word in words) else []
    elif name in _INTERPRETERS:
        words = [word for word in arguments[:1] if "." in word and word[0] != "-"]
    elif name == "find":
        words = list(takewhile(lambda word: word[:1] not in "-(!", arguments))
    elif any(word in ("-e", "-f", "-F", "--arg", "-v", "-o") for word in arguments):
        return []
    else:
        words = [word for word in arguments if word[:1] not in "-+" and not word.isdigit()][
            _NEED_FILES[name] :
        ]
    # With several files, the others are still read.
    return words if len(words) == 1 and not any(mark in words[0] for mark in "*?$`[{") else []
