"""What `hotstove doctor` says of a host that has the plugin."""

import json
import os
import subprocess
from collections.abc import Iterator
from pathlib import Path

from hotstove._support.plugin_folder import plugin_folder
from hotstove.installing.installer import TIMEOUT, Finding, Installer


def check_plugin(host: Installer, store_name: str, has_hook: bool) -> Iterator[Finding]:
    """Send a test event the way that the plugin's script does on a tool call."""
    # A fault here turns all hooks off. A warning is about the trust in a hooks file, which a plugin does not use.
    if switches := [each for each in host.check_switches(host.file(None)) if each.status == "fault"]:
        yield from () if has_hook else switches
        return
    folder = Path(plugin_folder(host.name))
    mend = f"Put `hotstove` on the PATH of {host.title}, and start a new session. {host.trust}".strip()
    if not (folder / "python").is_file():
        if not has_hook:
            yield Finding("warning", host.title, "the plugin has not run with this installation yet.", mend)
        return
    try:
        python = os.fsdecode((folder / "python").read_bytes()).removesuffix("\n")
        argv = [python, "-I", "-S", str(folder / "launcher.py"), "hook", host.name]
        event = b'{"hook_event_name": "HotstoveDoctor"}'
        done = subprocess.run(argv, input=event, capture_output=True, timeout=TIMEOUT)
        reply = json.loads(done.stdout)["hotstove"]
    except (OSError, subprocess.TimeoutExpired, ValueError, LookupError, TypeError):
        yield Finding("fault", host.title, "the plugin does not answer: hotstove has moved.", mend)
        return
    unchecked = "the plugin lets every call run unchecked"
    if "error" in reply and not store_name:
        yield Finding("fault", host.title, f"{unchecked}.", "See the fault of the store, below.")
    elif "error" in reply:
        yield Finding("fault", host.title, f"{unchecked}: {reply['error']}", mend)
    else:
        beside = " It shares the events with the hook, so each is answered once." if has_hook else ""
        yield Finding("ok", host.title, f"the plugin checked and recorded a call.{beside}")
