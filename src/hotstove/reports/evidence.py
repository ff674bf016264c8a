"""The facts about a cause that its endings may name. Each is worked out when first needed, and is None if unknown."""

import os
import re
import sys
from collections.abc import Callable
from difflib import SequenceMatcher
from functools import cache, cached_property

from hotstove.calls.effects import load_effects
from hotstove.calls.known_programs import known
from hotstove.calls.shell import read_shell
from hotstove.learning.presence import is_gone
from hotstove.learning.records import Need
from hotstove.lessons.installed import has_worked_since
from hotstove.lessons.lesson import Lesson
from hotstove.machine.files import changed_at, find_program, holds_text, on_disk
from hotstove.machine.projects import short_name, this_machine
from hotstove.messages.wording import code, listed
from hotstove.reports import project_files, safe_remedies, system_packages
from hotstove.reports.project_files import IMAGES, INSTRUCTIONS, SCRIPTS, Line
from hotstove.reports.project_names import shown_names
from hotstove.reports.safe_remedies import Remedy
from hotstove.store.causes import FailureRow
from hotstove.store.history import DAY, Tally
from hotstove.store.store import Store

FREQUENT = 5  # runs
NAMED = 3  # projects or machines; more are counted
LOOKED_AT = 5  # projects or machines of one cause
LATEST_RUNS = 100  # of a project, in which its folder is looked for
_NAME = re.compile(r"[\w@~./][\w@+:./-]{0,150}")
_PROBE = re.compile(r"\S+ (?:--version|-V|version)\b")
_TARGET_FILES = {
    **dict.fromkeys(("npm", "pnpm", "yarn", "bun"), "package.json"),
    "make": "Makefile",
    "just": "justfile",
}


class Surroundings:
    """What the causes of one listing share: the store, the projects' folders and the package managers."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self.root = cache(self._root)
        self.names = cache(lambda: shown_names(store))
        self.lines = cache(project_files.lines_of)
        self.managers = cache(self._managers)

    def _root(self, project: str) -> str | None:
        roots = self.store.runs.roots(project, this_machine(), LATEST_RUNS)
        return next((each for each in roots if os.path.isabs(each) and os.path.isdir(each)), None)

    def _managers(self, project: str, since: float) -> dict[tuple[str, str], str]:
        """For each machine and place, the system's package manager that last worked there."""
        found: dict[tuple[str, str], str] = {}
        for word in ("install ", "apk add "):
            for call in self.store.runs.calls_naming(word, project, since, 300):
                for effect in () if call.cause_id or call.was_stopped else load_effects(call.effects):
                    used = re.search(r"\b(apt|dnf|apk|brew)(?:-get)? (?:-\S+ )*(?:install|add) ", effect.text)
                    is_run = effect.kind == "install" or effect.place
                    if used and is_run and (run := self.store.runs.get(call.run_id)):
                        found.setdefault((run.machine, effect.place), used[1].replace("apt", "apt-get"))
        return found


