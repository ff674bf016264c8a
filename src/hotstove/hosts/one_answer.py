"""When the plugin and the installed hook both get an event, the first to see it answers and the other is silent.

Neither reads the host's settings, so a hook that is broken or not trusted never silences the other.
"""

import os
import time

from hotstove._support.plugin_folder import PLUGIN_VARIABLE, plugin_folder

CLAIM_SECONDS = 60  # some hosts run hooks one after another, with the user's own in between


def claim_event(host: str, payload: dict[str, object]) -> bool:
    """Return false if the other hook has taken this event. An event that repeats stays with its first taker."""
    folder = os.path.join(plugin_folder(host), "events")
    if not os.path.isdir(folder):
        return True  # this host's plugin has never run
    from hotstove.calls.digest import digest

    taker = b"plugin" if os.environ.get(PLUGIN_VARIABLE) else b"installed"
    path = os.path.join(folder, digest(repr(payload)))
    try:
        _drop_old_claims(folder)
        try:
            with open(path, "xb") as file:
                file.write(taker)
        except FileExistsError:
            with open(path, "rb") as file:
                if file.read() != taker:
                    return False
            os.utime(path)
    except OSError:
        pass  # two answers are better than none
    return True


def _drop_old_claims(folder: str) -> None:
    now = time.time()
    for entry in os.scandir(folder):
        try:
            if abs(now - entry.stat().st_mtime) > CLAIM_SECONDS:
                os.unlink(entry.path)
        except OSError:
            pass  # the other hook removed it first
