"""Installs the hook in Codex's `hooks.json`."""

import tomllib
from collections.abc import Iterator
from pathlib import Path

from hotstove._support.fields import as_mapping
from hotstove.errors import HotstoveError
from hotstove.hosts.codex import NAME, user_folder
from hotstove.hosts.codex.hook import EVENTS
from hotstove.hosts.codex.trust import skipped_hooks
from hotstove.installing.changes import text_if_there
from hotstove.installing.installer import TIMEOUT, Finding, HookTableInstaller


class CodexInstaller(HookTableInstaller):
    name = NAME
    title = "Codex"
    program = "codex"
    user_folder = staticmethod(user_folder)
    user_file = "hooks.json"
    project_file = ".codex/hooks.json"
    trust = "Codex skips new or changed hooks until you trust them: start `codex` and review them, or type `/hooks`."
    project_trust = "Codex reads a project's hooks only if you trust the folder, which it asks at its start."
    # Before adding `SessionEnd`, note that Codex warns in every session if its timeout is over 3 seconds.
    timeouts = dict.fromkeys(EVENTS, TIMEOUT)

    def check_switches(self, path: Path) -> Iterator[Finding]:
        users = Path(user_folder(), "config.toml")
        configs = {}
        for file in (users, path.with_name("config.toml")):  # a project's file overrules the user's
            try:
                configs[file] = tomllib.loads(text_if_there(file))
            except (tomllib.TOMLDecodeError, HotstoveError) as error:
                mend = "Correct the file: the agent cannot read it either."
                yield Finding("fault", self.title, f"{file} cannot be read: {error}", mend)
                return
        switches = [
            (file, name, features[name])
            for file, config in configs.items()
            for name in ("codex_hooks", "hooks")  # the older name still works
            if name in (features := as_mapping(config.get("features")))
        ]
        for file, name, is_on in switches[-1:]:
            if is_on is False:
                mend = f"Remove `{name} = false` from its `[features]`."
                yield Finding("fault", self.title, f"{file} turns all hooks off.", mend)
        for reason, events in skipped_hooks(path, configs[users]).items():
            which = "" if len(events) == len(EVENTS) else f" for {', '.join(events)}"
            yield Finding("warning", self.title, f"the hooks in {path}{which} {reason}.", self.trust)


INSTALLER = CodexInstaller()