class Evidence:
    def __init__(self, around: Surroundings, tally: Tally, fixes: list[Lesson]) -> None:
        self._around, self._store = around, around.store
        self._tally, self._cause = tally, tally.cause
        self._all_fixes = fixes
        # A name from a tool's output is repeated only if it is plain.
        self.need = self._cause.need if _NAME.fullmatch(self._cause.need) else None
        self.subject = self._cause.subject if _NAME.fullmatch(self._cause.subject) else None
        self.runner = self._cause.subject.partition(" ")[0]
        self.recurs = tally.runs > 1
        self.is_frequent = tally.runs >= FREQUENT
        self.is_upper_case = self._cause.need.isupper()
        self.is_on_localhost = self._cause.subject.startswith("localhost:")

    # Where it happens.

    @cached_property
    def where(self) -> str:
        if place := self._cause.place:
            return (
                f"{place} (through its image)"
                if place.startswith(("in the container", "in the pod"))
                else place
            )
        if self._is_here:
            return "on this machine"
        return f"on {_some('machine', self._machines)}" if all(self._machines) else "where the agents run"

    @cached_property
    def project(self) -> str:
        names = [self._name_of(each) for each in self._projects if each]
        return _some("project", names) if names else "the project"

    def _name_of(self, project: str) -> str:
        return self._around.names().get(project, project)

    @cached_property
    def instructions(self) -> str:
        files = [line.file for _, line in self._lines(INSTRUCTIONS)] if self._tally.projects == 1 else []
        return f"the `{files[0] if files else INSTRUCTIONS[0]}` of {self.project}"

    @cached_property
    def _projects(self) -> list[str]:
        if self._tally.projects == 1:
            return [self._tally.project]
        return self._store.history.where_met(self._cause.id, "project")

    @cached_property
    def _machines(self) -> list[str]:
        only = self._tally.project if self._tally.projects == 1 else None
        return sorted(self._store.history.where_met(self._cause.id, "machine", only))

    @property
    def _is_here(self) -> bool:
        return not self._cause.place and self._machines == [this_machine()]

    # What worked for agents.

    @cached_property
    def _fixes(self) -> list[Lesson]:
        """A fix from one of many projects says little about the others."""
        fixes = [fix for fix in self._all_fixes if fix.kind == "fix"]

        def is_general(fix: Lesson) -> bool:
            projects = {name for each in fixes if each.text == fix.text for name in each.projects}
            return fix.scope == "machine" or 2 * len(projects & set(self._projects)) > len(self._projects)

        return list(filter(is_general, fixes))

    @cached_property
    def _swap(self) -> tuple[str, Remedy] | None:
        return safe_remedies.swap(self._fixes)

    @property
    def old(self) -> str | None:
        return self._swap[0] if self._swap else None

    @property
    def new(self) -> Remedy | None:
        return self._swap[1] if self._swap else None

    @cached_property
    def note(self) -> Remedy | None:
        """None if the instructions have what it would bring in."""
        found = safe_remedies.note(self._fixes)
        if found is None or any(self._says(each, found.value.split("`")[1]) for each in self._roots):
            return None
        return found

    @cached_property
    def assignment(self) -> Remedy | None:
        return safe_remedies.assignment(self._fixes)

    @cached_property
    def step(self) -> Remedy | None:
        return safe_remedies.step(self._fixes)

    @cached_property
    def install(self) -> Remedy | None:
        return safe_remedies.install(self._fixes)

    @cached_property
    def packages(self) -> Remedy | None:
        return safe_remedies.packages(self._fixes, self._own_names)

    @cached_property
    def _own_names(self) -> set[str]:
        """`flask`, for a project such as `pallets/flask` or `pallets__flask`."""
        return {short_name(each).rpartition("__")[2] for each in self._projects}

    def names_another_package(self, remedy: Remedy) -> bool:
        """Whether it installs a package that does not have the name of what was missing."""
        key, name = remedy.lesson.key, self._cause.need.lower().partition(".")[0]
        is_an_install = (
            self._cause.kind != "dependency"
            and remedy in (self.install, self.packages)
            and key.startswith("install ")
        )
        return is_an_install and key.removeprefix("install ").strip().lower() not in ("", name, f"py{name}")

    @property
    def is_a_chmod(self) -> bool:
        return bool(self.step and re.fullmatch(r"chmod [ua]?\+x [^/~\s]\S*", self.step.value))

    @property
    def moves_a_cache(self) -> bool:
        return bool(self.assignment and "CACHE" in self.assignment.value.partition("=")[0].upper())

    @property
    def is_another_name(self) -> bool:
        """`python3` for `python`."""
        return bool(self.new and self.new.value != self.need == self.new.value.rstrip("0123456789."))

    @property
    def has_its_own_way(self) -> bool:
        """The project has the program in an environment, or a script for the job."""
        fix = self.note
        return bool(fix and ("/" in fix.value or fix.lesson.key.startswith("through ")))

    @property
    def is_a_typo(self) -> bool:
        if not self.new or self.is_another_name or self.is_a_known_program or self.is_a_common_tool:
            return False
        typed, meant = self._cause.need, self.new.value.partition(" ")[0]
        return "/" not in meant and (
            sorted(typed) == sorted(meant) or SequenceMatcher(None, typed, meant).ratio() >= 0.75
        )

    # The program or module that is missing.

    @property
    def cannot_be_installed(self) -> bool:
        return not system_packages.may_be_installed(self._cause.need)

    @property
    def is_a_common_tool(self) -> bool:
        return system_packages.is_listed(self._cause.need) and self.was_called and not self.has_its_own_way

    @property
    def is_a_known_program(self) -> bool:
        return known(self._cause.need) is not known("")

    @property
    def is_the_project(self) -> bool:
        return self._own_names == {self._cause.need}

    @property
    def may_be_a_package(self) -> bool:
        name = self._cause.need
        return "." not in name and name[:1] != "/" and name not in sys.stdlib_module_names

    @cached_property
    def _failures(self) -> list[FailureRow]:
        return [
            each for each in self._store.causes.failures(self._cause.id, 50) if each.project in self._projects
        ]

    @cached_property
    def was_called(self) -> bool:
        """Agents wanted it for work. They did not just ask for its version, or let backticks run a word."""
        word = re.compile(rf"(?<![\w`-]){re.escape(self._cause.need)}(?![\w`-])")
        return any(
            "`" not in row.text and (at := word.search(row.text)) and not _PROBE.match(row.text, at.start())
            for row in self._failures
        )

    @cached_property
    def caller(self) -> str | None:
        """The one command that failed, if it does not name the program itself."""
        texts = [row.text for row in self._failures if self._cause.need not in row.text]
        commands = (
            [each for each in read_shell(texts[0]) if each.joint != "|" and each.program != "cd"]
            if texts
            else []
        )
        line = (
            " ".join(commands[0].argv) if len(commands) == 1 and 2 * len(texts) > len(self._failures) else ""
        )
        return line if safe_remedies.is_safe(line) else None

    @cached_property
    def _manager(self) -> str:
        """The system's package manager, if every machine that met the cause has the same."""
        since = (self._tally.last_at // DAY - 30) * DAY
        seen: dict[tuple[str, str], str] = {}
        for project in self._projects[:LOOKED_AT]:
            seen |= self._around.managers(project, since)
        managers = {seen.get((machine, self._cause.place), "") for machine in self._machines}
        if managers == {""} and self._is_here:
            return next(filter(find_program, system_packages.INSTALLERS), "")
        return managers.pop() if len(managers) == 1 else ""

    @property
    def system_install(self) -> str | None:
        if not system_packages.is_listed(self._cause.need):
            return None
        return system_packages.install_line(self._cause.need, self._manager)

    @property
    def usual_package(self) -> str | None:
        return system_packages.usual_package(self._cause.need)

    @property
    def as_root(self) -> str:
        return "" if self._manager == "brew" else ", by running this as root"

    @cached_property
    def program_path(self) -> str | None:
        """Where this machine has it. The environment that hotstove itself runs in does not count."""
        path = find_program(self.need) if self.need and self._is_here else None
        is_ours = path and sys.prefix != sys.base_prefix and path.startswith(sys.prefix + os.sep)
        return path if path and not is_ours and _NAME.fullmatch(path) else None

    # Whether it has ended, although too few runs have passed for it to count as resolved.

    @property
    def program_works_now(self) -> bool:
        """If several runs had to install it, each starts on a fresh copy of the machine."""
        if any(fix.worked > 1 and fix.key.startswith("install ") for fix in self._all_fixes):
            return False
        if (changed_at(self.program_path) or 0) > self._tally.last_at:
            return True
        return all(has_worked_since(self._store, self._cause, each) for each in self._machines[:LOOKED_AT])

    @cached_property
    def _paths(self) -> list[str]:
        return (
            [on_disk(self._cause.need, root) for root in self._roots] if self._roots and self._is_here else []
        )

    @property
    def path_exists_now(self) -> bool:
        return any(map(os.path.exists, self._paths))

    @property
    def is_executable_now(self) -> bool:
        return any(os.access(path, os.X_OK) for path in self._paths)

    @property
    def target_exists_now(self) -> bool:
        file = _TARGET_FILES.get(self.runner)
        return any(
            file
            and os.path.isfile(os.path.join(root, file))
            and not is_gone(Need(self._cause.need, "", self.runner), root)
            for root in self._roots
        )

    # The line of the project's files that leads agents to it.

    @property
    def has_a_folder_here(self) -> bool:
        return bool(self._roots)

    @cached_property
    def stale_line(self) -> str | None:
        """The instruction to use what agents then had to replace."""
        if not self._swap:
            return None
        old, new = self._swap[0], self._swap[1].value
        has = project_files.names if self._cause.kind == "missing-path" else project_files.runs
        return self._find(INSTRUCTIONS, lambda line: has(line, old) and not has(line, new))

    @cached_property
    def running_line(self) -> str | None:
        files = (*IMAGES, *SCRIPTS) if self._cause.place else (*SCRIPTS, *INSTRUCTIONS)
        return self._find(files, lambda line: project_files.runs(line, self._cause.need))

    @cached_property
    def naming_line(self) -> str | None:
        """A script may name a path in order to make it or delete it, so only the one that it runs counts."""
        path = self._cause.need
        return self._find(INSTRUCTIONS, lambda line: project_files.names(line, path)) or self._find(
            SCRIPTS,
            lambda line: any(
                project_files.runs(line, f"{start}{path}")
                for start in ("./", "sh ", "bash ", "node ", "python ", "python3 ")
            ),
        )

    @cached_property
    def target_line(self) -> str | None:
        calls = [f"{self.runner} {run}{self._cause.need}" for run in ("", "run ")]
        return self._find(
            (*INSTRUCTIONS, *SCRIPTS), lambda line: any(project_files.runs(line, each) for each in calls)
        )

    @cached_property
    def placeholder_line(self) -> str | None:
        return self._find(SCRIPTS, lambda line: "no test specified" in line.text)

    @cached_property
    def _roots(self) -> dict[str, str]:
        """The folders that this machine has, each with its project."""
        return {root: each for each in self._projects[:LOOKED_AT] if (root := self._around.root(each))}

    def _lines(self, files: tuple[str, ...]) -> list[tuple[str, Line]]:
        lines = self._around.lines
        return [
            (name, line) for root, name in self._roots.items() for file in files for line in lines(root, file)
        ]

    def _find(self, files: tuple[str, ...], fits: Callable[[Line], bool]) -> str | None:
        for project, line in self._lines(files):
            if fits(line):
                return f"Line {line.number} of `{line.file}` in the project {code(self._name_of(project))}"
        return None

    def _says(self, root: str, text: str) -> bool:
        return any(holds_text(os.path.join(root, file), text) for file in INSTRUCTIONS)


def _some(noun: str, names: list[str]) -> str:
    if len(names) > NAMED:
        return f"the {len(names):,} {noun}s that met it"
    return f"the {noun}{'s' * (len(names) > 1)} {listed([code(name, 60) for name in names])}"
