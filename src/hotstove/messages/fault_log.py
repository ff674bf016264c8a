"""The log of hotstove's own faults. It is a file, because the store may be what is broken."""

import json
import os
import time

from hotstove._support.home import data_folder, make_private_folder
from hotstove.errors import HotstoveError
from hotstove.privacy.redact import redact

MAX_BYTES = 500_000


def log_path() -> str:
    return os.path.join(data_folder(), "errors.log")


def as_logged(message: str) -> str:
    return redact(message)[:500]


def log_fault(where: str, error: BaseException) -> None:
    """Append the error to the log, and never raise. The trace names files and lines, but no values."""
    try:
        frames = []
        trace = error.__traceback__
        while trace and not isinstance(error, HotstoveError):
            frames.append(f"{os.path.basename(trace.tb_frame.f_code.co_filename)}:{trace.tb_lineno}")
            trace = trace.tb_next
        message = str(error) if isinstance(error, HotstoveError) else f"{type(error).__name__}: {error}"
        entry = {
            "at": time.time(),
            "where": redact(where)[:100],
            "error": as_logged(message),
            "trace": frames[-12:],
        }
        path = log_path()
        make_private_folder(os.path.dirname(path))
        if os.path.exists(path) and os.path.getsize(path) > MAX_BYTES:
            os.replace(path, f"{path}.old")
        with open(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o600), "ab") as file:
            file.write(json.dumps(entry).encode() + b"\n")
    except Exception:
        pass


def recent_faults(since: float) -> list[tuple[str, str]]:
    """Return where each fault since that time happened, and its message."""
    try:
        with open(log_path(), "rb") as file:
            lines = file.read(2 * MAX_BYTES).splitlines()
    except OSError:
        return []
    faults = []
    for line in lines:
        try:
            entry = json.loads(line)
            if entry["at"] >= since:
                faults.append((str(entry["where"]), str(entry["error"])))
        except (ValueError, LookupError, TypeError):
            continue  # a full disk cuts a line short
    return faults
