"""Finds the words that keep a command from doing its work: a dry run, a listing, help or a version query."""

from hotstove.calls.programs import names
from hotstove.calls.spellings import Spelt

# These mean the same in any program. They are compared in lower case and without dashes or underscores,
# so `dryrun` stands for `--dry-run`, `-DryRun`, `--dryrun` and the variable `DRY_RUN`.
_ANYWHERE = names(
    "abort check checkonly collectonly dry dryrun help list listonly listtests noact noop pretend showconfig "
    "simulate syntaxcheck usage validateonly whatif"
)
_VARIABLES = names("dry dryrun noop")
_OFF = ("", "0", "false", "no", "none", "off")
# Other options belong to one program or subcommand: `-n` is a dry run in `git push`, but not in `git commit`.
_OWN = {
    "alembic": "--sql",
    "ansible-playbook": "-C --list-hosts --list-tags --list-tasks",
    "black": "--diff",
    "cargo publish": "-n",
    "crontab": "-l",
    "ctest": "-N --show-only",
    "git apply": "--numstat --stat --summary",
    "go": "-list -n",
    "just": "-l -n -s --show --summary",
    "kill": "-0 -l",
    "make": "-n -q -v --just-print --question --recon",
    "ninja": "-n",
    "pytest": "--co --fixtures --markers --setup-plan",
    "rake": "-D -P -T -W -n",
    "rsync": "-n",
    "ruff": "--diff",
    "sudo": "-l",
    "task": "-l -n --status --summary",
    "unzip": "-l -t",
    **dict.fromkeys(("apt", "apt-get"), "-s --just-print --print-uris --recon"),
    **dict.fromkeys(("brew cleanup", "brew install", "brew upgrade"), "-n"),
    **dict.fromkeys(("dnf", "yum"), "--assumeno"),
    **dict.fromkeys(("git add", "git clean", "git mv", "git prune", "git push", "git rm"), "-n"),
    **dict.fromkeys(("git branch", "git tag"), "-l --contains --merged --no-merged --points-at"),
    **dict.fromkeys(("gradle", "gradlew"), "-m"),
    **dict.fromkeys(("manage.py migrate", "python manage.py"), "--plan"),
    **dict.fromkeys(("nox", "tox"), "-l"),
}


def rehearsing_words(command: Spelt) -> set[str]:
    """`-n`, for `make -n deploy`. It is empty if the command seems to do its work."""
    subcommand = " ".join((command.name, *command.operands[:1]))
    own = _OWN.get(subcommand, _OWN.get(command.name, "")).split()
    found = {name for name in map(_switched_on, command.variables) if _plain(name) in _VARIABLES}
    for option in (_switched_on(word) for word in command.arguments if word[:1] == "-"):
        if option in own or _plain(option) in _ANYWHERE:
            found.add(option)
    # With a value after them, these are something else: `psql -h db`, `helm install --version 2`.
    if command.arguments[-1:] in (("-h",), ("--version",), ("-version",)) or command.arguments == ("-v",):
        found.add(command.arguments[-1])
    return found


def _switched_on(word: str) -> str:
    """`--dry-run` for `--dry-run=client`, and "" for `--dry-run=false`."""
    name, equals, value = word.partition("=")
    return "" if equals and value.lower() in _OFF else name


def _plain(name: str) -> str:
    return name.lower().replace("-", "").replace("_", "")
